"""Leads from a sitemap."""

from __future__ import annotations

import zlib
from codecs import BOM_UTF8
from itertools import islice

from lxml import etree
from scrapy.utils.sitemap import Sitemap

from eventspider.crawling.leads import PROMISE, Scope, rank_url, word_score
from eventspider.crawling.link import Lead
from eventspider.crawling.urls import tidy
from eventspider.text.urls import site_of

MAX_SITEMAP_BYTES = 20_000_000
MAX_SITEMAP_URLS = 50_000


def read_sitemap(body: bytes, url: str, scope: Scope) -> list[Lead]:
    """The pages or further sitemaps that it lists, best first. Anything but a sitemap lists none."""
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES)
        urls, is_index = _listed(body.removeprefix(BOM_UTF8).lstrip())
    except (zlib.error, etree.XMLSyntaxError, StopIteration):
        return []
    if is_index:
        hosts = (*scope.hosts, site_of(url))
        leads = [lead for lead in map(sitemap_lead, urls) if lead and site_of(lead.url) in hosts]
    else:
        leads = [lead for page in urls if (lead := rank_url(page, scope))]
    return sorted(leads, key=lambda lead: -lead.promise)


def sitemap_lead(address: str) -> Lead | None:
    """A sitemap may be on any host: only the site's own pages are taken from it."""
    url = tidy(address)
    return Lead(url, "sitemap", PROMISE["sitemap"] + word_score(url.rpartition("/")[2].lower())) if url else None


def _listed(body: bytes) -> tuple[list[str], bool]:
    """The URLs, and whether they are those of sitemaps."""
    if not body.startswith(b"<"):  # plain text, one URL a line
        return [line.decode("utf-8", "replace").strip() for line in body.splitlines()[:MAX_SITEMAP_URLS]], False
    sitemap = Sitemap(body)
    return [entry["loc"] for entry in islice(sitemap, MAX_SITEMAP_URLS)], sitemap.type == "sitemapindex"

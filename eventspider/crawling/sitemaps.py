"""Leads from a sitemap."""

from __future__ import annotations

import zlib
from itertools import islice

from lxml import etree
from scrapy.utils.sitemap import Sitemap

from eventspider.crawling.leads import PROMISE, Scope, rank_url, word_score
from eventspider.crawling.link import Lead
from eventspider.crawling.urls import site_of, tidy

MAX_SITEMAP_BYTES = 20_000_000
MAX_SITEMAP_URLS = 50_000


def read_sitemap(body: bytes, scope: Scope) -> list[Lead]:
    """The pages or further sitemaps that it lists, best first. Anything but a sitemap lists none."""
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES)
        sitemap = Sitemap(body.lstrip())
        urls = [entry["loc"] for entry in islice(sitemap, MAX_SITEMAP_URLS)]
    except (zlib.error, etree.XMLSyntaxError, StopIteration):
        return []
    rank = sitemap_lead if sitemap.type == "sitemapindex" else rank_url
    return sorted(filter(None, (rank(url, scope) for url in urls)), key=lambda lead: -lead.promise)


def sitemap_lead(address: str, scope: Scope) -> Lead | None:
    url = tidy(address)
    if url is None or site_of(url) not in scope.hosts:
        return None
    return Lead(url, "sitemap", PROMISE["sitemap"] + word_score(url.rpartition("/")[2].lower()))

"""The links in a sitemap."""

from __future__ import annotations

import zlib
from codecs import BOM_UTF8
from io import BytesIO
from itertools import islice

from lxml import etree

from eventspider.crawling.frontier.link import ROLE_PRIORITY, Outlink
from eventspider.crawling.frontier.ranking import CrawlScope, rank_url, word_score
from eventspider.text.urls import clean_url, site_of

MAX_SITEMAP_BYTES = 20_000_000
MAX_SITEMAP_URLS = 50_000
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WBITS = 16 + zlib.MAX_WBITS


def read_sitemap(body: bytes, url: str, scope: CrawlScope) -> list[Outlink]:
    """The pages or further sitemaps that it lists, best first. Anything but a sitemap lists none."""
    try:
        if body.startswith(_GZIP_MAGIC):
            body = zlib.decompressobj(wbits=_GZIP_WBITS).decompress(body, MAX_SITEMAP_BYTES)
        urls, is_index = _listed(body.removeprefix(BOM_UTF8).lstrip())
    except (zlib.error, etree.XMLSyntaxError):
        return []
    if is_index:
        hosts = (*scope.hosts, site_of(url))
        outlinks = [outlink for outlink in map(sitemap_outlink, urls) if outlink and site_of(outlink.url) in hosts]
    else:
        outlinks = [outlink for page in urls if (outlink := rank_url(page, scope))]
    return sorted(outlinks, key=lambda outlink: -outlink.priority)


def sitemap_outlink(address: str) -> Outlink | None:
    """A sitemap may be on any host: only the site's own pages are taken from it."""
    url = clean_url(address)
    if url is None:
        return None
    file_name = url.rpartition("/")[2].lower()
    return Outlink(url, "sitemap", ROLE_PRIORITY["sitemap"] + word_score(file_name))


def _listed(body: bytes) -> tuple[list[str], bool]:
    """The URLs, and whether they are those of sitemaps."""
    if not body.startswith(b"<"):  # plain text, one URL a line
        return [line.decode("utf-8", "replace").strip() for line in body.splitlines()[:MAX_SITEMAP_URLS]], False
    entries = etree.iterparse(BytesIO(body), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False)
    urls, is_index = [], False
    for _, entry in islice(entries, MAX_SITEMAP_URLS):
        urls.append(entry.findtext("{*}loc", "").strip())
        is_index = entry.tag.endswith("sitemap")
        entry.clear()
    return urls, is_index

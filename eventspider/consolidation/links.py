"""Which page a row leads to. A site may serve one page at several addresses, such as with a language's folder."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from eventspider.consolidation.titles import SIMILAR, similarity
from eventspider.items import FEED_METHODS
from eventspider.text.urls import plain_url

if TYPE_CHECKING:
    from eventspider.consolidation.edges import SightingNode

_FILE_ENDING = re.compile(r"(?:/index)?\.(?:html?|php|aspx?)$")
_MOST_TRIED = 20
_CACHED = 20_000


class PageAddress(NamedTuple):
    name: str
    """The path's last part, and the query."""
    folders: frozenset[str]


def follow_links(nodes: list[SightingNode]) -> None:
    """Find for each row the page that it `leads_to`: one with the name in its link, and a like title on its day.

    If the two addresses differ only in folders that one adds, they are one link. If they differ in more, as those of
    two branches' pages do, the page counts only where no other row links to it.
    """
    rows = [node for node in nodes if node.link and node.sighting.is_row]
    sites = {row.site for row in rows}
    by_name: dict[tuple[str, str], list[SightingNode]] = defaultdict(list)
    for node in sorted((node for node in nodes if node.site in sites), key=lambda node: node.event.id):
        if node.event.method not in FEED_METHODS and (name := _source(node).name):
            by_name[node.site, name].append(node)
    options = {row: _with_like_title(row, by_name.get((row.site, _address(row.link).name), [])) for row in rows}
    linked = {row: page for row, pages in options.items() if (page := _nearest(_address(row.link), pages))}
    for row, page in linked.items():
        row.leads_to, page.is_linked_to = page.event.source_url, True
        if page.sighting.is_own_page or not page.link:
            row.link = page.link = page.link or row.link
    for row, pages in options.items():
        if row not in linked and len(pages) == 1 and not pages[0].is_linked_to:
            row.leads_to = pages[0].event.source_url


def _with_like_title(row: SightingNode, pages: list[SightingNode]) -> list[SightingNode]:
    others = (page for page in pages[:_MOST_TRIED] if page.event.source_url != row.event.source_url)
    return [page for page in others if similarity(row.title, page.title) >= SIMILAR]


def _nearest(link: PageAddress, pages: list[SightingNode]) -> SightingNode | None:
    nested = (page for page in pages if (own := _source(page).folders) <= link.folders or link.folders <= own)
    return min(nested, key=lambda page: len(_source(page).folders ^ link.folders), default=None)


def _source(node: SightingNode) -> PageAddress:
    return _address(plain_url(node.event.source_url))


@lru_cache(_CACHED)
def _address(link: str) -> PageAddress:
    """`link` is a `plain_url`."""
    path, mark, query = unquote(link.partition("#")[0]).partition("?")
    _host, *parts = _FILE_ENDING.sub("", path).rstrip("/").split("/")
    return PageAddress("".join(parts[-1:]) + mark + query, frozenset(parts[:-1]))

"""Links between the sightings of one event in several languages, from their pages' `hreflang`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from eventspider.text.urls import plain_url

if TYPE_CHECKING:
    from eventspider.consolidation.edges import SightingNode


def link_translations(nodes: list[SightingNode]) -> None:
    """Give the versions of one day's event the same link."""
    originals = _originals(nodes)
    if not originals:
        return
    for node in nodes:
        node.link = originals.get(node.link, node.link)
    translated = [node for node in nodes if node.page and plain_url(node.page) in originals]
    links = Counter((node.page, node.link) for node in translated)
    shared = Counter(link for _, link in links)
    rows = [node for node in translated if not node.link or shared[node.link] == 1]
    rows = _link_rows(rows, originals, lambda node: node.time)
    _link_rows(rows, originals, lambda node: (node.time, node.place.name))


def _originals(nodes: list[SightingNode]) -> dict[str, str]:
    """For the URL of each translated page, the one that stands for all its versions."""
    originals: dict[str, str] = {}
    for versions in sorted({tuple(node.sighting.translations) for node in nodes if node.sighting.translations}):
        urls = [plain_url(url) for url in versions]
        original = next((originals[url] for url in urls if url in originals), min(urls))
        originals |= dict.fromkeys(urls, original)
    return originals


def _link_rows(
    rows: list[SightingNode], originals: dict[str, str], slot: Callable[[SightingNode], Hashable]
) -> list[SightingNode]:
    """Link the rows that are alone in the same slot on versions of one list. Returns the others."""
    rows_in_slot = Counter((node.page, slot(node)) for node in rows)
    same_slot: dict[Hashable, list[SightingNode]] = {}
    for node in rows:
        if rows_in_slot[node.page, slot(node)] == 1:
            same_slot.setdefault((originals[plain_url(node.page)], slot(node)), []).append(node)
    for key, group in same_slot.items():
        if len(group) > 1:
            link = min(filter(None, (node.link for node in group)), default=repr(key))
            for node in group:
                node.link, node.is_translated = link, True
    return [node for node in rows if rows_in_slot[node.page, slot(node)] > 1]

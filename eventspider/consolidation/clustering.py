"""Graph clustering of one day's sightings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import product, starmap

from eventspider.consolidation.edges import APART, TELLING_WORDS, SightingNode, nodes_of, weight
from eventspider.consolidation.sighting import Sighting, are_kept_apart
from eventspider.consolidation.venues import COMMON_PLACE_WORDS, Venues

# These keep the work linear when thousands of sightings look alike.
_NEIGHBOURS = 8
_COMMON_WORD = 20  # on more sightings of one area and day than this, a word says nothing
_MOST_CHECKED = 12

_SAME_SIDE = 2.0  # added so that a site's further pages join its own side of a split


def cluster(sightings: Iterable[Sighting], venues: Venues) -> list[list[Sighting]]:
    """Group sightings of one day by event, each group oldest first. The order of the input does not matter.

    Edges are taken heaviest first, and join two groups unless that would put together sightings that are `APART`.
    So a sighting without a time joins the early show or the late one, and never chains them. Nor do they undo
    a user's split.
    """
    nodes = sorted(nodes_of(sightings, venues), key=_neighbourhood)
    weights = {pair: _weight(nodes[pair[0]], nodes[pair[1]]) for pair in _candidate_pairs(nodes)}
    groups = [[index] for index in range(len(nodes))]
    heaviest_first = sorted((-value, pair) for pair, value in weights.items() if value > 0)
    split = [(index, node.sighting.parts) for index, node in enumerate(nodes) if node.sighting.parts]
    for _, (first, second) in heaviest_first:
        larger, smaller = sorted((groups[first], groups[second]), key=len, reverse=True)
        if larger is smaller or not _may_join(larger, smaller, nodes, weights):
            continue
        sides = ([parts for index, parts in split if groups[index] is group] for group in (larger, smaller))
        if not split or not any(starmap(are_kept_apart, product(*sides))):
            larger += smaller
            for index in smaller:
                groups[index] = larger
    return [
        sorted((nodes[member].sighting for member in group), key=_age)
        for index, group in enumerate(groups)
        if group[0] == index
    ]


def _weight(one: SightingNode, other: SightingNode) -> float:
    value = weight(one, other)
    is_split = bool(one.sighting.parts or other.sighting.parts)
    return value + _SAME_SIDE if is_split and value > 0 and one.site == other.site else value


def _may_join(
    one: list[int], other: list[int], nodes: list[SightingNode], weights: dict[tuple[int, int], float]
) -> bool:
    ours, theirs = _distinct(one, nodes), _distinct(other, nodes)
    for first in ours:
        for second in theirs:
            known = weights.get((first, second) if first < second else (second, first))
            if known is None:
                known = weight(nodes[first], nodes[second])
            if known != APART:
                continue
            if not _defers_to_page(first, ours, second, nodes) and not _defers_to_page(second, theirs, first, nodes):
                return False
    return True


def _defers_to_page(member: int, group: list[int], outsider: int, nodes: list[SightingNode]) -> bool:
    """Whether `member` is a row whose page is in its `group`. That page decides if another own page is its copy."""
    row, other = nodes[member], nodes[outsider]
    if row.leads_to is None or not other.sighting.is_own_page or row.time not in ("", other.time):
        return False
    return any(nodes[index].event.source_url == row.leads_to for index in group)


def _distinct(group: list[int], nodes: list[SightingNode]) -> list[int]:
    """The members to check: in a large group, one for each time and place among the first and the latest."""
    if len(group) <= _MOST_CHECKED:
        return group
    ends = group[:_MOST_CHECKED] + group[-_MOST_CHECKED:]
    return list({(nodes[index].time, nodes[index].place, nodes[index].title): index for index in ends}.values())


def _candidate_pairs(nodes: list[SightingNode]) -> set[tuple[int, int]]:
    """Sightings are compared only within a block: those that share a link, or an area and all or part of a title."""
    whole: dict[Hashable, list[int]] = defaultdict(list)
    partial: dict[Hashable, list[int]] = defaultdict(list)
    for index, node in enumerate(nodes):
        if node.link:
            whole[node.link].append(index)
        if len(node.title) >= TELLING_WORDS:
            whole[node.title].append(index)
        if node.place.city:
            whole[node.place.city, None, node.title - node.context].append(index)
        for area in _areas(node):
            whole[area, node.title].append(index)
            for word in node.title:
                partial[area, word].append(index)
    blocks = {tuple(block) for block in whole.values() if len(block) > 1}
    blocks.update(tuple(block) for block in partial.values() if 1 < len(block) <= _COMMON_WORD)
    return {
        (first, second)
        for block in blocks
        for position, first in enumerate(block, 1)
        for second in block[position : position + _NEIGHBOURS]
    }


def _areas(node: SightingNode) -> Iterator[Hashable]:
    place = node.place
    yield node.site
    yield from place.name - COMMON_PLACE_WORDS
    if place.name:
        yield place.name, place.city or node.site
    if place.address:
        yield place.address


def _neighbourhood(node: SightingNode) -> tuple[list[str], str, list[str], str, str]:
    """The order that puts likely duplicates next to each other."""
    return sorted(node.title), node.place.city, sorted(node.place.name), node.time, node.event.id


def _age(sighting: Sighting) -> tuple[int, str]:
    return sighting.order, sighting.event.id

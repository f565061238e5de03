"""Finding a page's labelled events among its spans."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import numpy as np

from eventspider.model.arrays import Array
from eventspider.model.cues import element_bits
from eventspider.model.features import PageFeatures
from eventspider.model.network import DATE, FIELDS, PLACE, TIME, TITLE
from eventspider.model.spans import Cut
from eventspider.page.places import is_online
from eventspider.training.data.records import Record
from eventspider.training.evaluate.matching import ADDRESS_SLACK, NAME_SLACK, names_online, place_match, title_match

_NAVIGATION = element_bits("<nav>", "<footer>", "footer")
_OTHER_PAGES = np.array([0.5, 0.5, 0, 0], np.float32)
"""The weight of each field on a page without events: its times and places look like any event's."""
_BEAM_WIDTH = 40
_SAME_ROW = 4
"""A copy of a title this many blocks away, such as an image's alt text, belongs to the same event."""


@dataclass(slots=True)
class Labels:
    targets: Array
    weights: Array
    """[spans, fields]. The weight is 0 where the labels do not say."""
    events: dict[int, list[int]]
    """For title spans, the indexes of their events in the record."""
    places: Array
    """[events, spans]: how well each span names each event's place."""
    is_list: bool = False
    """Whether the events are rows of a list. If not, they are the page's own event, on one day or several."""


def day_of(event: Record) -> int:
    return date.fromisoformat(event["date"]).toordinal()


def minute_of(event: Record) -> int:
    """Without a time it is -2, which equals no span's `minutes`."""
    return int(event["time"][:2]) * 60 + int(event["time"][3:5]) if event["time"] else -2


def separation(page: PageFeatures, blocks: Array, others: Array) -> Array:
    """How far apart pairs of blocks are, in the tree and in the text."""
    return np.log(page.tree.distance(blocks, others)) + 0.5 * np.log1p(np.abs(blocks - others))


def label(page: PageFeatures, record: Record) -> Labels:
    count, events = page.span_count, record["events"]
    targets, weights = np.zeros((count, len(FIELDS)), np.float32), np.ones((count, len(FIELDS)), np.float32)
    weights[:, DATE], weights[:, TIME] = page.days > 0, page.minutes >= 0
    if not events:
        weights *= _OTHER_PAGES
        return Labels(targets, weights, {}, np.zeros((0, count), np.float32))
    titles, places = _text_matches(page, events)
    places[:, page.in_street & ~page.is_address] = 0
    anchors = _align(page, events, titles)
    targets[:, TITLE], targets[:, PLACE] = titles.max(0), places.max(0)
    targets[:, DATE] = np.isin(page.days, [day_of(event) for event in events])
    targets[:, TIME] = np.isin(page.minutes, [minute_of(event) for event in events])
    by_markup = record["labelled_by"] == "markup"
    if not record["complete"]:
        weights[_maybe_unlabelled(page, list(anchors.values()), by_markup)[:, None] & (targets == 0)] = 0
    for field in (TITLE, DATE, *((TIME, PLACE) if by_markup else ())):
        if not targets[:, field].any():  # the label is worded differently, so the other spans are not all wrong
            weights[:, field] = 0
    is_list = len({event["title"] for event in events}) > 1 or len(set(anchors.values())) > max(0.6 * len(events), 2)
    return Labels(targets, weights, _owners(page, record, titles, anchors), places, is_list)


def _text_matches(page: PageFeatures, events: list[Record]) -> tuple[Array, Array]:
    """[events, spans] for titles and for places: 1 for the closest wording, less for a looser one that counts."""
    usable = np.flatnonzero(page.is_text).tolist()
    texts = [page.text_of(span) for span in usable]
    slacks = np.where(page.is_address[usable], ADDRESS_SLACK, NAME_SLACK).tolist()
    titles, places = np.zeros((2, len(events), page.span_count), np.float32)
    by_title = {title: [title_match(text, title) for text in texts] for title in {event["title"] for event in events}}
    by_places = {
        names: [_place_target(text, list(names), slack) for text, slack in zip(texts, slacks, strict=True)]
        for names in {tuple(event["places"]) for event in events}
    }
    for number, event in enumerate(events):
        closeness = np.array(by_title[event["title"]])
        titles[number, usable] = np.where(closeness > 0.97 * closeness.max(initial=0), 1, 0.7 * closeness)
        places[number, usable] = by_places[tuple(event["places"])]
    return titles, places


def _place_target(text: str, names: list[str], slack: int) -> float:
    if closeness := place_match(text, names, slack):
        return 1.0 if slack == ADDRESS_SLACK else min(0.2 + closeness, 1.0)
    return 0.7 if len(text) < 40 and names_online(names) and is_online(text) else 0.0


def _align(page: PageFeatures, events: list[Record], titles: Array) -> dict[int, int]:
    """Each event's title block: close to a mention of its day, and as far as possible in the labels' order."""
    paths: list[tuple[float, dict[int, int]]] = [(0.0, {})]
    for number, event in enumerate(events):
        blocks = np.unique(page.block[titles[number] > 0])
        dated = page.block[page.days == day_of(event)]
        if not len(blocks) or not len(dated):
            continue
        here, there = np.repeat(blocks, len(dated)), np.tile(dated, len(blocks))
        apart = separation(page, here, there)
        costs = apart.reshape(len(blocks), -1).min(1)
        extended = []
        for index in costs.argsort(kind="stable")[:_BEAM_WIDTH]:
            block = int(blocks[index])
            cost, path = min(((cost + _order_cost(path, block), path) for cost, path in paths), key=lambda p: p[0])
            extended.append((cost + costs[index], path | {number: block}))
        paths = extended
    return min(paths, key=lambda path: path[0])[1]


def _order_cost(path: dict[int, int], block: int) -> float:
    """The cost of taking `block` as the next event's title."""
    previous = next(reversed(path.values()), -1)
    return 3.0 if block < previous else 1.0 if block == previous else 0.1 * np.log(block - previous)


def _maybe_unlabelled(page: PageFeatures, anchors: list[int], anywhere: bool) -> Array:
    """Spans that may belong to a list's unlabelled rows."""
    unknown = np.ones(len(page.block), bool) if anywhere or not anchors else page.block > max(anchors)
    if anywhere and anchors:
        in_rows = (page.block >= min(anchors)) & (page.block <= max(anchors))
        unknown = ~in_rows | np.isin(page.tree.path[page.block], page.tree.path[anchors]) | (page.cuts == Cut.MENTION)
    return unknown & (page.tree.inherited[page.block] & _NAVIGATION == 0)


def _owners(page: PageFeatures, record: Record, titles: Array, anchors: dict[int, int]) -> dict[int, list[int]]:
    """A title that one event bears is that event's anywhere. One that several bear belongs to the row it is in."""
    owners = defaultdict(list)
    last = max(anchors.values(), default=0) + _SAME_ROW
    for span in np.flatnonzero(titles.max(0) > 0).tolist():
        block, matching = page.block[span], np.flatnonzero(titles[:, span] > 0).tolist()
        distances = {number: abs(anchors[number] - block) for number in matching if number in anchors}
        nearest = min(distances.values(), default=_SAME_ROW + 1)
        if nearest <= _SAME_ROW:
            owners[span] = [number for number, distance in distances.items() if distance == nearest]
        elif (record["complete"] and len({anchors.get(number) for number in matching}) == 1) or (
            len(matching) == 1 and block <= last
        ):
            owners[span] = matching
    return dict(owners)

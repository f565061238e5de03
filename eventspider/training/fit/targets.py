"""What each step should have answered: (targets, weights) for the rows that it proposed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from eventspider.model.arrays import Array, group_ids, group_min, group_size, group_sum
from eventspider.model.network import PLACE, TIME, TITLE
from eventspider.model.ranking import Ranking
from eventspider.model.ranking.times import time_runs
from eventspider.training.data.labels import day_of, minute_of, separation
from eventspider.training.data.pages import LabelledPage

Targets = tuple[Array, Array]
_CLEARLY_FARTHER = 0.4


def _titles(ranking: Ranking, labelled: LabelledPage) -> Targets:
    """A page without events says nothing about which span is the title."""
    labels, has_events = labelled.labels, bool(labelled.record["events"])
    return labels.targets[ranking.options, TITLE], labels.weights[ranking.options, TITLE] * has_events


def _dates(ranking: Ranking, labelled: LabelledPage) -> Targets:
    """Only for true titles. In a list, the right day in another row is neither right nor wrong."""
    page, events = labelled.features, labelled.record["events"]
    titles = ranking.drafts.title[ranking.owners]
    days = [[day_of(events[number]) for number in labelled.labels.events.get(title, [])] for title in titles.tolist()]
    right = np.array([day in own for day, own in zip(page.days[ranking.options].tolist(), days, strict=True)])
    weights = np.array([bool(own) for own in days], float)
    if labelled.record["kind"] == "multi":
        weights[right & _farther(ranking, ranking.drafts.title, page.value_id[ranking.options])] = 0
        if not labelled.record["complete"] and len({event["title"] for event in events}) == 1:
            weights[~right] = 0
    return right, weights


def _farther(ranking: Ranking, anchors: Array, values: Array) -> Array:
    """Which options are clearly farther from their draft's anchor than another with the same value."""
    page = ranking.page
    apart = separation(page, page.block[anchors[ranking.owners]], page.block[ranking.options])
    return apart > _CLEARLY_FARTHER + group_min(group_ids(ranking.owners * page.span_count + values), apart)


def _events_of_drafts(ranking: Ranking, labelled: LabelledPage) -> list[list[int]]:
    """Per draft, the labelled events with its title and day."""
    events, drafts = labelled.record["events"], ranking.drafts
    return [
        [number for number in labelled.labels.events.get(title, []) if day_of(events[number]) == day]
        for title, day in zip(drafts.title.tolist(), labelled.features.days[drafts.date].tolist(), strict=True)
    ]


def _for_true_drafts(
    ranking: Ranking, labelled: LabelledPage, field: int, target: Callable[[int, int], float]
) -> Targets:
    """`target(event, span)` for the options of drafts with a labelled title and day. The others are not known."""
    draft_events = _events_of_drafts(ranking, labelled)
    pairs = zip(ranking.owners.tolist(), ranking.options.tolist(), strict=True)
    targets = np.array([max((target(number, span) for number in draft_events[row]), default=-1) for row, span in pairs])
    return targets.clip(0), (targets >= 0) * labelled.labels.weights[:, field].any()


def _right_in_other_row(ranking: Ranking, labelled: LabelledPage, targets: Array) -> Array:
    """Which options have a right value but stand in another row. They are neither right nor wrong."""
    if labelled.record["kind"] != "multi" or not len(targets):
        return np.zeros(len(targets), bool)
    page, drafts = labelled.features, ranking.drafts
    anchors = drafts.title if labelled.labels.is_list else drafts.date
    rows, blocks = page.block[anchors], page.block[ranking.options]
    whole_list = page.tree.common(rows[[rows.argmin()]], rows[[rows.argmax()]])
    in_list = (page.tree.first[whole_list] <= blocks) & (blocks < page.tree.last[whole_list])
    repeated = group_size(page.tree.column)[blocks] > 1
    return (targets > 0) & in_list & repeated & _farther(ranking, anchors, targets > 0)


def _times(ranking: Ranking, labelled: LabelledPage) -> Targets:
    """A run of showtimes belongs to one row, however far it reaches."""
    events, page = labelled.record["events"], labelled.features
    targets, known = _for_true_drafts(
        ranking, labelled, TIME, lambda number, span: int(page.minutes[span] == minute_of(events[number]))
    )
    runs = group_ids(ranking.owners * page.span_count + time_runs(page)[ranking.options])
    is_own = (targets > 0) & ~_right_in_other_row(ranking, labelled, targets)
    return targets, known & ((targets == 0) | (group_sum(runs, is_own) > 0))


def _places(ranking: Ranking, labelled: LabelledPage) -> Targets:
    targets, known = _for_true_drafts(
        ranking, labelled, PLACE, lambda number, span: labelled.labels.places[number, span]
    )
    return targets, known & ~_right_in_other_row(ranking, labelled, targets)


def _event_page(ranking: Ranking, labelled: LabelledPage) -> Targets:
    return np.array([labelled.record["kind"] != "none"]), np.array([labelled.record["labelled_by"] != "generator"])


def _multiple(ranking: Ranking, labelled: LabelledPage) -> Targets:
    return np.array([labelled.record["kind"] == "multi"]), np.array([labelled.record["kind"] != "none"])


def _confidence(ranking: Ranking, labelled: LabelledPage) -> Targets:
    """Whether title, day and place are all right. Each label makes only its strongest draft right."""
    drafts, labels, events = ranking.drafts, labelled.labels, labelled.record["events"]
    draft_events = _events_of_drafts(ranking, labelled)
    taken = set()
    right = np.zeros(len(drafts))
    for row in np.argsort(-drafts.strength(), kind="stable").tolist():
        number = next((number for number in draft_events[row] if number not in taken), None)
        if number is not None:
            taken.add(number)
            spans = [span for span in (drafts.venue[row], drafts.address[row]) if span >= 0]
            right[row] = not events[number]["places"] or labels.places[number, spans].any()
    return right, _judged(ranking, labelled, draft_events)


def _judged(ranking: Ranking, labelled: LabelledPage, draft_events: list[list[int]]) -> Array:
    """Which drafts the labels speak for: none for unchecked markup, and only the head of a list that goes on."""
    drafts, record = ranking.drafts, labelled.record
    if record["complete"] or record["labelled_by"] == "markup":
        return np.full(len(drafts), record["labelled_by"] != "markup")
    firsts: dict[int, int] = {}
    for row, numbers in enumerate(draft_events):
        if (number := next((number for number in numbers if number not in firsts), None)) is not None:
            firsts[number] = row
    if firsts:
        return np.arange(len(drafts)) <= max(firsts.values())
    return labelled.labels.weights[drafts.title, TITLE] > 0


TARGETS: dict[str, Callable[[Ranking, LabelledPage], Targets]] = {
    "title": _titles,
    "date": _dates,
    "time": _times,
    "place": _places,
    "event_page": _event_page,
    "multiple": _multiple,
    "confidence": _confidence,
}

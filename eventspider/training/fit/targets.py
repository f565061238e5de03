"""What each step should have answered: (targets, weights) for the rows that it proposed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from eventspider.model.arrays import Array, group_ids, group_min, group_size
from eventspider.model.network import PLACE, TIME, TITLE
from eventspider.model.ranking import Ranking
from eventspider.training.data.labels import day_of, minute_of, separation
from eventspider.training.data.pages import LabelledPage

Targets = tuple[Array, Array]
_CLEARLY_FARTHER = 0.4


def _listing(ranking: Ranking, labelled: LabelledPage) -> Targets:
    return np.array([labelled.labels.is_list]), np.array([labelled.record["kind"] != "none"])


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
        weights[right & _farther(ranking, page.value_id[ranking.options])] = 0
        if not labelled.record["complete"] and len({event["title"] for event in events}) == 1:
            weights[~right] = 0
    return right, weights


def _farther(ranking: Ranking, values: Array) -> Array:
    """Which options are clearly farther from their title than another with the same value."""
    page = ranking.page
    titles, options = page.block[ranking.drafts.title[ranking.owners]], page.block[ranking.options]
    apart = separation(page, titles, options)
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
    """In a list, the right value in another row is neither right nor wrong."""
    page, draft_events = labelled.features, _events_of_drafts(ranking, labelled)
    pairs = zip(ranking.owners.tolist(), ranking.options.tolist(), strict=True)
    targets = np.array([max((target(number, span) for number in draft_events[row]), default=-1) for row, span in pairs])
    known = (targets >= 0) * labelled.labels.weights[:, field].any()
    if labelled.labels.is_list and len(targets):
        titles, blocks = page.block[ranking.drafts.title], page.block[ranking.options]
        whole_list = page.tree.common(titles[[titles.argmin()]], titles[[titles.argmax()]])
        in_list = (page.tree.first[whole_list] <= blocks) & (blocks < page.tree.last[whole_list])
        repeated = group_size(page.tree.column)[blocks] > 1
        known &= ~((targets > 0) & in_list & repeated & _farther(ranking, targets > 0))
    return targets.clip(0), known


def _times(ranking: Ranking, labelled: LabelledPage) -> Targets:
    events, minutes = labelled.record["events"], labelled.features.minutes
    return _for_true_drafts(
        ranking, labelled, TIME, lambda number, span: int(minutes[span] == minute_of(events[number]))
    )


def _places(ranking: Ranking, labelled: LabelledPage) -> Targets:
    return _for_true_drafts(ranking, labelled, PLACE, lambda number, span: labelled.labels.places[number, span])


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
    "listing": _listing,
    "title": _titles,
    "date": _dates,
    "time": _times,
    "place": _places,
    "event_page": _event_page,
    "multiple": _multiple,
    "confidence": _confidence,
}

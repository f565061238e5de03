"""What each step should have answered: (targets, weights) for the rows that it proposed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from eventspider.model.arrays import group_max, group_size, numbered
from eventspider.model.network import PLACE, TIME, TITLE
from eventspider.model.ranking import Ranking
from eventspider.model.runtime import Array
from eventspider.training.data.labels import day_of, minute_of
from eventspider.training.data.pages import Example

Targets = tuple[Array, Array]


def _listing(ranking: Ranking, example: Example) -> Targets:
    return np.array([example.labels.listing]), np.array([example.record["kind"] != "none"])


def _titles(ranking: Ranking, example: Example) -> Targets:
    labels = example.labels
    return labels.targets[ranking.options, TITLE], labels.weights[ranking.options, TITLE] * bool(
        example.record["events"]
    )


def _dates(ranking: Ranking, example: Example) -> Targets:
    """Only for true titles. In a list, the right day in another row is neither right nor wrong."""
    page, events = example.page, example.record["events"]
    titles = ranking.drafts.title[ranking.rows]
    days = [[day_of(events[number]) for number in example.labels.events.get(title, [])] for title in titles.tolist()]
    right = np.array([day in own for day, own in zip(page.days[ranking.options].tolist(), days, strict=True)])
    weights = np.array([bool(own) for own in days], float)
    if example.record["kind"] == "multi":
        weights[right & _farther(ranking, page.same[ranking.options])] = 0
        if not example.record["complete"] and len({event["title"] for event in events}) == 1:
            weights[~right] = 0
    return right, weights


def _farther(ranking: Ranking, values: Array) -> Array:
    """Which options are clearly farther from their title than another with the same value."""
    page = ranking.page
    titles, options = page.block[ranking.drafts.title[ranking.rows]], page.block[ranking.options]
    apart = np.log(page.tree.size(page.tree.common(titles, options)[0])) + 0.5 * np.log1p(np.abs(titles - options))
    return apart > 0.4 - group_max(numbered(ranking.rows * len(page.starts) + values), -apart)


def _events_of_drafts(ranking: Ranking, example: Example) -> list[list[int]]:
    """Per draft, the labelled events with its title and day."""
    events, drafts = example.record["events"], ranking.drafts
    return [
        [number for number in example.labels.events.get(title, []) if day_of(events[number]) == day]
        for title, day in zip(drafts.title.tolist(), example.page.days[drafts.date].tolist(), strict=True)
    ]


def _for_true_drafts(ranking: Ranking, example: Example, field: int, target: Callable[[int, int], float]) -> Targets:
    """In a list, the right value in another row is neither right nor wrong."""
    page, owners = example.page, _events_of_drafts(ranking, example)
    pairs = zip(ranking.rows.tolist(), ranking.options.tolist(), strict=True)
    targets = np.array([max((target(number, piece) for number in owners[row]), default=-1) for row, piece in pairs])
    known = (targets >= 0) * example.labels.weights[:, field].any()
    if example.labels.listing and len(targets):
        titles, blocks = page.block[ranking.drafts.title], page.block[ranking.options]
        rows = page.tree.common(titles[[titles.argmin()]], titles[[titles.argmax()]])[0]
        in_list = (page.tree.first[rows] <= blocks) & (blocks < page.tree.last[rows])
        repeated = group_size(page.tree.column)[blocks] > 1
        known &= ~((targets > 0) & in_list & repeated & _farther(ranking, targets > 0))
    return targets.clip(0), known


def _times(ranking: Ranking, example: Example) -> Targets:
    events, minutes = example.record["events"], example.page.minutes
    return _for_true_drafts(
        ranking, example, TIME, lambda number, piece: int(minutes[piece] == minute_of(events[number]))
    )


def _places(ranking: Ranking, example: Example) -> Targets:
    return _for_true_drafts(ranking, example, PLACE, lambda number, piece: example.labels.places[number, piece])


def _event_page(ranking: Ranking, example: Example) -> Targets:
    return np.array([example.record["kind"] != "none"]), np.array([example.record["labelled_by"] != "generator"])


def _multiple(ranking: Ranking, example: Example) -> Targets:
    return np.array([example.record["kind"] == "multi"]), np.array([example.record["kind"] != "none"])


def _confidence(ranking: Ranking, example: Example) -> Targets:
    """Whether title, day and place are all right. Each label makes only its strongest draft right."""
    drafts, labels, events = ranking.drafts, example.labels, example.record["events"]
    owners, taken = _events_of_drafts(ranking, example), set()
    right = np.zeros(len(drafts))
    for row in np.argsort(-drafts.strength(), kind="stable").tolist():
        number = next((number for number in owners[row] if number not in taken), None)
        if number is not None:
            taken.add(number)
            pieces = [piece for piece in (drafts.venue[row], drafts.address[row]) if piece >= 0]
            right[row] = not events[number]["places"] or labels.places[number, pieces].any()
    return right, _judged(ranking, example, owners)


def _judged(ranking: Ranking, example: Example, owners: list[list[int]]) -> Array:
    """Which drafts the labels speak for: none for unchecked markup, and only the head of a list that goes on."""
    drafts, record = ranking.drafts, example.record
    if record["complete"] or record["labelled_by"] == "markup":
        return np.full(len(drafts), record["labelled_by"] != "markup")
    firsts: dict[int, int] = {}
    for row, numbers in enumerate(owners):
        if (number := next((number for number in numbers if number not in firsts), None)) is not None:
            firsts[number] = row
    if firsts:
        return np.arange(len(drafts)) <= max(firsts.values())
    return example.labels.weights[drafts.title, TITLE] > 0


TARGETS: dict[str, Callable[[Ranking, Example], Targets]] = {
    "listing": _listing,
    "title": _titles,
    "date": _dates,
    "time": _times,
    "place": _places,
    "event_page": _event_page,
    "multiple": _multiple,
    "confidence": _confidence,
}

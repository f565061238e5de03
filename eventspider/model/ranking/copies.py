"""Dropping drafts that repeat another: carousels, mobile copies, captions, and a row's subtitle or support act."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from eventspider.model.arrays import Array, group_ids, group_max, group_mean, sigmoid
from eventspider.model.features import PageFeatures
from eventspider.model.ranking.state import Drafts
from eventspider.text.normalize import letters

_MAX_COMPARED = 40
"""With how many of its day's better drafts one is compared."""
_PLACE_BONUS, _TIME_BONUS = 0.3, 0.5


class _Showing(NamedTuple):
    draft: int
    letters: str
    day: int
    title_column: int
    minutes: int
    time_column: int
    place_text: int
    """Equal for equal texts."""
    place_column: int
    """-1 without a place."""


def without_copies(page: PageFeatures, drafts: Drafts) -> Drafts:
    """The best copy of each event, in page order. Of the titles for one date and time, only one column's are kept."""
    strength = drafts.strength()
    title_columns = page.tree.path[page.block[drafts.title]]
    merit = _merit(drafts, title_columns)
    slot = group_ids(drafts.date * page.span_count + drafts.time)
    is_best_of_slot = merit.astype(np.float32) == group_max(slot, merit)
    best_column = group_max(slot, np.where(is_best_of_slot, title_columns, -1))

    showings = _showings(page, drafts)
    by_day: dict[int, list[_Showing]] = defaultdict(list)
    drafts.copies = strength.copy()
    kept = []
    for draft in np.argsort(-merit, kind="stable").tolist():
        showing = showings[draft]
        better = by_day[showing.day]
        if original := next((other for other in better[:_MAX_COMPARED] if _repeats(showing, other)), None):
            drafts.copies[original.draft] += strength[draft]
        elif showing.title_column == best_column[draft]:
            better.append(showing)
            kept.append(draft)
    drafts = drafts.take(np.array(kept, np.int64))
    return drafts.take(np.lexsort((_minutes(page, drafts), page.starts[drafts.date], page.starts[drafts.title])))


def _merit(drafts: Drafts, title_columns: Array) -> Array:
    """Which copy to prefer: a strong one, in a strong column, with a place and a time."""
    strength = drafts.strength()
    place = sigmoid(np.maximum(drafts.venue_score, drafts.address_score))
    completeness = 1 + _PLACE_BONUS * place + _TIME_BONUS * sigmoid(drafts.time_score)
    return np.sqrt(strength * group_mean(title_columns, strength)) * completeness


def _minutes(page: PageFeatures, drafts: Drafts) -> Array:
    return np.where(drafts.time >= 0, page.minutes[drafts.time], -1)


def _showings(page: PageFeatures, drafts: Drafts) -> list[_Showing]:
    columns = page.tree.path[page.block]
    places = np.where(drafts.venue >= 0, drafts.venue, drafts.address)
    fields = {
        "draft": range(len(drafts)),
        "letters": [letters(page.text_of(title)) for title in drafts.title.tolist()],
        "day": page.days[drafts.date].tolist(),
        "title_column": columns[drafts.title].tolist(),
        "minutes": _minutes(page, drafts).tolist(),
        "time_column": columns[drafts.time].tolist(),
        "place_text": page.value_id[places].tolist(),
        "place_column": np.where(places >= 0, columns[places], -1).tolist(),
    }
    return list(map(_Showing, *(fields[name] for name in _Showing._fields)))


def _repeats(showing: _Showing, other: _Showing) -> bool:
    """A true second showing has its time or place in the same column as the first; a true second event, its title."""
    is_same_pattern = showing.title_column == other.title_column and showing.place_column == other.place_column >= 0
    if is_same_pattern and showing.place_text != other.place_text:
        return False
    has_other_time = showing.minutes != other.minutes and min(showing.minutes, other.minutes) >= 0
    if has_other_time and showing.time_column == other.time_column:
        return False
    if showing.letters == other.letters or showing.title_column == other.title_column:
        return showing.letters == other.letters
    return showing.letters in other.letters or other.letters in showing.letters

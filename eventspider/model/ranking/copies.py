"""Dropping drafts that repeat another: carousels, mobile copies, captions, and a row's subtitle or support act."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from eventspider.model.arrays import group_max, group_mean, numbered, sigmoid
from eventspider.model.features import Candidates
from eventspider.model.ranking.state import Drafts

_COMPARED = 40
"""With how many of its day's better drafts one is compared."""


class _Showing(NamedTuple):
    row: int
    letters: str
    title_column: int
    minutes: int
    time_column: int
    place_text: int
    """Equal for equal texts."""
    place_column: int
    """-1 without a place."""


def without_copies(page: Candidates, drafts: Drafts) -> Drafts:
    """The best copy of each event, in page order."""
    strength, columns = drafts.strength(), page.tree.path[page.block]
    place = sigmoid(np.maximum(drafts.venue_score, drafts.address_score))
    merit = np.sqrt(strength * group_mean(columns[drafts.title], strength))
    merit *= 1 + 0.3 * place + 0.5 * sigmoid(drafts.time_score)
    slot = numbered(drafts.date * len(page.starts) + drafts.time)
    leader = group_max(slot, np.where(merit.astype(np.float32) == group_max(slot, merit), columns[drafts.title], -1))
    minutes = np.where(drafts.time >= 0, page.minutes[drafts.time], -1)
    places = np.where(drafts.venue >= 0, drafts.venue, drafts.address)
    when = [minutes, columns[drafts.time]]
    where = [page.same[places], np.where(places >= 0, columns[places], -1)]
    facts = np.array([page.days[drafts.date], drafts.title, columns[drafts.title], *when, *where]).T.tolist()
    by_day: dict[int, list[_Showing]] = defaultdict(list)
    drafts.copies, kept = strength.copy(), []
    for row in np.argsort(-merit, kind="stable").tolist():
        day, title, *rest = facts[row]
        showing = _Showing(row, "".join(filter(str.isalnum, page.text_of(title).casefold())), *rest)
        if original := next((other for other in by_day[day][:_COMPARED] if _repeats(showing, other)), None):
            drafts.copies[original.row] += strength[row]
        elif showing.title_column == leader[row]:
            by_day[day].append(showing)
            kept.append(row)
    drafts, minutes = drafts.take(np.array(kept, np.int64)), minutes[kept]
    return drafts.take(np.lexsort((minutes, page.starts[drafts.date], page.starts[drafts.title])))


def _repeats(showing: _Showing, other: _Showing) -> bool:
    """A true second showing has its time or place in the same column as the first; a true second event, its title."""
    is_same_pattern = showing.title_column == other.title_column and showing.place_column == other.place_column >= 0
    if is_same_pattern and showing.place_text != other.place_text:
        return False
    if (
        showing.minutes != other.minutes
        and min(showing.minutes, other.minutes) >= 0
        and showing.time_column == other.time_column
    ):
        return False
    if showing.letters == other.letters or showing.title_column == other.title_column:
        return showing.letters == other.letters
    return showing.letters in other.letters or other.letters in showing.letters

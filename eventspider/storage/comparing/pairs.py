"""Keeping the pairs of events that may be one up to date. Each belongs to a block: a day, or a `title_key`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from eventspider.consolidation.conflicts.outline import Outline
from eventspider.consolidation.conflicts.pairs import Pair, Ruling, pairs_of_day, pairs_of_title
from eventspider.consolidation.conflicts.priority import Priorities
from eventspider.consolidation.sighting import MANUAL_SITE
from eventspider.records import Json
from eventspider.storage.backends.base import Backend, batches
from eventspider.storage.comparing.outlines import to_outline
from eventspider.storage.rows import key_of

_DAYS_AT_ONCE = 5
_TITLES_AT_ONCE = 1_000

_Finder = Callable[[list[Outline], Ruling], Iterator[Pair]]


def update_pairs(backend: Backend, days: Sequence[str], title_keys: Iterable[str], priorities: Priorities) -> None:
    """Compare the events of each of these days, and those with each of these titles on any day."""
    titles = set(title_keys)
    for field in ("day", "other_day"):  # an event may have left its block, or a priority may have changed
        titles.update(backend.distinct("pairs", "block", (field, "in", days)))
    for some in batches(days, _DAYS_AT_ONCE):
        _update_blocks(backend, "day", some, pairs_of_day, priorities)
    for some in batches(sorted(titles.difference(days)), _TITLES_AT_ONCE):
        _update_blocks(backend, "title_key", some, pairs_of_title, priorities)


def _update_blocks(backend: Backend, field: str, blocks: Sequence[str], find: _Finder, priorities: Priorities) -> None:
    members: dict[str, list[Json]] = defaultdict(list)
    for row in backend.find("outlines", (field, "in", blocks)):
        if row["outline"]["sites"]:
            members[row[field]].append(row)
    rows = {
        row["key"]: row
        for block, own in members.items()
        if len(own) > 1
        for row in _pair_rows(block, own, find(list(map(to_outline, own)), priorities.winner))
    }
    stored = {row["key"]: row for row in backend.find("pairs", ("block", "in", blocks))}
    if rows != stored:
        with backend.transaction():
            backend.put("pairs", [row for key, row in rows.items() if row != stored.get(key)])
            backend.delete("pairs", stored.keys() - rows.keys())


def _pair_rows(block: str, members: list[Json], pairs: Iterable[Pair]) -> Iterator[Json]:
    """A conflict that an event added by hand has won is still for the user to see."""
    last_days = {row["key"]: row["last_day"] for row in members}
    for pair in pairs:
        one, other = sorted((pair.one, pair.other), key=lambda outline: (outline.order, outline.id))
        is_open = pair.winner is None or (pair.kind == "conflict" and MANUAL_SITE in pair.winner.sites)
        yield {
            "key": key_of(block, one.id, other.id),
            "block": block,
            "day": one.day,
            "other_day": other.day,
            "last_day": max(last_days[one.id], last_days[other.id]),
            "ids": [one.id, other.id],
            "winner": pair.winner and pair.winner.id,
            "concern": pair.kind if is_open else None,
            "likeness": round(one.likeness(other), 2),
        }

"""The upcoming events that the user should look at, most important first. Consolidation has found them already."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from heapq import nlargest
from typing import Literal, get_args

from eventspider.items import Event, date_of
from eventspider.records import Json
from eventspider.storage.backends.base import Backend, Condition, batches
from eventspider.storage.rows import unpack

ConcernKind = Literal["doubtful", "duplicate", "conflict", "overtaken"]

_HALF_AS_URGENT_IN_DAYS = 30
_IDS_AT_ONCE = 5_000
_WEIGHTS = {"conflict": 1.0, "overtaken": 0.8, "duplicate": 0.6}
"""A doubtful event weighs its chance of being wrong."""


@dataclass(frozen=True, slots=True)
class Concern:
    kind: ConcernKind
    events: list[Event]
    """One, or the two of a duplicate or a conflict."""
    reason: str
    importance: float
    """From 0 to 1: how bad it is if it is wrong, and how soon."""
    fields: dict[str, str] = field(default_factory=dict)
    """The user's values that a source has overtaken, as `Editor.fix` takes them."""


class Review:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def doubtful(self, limit: int = 50) -> list[Concern]:
        """Events that are more likely wrong than right, and that the user has neither accepted nor corrected."""
        return [
            Concern("doubtful", [event], f"Its confidence is only {event.confidence:.0%}.", importance)
            for event, _, importance in self._events("doubtful", limit)
        ]

    def overtaken(self, limit: int = 50) -> list[Concern]:
        """Events with a fix that no longer holds, because a source has changed that field."""
        return [
            Concern(
                "overtaken", [event], f"A source has changed {', '.join(fields)} since your fix.", importance, fields
            )
            for event, fields, importance in self._events("overtaken", limit)
        ]

    def duplicates(self, limit: int = 50) -> list[Concern]:
        return self._pairs("duplicate", limit)

    def conflicts(self, limit: int = 50) -> list[Concern]:
        """Two sources' days or times for what seems one event, where no priority settles it."""
        return self._pairs("conflict", limit)

    def counts(self) -> dict[ConcernKind, int]:
        counts = Counter(self._backend.counts("outlines", "concern", *_upcoming("doubtful", "overtaken")))
        counts.update(pair["concern"] for pair in self._open_pairs("duplicate", "conflict"))
        return {kind: counts[kind] for kind in get_args(ConcernKind)}

    def _events(self, kind: ConcernKind, limit: int) -> list[tuple[Event, Json, float]]:
        def importance(row: Json) -> float:
            return _WEIGHTS.get(kind, 1 - row["confidence"]) * _urgency(row["first_day"])

        found = self._backend.find("outlines", *_upcoming(kind))
        outlines = nlargest(limit, found, key=lambda row: (importance(row), row["key"]))
        rows = self._backend.get("events", [row["key"] for row in outlines])
        return [(unpack(rows[row["key"]]), row["overtaken"], importance(row)) for row in outlines if row["key"] in rows]

    def _pairs(self, kind: ConcernKind, limit: int) -> list[Concern]:
        def importance(pair: Json) -> float:
            return _WEIGHTS[kind] * (1 + pair["likeness"]) / 2 * _urgency(min(pair["day"], pair["other_day"]))

        pairs = nlargest(limit, self._open_pairs(kind), key=lambda pair: (importance(pair), pair["key"]))
        rows = self._backend.get("events", [event_id for pair in pairs for event_id in pair["ids"]])
        found = [
            (pair, [unpack(rows[key]) for key in pair["ids"]]) for pair in pairs if rows.keys() >= set(pair["ids"])
        ]
        return [Concern(kind, events, _reason(kind, *events), importance(pair)) for pair, events in found]

    def _open_pairs(self, *kinds: ConcernKind) -> list[Json]:
        """Those of which both events are listed."""
        pairs = list(self._backend.find("pairs", *_upcoming(*kinds)))
        listed: set[str] = set()
        for ids in batches({event_id for pair in pairs for event_id in pair["ids"]}, _IDS_AT_ONCE):
            listed.update(self._backend.distinct("outlines", "key", ("key", "in", ids), ("listing", "=", "listed")))
        return [pair for pair in pairs if listed.issuperset(pair["ids"])]


def _upcoming(*kinds: ConcernKind) -> list[Condition]:
    return [("concern", "in", kinds), ("last_day", ">=", date.today().isoformat())]


def _urgency(day: str) -> float:
    days_ahead = max((date_of(day) - date.today()).days, 0)
    return 1 / (1 + days_ahead / _HALF_AS_URGENT_IN_DAYS)


def _reason(kind: ConcernKind, one: Event, other: Event) -> str:
    if kind == "duplicate":
        return "These may be one event."
    return f"Two sources give different {'times' if one.first_day == other.first_day else 'days'}."

"""When a page was made, after Tannier's DCTFinder (LREC 2014)."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from eventspider.page.created.candidates import Candidate, find_candidates
from eventspider.page.created.choice import choose, is_called_published, load_tagger
from eventspider.page.created.declared import declared_dates
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.hints import Hints

__all__ = ["Creation", "find_creation", "quick_created"]

_THRESHOLD, _THRESHOLD_WITHOUT_EVENTS = 0.15, 0.1
"""Low, because a page's own dates share the probability. Much of the doubt is whether a date is an event's."""


@dataclass(frozen=True, slots=True)
class Creation:
    """The dates that could be a page's creation time, each with its probability."""

    document: Document
    timezone: str | None
    candidates: list[Candidate]
    chances: list[float]

    def likely_day(self) -> date | None:
        """The creation day, if the evidence would do on any page. It serves before the page's events are known."""
        best = self._best(self.chances, _THRESHOLD)
        return best.day if best else None

    def beside(self, event_days: Set[str]) -> str | None:
        """The creation day, or day and time, of a page with events on these ISO days. None without evidence.

        An event's day is taken only if the page calls it the day of publication.
        """
        chances = [
            chance * (candidate.day.isoformat() not in event_days or is_called_published(candidate))
            for candidate, chance in zip(self.candidates, self.chances, strict=True)
        ]
        best = self._best(chances, _THRESHOLD if event_days else _THRESHOLD_WITHOUT_EVENTS)
        return _as_iso(best.day, best.at, self.document, self.timezone) if best else None

    def _best(self, chances: list[float], threshold: float) -> Candidate | None:
        return choose(self.candidates, chances) if max(chances, default=0) >= threshold else None


def find_creation(
    document: Document, hints: Hints, headline: str | None, mentions: list[Mention], models: str | None = None
) -> Creation:
    """Tag the page's dates."""
    candidates = find_candidates(document, headline, mentions)
    return Creation(document, hints.timezone, candidates, load_tagger(models).chances(candidates) if candidates else [])


def quick_created(document: Document) -> str | None:
    """The creation time that the page's metadata or URL states outright. The text is not read."""
    declared = [one for one in declared_dates(document) if one.source != "time"]
    for kind in ("published", "created", "blog"):
        for one in declared:
            if one.kind == kind:
                return _as_iso(one.day, one.at, document, None)
    return None


def _as_iso(day: date, at: datetime | None, document: Document, timezone: str | None) -> str:
    """In the user's zone if the page names none, and without a time that lies after the fetch."""
    if at is None:
        return day.isoformat()
    if timezone and not at.tzinfo:
        at = at.replace(tzinfo=ZoneInfo(timezone))
    is_past = at.replace(tzinfo=at.tzinfo or UTC) <= document.fetched_at
    return at.isoformat() if is_past else day.isoformat()

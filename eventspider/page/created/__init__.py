"""When a page was made, after Tannier's DCTFinder (LREC 2014)."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from datetime import UTC, datetime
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

    def likely(self) -> str | None:
        """The creation time, if the evidence would do on any page. It serves before the page's events are known."""
        return self._best(self.chances, _THRESHOLD)

    def beside(self, event_days: Set[str]) -> str | None:
        """The creation day, or day and time, of a page with events on these ISO days. None without evidence.

        An event's day is taken only if the page calls it the day of publication.
        """
        chances = [
            chance * (candidate.iso[:10] not in event_days or is_called_published(candidate))
            for candidate, chance in zip(self.candidates, self.chances, strict=True)
        ]
        return self._best(chances, _THRESHOLD if event_days else _THRESHOLD_WITHOUT_EVENTS)

    def _best(self, chances: list[float], threshold: float) -> str | None:
        if max(chances, default=0) < threshold:
            return None
        return _before_fetch(choose(self.candidates, chances), self.document, self.timezone)


def find_creation(
    document: Document, hints: Hints, headline: str | None, mentions: list[Mention], models: str | None = None
) -> Creation:
    """Tag the page's dates."""
    candidates = find_candidates(document, headline, mentions)
    return Creation(document, hints.timezone, candidates, load_tagger(models).chances(candidates) if candidates else [])


def quick_created(document: Document) -> str | None:
    """The creation time that the page's metadata or URL states outright. The text is not read."""
    declared = [date for date in declared_dates(document) if date.source != "time"]
    for kind in ("published", "created", "blog"):
        for date in declared:
            if date.kind == kind:
                return _before_fetch(date.iso, document, None)
    return None


def _before_fetch(created: str, document: Document, timezone: str | None) -> str:
    """`created` in the user's zone if it names none, and without a time that lies after the fetch."""
    if "T" not in created:
        return created
    moment = datetime.fromisoformat(created)
    if timezone and not moment.tzinfo:
        moment = moment.replace(tzinfo=ZoneInfo(timezone))
    return moment.isoformat() if moment.replace(tzinfo=moment.tzinfo or UTC) <= document.fetched_at else created[:10]

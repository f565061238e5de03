"""When a page was made, after Tannier's DCTFinder (LREC 2014)."""

from __future__ import annotations

from collections.abc import Container
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from eventspider.page.created.candidates import find_candidates
from eventspider.page.created.choice import choose, is_called_published, load_tagger
from eventspider.page.created.declared import declared_dates
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.hints import Hints

__all__ = ["find_created", "quick_created"]


def find_created(
    document: Document,
    hints: Hints,
    headline: str | None,
    mentions: list[Mention],
    models: str | None = None,
    event_days: Container[str] = (),
) -> str | None:
    """The page's creation day, or day and time, in ISO 8601. None if the page gives no evidence.

    One of `event_days` (ISO days) is taken only if the page calls it the day of publication.
    """
    candidates = find_candidates(document, headline, mentions)
    if not candidates:
        return None
    chances = load_tagger(models).chances(candidates)
    for index, candidate in enumerate(candidates):
        if candidate.iso[:10] in event_days and not is_called_published(candidate):
            chances[index] = 0.0
    created = choose(candidates, chances)
    return created and _before_fetch(created, document, hints.timezone)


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

"""The date and the time in the short texts that rules find."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta

from eventspider.extraction.parsed import ParsedPage
from eventspider.page.dates import Mention, read_dates
from eventspider.page.dates.mention import NO_START_ROLES
from eventspider.page.facts import RECENT_DAYS
from eventspider.text.iso import parse_iso


class DateReader:
    """For a detail page. Reads each text once, and those given together in one pass."""

    def __init__(self, page: ParsedPage) -> None:
        self._document, self._hints = page.document, page.hints
        created = parse_iso(page.declared_creation or "")
        age = self._document.fetched_at.date() - created.day if created else timedelta(0)
        self._created = created.day if created and age.days > RECENT_DAYS else None
        self._mentions: dict[str, list[Mention]] = {}

    def read(self, texts: Iterable[str]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self._mentions]:
            self._mentions.update(zip(new, read_dates(new, self._document, self._hints, self._created), strict=True))

    def date_in(self, text: str) -> Mention | None:
        """None unless the text names one day for an event, beyond doubt."""
        dated = [mention for mention in self._usable(text) if mention.day]
        sure = len({mention.day for mention in dated}) == 1 and not dated[0].weekday_conflict
        return dated[0] if sure else None

    def time_in(self, text: str) -> Mention | None:
        return next((mention for mention in self._usable(text) if mention.time is not None), None)

    def _usable(self, text: str) -> list[Mention]:
        self.read([text])
        return [mention for mention in self._mentions[text] if mention.role not in NO_START_ROLES]

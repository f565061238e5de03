"""Cheap signs that a page has changed although a learned wrapper's rules still find something on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Self

from eventspider.extraction.candidate import EventCandidate, Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.page.document import Document
from eventspider.records import Json
from eventspider.site.wrappers.cues import PageCues
from eventspider.text.normalize import letters

_MOST_TEXTS = 8
_FEWEST_ROWS = 3
"""From how many rows the variety of their titles says anything."""
_MORE_LATER = 0.3
"""By how much the share of rows that name a later day may grow."""
_TITLE_START = 20
"""How many of a title's letters the page's <title> must have, as it may be cut short."""


class Baseline(NamedTuple):
    """What a wrapper's pages were like when it was learned."""

    variety: float = 0.0
    """The share of the titles that are distinct."""
    places: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    """Some of a list's titles."""
    spare_dates: int = 0
    """How many of a list's dates and times belong to no row."""
    later: float = 0.0
    """The share of a list's rows that name a later day than their own."""
    names_page: bool = False
    """Whether each detail page's <title> has its event's title."""

    @classmethod
    def of_list(cls, found: list[EventCandidate], page: ParsedPage) -> Self:
        cues, rows = PageCues(page), _excerpts(found)
        titles = [candidate.title for candidate in found]
        return cls(
            variety=variety(titles),
            places=some(row.venue for row in rows if row.venue not in titles),
            titles=some(titles),
            spare_dates=_spare_dates(rows, page, cues),
            later=round(sum(_names_later_day(row, cues) for row in rows) / len(rows), 2),
        )

    def change(self, found: list[EventCandidate], page: ParsedPage) -> str | None:
        """The field that the rules may no longer read rightly, if any."""
        if any(candidate.title in self.places for candidate in found):
            return "title"
        first = found[0]
        assert first.excerpt
        if not first.excerpt.is_detail_page:
            return self._list_change(found, page)
        if self.names_page and not names_page(first.title, page.document):
            return "title"
        return "date" if _is_outdated(first.excerpt, page) else None

    def _list_change(self, found: list[EventCandidate], page: ParsedPage) -> str | None:
        now = Baseline.of_list(found, page)
        if now.spare_dates > self.spare_dates or now.later > self.later + _MORE_LATER:
            return "date"
        if len(found) >= _FEWEST_ROWS and now.variety < self.variety / 2:
            return "title"
        cues, text = PageCues(page), page.document.layout.text
        rows = "\n".join(text[slice(*cues.span_of(row))] for row in _excerpts(found))
        titles = "\n".join(candidate.title for candidate in found)
        moved = sum(title in rows and title not in titles for title in self.titles)
        return "title" if moved > sum(title in titles for title in self.titles) else None

    def to_json(self) -> Json:
        return self._asdict() | {"places": list(self.places), "titles": list(self.titles)}

    @classmethod
    def from_json(cls, values: Json) -> Self:
        typed: Json = {"places": tuple(values["places"]), "titles": tuple(values["titles"])}
        return cls(**values | typed)


def names_page(title: str, document: Document) -> bool:
    return letters(title)[:_TITLE_START] in letters(document.head_title or "")


def variety(titles: list[str]) -> float:
    return round(len(set(titles)) / len(titles), 2)


def some(texts: Iterable[str | None]) -> tuple[str, ...]:
    """A few of the distinct texts, from all along them."""
    distinct = list(dict.fromkeys(filter(None, texts)))
    return tuple(distinct[:: len(distinct) // _MOST_TEXTS + 1])


def _excerpts(found: list[EventCandidate]) -> list[Excerpt]:
    return [candidate.excerpt for candidate in found if candidate.excerpt]


def _spare_dates(rows: list[Excerpt], page: ParsedPage, cues: PageCues) -> int:
    """A day alone is explained by any row on that day."""
    days = {row.date.day for row in rows}
    used = {mention.span for row in rows for mention in (row.date, row.time) if mention}
    used.update(mention.span for span in {cues.span_of(row) for row in rows} for mention in cues.mentions_in(span))
    layout = page.document.layout
    spare = (mention for mention in cues.mentions_in(layout.span_of(layout.nodes[0])) if mention.span not in used)
    return sum(mention.time is not None or mention.day not in days for mention in spare)


def _names_later_day(row: Excerpt, cues: PageCues) -> bool:
    last = row.date.end_day or row.start.day
    return any(mention.day and mention.day > last for mention in cues.mentions_in(cues.span_of(row)))


def _is_outdated(excerpt: Excerpt, page: ParsedPage) -> bool:
    """Whether the event is over while its text names a day to come, as when the rule gives the day of posting."""
    today = page.document.fetched_at.date()
    if (excerpt.date.end_day or excerpt.start.day) > today:
        return False
    cues = PageCues(page)
    stated = (one for one in cues.mentions_in(cues.span_of(excerpt)) if not one.relative and not one.recurrence)
    return any(one.day and one.day > today and (one.has_year or one.has_weekday or one.time) for one in stated)

"""Looking for a marked event on the visible page."""

from __future__ import annotations

import datetime as dt
import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.sources.markup.times import Shown, covers, with_year_of
from eventspider.page.dates import Mention
from eventspider.page.dates.mention import OTHER_ROLES
from eventspider.page.document import Document
from eventspider.page.layout import Span, line_of
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike
from eventspider.text.titles import leading_name

_MAX_OCCURRENCES = 200
_MAX_DATES = 30
_MAX_TITLES = 5
_MAX_TIMES = 4
_EMPTY_PAGE_CHARACTERS = 60
_MAX_HEADLINES = 2
"""More <h1> elements than this are the rows of a list."""
_ROW_REACH = 400
"""How many characters from its title a row's date may stand."""
_TIME_REACH = 120
"""How many characters from its date a time may stand."""
_SAME_LOOK = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\n": " ", "İ": "i"}
_ASIDE_TAGS = frozenset({"aside", "footer", "nav"})
_ASIDE_NAME = re.compile(r"(?:^| )(?:sidebar|secondary|widget-area|footer)(?: |$)")


class Visible(ABC):
    """What a reader of the page sees."""

    is_empty = False

    def __init__(self, document: Document) -> None:
        self._document = document

    @abstractmethod
    def shows(self, text: str) -> bool: ...

    @abstractmethod
    def shows_day(self, day: dt.date) -> bool: ...

    @abstractmethod
    def dates_by(self, title: str, days: list[dt.date], whole_page: bool) -> Shown:
        """What is shown of an event on one of `days`. `whole_page`: no other event competes for the page's dates."""

    def is_only_aside(self, text: str) -> bool:
        """Whether the page shows `text`, but only in a sidebar, menu or footer."""
        return False

    def is_headline(self, title: str) -> bool:
        """Whether the page is named after `title`. The site's name, which every page bears, does not count."""
        return any(alike(title, name) and 3 * len(name) >= len(title) for name in self._names)

    def is_name(self, title: str) -> bool:
        """Whether the page bears this very name."""
        return letters(title) in map(letters, self._names)

    @cached_property
    def _names(self) -> list[str]:
        document = self._document
        names = [document.head_title, document.meta.get("og:title", "")]
        if len(document.tags["h1"]) <= _MAX_HEADLINES:
            names += [line_of(heading, " ") for heading in document.tags["h1"]]
        site = document.meta.get("og:site_name", "")
        return [own for name in names if (own := leading_name(name, site))] or [site]


class VisiblePage(Visible):
    """All the page's text, and all the dates in it."""

    def __init__(self, document: Document, mentions: list[Mention]) -> None:
        super().__init__(document)
        self._layout = document.layout
        self._text = _searchable(self._layout.text)
        self.is_empty = len(self._text) - self._layout.body_start < _EMPTY_PAGE_CHARACTERS
        self._mentions = [mention for mention in mentions if mention.role not in OTHER_ROLES]
        self._starts = [mention.span.start for mention in self._mentions]
        self._days = _DayIndex(self._mentions)
        self._found: dict[str, list[Span]] = {}
        self._shown: dict[tuple[object, ...], Shown] = {}

    def find(self, text: str) -> list[Span]:
        """Where the page's body shows `text`."""
        if text not in self._found:
            wanted = _searchable(text)
            spans = self._found[text] = []
            at = self._text.find(wanted, self._layout.body_start)
            while at >= 0 and len(spans) < _MAX_OCCURRENCES:
                spans.append(Span(at, at + len(wanted)))
                at = self._text.find(wanted, at + len(wanted) + 1)
        return self._found[text]

    def shows(self, text: str) -> bool:
        return bool(self.find(text))

    def shows_day(self, day: dt.date) -> bool:
        return self._days.has(day)

    def is_only_aside(self, text: str) -> bool:
        return self.shows(text) and all(map(self._is_aside, self.find(text)))

    def dates_by(self, title: str, days: list[dt.date], whole_page: bool) -> Shown:
        key = (title, *days, whole_page)
        if key not in self._shown:
            self._shown[key] = self._dates_near(self.find(title), days, whole_page)
        return self._shown[key]

    def _is_aside(self, span: Span) -> bool:
        element = self._layout.node_at(span.start).element
        return any(
            outer.tag in _ASIDE_TAGS or _ASIDE_NAME.search(f"{outer.get('id', '')} {outer.get('class', '')}")
            for outer in (element, *element.iterancestors())
            if outer.tag not in ("body", "html")
        )

    def _dates_near(self, titles: list[Span], days: list[dt.date], whole_page: bool) -> Shown:
        dated = self._days.on(days, near=self._index(titles[0].start if titles else 0))
        nearest = {index: self._nearest(titles, self._mentions[index].span) for index in dated}
        groups, own_title = [], None
        for index in sorted(dated, key=lambda index: nearest[index][0]):
            distance, title = nearest[index]
            date = with_year_of(self._mentions[index], days)
            if (whole_page or distance <= _ROW_REACH) and any(covers(date, day) for day in days):
                own_title = own_title or title
                groups.append([date, *self._times_after(index)])
        stretches = [own_title] if own_title else titles[:_MAX_TITLES]
        if whole_page:
            stretches = [Span(0, len(self._text))]
        times = [time for stretch in stretches for time in self._times_round(stretch)]
        return _shown(groups, times, whole_page)._replace(title=own_title or next(iter(titles), None))

    def _nearest(self, titles: list[Span], date: Span) -> tuple[int, Span | None]:
        """The distance to the nearest title, and that title."""
        at = bisect_left(titles, date)
        neighbours = titles[max(at - 1, 0) : at + 1]
        gaps = ((max(span.start - date.end, date.start - span.end, 0), span) for span in neighbours)
        return min(gaps, default=(len(self._text) + _ROW_REACH, None))

    def _times_after(self, index: int) -> list[Mention]:
        """The times that closely follow a date, up to the next date."""
        reach = self._mentions[index].span.end + _TIME_REACH
        following = self._mentions[index + 1 : index + 1 + _MAX_TIMES]
        return list(takewhile(lambda mention: mention.day is None and mention.span.start <= reach, following))

    def _times_round(self, span: Span) -> list[Mention]:
        beside = self._mentions[self._index(span.start - _TIME_REACH) : self._index(span.end + _TIME_REACH)]
        return [mention for mention in beside[:_MAX_OCCURRENCES] if mention.day is None]

    def _index(self, offset: int) -> int:
        return bisect_left(self._starts, offset)


class VisibleRows(Visible):
    """Only what a wrapper found, which spares reading the rest of the page."""

    def __init__(self, document: Document, found: list[EventCandidate]) -> None:
        super().__init__(document)
        self._texts: list[str] = []
        self._dates: list[Mention] = []
        self._times: list[list[Mention]] = []
        for candidate in found:
            excerpt = candidate.excerpt
            assert excerpt
            place = f"{excerpt.venue or ''}\n{excerpt.address or ''}{excerpt.nearby}"
            self._texts.append(_searchable(f"{candidate.title}\n{place}"))
            self._dates.append(excerpt.date)
            time = excerpt.time
            self._times.append([replace(time, day=None)] if time and time is not excerpt.date else [])
        self._all_text = "\n".join(self._texts)
        self._days = _DayIndex(self._dates)

    def shows(self, text: str) -> bool:
        return _searchable(text) in self._all_text

    def shows_day(self, day: dt.date) -> bool:
        return self._days.has(day)

    def dates_by(self, title: str, days: list[dt.date], whole_page: bool) -> Shown:
        wanted = _searchable(title)
        titled = [row for row, text in enumerate(self._texts) if wanted in text]
        groups = []
        for row in sorted(self._days.on(days, near=titled[0] if titled else 0), key=lambda row: row not in titled):
            date = with_year_of(self._dates[row], days)
            if (whole_page or row in titled) and any(covers(date, day) for day in days):
                groups.append([date, *self._times[row]])
        return _shown(groups, [], whole_page)


class _DayIndex:
    """Finds the mentions that may mean a day: in any year, with day and month swapped, or within a run of days."""

    def __init__(self, mentions: list[Mention]) -> None:
        self._mentions = mentions
        self._by_day: dict[frozenset[int], list[int]] = {}
        for index, mention in enumerate(mentions):
            if mention.day is not None:
                self._by_day.setdefault(frozenset((mention.day.month, mention.day.day)), []).append(index)
        self._runs = [index for index, mention in enumerate(mentions) if mention.end_day][:_MAX_OCCURRENCES]

    def on(self, days: list[dt.date], near: int) -> list[int]:
        """Their indexes, in order; if they are very many, those round the index `near`."""
        found: set[int] = set()
        for day in days:
            same = self._by_day.get(frozenset((day.month, day.day)), [])
            at = bisect_left(same, near)
            found.update(same[max(at - _MAX_DATES, 0) : at + _MAX_DATES])
            found.update([index for index in self._runs if covers(self._mentions[index], day)][:_MAX_DATES])
        return sorted(found)

    def has(self, day: dt.date) -> bool:
        return any(with_year_of(self._mentions[index], [day]).day == day for index in self.on([day], near=0))


def _shown(groups: list[list[Mention]], times: list[Mention], whole_page: bool) -> Shown:
    """From the fitting dates, each with its times and the nearest first, and the other times that stand near."""
    near = [mention for group in groups for mention in group] + times
    timed = [group for group in groups if any(mention.time is not None for mention in group)]
    is_clear = whole_page or len({mention.time for mention in near} - {None}) == 1
    return Shown(near, timed[0] if timed and is_clear else [])


def _searchable(text: str) -> str:
    """Lower case and plain punctuation. Unlike folding, this leaves every character at its offset."""
    for fancy, simple in _SAME_LOOK.items():
        text = text.replace(fancy, simple)
    return text.lower()

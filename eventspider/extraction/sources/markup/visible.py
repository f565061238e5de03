"""Looking for a marked event on the visible page."""

from __future__ import annotations

import datetime as dt
import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, takewhile

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.sources.markup.times import Shown, covers, with_year_of
from eventspider.page.dates import Mention
from eventspider.page.dates.mention import OTHER_ROLES
from eventspider.page.document import Document
from eventspider.page.layout import Element, Span, line_of
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike
from eventspider.text.titles import leading_name, split_title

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
_FRAME_TAGS = _ASIDE_TAGS | {"header", "dialog", "noscript"}
_FRAME_NAME = re.compile(r"(?:^| )(?:(?:site[-_]?)?(?:header|footer|sidebar)(?: |$)|masthead|cookie|consent)", re.I)
_CONTROL_TAGS = ("a", "button")


class Visible(ABC):
    """What a reader of the page sees."""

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

    def is_only_in_frame(self, text: str) -> bool:
        """Whether the page shows `text`, but only in what the site puts round every page."""
        return False

    def awaits(self, title: str, may_be_site_wide: bool) -> bool:
        """Whether scripts have yet to put the event on the page. `may_be_site_wide`: nothing ties it to this page."""
        return False

    def is_heading(self, title: str) -> bool:
        """Whether `title` is the whole of the page's main heading."""
        return letters(title) in map(letters, self._headings)

    def is_headline(self, title: str) -> bool:
        """Whether the page is named after `title`. The site's name, which every page bears, does not count."""
        return any(alike(title, name) and 3 * len(name) >= len(title) for name in self._names)

    def is_name(self, title: str) -> bool:
        """Whether the page bears this very name."""
        return letters(title) in map(letters, self._names)

    @cached_property
    def _headings(self) -> list[str]:
        headings = self._document.tags["h1"]
        return [line_of(heading, " ") for heading in headings] if len(headings) <= _MAX_HEADLINES else []

    @cached_property
    def _names(self) -> list[str]:
        document = self._document
        names = [document.head_title, document.meta.get("og:title", ""), *self._headings]
        site = document.meta.get("og:site_name", "")
        return [own for name in names if (own := leading_name(name, site))] or [site]


class VisiblePage(Visible):
    """All the page's text, and all the dates in it."""

    def __init__(self, document: Document, mentions: list[Mention]) -> None:
        super().__init__(document)
        self._layout = document.layout
        self._text = _searchable(self._layout.text)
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
        return self.shows(text) and all(_is_aside(self._element(span)) for span in self.find(text))

    def is_only_in_frame(self, text: str) -> bool:
        return self.shows(text) and all(_is_in_frame(self._element(span)) for span in self.find(text))

    def awaits(self, title: str, may_be_site_wide: bool) -> bool:
        if self._content_names_a_day or self.is_only_aside(title):
            return False
        if self.is_headline(title):
            return self._is_empty or not self.shows(title)
        return self._is_empty and not (may_be_site_wide and self._has_own_name)

    def dates_by(self, title: str, days: list[dt.date], whole_page: bool) -> Shown:
        key = (title, *days, whole_page)
        if key not in self._shown:
            self._shown[key] = self._dates_near(self.find(title), days, whole_page)
        return self._shown[key]

    def _element(self, span: Span) -> Element:
        return self._layout.node_at(span.start).element

    @cached_property
    def _is_empty(self) -> bool:
        """Whether there is next to no text but for the site's frame, links and buttons."""
        body = (block for block in self._layout.blocks if block.start >= self._layout.body_start)
        content = (block for block in body if not (_is_control(block.node.element) or _is_in_frame(block.node.element)))
        return all(length < _EMPTY_PAGE_CHARACTERS for length in accumulate(len(block.text) for block in content))

    @cached_property
    def _content_names_a_day(self) -> bool:
        days = (mention.span for mention in self._mentions if mention.day)
        return any(span.start >= self._layout.body_start and not _is_in_frame(self._element(span)) for span in days)

    @cached_property
    def _has_own_name(self) -> bool:
        """Whether the page has a name besides the site's, as in `About us | Mill Hall`."""
        return len(split_title(self._document.head_title)) > 1 or not all(map(_is_in_frame, self._document.tags["h1"]))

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


def _is_aside(element: Element) -> bool:
    return _is_within(element, _ASIDE_TAGS, _ASIDE_NAME)


def _is_in_frame(element: Element) -> bool:
    """Whether it is in a header, menu, sidebar, footer or notice. An article's own header is content."""
    is_content = next(element.iterancestors("article", "main"), None) is not None
    return _is_within(element, _FRAME_TAGS - {"header"} if is_content else _FRAME_TAGS, _FRAME_NAME)


def _is_within(element: Element, tags: frozenset[str], name: re.Pattern[str]) -> bool:
    return any(
        outer.tag in tags or name.search(f"{outer.get('id', '')} {outer.get('class', '')}")
        for outer in (element, *element.iterancestors())
        if outer.tag not in ("body", "html")
    )


def _is_control(element: Element) -> bool:
    return element.tag in _CONTROL_TAGS or next(element.iterancestors(*_CONTROL_TAGS), None) is not None


def _searchable(text: str) -> str:
    """Lower case and plain punctuation. Unlike folding, this leaves every character at its offset."""
    for fancy, simple in _SAME_LOOK.items():
        text = text.replace(fancy, simple)
    return text.lower()

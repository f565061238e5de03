"""Looking for a marked event on the visible page."""

from __future__ import annotations

import datetime as dt
import re
import unicodedata
from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from eventspider.extraction.reconcile.times import Shown, covers, with_year_of
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Span
from eventspider.text.normalize import clean

_MAX_OCCURRENCES = 200
_MAX_DATES = 30
_EMPTY_PAGE_CHARACTERS = 60
_MAX_HEADLINES = 2
"""More <h1> elements than this are the rows of a list."""
_ROW_REACH = 400
"""How many characters from its title a row's date may stand."""
_TIME_REACH = 120
"""How many characters from its date a time may stand."""
_SAME_LOOK = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\n": " ", "İ": "i"}
_NOT_THE_EVENT = frozenset({"deadline", "sale", "published", "hours"})
TITLE_JOINT = re.compile(r"( [-–—|•·@] )")
_ASIDE_TAGS = frozenset({"aside", "footer", "nav"})
_ASIDE_NAME = re.compile(r"(?:^| )(?:sidebar|secondary|widget-area|footer)(?: |$)")
_NOT_A_LETTER = re.compile(r"[\W_]+")


@lru_cache(maxsize=8192)
def squash(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())


def alike(one: str, other: str) -> bool:
    """Whether two names may be the same thing's: one holds the other, or they share most of their letters."""
    short, long = sorted((squash(one), squash(other)), key=len)
    if short == long or (len(short) >= 3 and short in long):
        return bool(short) or one == other
    ours, theirs = _trigrams(short), _trigrams(long)
    return bool(ours) and len(ours & theirs) >= 0.7 * len(ours)


@lru_cache(maxsize=2048)
def _trigrams(text: str) -> frozenset[str]:
    return frozenset(text[at : at + 3] for at in range(len(text) - 2))


def _fold(text: str) -> str:
    """Lower case and plain punctuation, with every character still in its place."""
    for fancy, simple in _SAME_LOOK.items():
        text = text.replace(fancy, simple)
    return text.lower()


class Visible:
    """The page's text, or an excerpt of it, and the dates in that, ready to be searched."""

    def __init__(self, document: Document, mentions: list[Mention], excerpt: str | None = None) -> None:
        self._document = document
        self._is_excerpt = bool(excerpt)
        self._text = _fold(excerpt or document.layout.text)
        self._body_start = 0 if excerpt else document.layout.body_start
        self.is_empty = not excerpt and len(self._text) - self._body_start < _EMPTY_PAGE_CHARACTERS
        self._mentions = [mention for mention in mentions if mention.role not in _NOT_THE_EVENT]
        self._starts = [mention.span.start for mention in self._mentions]
        self._by_day: dict[frozenset[int], list[int]] = {}
        for index, mention in enumerate(self._mentions):
            if mention.day is not None:
                self._by_day.setdefault(_day_key(mention.day), []).append(index)
        self._runs = [index for index, mention in enumerate(self._mentions) if mention.end_day][:_MAX_OCCURRENCES]
        self._found: dict[str, list[Span]] = {}
        self._shown: dict[tuple[object, ...], tuple[Shown, Span | None]] = {}

    def find(self, text: str) -> list[Span]:
        """Where the page's body shows `text`."""
        if text not in self._found:
            wanted = _fold(text)
            spans = self._found[text] = []
            at = self._text.find(wanted, self._body_start)
            while at >= 0 and len(spans) < _MAX_OCCURRENCES:
                spans.append(Span(at, at + len(wanted)))
                at = self._text.find(wanted, at + len(wanted) + 1)
        return self._found[text]

    def is_headline(self, title: str) -> bool:
        """Whether the page is named after `title`. The site's name, which every page bears, does not count."""
        return any(alike(title, name) and 3 * len(name) >= len(title) for name in self._names)

    def is_name(self, title: str) -> bool:
        """Whether the page bears this very name."""
        return squash(title) in map(squash, self._names)

    def is_only_aside(self, text: str) -> bool:
        """Whether the page shows `text`, but only in a sidebar, menu or footer."""
        spans = [] if self._is_excerpt else self.find(text)
        return bool(spans) and all(map(self._is_aside, spans))

    def _is_aside(self, span: Span) -> bool:
        layout = self._document.layout
        element = layout.blocks[layout.block_at(span.start)].node.element
        return any(
            outer.tag in _ASIDE_TAGS or _ASIDE_NAME.search(f"{outer.get('id', '')} {outer.get('class', '')}")
            for outer in (element, *element.iterancestors())
            if outer.tag not in ("body", "html")
        )

    @cached_property
    def _names(self) -> list[str]:
        document = self._document
        names = [document.head_title, document.meta.get("og:title", "")]
        headings = list(islice(document.root.iter("h1"), _MAX_HEADLINES + 1))
        if len(headings) <= _MAX_HEADLINES:
            names += [clean(" ".join(map(str, heading.itertext()))) for heading in headings]
        site = document.meta.get("og:site_name", "")
        rests = (name[:300].replace(site, "").strip(" |-–—:·") for name in names)
        own = [TITLE_JOINT.split(rest)[0] for rest in rests if rest]
        return own or [site]

    def dates_by(self, title: str, days: list[dt.date], whole_page: bool) -> tuple[Shown, Span | None]:
        """What the page shows of an event on one of `days`, and the occurrence of `title` nearest to that.

        `whole_page`: no other event competes for the page's dates.
        """
        key = (title, *days, whole_page)
        if key not in self._shown:
            self._shown[key] = self._look(self.find(title), days, whole_page)
        return self._shown[key]

    def _look(self, titles: list[Span], days: list[dt.date], whole_page: bool) -> tuple[Shown, Span | None]:
        dated = {index for day in days for index in self._on(day, titles[0].start if titles else 0)}
        pairs = [(self._nearest(titles, self._mentions[index].span), index) for index in sorted(dated)]
        near: list[Mention] = []
        timed: list[list[Mention]] = []
        found = None
        for (distance, span), index in sorted(pairs, key=lambda pair: pair[0][0]):
            date = with_year_of(self._mentions[index], days)
            if (whole_page or distance <= _ROW_REACH) and any(covers(date, day) for day in days):
                found = found or span
                group = [date, *self._times_after(index)]
                near += group
                timed += [group] if any(mention.time is not None for mention in group) else []
        for span in [Span(0, len(self._text))] if whole_page else [found] if found else titles[:5]:
            beside = self._mentions[self._index(span.start - _TIME_REACH) : self._index(span.end + _TIME_REACH)]
            near += [mention for mention in beside[:_MAX_OCCURRENCES] if mention.day is None]
        is_clear = whole_page or len({mention.time for mention in near if mention.time is not None}) == 1
        return Shown(near, timed[0] if timed and is_clear else []), found or next(iter(titles), None)

    def shows_day(self, day: dt.date) -> bool:
        return any(with_year_of(self._mentions[index], [day]).day == day for index in self._on(day, 0))

    def _on(self, day: dt.date, offset: int) -> list[int]:
        """The mentions that may mean `day`; if they are very many, those round `offset`."""
        same = self._by_day.get(_day_key(day), [])
        at = bisect_left(same, self._index(offset))
        runs = [index for index in self._runs if covers(self._mentions[index], day)]
        return same[max(at - _MAX_DATES, 0) : at + _MAX_DATES] + runs[:_MAX_DATES]

    def _nearest(self, titles: list[Span], date: Span) -> tuple[int, Span | None]:
        at = bisect_left(titles, date)
        gaps = (
            (max(span.start - date.end, date.start - span.end, 0), span) for span in titles[max(at - 1, 0) : at + 1]
        )
        return min(gaps, default=(len(self._text) + _ROW_REACH, None))

    def _times_after(self, index: int) -> list[Mention]:
        """The times that closely follow a date, up to the next date."""
        reach = self._mentions[index].span.end + _TIME_REACH
        following = self._mentions[index + 1 : index + 5]
        return list(takewhile(lambda mention: mention.day is None and mention.span.start <= reach, following))

    def _index(self, offset: int) -> int:
        return bisect_left(self._starts, offset)


def _day_key(day: dt.date) -> frozenset[int]:
    """The same for any year, and with day and month swapped."""
    return frozenset((day.month, day.day))

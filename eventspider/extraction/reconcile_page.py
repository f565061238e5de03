"""Looking for a marked event on the visible page."""

from __future__ import annotations

import datetime as dt
import re
import unicodedata
from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import islice

from eventspider.extraction.reconcile_times import with_year_of
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Span, clean

_MAX_OCCURRENCES = 60
_MAX_HEADLINES = 2
"""More <h1> elements than this are the rows of a list."""
_ROW_REACH = 400
"""How many characters from its title a row's date may stand."""
_TIME_REACH = 120
"""How many characters from its date a time may stand."""
_SAME_LOOK = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\n": " ", "İ": "i"}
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
    """The page's text and dates, ready to be searched."""

    def __init__(self, document: Document, mentions: list[Mention]) -> None:
        self._document = document
        self._text = _fold(document.layout.text)
        self._mentions = mentions
        self._starts = [mention.span.start for mention in mentions]
        self._found: dict[str, list[Span]] = {}

    def find(self, text: str) -> list[Span]:
        """Where the page shows `text`."""
        if text not in self._found:
            wanted = _fold(text)
            spans = self._found[text] = []
            at = self._text.find(wanted)
            while at >= 0 and len(spans) < _MAX_OCCURRENCES:
                spans.append(Span(at, at + len(wanted)))
                at = self._text.find(wanted, at + len(wanted) + 1)
        return self._found[text]

    def is_headline(self, title: str) -> bool:
        """Whether the page is named after `title`. The site's name, which every page bears, does not count."""
        return any(alike(title, name) and 3 * len(name) >= len(title) for name in self._names)

    @cached_property
    def _names(self) -> list[str]:
        document = self._document
        names = [document.head_title, document.meta.get("og:title", "")]
        headings = list(islice(document.root.iter("h1"), _MAX_HEADLINES + 1))
        if len(headings) <= _MAX_HEADLINES:
            names += [clean(" ".join(map(str, heading.itertext()))) for heading in headings]
        site = document.meta.get("og:site_name", "")
        own = [rest[:300] for name in names if (rest := name.replace(site, "").strip(" |-–—:·"))]
        return own or [site]

    def dates_by(self, titles: list[Span], days: list[dt.date], whole_page: bool) -> tuple[list[Mention], Span | None]:
        """The mentions of `days` by any of `titles`, with the times beside them, nearest first; and that title."""
        body = [span for span in titles if span.start >= self._document.layout.body_start]
        ranked: dict[int, tuple[int, Span | None]] = {}
        for title in body:
            for index in range(self._index(title.start - _ROW_REACH), self._index(title.end + _ROW_REACH)):
                distance = _distance(title, self._mentions[index].span)
                if index not in ranked or distance < ranked[index][0]:
                    ranked[index] = (distance, title)
        if whole_page:
            ranked = {index: (_ROW_REACH + at, None) for index, at in enumerate(self._starts)} | ranked
        shown: list[Mention] = []
        nearest = None
        for index in sorted(ranked, key=lambda index: ranked[index][0]):
            mention = with_year_of(self._mentions[index], days)
            if mention.day and any(mention.day <= day <= (mention.end_day or mention.day) for day in days):
                nearest = nearest or ranked[index][1]
                shown += [mention, *self._times_after(index, ranked[index][1], whole_page)]
        return shown, nearest or next(iter(body), None)

    def _times_after(self, index: int, title: Span | None, whole_page: bool) -> list[Mention]:
        """The times that follow a date, up to the next date. In a list, only the first is surely this row's."""
        date = self._mentions[index]
        reach = max(date.span.end, title.end if title else 0) + _TIME_REACH
        times = []
        for mention in self._mentions[index + 1 : index + (5 if whole_page else 3)]:
            if mention.day is not None or mention.span.start > reach:
                break
            times.append(mention)
        return times

    def _index(self, offset: int) -> int:
        return bisect_left(self._starts, offset)


def _distance(one: Span, other: Span) -> int:
    return max(one.start - other.end, other.start - one.end, 0)

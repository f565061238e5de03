"""Cheap signs that an event's text names a time or a place, which tell when the models are worth asking for it."""

from __future__ import annotations

import re
from bisect import bisect_left
from zlib import crc32

from eventspider.extraction.candidate import Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.page.dates import Mention
from eventspider.page.dates.mention import OTHER_ROLES
from eventspider.page.layout import Element, Span
from eventspider.page.places import VENUE_WORDS, find_addresses, is_online
from eventspider.page.places.vocabulary import WORDS, any_word

GAPS = ("time", "venue")
"""The fields that have cues."""

_WORD = re.compile(r"[^\W\d]+")
_LABELLED = re.compile(rf"(?=[^\W\d])\b{any_word(WORDS['labels'])} ?[:：\n]\s*[^\n]{{1,40}}", re.I)


class PageCues:
    """A cue is the checksum of a time, or of the words round a place. Raises `PageSkipped`."""

    def __init__(self, page: ParsedPage) -> None:
        self._page, self._layout = page, page.document.layout
        self._nodes = self._layout.by_element

    def span_of(self, excerpt: Excerpt) -> Span:
        """The event's own text."""
        return self._layout.span_of(self._nodes.get(excerpt.scope, self._layout.nodes[0]))

    def first_time(self, element: Element | None) -> Mention | None:
        mentions = self.mentions_in(self._shown_span(element))
        return next((mention for mention in mentions if mention.time is not None and mention.role != "end"), None)

    def first_address(self, element: Element | None) -> Span | None:
        start, end = self._shown_span(element)
        addresses = find_addresses(self._layout.text[start:end])
        return Span(start + addresses[0].start, start + addresses[0].end) if addresses else None

    def _shown_span(self, element: Element | None) -> Span:
        """Empty if the page does not show the element."""
        node = None if element is None else self._nodes.get(element)
        return self._layout.span_of(node) if node else Span(0, 0)

    def mentions_in(self, span: Span) -> list[Mention]:
        """Those that could be an event's."""
        mentions = self._page.facts.mentions
        first, last = (bisect_left(mentions, at, key=lambda mention: mention.span.start) for at in span)
        return [mention for mention in mentions[first:last] if mention.role not in OTHER_ROLES]

    def of(self, excerpt: Excerpt, field: str) -> set[int]:
        """For the `field` time, or else for a venue or address."""
        span = self.span_of(excerpt)
        if field == "time":
            cues = [str(mention.time) for mention in self.mentions_in(span) if mention.time is not None]
        else:
            cues = _place_cues(self._layout.text[span.start : span.end])
        return {crc32(cue.encode("utf-8", "replace")) for cue in cues}


def _place_cues(text: str) -> list[str]:
    """Addresses, what follows a label such as `Where:`, and words such as `Hall` or `online` with the one before."""
    words = _WORD.findall(text)
    venues = [
        " ".join(words[max(at - 1, 0) : at + 1])
        for at, word in enumerate(words)
        if (word[0].isupper() and word.lower() in VENUE_WORDS) or is_online(word)
    ]
    addresses = [text[start:end] for start, end in find_addresses(text)]
    return [*venues, *addresses, *(found[0] for found in _LABELLED.finditer(text))]

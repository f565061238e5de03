"""The stretches of a page's text that could be a title, a date, a time or a place."""

from __future__ import annotations

import re
from bisect import bisect_left
from enum import IntFlag
from itertools import pairwise

from eventspider.page.dates import Mention
from eventspider.page.layout import Layout, Span
from eventspider.text.vocabulary import vocabulary

MAX_SPAN = 220
"""In characters. Longer text is prose: only phrases in it can be a title or a place."""
_NAME_REACH = 70
"""How many characters a venue's name may reach on either side of a word such as `Hall`."""
_MAX_CLAUSE_TEXT = 100
_MAX_LINE_BLOCKS = 8
_MAX_HEADING_BLOCKS = 5
_MAX_SEPARATORS = 8
_TRAILING_REACH = 6
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "strong", "b")


def _any(key: str) -> str:
    """A pattern for any of the vocabulary's entries under `key`."""
    return f"(?:{'|'.join(vocabulary('spans')[key])})"


_SEPARATOR = re.compile(rf" (?:[-–—/~>»:]+|{_any('separators')}) |[|｜•·@＠：(（)）【】\[\]]|: |(?<=[\u3040-\u9fff]):")
_EDGE = " \n,;:|｜/-–—·•@＠~：、。>»*"
_LEADING = re.compile(rf"[.)\]] ?|{_any('leading')} ")
_TRAILING = re.compile(rf" {_any('trailing')}$| ?[(\[]$")
_AFTER_ABBREVIATION = "|".join(rf"(?<=\b{word}\.)" for word in ["[A-Z]", *vocabulary("spans")["name_abbreviations"]])
_NAME_WORD = rf"[A-ZÀ-ÞА-Я][\w'’&-]*(?:\.(?:{_AFTER_ABBREVIATION}))?"
_NAME = rf"{_NAME_WORD}(?: (?:{_any('name_particles')} ){{0,2}}(?:{_NAME_WORD}|\d{{1,4}}\b)){{0,7}}"
_AT_NAME = rf"{_any('place_prepositions')} (?:{_any('articles')} |{_any('elided_articles')})?({_NAME})"
_ON_PLATFORM = rf"{_any('platform_prepositions')} ({_any('platforms')})"
_PHRASE = re.compile(rf" (?:{_AT_NAME}|{_ON_PLATFORM}|({_any('online')})\b)")
_VERSUS = re.compile(_any("versus"), re.IGNORECASE)
_DASHES = ("-", "–", ":")
_NAMED = re.compile(_NAME)
_GREETING = re.compile(rf"(?i:{_any('greetings')}) (?:{_any('possessives')} )?")
_QUOTED = re.compile(r"[“„«「『\"] ?([^“”„«»「」『』\"\n]{3,120}?) ?[”“»」』\"]")
_OWNER = re.compile(rf"©[ \d,–-]*(?:{_any('copyright')} )?[ \d,–-]*({_NAME})")


class Cut(IntFlag):
    """How a span was found. One span can be found in several ways."""

    BLOCK = 1  # one text node
    LINE = 2  # the blocks of one line
    HEADING = 4  # the blocks of one heading
    REMAINDER = 8  # what is left beside a date, an address or a greeting
    PART = 16  # between separators
    PARTS = 32  # all parts but the first, or but the last
    PHRASE = 64  # a place in a sentence
    QUOTED = 128
    OWNER = 256  # the name after ©
    ADDRESS = 512
    MENTION = 1024  # a date or a time
    CLAUSE = 2048  # before the first comma
    VENUE = 4096  # capitalised words round a venue word


def cut_spans(
    layout: Layout, mentions: list[Mention], addresses: list[Span], venue_words: list[int]
) -> list[tuple[int, int, int]]:
    """(start, end, Cut bits): first every block, then every mention, then the rest. `venue_words` are offsets."""
    cutter = _Cutter(layout, sorted([*(mention.span for mention in mentions), *addresses]))
    cutter.cut_lines()
    cutter.cut_headings()
    cutter.cut_fixtures()
    for pattern, cut in ((_PHRASE, Cut.PHRASE), (_QUOTED, Cut.QUOTED), (_OWNER, Cut.OWNER)):
        for match in pattern.finditer(layout.text):
            cutter.add(*match.span(match.lastindex or 0), cut.value)
    for offset in venue_words:
        cutter.cut_name(offset)
    for address in addresses:
        cutter.add(*address, Cut.ADDRESS.value)
    spans = [(start, end, cut) for (start, end), cut in cutter.found.items()]
    count = len(layout.blocks)
    return spans[:count] + [(*mention.span, Cut.MENTION.value) for mention in mentions] + spans[count:]


class _Cutter:
    """Collects spans in `found`. `known` are the dates and addresses, in page order."""

    def __init__(self, layout: Layout, known: list[Span]) -> None:
        self.layout, self.text, self.known = layout, layout.text, known
        self.known_ends = sorted(span.end for span in known)
        self.found = dict.fromkeys([(block.start, block.end) for block in layout.blocks], Cut.BLOCK.value)

    def add(self, start: int, end: int, cut: int) -> None:
        if 2 <= end - start <= MAX_SPAN:
            self.found[start, end] = self.found.get((start, end), 0) | cut

    def cut_lines(self) -> None:
        blocks, first = self.layout.blocks, 0
        for index, block in enumerate(blocks, 1):
            self._cut_stretch(block.start, block.end)
            if index == len(blocks) or blocks[index].line != block.line:
                if 1 < index - first <= _MAX_LINE_BLOCKS:
                    self.add(blocks[first].start, block.end, Cut.LINE.value)
                    self._cut_stretch(blocks[first].start, block.end, split=False)
                first = index

    def cut_headings(self) -> None:
        """A heading can run over several lines."""
        for node in self.layout.nodes:
            if 1 < node.last - node.first <= _MAX_HEADING_BLOCKS and node.tag in _HEADING_TAGS:
                self.add(*self.layout.span_of(node), Cut.HEADING.value)

    def cut_fixtures(self) -> None:
        """Two teams with "v" between them are one line, though each has its own cell."""
        blocks = self.layout.blocks
        for home, between, away in zip(blocks, blocks[1:], blocks[2:], strict=False):
            is_dash_cell = between.text in _DASHES and between.node.tag == "td" == home.node.tag == away.node.tag
            if _VERSUS.fullmatch(between.text) or (is_dash_cell and home.text[0].isalpha() and away.text[0].isalpha()):
                self.add(home.start, away.end, Cut.LINE.value)

    def cut_name(self, offset: int) -> None:
        """The run of capitalised words round a word such as `Hall`."""
        start = self.text.rfind("\n", max(offset - _NAME_REACH, 0), offset) + 1 or max(offset - _NAME_REACH, 0)
        for match in _NAMED.finditer(self.text, start, offset + _NAME_REACH):
            if match.end() > offset:
                if match.start() <= offset and " " in match[0]:
                    self.add(*match.span(), Cut.VENUE.value)
                return

    def _cut_stretch(self, start: int, end: int, split: bool = True) -> None:
        """What is left between its dates and addresses, and the parts of that."""
        whole = start
        for index in range(bisect_left(self.known_ends, start + 1), len(self.known)):
            span = self.known[index]
            if span.start >= end:
                break
            self._cut_remainder(start, span.start, split)
            start = max(start, span.end)
        if start > whole:
            self._cut_remainder(start, end, split)
        elif split:
            self._split(start, end)

    def _cut_remainder(self, start: int, end: int, split: bool) -> None:
        if end - start >= 2:
            start, end = self._trim(start, end)
            if match := _LEADING.match(self.text, start, end):
                start = match.end()
            if match := _TRAILING.search(self.text, max(start, end - _TRAILING_REACH), end):
                end = match.start()
            start, end = self._trim(start, end)
            self.add(start, end, Cut.REMAINDER.value)
            if split:
                self._split(start, end)

    def _split(self, start: int, end: int) -> None:
        if not 5 < end - start <= MAX_SPAN:
            return
        if greeting := _GREETING.match(self.text, start, end):
            self.add(*self._trim(greeting.end(), end), Cut.REMAINDER.value)
        gaps = [match.span() for match in _SEPARATOR.finditer(self.text, start, end)]
        if not gaps or len(gaps) > _MAX_SEPARATORS:
            self._cut_clause(start, end)
            return
        for (_, left), (right, _) in pairwise([(start, start), *gaps, (end, end)]):
            left, right = self._trim(left, right)
            self.add(left, right, Cut.PART.value)
            self._cut_clause(left, right)
        if len(gaps) > 1:
            for left, right in ((start, gaps[-1][0]), (gaps[0][1], end)):
                if self.text.count("(", left, right) == self.text.count(")", left, right):
                    self.add(*self._trim(left, right), Cut.PARTS.value)

    def _cut_clause(self, start: int, end: int) -> None:
        """What comes before the first comma, as a venue does before its town."""
        comma = self.text.find(", ", start, end)
        if comma > start + 2 and end - start <= _MAX_CLAUSE_TEXT and not self.text[start].islower():
            self.add(start, comma, Cut.CLAUSE.value)

    def _trim(self, start: int, end: int) -> tuple[int, int]:
        rest = self.text[start:end].lstrip(_EDGE)
        start = end - len(rest)
        return start, start + len(rest.rstrip(_EDGE))

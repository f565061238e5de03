"""What the models and the page say of single cells. The features of a reading are their means over its rows."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cache

import numpy as np

from eventspider.extraction.details import clean_title
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.model import model_candidates
from eventspider.model.arrays import Array, prefix_sums, sigmoid
from eventspider.model.network import DATE, DETAIL, LIST, PLACE, TITLE
from eventspider.page.layout import Node, Span
from eventspider.site.wrappers.columns import PageColumns
from eventspider.text.normalize import letters

TEXT_FEATURES = (
    "chance",
    "exact chance",
    "chance in a list",
    "chance on a detail page",
    "unlikely",
    "length",
    "too long",
    "too short",
    "several lines",
    "holds a date",
    "starts in lower case",
    "digits",
    "heading",
    "link",
    "image",
    "furniture",
    "hidden",
)
DATE_FEATURES = (
    "chance",
    "chance in a list",
    "unlikely",
    "other role",
    "past",
    "has time",
    "has year",
    "has weekday",
    "inherited",
    "run",
)

_KEY_LETTERS = 12
"""Titles that start with this many equal letters are taken for one, however they were cut."""
_UNLIKELY = 0.05
_MOST_PLACES = 30
_LONG, _SHORT = 110, 3
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_FURNITURE = frozenset({"nav", "footer", "aside", "header"})
_HIDDEN = re.compile(r"hidden|sr-only|screen-reader|modal|popup|tooltip|clone|display: ?none")


class CellScores:
    """The models run once, when this is made."""

    def __init__(self, page: ParsedPage, columns: PageColumns) -> None:
        self.columns, self.layout = columns, columns.layout
        self.today = page.document.fetched_at.toordinal()
        self.modelled = model_candidates(page)
        self.is_list = page.prediction.kind == "multi"
        self.event_page = page.prediction.event_page
        starts, ends, logits = page.prediction.spans
        spans, chances = list(map(Span, starts.tolist(), ends.tolist())), sigmoid(logits)
        self._chances: dict[Span, Array] = {}
        """As [modes, FIELDS]. A date can have the same span as its block."""
        self._by_block = np.zeros((len(self.layout.blocks), *chances.shape[1:]), np.float32)
        for span, own in zip(spans, chances, strict=True):
            self._chances[span] = np.maximum(own, self._chances[span]) if span in self._chances else own
        np.maximum.at(self._by_block, self.columns.blocks_at(starts), chances)
        self._totals = prefix_sums(self._by_block.max(1))
        self._title_mass = [
            (spans[at], float(chances[at, :, TITLE].max()))
            for at in np.flatnonzero(chances[:, :, TITLE].max(1) > 2 * _UNLIKELY)
        ]
        self._places = sorted({spans[at] for at in np.flatnonzero(chances[:, :, PLACE].max(1) > _UNLIKELY)})
        self._is_dated = np.zeros(len(self.layout.text) + 1, bool)
        for mention in columns.mentions:
            self._is_dated[mention.span.start : mention.span.end] = True
        self._keys: dict[str, int] = {}
        self.chance = cache(self._chance)
        self.text = cache(self._text)
        self.title_key = cache(self._title_key)
        self.dates = np.array([self._date(index) for index in range(len(columns.mentions))], np.float32)

    def _chance(self, field: int, span: Span) -> float:
        """The page network's chance that exactly this span is a title, date, time or place."""
        return float(self._chances[span][:, field].max()) if span in self._chances else 0.0

    def places_in(self, stretch: Span) -> list[tuple[float, Span]]:
        """The spans there that may be places, each with its chance."""
        first, last = (bisect_left(self._places, (offset,)) for offset in stretch)
        return [(self.chance(PLACE, span), span) for span in self._places[first : min(last, first + _MOST_PLACES)]]

    def sum_between(self, field: int, starts: Array, ends: Array) -> Array:
        """The chances of the blocks that lie wholly between each two offsets, added up."""
        totals = self._totals[:, field]
        first, last = self.columns.blocks_at(np.minimum(starts, ends)), self.columns.blocks_at(np.maximum(starts, ends))
        return np.maximum(totals[last] - totals[first + 1], 0)

    def key_of(self, title: str) -> int:
        return self._keys.setdefault(letters(title)[:_KEY_LETTERS], len(self._keys))

    def title_mass(self) -> dict[int, float]:
        """By key, the best chance of each text that may be a title."""
        mass: dict[int, float] = defaultdict(float)
        for span, chance in self._title_mass:
            if (key := self.title_key(span)) >= 0:
                mass[key] = max(mass[key], chance)
        return mass

    def _title_key(self, span: Span) -> int:
        """-1 for a text that is no event's title."""
        cleaned = clean_title(self.layout.read(span))
        return self.key_of(cleaned[0]) if cleaned else -1

    def _text(self, field: int, span: Span) -> tuple[float, ...]:
        """`TEXT_FEATURES` of a title or a place."""
        text = self.layout.text[span.start : span.end]
        first, last = self.layout.block_at(span.start), self.layout.block_at(span.end - 1)
        by_mode = self._by_block[first : max(first, last) + 1, :, field].max(0).tolist()
        chance = max(by_mode)
        line = _outwards(self.layout.blocks[first].node)
        tags = {node.tag for node in line}
        styles = " ".join(node.element.get("class", "") + node.element.get("style", "") for node in line[:-2])
        return (
            chance,
            self.chance(field, span),
            by_mode[LIST],
            by_mode[DETAIL],
            chance < _UNLIKELY,
            np.log1p(len(text)),
            len(text) > _LONG,
            len(text) < _SHORT,
            "\n" in text,
            bool(self._is_dated[span.start : span.end].any()),
            text[:1].islower(),
            sum(map(str.isdigit, text)) / max(len(text), 1),
            not tags.isdisjoint(_HEADINGS),
            "a" in tags,
            "img" in tags,
            not tags.isdisjoint(_FURNITURE),
            bool(_HIDDEN.search(styles)),
        )

    def _date(self, index: int) -> tuple[float, ...]:
        """`DATE_FEATURES` of a mention."""
        mention = self.columns.mentions[index]
        chance = self.chance(DATE, mention.span)
        return (
            chance,
            float(self._chances[mention.span][LIST, DATE]) if self._chances else 0.0,
            chance < _UNLIKELY,
            mention.role not in (None, "event"),
            self.columns.days[index] < self.today,
            mention.time is not None,
            mention.has_year,
            mention.has_weekday,
            mention.inherited,
            mention.end_day is not None,
        )


def _outwards(node: Node) -> list[Node]:
    line = [node]
    while line[-1].parent:
        line.append(line[-1].parent)
    return line

"""The features by which `teach_places` judges one place for one row."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from math import copysign, log1p
from typing import Literal, NamedTuple

import numpy as np

from eventspider.extraction.candidate import EventCandidate
from eventspider.items import Location
from eventspider.model.network import PLACE
from eventspider.page.layout import Span
from eventspider.page.places import is_online
from eventspider.page.places.names import is_room, is_venue
from eventspider.site.teaching.cells import TEXT_FEATURES, CellScores
from eventspider.site.teaching.locate import TaughtPage
from eventspider.site.teaching.ranker import Features
from eventspider.site.wrappers.columns import Column
from eventspider.site.wrappers.induce.lists import Pairs
from eventspider.site.wrappers.induce.readings import distance
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

_NO_TEXT = (0.0,) * len(TEXT_FEATURES)
_TEXT_NAMES = tuple(f"text: {name}" for name in TEXT_FEATURES)
_FAR = 20
"""The distance of what the page does not show."""
_URL_LETTERS = 8


class Written(NamedTuple):
    """A place as the page has it."""

    venue: str | None
    address: str | None
    span: Span | None

    @classmethod
    def of(cls, found: EventCandidate | None) -> Written:
        if found is None or found.excerpt is None:
            return cls(None, None, None)
        return cls(found.excerpt.venue, found.excerpt.address, found.place_span)

    @property
    def text(self) -> str | None:
        return self.venue or self.address


@dataclass(frozen=True, slots=True, eq=False)
class PlaceSource:
    kind: Literal["example", "models", "column"]
    places: dict[int, Written]
    """By row. A column may lack some rows."""
    pairs: Pairs | None = None


class RowPlace(NamedTuple):
    """The place that one source gives to one row."""

    source: PlaceSource
    row: int

    @property
    def written(self) -> Written:
        return self.source.places[self.row]


class PlaceDescriber:
    """`rows` are those round the example's row `own`. For those in `in_row`, the models' place stands in the row."""

    def __init__(
        self,
        taught: TaughtPage,
        scores: CellScores,
        anchors: Column,
        rows: dict[int, EventCandidate],
        in_row: set[int],
        sources: list[PlaceSource],
        own: int,
        place: str,
    ) -> None:
        self._taught, self._scores, self._layout = taught, scores, scores.layout
        self._anchors, self._rows, self._in_row, self._own, self._place = anchors, rows, in_row, own, place
        self._others = [row for row in rows if row != own]
        self._names = {
            source: {row: _name(self._location(source.places[row])) for row in rows if row in source.places}
            for source in sources
        }
        default, self._models, *self._columns = sources
        self._example, self._modelled = self._names[default][own] or place, self._names[self._models]
        self._stretches = self._row_stretches()
        self._head = letters(self._layout.text[: self._layout.body_start])
        self._of_name, self._of_row = cache(self._describe_name), cache(self._describe_row)
        self._of_source = cache(self._describe_source)
        self._of_example = self._describe_example()

    def describe(self, source: PlaceSource, row: int) -> Features:
        written, name, title = source.places[row], self._names[source][row], self._rows[row].title
        span, own_span = written.span, source.places[self._own].span
        location, stretch = self._location(written), self._stretches[row]
        likeliest = max(self._scores.places_in(stretch), default=None)
        offset = self._offset(source, row)
        return {
            **dict(zip(_TEXT_NAMES, self._text(span), strict=True)),
            "name's share of the text": len(name) / max(len(written.text or ""), 1),
            "has an address": bool(location.address),
            "has a town": bool(location.city and location.city in (written.venue or "")),
            "is online": location.online,
            "in the title": bool(name) and letters(name) in letters(title),
            "share of the title": len(name) / len(title) * _same(name, title),
            "like the models'": _same(name, self._modelled[row]),
            "is the models'": name == self._modelled[row],
            "like the row's likeliest": bool(likeliest and _same(name, self._layout.read(likeliest[1]))),
            "stands in the row": bool(span and stretch.start <= span.start < stretch.end),
            "named in the row": self._is_named_in(name, row),
            "rows with this place": _mean(other == name for other in self._names[source].values()),
            "columns that agree": _mean(bool(name) and self._names[one].get(row) == name for one in self._columns),
            "styled like the example's": bool(span and own_span and self._style(span) == self._style(own_span)),
            "is a whole block": bool(span and self._is_block(span)),
            "offset": offset,
            "offset, less the example's": abs(offset - self._offset(source, self._own)),
            **self._of_name(name),
            **self._of_row(row),
            **self._of_source(source),
            **self._of_example,
        }

    def _describe_name(self, name: str) -> Features:
        occurrences, words = self._taught.search.find(name), name.lower().split()
        return {
            "name: length": log1p(len(name)),
            "name: venue": is_venue(name),
            "name: room": is_room(name),
            "name: capitals": _mean(word[0].isupper() for word in name.split()),
            "name: like the example's": _same(name, self._example),
            "name: is the example's": letters(name) == letters(self._example),
            "name: the example's words": _mean(word in self._example.lower().split() for word in words),
            "name: in the page's title": bool(name) and letters(name) in self._head,
            "name: occurrences": log1p(len(occurrences)),
            "name: chance": max((self._scores.chance(PLACE, span) for span in occurrences), default=-1),
        }

    def _describe_row(self, row: int) -> Features:
        """Above all, whether the row names another place than the example's."""
        likely = self._scores.places_in(self._stretches[row])
        cells = (column.places[row].span for column in self._columns if row in column.places)
        modelled, name = self._models.places[row].span, self._modelled[row]
        is_other = row in self._in_row and not _same(name, self._example)
        return {
            "row: is the example's": row == self._own,
            "row: has the example's title": self._rows[row].title == self._rows[self._own].title,
            "row: names the example's place": self._is_named_in(self._place, row),
            "row: best chance": max(likely)[0] if likely else 0,
            "row: best chance of another place": self._best_other(span for _, span in likely),
            "row: best chance of another cell": self._best_other(span for span in cells if span),
            "row: models' chance": self._scores.chance(PLACE, modelled) if modelled else -1,
            "row: models' place in the row": row in self._in_row,
            "row: models' is like the example's": _same(name, self._example),
            "row: models' other is a room": is_room(name) if is_other else -1,
            "row: models' other is a venue": is_venue(name) if is_other else -1,
            "row: models' other is online": is_online(name) if is_other else -1,
            "row: models' other is in the title": letters(name) in letters(self._rows[row].title) if is_other else -1,
            "row: models' is that of the example's row": _same(name, self._modelled[self._own]),
        }

    def _describe_source(self, source: PlaceSource) -> Features:
        names, pairs = self._names[source], source.pairs
        texts = np.mean([self._text(source.places[row].span) for row in names], 0)
        own = names[self._own]
        return {
            "source: the example": source.kind == "example",
            "source: a column": source.kind == "column",
            "source: distinct places": len(set(names.values())) / len(names),
            **{f"source: {name}": texts[TEXT_FEATURES.index(name)] for name in ("chance", "exact chance", "length")},
            "source: venues": _mean(is_venue(name) or is_room(name) for name in names.values()),
            "source: the example's name": len(letters(own))
            / max(len(letters(self._example)), 1)
            * _same(own, self._example),
            "source: the example's text": len(source.places[self._own].text or "") / len(self._place),
            "source: like the example's": _mean(
                _same(names[row], self._example) for row in self._others if row in names
            ),
            "source: like the models'": _mean(_same(name, self._modelled[row]) for row, name in names.items()),
            "source: cells used": pairs.cells_used / len(pairs.proposal.column) if pairs else -1,
            "source: cells for a row": pairs.cells_used / len(pairs.cells) if pairs else -1,
            "source: line": pairs.rule.line if pairs else 0,
        }

    def _describe_example(self) -> Features:
        """Above all, whether its place is the whole list's."""
        place, anchor = self._place, int(self._anchors.starts[self._own])
        occurrences = self._taught.search.find(place)
        outside = [
            span
            for span in occurrences
            if not any(start <= span.start < end for start, end in self._stretches.values())
        ]
        texts = np.max([_NO_TEXT, *map(self._text, occurrences)], 0)
        usual = Counter(filter(None, self._modelled.values())).most_common(1)
        others = [self._of_row(row) for row in self._others]
        return {
            **{
                f"example: {name}": texts[TEXT_FEATURES.index(name)] for name in ("chance", "exact chance", "furniture")
            },
            "example: online": is_online(place),
            "example: room": is_room(place),
            "example: in its row": self._is_named_in(place, self._own),
            "example: in its title": letters(place) in letters(self._rows[self._own].title),
            "example: in the page's title": any(span.start < self._layout.body_start for span in occurrences),
            "example: in the URL": letters(place)[:_URL_LETTERS] in letters(self._taught.page.document.url or ""),
            "example: occurrences": log1p(len(occurrences)),
            "example: occurrences outside the rows": log1p(len(outside)),
            "example: chance outside the rows": max((self._text(span)[0] for span in outside), default=-1),
            "example: distance": min(
                (distance(self._scores.columns, anchor, span.start) for span in occurrences), default=_FAR
            ),
            "example: the models' place": _same(self._modelled[self._own], self._example),
            "example: the models' place in its row": self._own in self._in_row,
            "example: the models' usual place": any(_same(name, self._example) for name, _ in usual),
            "rows": log1p(len(self._anchors)),
            "columns": log1p(len(self._columns)),
            "rows: models' other place in the row": _mean(
                row in self._in_row and not _same(self._modelled[row], self._example) for row in self._others
            ),
            **{
                f"rows: {name}": _mean(other[f"row: {name}"] for other in others)
                for name in (
                    "names the example's place",
                    "best chance of another place",
                    "best chance of another cell",
                    "models' place in the row",
                    "models' is like the example's",
                )
            },
        }

    def _row_stretches(self) -> dict[int, Span]:
        """Each row's element. Where that is only a part of the row, as in a flat list, up to the next row."""
        starts = np.unique(self._anchors.starts)
        step = int(np.median(np.diff(starts))) if len(starts) > 1 else 0
        following = [*starts.tolist()[1:], int(starts[-1]) + step]
        stretches = {}
        for row, found in self._rows.items():
            assert found.excerpt
            start, end = self._scores.columns.span_of(found.excerpt.scope)
            if 2 * (end - start) < step:
                end = max(end, following[starts.searchsorted(self._anchors.starts[row])])
            stretches[row] = Span(start, end)
        return stretches

    def _location(self, written: Written) -> Location:
        return self._taught.location(written.venue, written.address)

    def _text(self, span: Span | None) -> tuple[float, ...]:
        return self._scores.text(PLACE, span) if span else _NO_TEXT

    def _is_named_in(self, name: str, row: int) -> bool:
        occurrences, (start, end) = self._taught.search.find(name), self._stretches[row]
        return bisect_left(occurrences, (start,)) < bisect_left(occurrences, (end,))

    def _best_other(self, spans: Iterable[Span]) -> float:
        """The highest chance among those that are not the example's place."""
        others = (span for span in spans if not alike(self._layout.read(span), self._place))
        return max((self._scores.chance(PLACE, span) for span in others), default=0)

    def _offset(self, source: PlaceSource, row: int) -> float:
        """From the row's title or date to its place, in blocks on a logarithmic scale."""
        span = source.places[row].span
        if span is None or source.kind == "example":
            return _FAR
        blocks = self._layout.block_at(span.start) - self._layout.block_at(int(self._anchors.starts[row]))
        return copysign(log1p(abs(blocks)), blocks)

    def _style(self, span: Span) -> list[tuple[str, str | None]]:
        node = self._layout.node_at(span.start)
        return [(one.tag, one.element.get("class")) for one in (node, node.parent or node)]

    def _is_block(self, span: Span) -> bool:
        block = self._layout.blocks[self._layout.block_at(span.start)]
        return (block.start, block.end) == span


def _name(location: Location) -> str:
    return location.name or location.address or ("Online" if location.online else "")


def _same(one: str, other: str) -> bool:
    return bool(one and other) and alike(one, other)


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / max(len(listed), 1)

"""The ways to give each row its place, from the example's, and the features by which they are ranked."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log1p

import numpy as np

from eventspider.extraction.sources.wrapper import is_in_row, modelled_twins
from eventspider.model.network import PLACE
from eventspider.page.layout import Span
from eventspider.page.places import is_online
from eventspider.site.teaching.cells import TEXT_FEATURES, CellScores
from eventspider.site.teaching.ranker import Features
from eventspider.site.teaching.row_features import named, with_differences
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.induce.lists import Pairs, pairings, text_columns
from eventspider.site.wrappers.induce.readings import RowReading, distance
from eventspider.site.wrappers.rows import titled_rows
from eventspider.site.wrappers.rules import ANYWHERE
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike

_MOST_OCCURRENCES = 3
_LONGEST_LEAD = 10
"""How many characters may be left before the place in its cell."""
_RELATIVE = ("place: chance", "place: exact chance", "rows with a cell", "agrees with the models", "cells' worth")


@dataclass(frozen=True, slots=True)
class PlaceReading:
    """Each row takes the first that it has of: its cell in a column; the models' place; the example's place."""

    column: Pairs | None
    asks_models: bool
    has_default: bool
    """With a default, the models' place counts only where it stands in the row."""
    places: tuple[str | None, ...]
    """What each row then gets."""


class PlaceReadings:
    def __init__(self, scores: CellScores, reading: RowReading, place: str) -> None:
        """`place` is the example's."""
        self._scores, self._place, self._own = scores, place, reading.own_row
        self._anchors = reading.anchors
        self._rows = rows = titled_rows(scores.columns, reading.titles, reading.dates)
        twins = modelled_twins(rows, scores.modelled)
        self._modelled = [twins[row].written_place if row in twins else None for row in rows]
        self._in_row = [
            found if found and is_in_row(twins[row], row, scores.layout) else None
            for row, found in zip(rows, self._modelled, strict=True)
        ]

    def propose(self, occurrences: list[Span]) -> tuple[list[PlaceReading], list[Features]]:
        """The distinct readings, and their features. `occurrences` are those of the example's place."""
        found: dict[tuple[str | None, ...], list[PlaceReading]] = defaultdict(list)
        for column in (None, *self._columns(occurrences)):
            for asks_models, has_default in ((False, True), (True, True), (True, False)):
                reading = self._reading(column, asks_models, has_default)
                found[reading.places].append(reading)
        common = self._describe_example(occurrences)
        features = [self._describe(simplest) | common for simplest, *_ in found.values()]
        return [max(equals, key=_generality) for equals in found.values()], with_differences(features, _RELATIVE)

    def _columns(self, occurrences: list[Span]) -> Iterator[Pairs]:
        page, anchor = self._scores.columns, int(self._anchors.starts[self._own])
        for span in sorted(occurrences, key=lambda span: distance(page, anchor, span.start))[:_MOST_OCCURRENCES]:
            options = [
                pairs
                for proposal in text_columns(page, span)
                if (cell := proposal.column.spans()[proposal.own]) != self._rows[self._own].spans["title"]
                and span.start - cell.start <= _LONGEST_LEAD
                for pairs in pairings(page, self._anchors, self._own, proposal, several=False)
            ]
            yield from _without_loose_cuts(options, span, page)

    def _reading(self, column: Pairs | None, asks_models: bool, has_default: bool) -> PlaceReading:
        default = self._place if has_default else None
        modelled = self._in_row if has_default else self._modelled
        places = [(found if asks_models else None) or default for found in modelled]
        if column:
            for row, span in zip(column.anchors.tolist(), _cells(column), strict=True):
                places[row] = self._scores.layout.read(span)
        return PlaceReading(column, asks_models, has_default, tuple(places))

    def _describe_example(self, occurrences: list[Span]) -> Features:
        page, anchor = self._scores.columns, int(self._anchors.starts[self._own])
        starts = np.array([span.start for span in occurrences], np.int64)
        near = np.unique(self._anchors.starts.searchsorted(starts))
        elsewhere = [found for found in self._in_row if found and not alike(found, self._place)]
        own = self._modelled[self._own]
        usual, count = Counter(filter(None, self._modelled)).most_common(1)[0] if any(self._modelled) else ("", 0)
        excerpt = self._rows[self._own].excerpt
        scope = excerpt.scope if excerpt else None
        holders = (page.layout.node_at(span.start).element for span in occurrences)
        described = [self._scores.text(PLACE, span) for span in occurrences] or [(0.0,) * len(TEXT_FEATURES)]
        return {
            **named("example", TEXT_FEATURES, np.max(described, 0)),
            "example is online": is_online(self._place),
            "example is in its row": any(scope in (holder, *holder.iterancestors()) for holder in holders),
            "models: share of the usual place": count / len(self._rows),
            "models: the example's is usual": alike(usual, self._place),
            "models: the usual is in the page's title": bool(usual)
            and usual in page.layout.text[: page.layout.body_start],
            "rows": log1p(len(self._rows)),
            "occurrences": log1p(len(occurrences)),
            "rows near an occurrence": len(near) / len(self._rows),
            "nearest occurrence": min((distance(page, anchor, span.start) for span in occurrences), default=20),
            "in the page's title": bool((starts < page.layout.body_start).any()),
            "models: example's place": bool(own and alike(own, self._place)),
            "models: place in the row": _mean(self._in_row),
            "models: another place in the row": len(elsewhere) / len(self._rows),
        }

    def _describe(self, reading: PlaceReading) -> Features:
        column, places = reading.column, reading.places
        spans = _cells(column) if column else []
        cells = np.array(
            [self._scores.text(PLACE, span) for span in spans] or [(0.0,) * len(TEXT_FEATURES)], np.float32
        )
        pairs = list(zip(places, self._modelled, self._in_row, self._rows, strict=True))
        own = places[self._own] or ""
        return {
            "has a column": column is not None,
            "asks the models": reading.asks_models,
            "has a default": reading.has_default,
            "rows with a cell": len(spans) / len(places),
            "rows with a place": _mean(places),
            "cells used": len(set(spans)) / len(column.proposal.column) if column else 0,
            "cells for a row": len(set(spans)) / max(len(spans), 1),
            "least cell chance": float(cells[:, 0].min()),
            "distance from the row": float(
                np.log1p(
                    np.abs(column.proposal.column.starts[column.cells] - self._anchors.starts[column.anchors])
                ).mean()
            )
            if column
            else 0,
            "cells' worth": float(cells[:, 0].sum() / len(places)),
            "distinct places": len(set(places)) / len(places),
            "like the example's": _mean([alike(place or "", self._place) for place in places]),
            "the example's own": len(letters(own)) / max(len(letters(self._place)), 1) * alike(own, self._place),
            "agrees with the models": _mean([bool(one and other and alike(one, other)) for one, other, _, _ in pairs]),
            "against the models' in the row": _mean(
                [bool(mine and not alike(one or "", mine)) for one, _, mine, _ in pairs]
            ),
            "repeats the title": _mean([alike(place or "", row.title) for place, _, _, row in pairs]),
            **named("place", TEXT_FEATURES, cells.mean(0)),
            "level": column.proposal.level if column else -1,
            "by position": bool(column and "position" in column.proposal.form),
            "shared": bool(column and column.rule.pairing.startswith("shared")),
            "anywhere": bool(column and column.rule.reach == ANYWHERE),
            "cut before": bool(column and column.rule.before),
            "cut after": bool(column and column.rule.after not in ("", "\n")),
        }


def _without_loose_cuts(options: list[Pairs], place: Span, page: PageColumns) -> list[Pairs]:
    """Where the place has an element to itself, a column that adds other text must serve more rows than that one's."""
    if page.layout.span_of(page.layout.node_at(place.start)) != place:
        return options
    is_exact = [pairs.proposal.column.spans()[pairs.proposal.own] == place for pairs in options]
    rows = max((len(pairs.anchors) for pairs, exact in zip(options, is_exact, strict=True) if exact), default=0)
    return [pairs for pairs, exact in zip(options, is_exact, strict=True) if exact or len(pairs.anchors) > rows]


def _generality(reading: PlaceReading) -> tuple[bool, bool, bool]:
    """Of readings that agree tonight, the one to keep is the one that will notice a later row held elsewhere."""
    column = reading.column
    has_own_cells = column is not None and len(set(column.cells.tolist())) == len(reading.places)
    return has_own_cells, reading.has_default, reading.asks_models != has_own_cells


def _cells(column: Pairs) -> list[Span]:
    return column.proposal.column.take(column.cells).spans()


def _mean(values: list[bool] | list[str | None] | tuple[str | None, ...]) -> float:
    return sum(map(bool, values)) / len(values)

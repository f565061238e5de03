"""The features by which the readings of one example's rows are ranked."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from itertools import takewhile
from math import log1p

import numpy as np

from eventspider.model.network import DATE, TITLE
from eventspider.page.layout import Layout
from eventspider.site.teaching.cells import DATE_FEATURES, TEXT_FEATURES, CellScores
from eventspider.site.teaching.ranker import Features
from eventspider.site.wrappers.columns import Column
from eventspider.site.wrappers.induce.readings import RowReading
from eventspider.site.wrappers.pairing import levels_apart
from eventspider.site.wrappers.rules import ANYWHERE

Key = tuple[int, int]
"""An event's title key and its day."""

_TITLE_STYLE = slice(TEXT_FEATURES.index("too long"), None)
_DATE_STYLE = slice(DATE_FEATURES.index("other role"), None)
"""The features that tell how a cell is written."""
_LOOSE_FORMS = ("tag", "last tags", "inside class", "page")
_RELATIVE = (
    "events",
    "title: chance",
    "title: exact chance",
    "title: chance in a list",
    "day mass covered",
    "example's distance",
    "date: chance",
    "titles paired",
    "dates used",
    "like the example's distance",
    "models: precision",
    "models: F1",
    "title mass covered",
    "consensus: F1",
)
"""These are also given as differences from the best among the example's readings."""


def row_features(scores: CellScores, readings: list[RowReading], title: str) -> list[Features]:
    describer = _Describer(scores, title)
    keys = [describer.keys(reading) for reading in readings]
    rows = [describer.describe(reading, own) for reading, own in zip(readings, keys, strict=True)]
    weights = [row["title: chance"] * row["date: chance"] * row["like the example's distance"] + 1e-3 for row in rows]
    total = sum(weights)
    votes: dict[Key, float] = defaultdict(float)
    for own, weight in zip(keys, weights, strict=True):
        for key in set(own):
            votes[key] += weight / total
    for row, own in zip(rows, keys, strict=True):
        row |= _agreement("consensus", set(own), votes)
    return with_differences(rows, _RELATIVE)


def with_differences(rows: list[Features], names: tuple[str, ...]) -> list[Features]:
    best = {name: max(row[name] for row in rows) for name in names}
    return [row | {f"{name}, less the best": row[name] - best[name] for name in names} for row in rows]


def named(prefix: str, names: tuple[str, ...], values: np.ndarray) -> Features:
    return {f"{prefix}: {name}": value for name, value in zip(names, values.tolist(), strict=True)}


def _agreement(name: str, keys: set[Key], others: dict[Key, float]) -> Features:
    """How far the events are those of `others`, which have weights up to 1."""
    shared = sum(others.get(key, 0.0) for key in keys)
    total = sum(others.values())
    return {
        f"{name}: precision": shared / max(len(keys), 1),
        f"{name}: recall": shared / max(total, 1e-3),
        f"{name}: F1": 2 * shared / max(len(keys) + total, 1e-3),
    }


class _Describer:
    def __init__(self, scores: CellScores, title: str) -> None:
        self._scores, self._title = scores, title
        self._days = scores.columns.days
        self._title_mass = scores.title_mass()
        self._modelled: dict[Key, float] = {}
        for found in sorted(scores.modelled, key=lambda found: found.confidence):
            self._modelled[scores.key_of(found.title), found.start.day.toordinal()] = found.confidence**0.5
        self._day_mass: dict[int, float] = {}
        for day, chance in sorted(zip(self._days.tolist(), scores.dates[:, 0].tolist(), strict=True)):
            self._day_mass[day] = chance
        self._cells = cache(self._describe_cells)
        self._items, self._item_counts = _list_items(scores.layout)
        self._affixes = cache(self._shared_affixes)

    def keys(self, reading: RowReading) -> list[Key]:
        """For each row. Rows that are no events are left out."""
        titles = self._cells(reading.title.column)[0][reading.date.anchors].tolist()
        days = self._days[reading.dates.mentions].tolist()
        return [key for key in zip(titles, days, strict=True) if key[0] >= 0]

    def describe(self, reading: RowReading, keys: list[Key]) -> Features:
        distinct = set(keys)
        titles, days = {title for title, _ in distinct}, {day for _, day in distinct}
        events = max(len(distinct), 1)
        own_day = int(self._days[reading.date.proposal.column.mentions[reading.date.proposal.own]])
        return {
            "events": log1p(len(distinct)),
            "repeated events": 1 - len(distinct) / max(len(keys), 1),
            "distinct titles": len(titles) / events,
            "distinct days": len(days) / events,
            "days after the example": sum(day >= own_day for _, day in distinct) / events,
            "title mass covered": _share(self._title_mass, titles),
            "day mass covered": _share(self._day_mass, days),
            "days covered": len(days) / len(self._day_mass),
            "models: list": self._scores.is_list,
            "models: event page": self._scores.event_page,
            "models: events": log1p(sum(self._modelled.values())),
            "models: example": self._modelled.get((self._scores.key_of(self._title), own_day), 0.0),
            **_agreement("models", distinct, self._modelled),
            **self._columns(reading),
            **self._distances(reading),
            **_order([day for _, day in keys]),
            **_rules(reading),
        }

    def _describe_cells(self, column: Column) -> tuple[np.ndarray, np.ndarray]:
        spans = column.spans()
        keys = np.array([self._scores.title_key(span) for span in spans])
        return keys, np.array([self._scores.text(TITLE, span) for span in spans], np.float32)

    def _items_left_out(self, reading: RowReading) -> float:
        """In the <ul>s and <table>s that stand under a date of the reading, the share of items that give no title."""
        columns, items = self._scores.columns, self._items[self._scores.columns.blocks_at(reading.titles.starts)]
        is_under_date = (items > 0) & (reading.dates.starts < columns.node_starts[columns.parents[items]])
        used = np.unique(items[is_under_date])
        return 1 - len(used) / self._item_counts[np.unique(columns.parents[used])].sum() if len(used) else 0.0

    def _shared_affixes(self, column: Column) -> float:
        """How much all the different titles start and end with, which a better cut would remove."""
        texts = list({self._scores.layout.read(span) for span in column.spans()})
        shared = _shared_start(texts) + _shared_start([text[::-1] for text in texts])
        return log1p(shared) if len(texts) > 1 else 0.0

    def _columns(self, reading: RowReading) -> Features:
        """What the paired cells are like, and those that are left over."""
        title, date = reading.title, reading.date.proposal
        titles, dates = self._cells(title.column)[1], self._scores.dates[date.column.mentions]
        paired_titles, paired_dates = np.unique(reading.date.anchors), np.unique(reading.date.cells)
        own_length = title.column.ends[title.own] - title.column.starts[title.own]
        return {
            **named("title", TEXT_FEATURES, titles[paired_titles].mean(0)),
            **named("date", DATE_FEATURES, dates[paired_dates].mean(0)),
            "titles unlike the example": float(
                np.abs(titles[paired_titles] - titles[title.own])[:, _TITLE_STYLE].mean(0).sum()
            ),
            "dates unlike the example": float(
                np.abs(dates[paired_dates] - dates[date.own])[:, _DATE_STYLE].mean(0).sum()
            ),
            "least title chance": float(titles[paired_titles, 0].min()),
            "example's title chance": float(titles[title.own, 0]),
            "example's date chance": float(dates[date.own, 0]),
            "example's length": float(own_length / (reading.title_span.end - reading.title_span.start)),
            "items left out": self._items_left_out(reading),
            "shared affixes": self._affixes(title.column),
            "like titles unpaired": log1p(
                _count_like(np.delete(titles, paired_titles, 0)[:, _TITLE_STYLE], titles[title.own, _TITLE_STYLE])
            ),
            "like dates unused": log1p(
                _count_like(np.delete(dates, paired_dates, 0)[:, _DATE_STYLE], dates[date.own, _DATE_STYLE])
            ),
            "titles paired": len(paired_titles) / len(titles),
            "dates used": len(paired_dates) / len(dates),
            "unpaired title chance": log1p(max(titles[:, 0].sum() - titles[paired_titles, 0].sum(), 0)),
            "unused date chance": log1p(max(dates[:, 0].sum() - dates[paired_dates, 0].sum(), 0)),
            "dates for a title": len(reading.date.cells) / len(paired_titles),
            "titles for a date": len(reading.date.cells) / len(paired_dates),
        }

    def _distances(self, reading: RowReading) -> Features:
        """Between each title and its date, and from row to row."""
        titles, dates = reading.titles, reading.dates
        own = reading.own_row
        levels = levels_apart(self._scores.columns, titles.nodes, dates.starts)
        gaps = np.log1p(np.maximum(dates.starts - titles.ends, titles.starts - dates.ends).clip(0))
        rows = np.maximum(titles.starts, dates.starts)
        steps = np.log1p(np.diff(rows)) if len(rows) > 1 else np.zeros(1)
        step_levels = levels_apart(self._scores.columns, titles.nodes[:-1], rows[1:]) if len(rows) > 1 else np.zeros(1)
        return {
            "example's distance": float(gaps[own]),
            "titles in between": float(np.log1p(self._scores.sum_between(TITLE, titles.starts, dates.starts)).mean()),
            "dates in between": float(np.log1p(self._scores.sum_between(DATE, titles.starts, dates.starts)).mean()),
            "titles between rows": _mean(
                np.log1p(self._scores.sum_between(TITLE, titles.ends[:-1] - 1, titles.starts[1:]))
            ),
            "dates between rows": _mean(
                np.log1p(self._scores.sum_between(DATE, dates.ends[:-1] - 1, dates.starts[1:]))
            ),
            "spread of steps": float(steps.std()),
            "example's levels": float(levels[own]),
            "like the example's distance": float((levels == levels[own]).mean()),
            "mean distance, less the example's": float(gaps.mean() - gaps[own]),
            "greatest distance, less the example's": float(gaps.max() - gaps[own]),
            "mean step": float(steps.mean()),
            "greatest step, less the mean": float(steps.max() - steps.mean()),
            "spread of step levels": float(np.ptp(step_levels)),
            "share of the page": float(np.ptp(rows) / len(self._scores.layout.text)),
        }


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else 0.0


def _share(mass: dict[int, float], covered: set[int]) -> float:
    return sum(mass.get(key, 0.0) for key in covered) / max(sum(mass.values()), 1e-3)


def _list_items(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """For each block, the <li> or <tr> that it is in, or 0; and for each node, how many of those are its children."""
    items, counts = np.zeros((2, len(layout.nodes)), np.int64)
    for node in layout.nodes:
        if node.parent:
            is_item = node.tag in ("li", "tr")
            items[node.index] = node.index if is_item else items[node.parent.index]
            counts[node.parent.index] += is_item
    return items[[block.node.index for block in layout.blocks]], counts


def _shared_start(texts: list[str]) -> int:
    return len(list(takewhile(lambda characters: len(set(characters)) == 1, zip(*texts, strict=False))))


def _count_like(cells: np.ndarray, own: np.ndarray) -> int:
    return int((np.abs(cells - own).sum(1) < 1).sum())


def _order(days: list[int]) -> Features:
    steps = np.diff(days) if len(days) > 1 else np.zeros(1)
    return {
        "out of order": float(min((steps < 0).mean(), (steps > 0).mean())),
        "turns in order": log1p(min((steps < 0).sum(), (steps > 0).sum())),
        "longest wait": log1p(np.abs(steps).max()),
    }


def _rules(reading: RowReading) -> Features:
    title, date = reading.title, reading.date
    return {
        "occurrence": reading.occurrence,
        "title level": title.level,
        "title by position": "position" in title.form,
        "title by list's position": "list" in title.form,
        "title loosely": title.form in _LOOSE_FORMS,
        "title line": title.rule.line,
        "title cut before": bool(title.rule.before),
        "title cut after": title.rule.after not in ("", "\n"),
        "title undated": title.rule.unit == "undated",
        "title own text": title.rule.unit == "own",
        "title on each line": title.rule.each_line,
        "date level": date.proposal.level,
        "date by position": "position" in date.proposal.form,
        "date loosely": date.proposal.form in _LOOSE_FORMS,
        "first date only": date.rule.unit == "first",
        "date before": date.rule.pairing.endswith("before"),
        "date shared": date.rule.pairing.startswith("shared"),
        "all dates": date.rule.pairing.startswith("all"),
        "date anywhere": date.rule.reach == ANYWHERE,
    }

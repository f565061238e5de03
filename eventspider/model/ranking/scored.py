"""Features of how two pieces stand to each other, and of a piece among its rivals."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from eventspider.model.arrays import damped, group_max, group_rank, group_size, group_sum, numbered, sigmoid, table
from eventspider.model.features import Candidates
from eventspider.model.network import ROW
from eventspider.model.runtime import Array
from eventspider.model.tokens import running

_CREDIBLE = 0.3


class _Pairs(NamedTuple):
    here: Array
    there: Array
    """The two blocks."""
    up: Array
    down: Array
    """How many levels each lies below the element that holds both."""
    first: Array
    last: Array
    """That element's range of blocks."""
    low: Array
    high: Array
    """The range of blocks between the two."""
    gap: Array
    """In characters."""


class Scored:
    """A page with the page network's scores for one of its two readings."""

    def __init__(self, page: Candidates, logits: Array, page_logits: Array, reading: int) -> None:
        self.page, self.page_logits, self.listing = page, page_logits, reading == ROW
        self.logits, self._other_reading = logits[:, reading], logits[:, 1 - reading]
        self.chances = sigmoid(self.logits)
        count = len(page.lines)
        self.by_block = np.zeros((count, 4), np.float32)
        np.maximum.at(self.by_block, page.block, self.chances)
        self.totals = running(self.by_block)
        self._column_keys = page.tree.column * count
        self._column_order = np.sort(self._column_keys + np.arange(count))

    def standing(self, pieces: Array, field: int) -> Array:
        """The network's scores for `pieces`, and how they compare with their column's and the page's."""
        page, blocks, logits = self.page, self.page.block[pieces], self.logits[:, field]
        by_block, own = self.by_block[:, field], logits[pieces]
        columns = [
            (np.bincount(key, by_block) / np.bincount(key).clip(1))[key[blocks]]
            for key in (page.tree.column, page.tree.path)
        ]
        return table(
            len(pieces), self.logits[pieces] / 4, (own - logits.max()) / 4,
            (group_max(page.same, logits)[pieces] - own) / 4,
            by_block[blocks] - self.chances[pieces, field], *columns, self.page_logits[None] / 4,
            damped(len(logits) - np.sort(logits).searchsorted(own, "right"), group_size(page.tree.column)[blocks]),
            np.log1p(self.totals[-1:]), self._other_reading[pieces, field] / 4, self.listing,
        )  # fmt: skip

    def _pair(self, pieces: Array, others: Array) -> _Pairs:
        page, tree = self.page, self.page.tree
        here, there = page.block[pieces], page.block[others]
        node, up = tree.common(here, there)
        high = np.maximum(here, there)
        return _Pairs(
            here, there, up, tree.common(there, here)[1], tree.first[node], tree.last[node],
            np.minimum(np.minimum(here, there) + 1, high), high,
            np.maximum(page.starts[others] - page.ends[pieces], page.starts[pieces] - page.ends[others]),
        )  # fmt: skip

    def spacing(self, pieces: Array, others: Array) -> Array:
        """How far apart each pair stands, and what the network sees round it and in between."""
        return self._spacing(self._pair(pieces, others))

    def _spacing(self, pairs: _Pairs) -> Array:
        here, there, up, down, first, last, low, high, gap = pairs
        totals, lines, apart = self.totals, self.page.lines, there - here
        return table(
            len(here), np.log1p(totals[last] - totals[first]), np.log1p((totals[high] - totals[low]).clip(0)),
            damped(
                apart, np.abs(apart), gap, lines[there] - lines[here], last - first, up, down, here - first,
                there - first,
            ),
        )  # fmt: skip

    def relation(self, pieces: Array, others: Array, groups: Array) -> Array:
        """`spacing`, and how each pair fits the page's patterns. The pairs of one group compete for the same piece."""
        page, tree, pairs = self.page, self.page.tree, self._pair(pieces, others)
        here, there, up, _, first, last, low, high, gap = pairs
        apart, size = there - here, last - first
        passed = self._in_column(there, low, high)
        shape = (((tree.path[here] * 4099 + tree.column[there]) * 3 + np.sign(apart)) * 64 + up) * 4 + passed.clip(0, 3)
        pattern, rows = numbered(shape), numbered(tree.path[here])
        rivals = group_sum(rows, 1 / group_size(groups))
        nearness = size + np.abs(apart) / 4096
        chances = self.chances[others].max(1)
        return table(
            len(pieces), gap < 0, apart == 0, size / len(page.lines), tree.column[here] == tree.column[there],
            group_size(pattern) / rivals, group_sum(pattern, chances) / rivals,
            group_size(numbered(pattern * len(page.block) + others)) / group_size(pattern), self._spacing(pairs),
            damped(
                self._in_column(here, first, last), self._in_column(there, first, last),
                self._in_column(here, low, high), passed,
                *(self._column_end(there, end) - self._column_end(here, end) for end in (0, 1)),
                group_rank(groups, np.abs(apart)), group_rank(groups, nearness), size + group_max(groups, -size),
                group_rank(others, nearness), rivals,
            ),
            *self._like_the_ends(here, there, chances > _CREDIBLE),
        )  # fmt: skip

    def _like_the_ends(self, here: Array, there: Array, credible: Array) -> list[Array]:
        """Whether a pair's order is that of its two columns' first cells (1) or the reverse (-1); and of their last.

        In a flat run of title, place, title, place, nothing else says which of the two near places is a title's own.
        """
        column = self.page.tree.column
        columns = numbered(column[here] * len(column) + column[there])
        offsets = [
            group_max(columns, np.where(credible, end * there, -np.inf)) - group_max(columns, end * here)
            for end in (-1, 1)
        ]
        return [
            np.sign(there - here) * end * np.sign(offset) * np.isfinite(offset)
            for end, offset in zip((-1, 1), offsets, strict=True)
        ]

    def _in_column(self, blocks: Array, first: Array, last: Array) -> Array:
        """How many blocks of each block's column lie in a range."""
        keys = self._column_keys[blocks]
        return self._column_order.searchsorted(keys + last) - self._column_order.searchsorted(keys + first)

    def _column_end(self, blocks: Array, end: int) -> Array:
        """The first (0) or last (1) block of each block's column."""
        keys = self._column_keys[blocks]
        return self._column_order[self._column_order.searchsorted(keys + end * len(self.page.lines)) - end] - keys

    def likely(self, field: int, least: float | Array, at_least: int, allowed: Array) -> Array:
        """The allowed pieces whose chance is at least `least`, and in any case the best few; best first."""
        pieces = np.flatnonzero(allowed)
        pieces = pieces[np.argsort(-self.logits[pieces, field], kind="stable")]
        kept = (self.chances[:, field] >= least)[pieces]
        kept[:at_least] = True
        return pieces[kept]

    def choices(self, anchors: list[Array], options: Array, around: int, best: int) -> tuple[Array, Array]:
        """For each row of `anchors`, the `around` options on either side and the `best` first: (rows, options)."""
        starts, count = self.page.starts, len(anchors[0])
        if not len(options):
            return options, options
        ordered = options[starts[options].argsort(kind="stable")]
        near = [
            starts[ordered].searchsorted(starts[anchor])[:, None] + np.arange(-around, around) for anchor in anchors
        ]
        chosen = [ordered.take(index, mode="clip") for index in near] + [np.tile(options[:best], (count, 1))]
        return np.divmod(np.unique(np.hstack(chosen) + np.arange(count)[:, None] * len(starts)), len(starts))

"""The page network's scores for one mode, and how a span's score compares with the others'."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from eventspider.model.arrays import Array, group_max, group_mean, group_size, prefix_sums, sigmoid
from eventspider.model.features import PageFeatures
from eventspider.model.network import FIELDS, LIST, LOGIT_SCALE
from eventspider.model.table import Table, log_table, table


class _FieldStatistics(NamedTuple):
    ordered_logits: Array
    best_copy: Array
    """Per span, the best logit among those with its value."""
    column_mean: Array
    path_mean: Array
    """Per block, the mean probability in its column, and on its tag path."""


class SpanScores:
    def __init__(self, page: PageFeatures, logits: Array, page_logits: Table, mode: int) -> None:
        self.page = page
        self.is_list = mode == LIST
        self.logits = logits[:, mode]
        self.probabilities = sigmoid(self.logits)
        """[spans, FIELDS]."""
        self.by_block = np.zeros((page.block_count, len(FIELDS)), np.float32)
        """The best probabilities among each block's spans."""
        np.maximum.at(self.by_block, page.block, self.probabilities)
        self.block_sums = prefix_sums(self.by_block)
        self.columns = ColumnIndex(page.tree.column)
        self._other_mode = logits[:, 1 - mode]
        self._page_logits = Table(page_logits.values / LOGIT_SCALE, page_logits.schema)
        self._statistics: dict[int, _FieldStatistics] = {}

    def features(self, spans: Array, field: int) -> Table:
        """The scores of `spans`, and how those for `field` compare with their column's and the page's."""
        blocks = self.page.block[spans]
        logits = self.logits[spans, field]
        ordered, best_copy, column_mean, path_mean = self._statistics_of(field)
        counts = {
            "better_spans": len(ordered) - ordered.searchsorted(logits, "right"),
            "column_blocks": self.columns.sizes[blocks],
        }
        features = {
            "logit": Table(self.logits[spans] / LOGIT_SCALE, FIELDS),
            "compared.page_best": (logits - ordered[-1]) / LOGIT_SCALE,
            "compared.best_copy": (best_copy[spans] - logits) / LOGIT_SCALE,
            "compared.block_best": self.by_block[blocks, field] - self.probabilities[spans, field],
            "compared.column_mean": column_mean[blocks],
            "compared.path_mean": path_mean[blocks],
            "page_logit": self._page_logits,
            "log": log_table(counts),
            "page_total": Table(np.log1p(self.block_sums[-1:]), FIELDS),
            "other_mode": self._other_mode[spans, field] / LOGIT_SCALE,
            "is_list": self.is_list,
        }
        return table(len(spans), features)

    def _statistics_of(self, field: int) -> _FieldStatistics:
        if field not in self._statistics:
            self._statistics[field] = _FieldStatistics(
                ordered_logits=np.sort(self.logits[:, field]),
                best_copy=group_max(self.page.value_id, self.logits[:, field]),
                column_mean=group_mean(self.page.tree.column, self.by_block[:, field]),
                path_mean=group_mean(self.page.tree.path, self.by_block[:, field]),
            )
        return self._statistics[field]

    def shortlist(self, field: int, allowed: Array, min_probability: float | Array = 0, at_least: int = 0) -> Array:
        """The allowed spans that are likely enough, and in any case the best few. Best first."""
        spans = np.flatnonzero(allowed)
        spans = spans[np.argsort(-self.logits[spans, field], kind="stable")]
        kept = (self.probabilities[:, field] >= min_probability)[spans]
        kept[:at_least] = True
        return spans[kept]


class ColumnIndex:
    """Finds the blocks that share a column with a given one."""

    def __init__(self, column: Array) -> None:
        self.sizes = group_size(column)
        self._keys = column * len(column)
        self._ordered = np.sort(self._keys + np.arange(len(column)))

    def count(self, blocks: Array, first: Array, last: Array) -> Array:
        """How many blocks of each block's column lie in a range."""
        keys = self._keys[blocks]
        return self._ordered.searchsorted(keys + last) - self._ordered.searchsorted(keys + first)

    def ends(self, blocks: Array) -> tuple[Array, Array]:
        """The first and the last block of each block's column."""
        keys = self._keys[blocks]
        start = self._ordered.searchsorted(keys)
        return self._ordered[start] - keys, self._ordered[start + self.sizes[blocks] - 1] - keys

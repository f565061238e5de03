"""Pairs of an anchor, such as a title, and an option, such as a date: finding them, and their features."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, distinct, group_ids, group_max, group_min, group_rank, group_size, group_sum
from eventspider.model.features import PageFeatures
from eventspider.model.network import FIELDS
from eventspider.model.ranking.scores import SpanScores
from eventspider.model.table import Table, log_table, table

_CREDIBLE = 0.3
"""The probability from which an option counts as a cell of its column."""
_TIE_BREAK = 1 / 4096


def nearby_options(
    page: PageFeatures, anchors: list[Array], shortlist: Array, each_side: int, best: int
) -> tuple[Array, Array]:
    """Pairs of (draft, span): the shortlist's nearest spans to each of a draft's anchors, and its best ones."""
    if not len(shortlist):
        return shortlist, shortlist
    drafts = np.arange(len(anchors[0]))
    in_page_order = shortlist[page.starts[shortlist].argsort(kind="stable")]
    options = [shortlist[None, :best].repeat(len(drafts), 0)]
    for anchor in anchors:
        following = page.starts[in_page_order].searchsorted(page.starts[anchor])
        options.append(in_page_order.take(following[:, None] + np.arange(-each_side, each_side), mode="clip"))
    return distinct_pairs(page, (drafts[:, None], np.concatenate(options, 1)))


def distinct_pairs(page: PageFeatures, *pairs: tuple[Array, Array]) -> tuple[Array, Array]:
    """Several sets of (drafts, spans) as one, sorted and without repeats. Each set's arrays are broadcast together."""
    keys = np.concatenate([(drafts * page.span_count + spans).ravel() for drafts, spans in pairs])
    return np.divmod(distinct(keys), page.span_count)


class _Pairs:
    def __init__(self, page: PageFeatures, anchors: Array, options: Array) -> None:
        tree = page.tree
        self.here, self.there = here, there = page.block[anchors], page.block[options]
        """The blocks of the anchor and the option."""
        self.offset = there - here
        self.levels_up = tree.levels_up(here, there)
        common = tree.ancestors[here, self.levels_up]
        self.first, self.last = tree.first[common], tree.last[common]
        """The range of blocks of the element that holds both."""
        self.high = np.maximum(here, there)
        self.low = np.minimum(np.minimum(here, there) + 1, self.high)
        """The range of blocks between the two."""
        self.gap = np.maximum(page.starts[options] - page.ends[anchors], page.starts[anchors] - page.ends[options])
        """In characters. Negative if they overlap."""


def distance_features(scores: SpanScores, anchors: Array, options: Array) -> Table:
    """How far apart each pair stands, and what the network sees round it and in between."""
    return _distance_features(scores, _Pairs(scores.page, anchors, options))


def _distance_features(scores: SpanScores, pairs: _Pairs) -> Table:
    page, sums = scores.page, scores.block_sums
    counts = {
        "offset": pairs.offset,
        "blocks": np.abs(pairs.offset),
        "characters": pairs.gap,
        "lines": page.lines[pairs.there] - page.lines[pairs.here],
        "common_blocks": pairs.last - pairs.first,
        "levels_up": pairs.levels_up,
        "levels_down": page.tree.levels_up(pairs.there, pairs.here),
        "into_common.anchor": pairs.here - pairs.first,
        "into_common.option": pairs.there - pairs.first,
    }
    features = {
        "in_common": Table(np.log1p(sums[pairs.last] - sums[pairs.first]), FIELDS),
        "between": Table(np.log1p(np.maximum(sums[pairs.high] - sums[pairs.low], 0)), FIELDS),
        "log": log_table(counts),
    }
    return table(len(pairs.here), features)


def pair_features(scores: SpanScores, anchors: Array, options: Array, owners: Array) -> Table:
    """Each pair's distance, and how it fits the page's patterns. The pairs of one owner compete with each other."""
    page, tree, columns = scores.page, scores.page.tree, scores.columns
    pairs = _Pairs(page, anchors, options)
    here, there = pairs.here, pairs.there
    apart, common_size = np.abs(pairs.offset), pairs.last - pairs.first
    distance = common_size + apart * _TIE_BREAK
    cells_passed = columns.count(there, pairs.low, pairs.high)
    pattern = _patterns(page, pairs, cells_passed)
    pattern_size = group_size(pattern)
    similar_anchors = group_sum(group_ids(tree.path[here]), 1 / group_size(owners))
    probabilities = scores.probabilities[options].max(1)
    anchor_first, anchor_last = columns.ends(here)
    option_first, option_last = columns.ends(there)
    like_first_row, like_last_row = _order_like_end_rows(page, pairs, probabilities > _CREDIBLE)
    counts = {
        "cells.anchors_in_common": columns.count(here, pairs.first, pairs.last),
        "cells.options_in_common": columns.count(there, pairs.first, pairs.last),
        "cells.anchors_between": columns.count(here, pairs.low, pairs.high),
        "cells.options_between": cells_passed,
        "column_start_offset": option_first - anchor_first,
        "column_end_offset": option_last - anchor_last,
        "rank_by_blocks": group_rank(owners, apart),
        "rank_by_tree": group_rank(owners, distance),
        "beyond_nearest": common_size - group_min(owners, common_size),
        "rank_among_anchors": group_rank(options, distance),
        "similar_anchors": similar_anchors,
    }
    features = {
        "fit.overlap": pairs.gap < 0,
        "fit.same_block": apart == 0,
        "fit.common_share": common_size / page.block_count,
        "fit.same_column": tree.column[here] == tree.column[there],
        "fit.pattern_share": pattern_size / similar_anchors,
        "fit.pattern_probability": group_sum(pattern, probabilities) / similar_anchors,
        "fit.option_reuse": group_size(group_ids(pattern * page.span_count + options)) / pattern_size,
        "distance": _distance_features(scores, pairs),
        "log": log_table(counts),
        "order_like_first_row": like_first_row,
        "order_like_last_row": like_last_row,
    }
    return table(len(anchors), features)


def _patterns(page: PageFeatures, pairs: _Pairs, cells_passed: Array) -> Array:
    """A number shared by pairs that are laid out alike, as a list's rows are."""
    key = page.tree.path[pairs.here] * 4099 + page.tree.column[pairs.there]
    key = key * 3 + np.sign(pairs.offset)
    key = key * 64 + pairs.levels_up
    return group_ids(key * 4 + np.minimum(np.maximum(cells_passed, 0), 3))


def _order_like_end_rows(page: PageFeatures, pairs: _Pairs, credible: Array) -> tuple[Array, Array]:
    """Whether a pair's order is that of its two columns' first cells (1) or the reverse (-1); and of their last.

    In a flat run of title, place, title, place, nothing else says which of the two near places is a title's own.
    """
    here, there, column = pairs.here, pairs.there, page.tree.column
    columns = group_ids(column[here] * len(column) + column[there])
    at_first = group_min(columns, np.where(credible, there, np.inf)) - group_min(columns, here)
    at_last = group_max(columns, np.where(credible, there, -np.inf)) - group_max(columns, here)
    order = np.sign(pairs.offset)
    return order * np.sign(at_first) * np.isfinite(at_first), order * np.sign(at_last) * np.isfinite(at_last)

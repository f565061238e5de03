"""Array operations that the features share.

The `group_` functions take each item's group as a small whole number, and give each item the result for its group.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def log_scale(values: Array) -> Array:
    """Counts or distances on a logarithmic scale, with their signs kept."""
    return np.copysign(np.log1p(np.abs(values)), values) * np.float32(0.5)


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def prefix_sums(values: Array) -> Array:
    """Running totals along the first axis, from zero: `values[a:b].sum(0)` is `totals[b] - totals[a]`."""
    totals = np.zeros((len(values) + 1, *values.shape[1:]), np.float32)
    totals[1:] = values
    is_paired = totals.ndim == 2 and totals.shape[1] % 2 == 0
    columns = totals.view(np.complex64) if is_paired else totals  # two columns at a time take half as long
    np.cumsum(columns, axis=0, out=columns)
    return totals


def look_up(ordered: Array, keys: Array) -> Array:
    """The index of each key in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    found = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    return np.where(ordered[found] == keys, found, -1)


def group_ids(keys: Array) -> Array:
    """Equal keys get equal numbers, from 0 up."""
    ordered = np.sort(keys)  # np.unique takes several times as long
    distinct = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
    return distinct.searchsorted(keys)


def group_size(groups: Array) -> Array:
    return np.bincount(groups)[groups]


def group_sum(groups: Array, values: Array) -> Array:
    return np.bincount(groups, values)[groups]


def group_mean(groups: Array, values: Array) -> Array:
    return group_sum(groups, values) / group_size(groups)


def group_max(groups: Array, values: Array) -> Array:
    best = np.full(groups.max(initial=0) + 1, -np.inf, np.float32)
    np.maximum.at(best, groups, values.astype(np.float32))
    return best[groups]


def group_min(groups: Array, values: Array) -> Array:
    return -group_max(groups, -values)


def group_rank(groups: Array, values: Array) -> Array:
    """For each item, how many of its group come before it by ascending value."""
    order = np.lexsort((values, groups))
    ordered = groups[order]
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - ordered.searchsorted(ordered)
    return ranks


def best_rival(groups: Array, values: Array, floor: float) -> Array:
    """For each item, the highest value among the others of its group."""
    is_best = group_rank(groups, -values) == 0
    second = group_max(groups, np.where(is_best, floor, values))
    return np.where(is_best, second, group_max(groups, values))


def nearest_marked(marked: Array) -> tuple[Array, Array]:
    """For each position, the nearest marked one up to it (else the first), and from it on (else the last)."""
    positions = np.arange(len(marked))
    before = np.maximum.accumulate(np.where(marked, positions, 0))
    after = np.minimum.accumulate(np.where(marked, positions, len(marked) - 1)[::-1])[::-1]
    return before, after

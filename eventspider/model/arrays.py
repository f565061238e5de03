"""Array operations that the features share.

The `group_` functions take each item's group as a small whole number, and give each item the result for its group.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_MIXER = np.uint64(0xBF58476D1CE4E5B9)
"""Spreads hashes evenly. It is odd, so that distinct ones stay distinct."""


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
    np.add.accumulate(columns, axis=0, out=columns)
    return totals


def look_up(ordered: Array, keys: Array) -> Array:
    """The index of each key in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    found = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    return np.where(ordered[found] == keys, found, -1)


class HashIndex:
    """`look_up` for many 64-bit hashes, among which a binary search would wait for memory at every step."""

    def __init__(self, hashes: Array) -> None:
        mixed = hashes * _MIXER
        order = mixed.argsort()
        self._rows = np.append(order, -1)
        self._mixed = np.append(mixed[order], ~np.uint64(0))
        bits = len(hashes).bit_length()
        self._shift = np.uint64(63 - bits)
        sizes = np.bincount((mixed >> self._shift).view(np.int64), minlength=2 << bits)
        self._firsts = (sizes.cumsum() - sizes).astype(np.int32)
        """For each value of the highest bits, where the hashes that have it begin."""
        self._most_alike = int(sizes.max())

    def look_up(self, keys: Array) -> Array:
        mixed = keys * _MIXER
        found = self._firsts.take((mixed >> self._shift).view(np.int64)).astype(np.int64)
        for _ in range(self._most_alike - 1):
            found += self._mixed.take(found) < mixed
        return np.where(self._mixed.take(found) == mixed, self._rows.take(found), -1)


def group_ids(keys: Array) -> Array:
    """Equal keys get equal numbers, from 0 up."""
    return distinct(keys).searchsorted(keys)


def distinct(keys: Array) -> Array:
    """As `np.unique`, which takes several times as long."""
    ordered = keys.copy()
    ordered.sort()
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


def group_size(groups: Array) -> Array:
    return np.bincount(groups)[groups]


def group_sum(groups: Array, values: Array) -> Array:
    return np.bincount(groups, values)[groups]


def group_mean(groups: Array, values: Array) -> Array:
    return group_sum(groups, values) / group_size(groups)


def group_max(groups: Array, values: Array) -> Array:
    return _group_best(np.maximum, -np.inf, groups, values)


def group_min(groups: Array, values: Array) -> Array:
    return _group_best(np.minimum, np.inf, groups, values)


def _group_best(better: np.ufunc, worst: float, groups: Array, values: Array) -> Array:
    best = np.empty(groups[groups.argmax()] + 1 if len(groups) else 0, np.float32)  # `max` and `full` are slower
    best.fill(worst)
    better.at(best, groups, values.astype(np.float32, copy=False))
    return best[groups]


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

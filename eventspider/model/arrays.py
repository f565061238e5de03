"""Array operations that the features share."""

from __future__ import annotations

from typing import Any

import numpy as np

from eventspider.model.runtime import Array


def table(rows: int, *parts: Any) -> Array:
    """A float matrix from columns, matrices and constants, side by side."""
    widths = [part.shape[1] if getattr(part, "ndim", 0) == 2 else 0 for part in parts]
    matrix, at = np.empty((rows, sum(width or 1 for width in widths)), np.float32), 0
    for part, width in zip(parts, widths, strict=True):
        if width:
            matrix[:, at : at + width] = part
        else:
            matrix[:, at] = part
        at += width or 1
    return matrix


def damped(*columns: Array) -> Array:
    """Counts and distances as a matrix, on a signed logarithmic scale."""
    values = np.array(columns, np.float32).T
    return np.copysign(np.log1p(np.abs(values)), values) * np.float32(0.5)


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def numbered(keys: Array) -> Array:
    """Equal keys get equal numbers, from 0 up."""
    ordered = np.sort(keys)  # np.unique takes several times as long
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]).searchsorted(keys)


def group_size(groups: Array) -> Array:
    return np.bincount(groups)[groups]


def group_sum(groups: Array, values: Array) -> Array:
    """For each item, the sum over its group."""
    return np.bincount(groups, values)[groups]


def group_mean(groups: Array, values: Array) -> Array:
    return group_sum(groups, values) / group_size(groups)


def group_max(groups: Array, values: Array) -> Array:
    best = np.full(groups.max(initial=0) + 1, -np.inf, np.float32)
    np.maximum.at(best, groups, values.astype(np.float32))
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


def neighbours(marked: Array) -> tuple[Array, Array]:
    """For each position, the nearest marked one up to it (else the first), and from it on (else the last)."""
    positions = np.arange(len(marked))
    before = np.maximum.accumulate(np.where(marked, positions, 0))
    after = np.minimum.accumulate(np.where(marked, positions, len(marked) - 1)[::-1])[::-1]
    return before, after

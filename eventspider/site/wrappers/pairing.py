"""Which cells of one column go with which of another."""

from __future__ import annotations

import numpy as np

from eventspider.site.wrappers.columns import Column, Indexes, PageColumns
from eventspider.site.wrappers.rules import ANYWHERE, Pairing


def pair(page: PageColumns, anchors: Column, cells: Column, pairing: Pairing, reach: int) -> tuple[Indexes, Indexes]:
    """The indexes of the anchors and of the cells that go together, in page order."""
    if not len(anchors) or not len(cells):
        return np.arange(0), np.arange(0)
    if pairing.startswith("all"):
        chosen = np.arange(len(cells))
        owners = anchors.starts.searchsorted(cells.starts, "right") - (pairing == "all after")
        is_paired = (owners >= 0) & (owners < len(anchors))
        owners = _within(owners, anchors)
    else:
        owners = np.arange(len(anchors))
        chosen, is_paired = _neighbours(page, anchors, cells, pairing)
    if reach != ANYWHERE:
        holders = anchors.nodes[owners]
        for _ in range(reach):
            holders = page.parents[holders]
        offsets = cells.starts[chosen]
        is_paired &= (page.node_starts[holders] <= offsets) & (offsets < page.node_ends[holders])
    return owners[is_paired], chosen[is_paired]


def levels_apart(page: PageColumns, nodes: Indexes, offsets: Indexes) -> Indexes:
    """For each node, how many levels up the first element lies that holds its offset too."""
    levels = np.zeros(len(nodes), np.int64)
    while (outside := ((offsets < page.node_starts[nodes]) | (offsets >= page.node_ends[nodes])) & (nodes > 0)).any():
        levels += outside
        nodes = np.where(outside, page.parents[nodes], nodes)
    return levels


def _neighbours(page: PageColumns, anchors: Column, cells: Column, pairing: Pairing) -> tuple[Indexes, Indexes]:
    """For each anchor, its neighbouring cell, and whether it has one."""
    following = cells.starts.searchsorted(anchors.starts)
    if not pairing:
        before, after = _within(following - 1, cells), _within(following, cells)
        levels = [levels_apart(page, anchors.nodes, cells.starts[side]) for side in (before, after)]
        return np.where(levels[0] <= levels[1], before, after), np.ones(len(anchors), bool)
    is_after = pairing.endswith("after")
    chosen = following if is_after else following - 1
    exists = (chosen >= 0) & (chosen < len(cells))
    chosen = _within(chosen, cells)
    if not pairing.startswith("shared"):
        nearest = anchors.starts.searchsorted(cells.starts[chosen], "right") - is_after
        exists &= anchors.starts.take(nearest, mode="clip") == anchors.starts
    return chosen, exists


def _within(indexes: Indexes, column: Column) -> Indexes:
    return np.minimum(np.maximum(indexes, 0), len(column) - 1)  # `clip` takes several times as long

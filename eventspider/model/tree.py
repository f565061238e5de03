"""The shape of a page as arrays: which elements hold each block, and which blocks repeat one pattern."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from eventspider.model.arrays import Array
from eventspider.model.cues import TAG_BITS, element_bits, name_bits, style_bits
from eventspider.page.layout import Layout

_MAX_ANCESTORS = 32
_TIGHT_BLOCKS = 3
"""An element with at most this many blocks holds little else than any one of them."""
_WIDE_SHARE = 0.7
"""The class names of an element with more than this share of the blocks describe the page, not its blocks."""
_MAX_ROW_BLOCKS = 200
_TAGS = sum(set(TAG_BITS.values())) & ~TAG_BITS["html"]
_FIRST_CLASS = re.compile(r"\s*([^\s\d]*)")
HEADINGS = element_bits("<h1>", "<h2>", "<h3>", "<h4>")


@dataclass(slots=True)
class Tree:
    first: Array
    last: Array
    """Per node, its range of blocks."""
    ancestors: Array
    """Per block, its nodes from the innermost outwards, padded with the root."""
    bounds: Array
    """`first` and `last` of each of the `ancestors`."""
    path: Array
    column: Array
    """Per block, a number shared by blocks with the same tag path; and with the same classes too."""
    tight: Array
    inherited: Array
    """Per block, the cue bits of the elements that hold little else; and of all its ancestors."""
    page_bits: int
    """The cue bits of elements that hold most of the page."""
    link: Array
    """Per block, an index into `targets`; 0 outside links."""
    targets: list[str]

    def common(self, blocks: Array, others: Array) -> Array:
        """For pairs of blocks, the innermost node that holds both."""
        return self.ancestors[blocks, self.levels_up(blocks, others)]

    def levels_up(self, blocks: Array, others: Array) -> Array:
        """For pairs of blocks, how many levels their common node lies above the first."""
        first, last = self.bounds.take(blocks, 1)
        others = others.astype(np.int32)[:, None]
        return ((first <= others) & (others < last)).argmax(1)

    def size(self, nodes: Array) -> Array:
        """How many blocks each node holds."""
        return self.last[nodes] - self.first[nodes]

    def distance(self, blocks: Array, others: Array) -> Array:
        """For pairs of blocks, the size of their common node."""
        return self.size(self.common(blocks, others))

    def smaller(self, nodes: Array, others: Array) -> Array:
        return np.where(self.size(nodes) < self.size(others), nodes, others)


def build_tree(layout: Layout) -> Tree:
    wide = max(_WIDE_SHARE * len(layout.blocks), _TIGHT_BLOCKS)
    paths: dict[tuple[int, str], int] = {}
    columns: dict[tuple[int, str, str], int] = {}
    targets, page_bits = {"": 0}, 0
    # Per node: parent, first, last, path, column, tight, inherited, link. Plain tuples are the fastest.
    rows = [(0, 0, len(layout.blocks), 0, 0, TAG_BITS["html"], 0, 0)]
    styles = [""]
    for node in layout.nodes[1:]:
        parent = node.parent.index  # type: ignore[union-attr]
        _, first, last, path, _, tight, inherited, link = rows[parent]
        tag, bits, style = node.tag, TAG_BITS.get(node.tag, 0), ""
        attributes: list[tuple[str, str]] = node.element.items()  # type: ignore[assignment]
        for key, value in attributes:
            if key == "class":
                bits |= name_bits(value)
                style = _first_class(value)
            elif key == "href":
                link = targets.setdefault(value, len(targets))
            elif key == "id" or key == "role":
                bits |= name_bits(value.rstrip("0123456789"))
            elif key == "style":
                bits |= style_bits(value)
        if node.last - node.first > wide:
            page_bits |= bits
            bits &= _TAGS
        if tag == "td" and last - first < _MAX_ROW_BLOCKS and (table_row := node.element.getparent()) is not None:
            tag = f"td{table_row.index(node.element)}"
        path = paths.setdefault((path, tag), len(paths) + 1)
        column = columns.setdefault((path, style, styles[parent]), len(columns) + 1)
        tight = bits | tight if parent and last - first <= _TIGHT_BLOCKS else bits
        rows.append((parent, node.first, node.last, path, column, tight, inherited | bits, link))
        styles.append(style)
    return _as_arrays(layout, np.array(rows, np.int64).T, page_bits, list(targets))


def _as_arrays(layout: Layout, by_node: Array, page_bits: int, targets: list[str]) -> Tree:
    parent, first, last, path, column, tight, inherited, link = by_node
    nodes = np.array([block.node.index for block in layout.blocks])
    ancestors = _ancestors(parent, nodes)
    return Tree(
        first=first,
        last=last,
        ancestors=ancestors,
        bounds=np.array([first, last], np.int32).take(ancestors, 1),
        path=path[nodes],
        column=column[nodes],
        tight=tight[nodes],
        inherited=inherited[nodes],
        page_bits=page_bits,
        link=link[nodes],
        targets=targets,
    )


@lru_cache(maxsize=8192)
def _first_class(classes: str) -> str:
    """The first class up to any digit: the later ones often differ from row to row."""
    return _FIRST_CLASS.match(classes)[1]  # type: ignore[index]


def _ancestors(parents: Array, nodes: Array) -> Array:
    levels = [nodes]
    while len(levels) < _MAX_ANCESTORS and levels[-1].any():
        levels.append(parents[levels[-1]])
    return np.array([*levels, np.zeros_like(nodes)], np.int32).T.copy()

"""The shape of a page as arrays: which elements hold each block, and which blocks repeat one pattern."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import numpy as np

from eventspider.model.cues import TAG_BITS, element_bits, name_bits, style_bits
from eventspider.model.runtime import Array
from eventspider.page.layout import Layout

_MAX_ANCESTORS = 32
_TIGHT_BLOCKS = 3
_WIDE_SHARE = 0.7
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

    def common(self, blocks: Array, others: Array) -> tuple[Array, Array]:
        """For pairs of blocks, the innermost node that holds both, and how many levels above the first it is."""
        (first, last), others = self.bounds.take(blocks, 1), others.astype(np.int32)[:, None]
        levels = ((first <= others) & (others < last)).argmax(1)
        return self.ancestors[blocks, levels], levels

    def size(self, nodes: Array) -> Array:
        return self.last[nodes] - self.first[nodes]


def build_tree(layout: Layout) -> Tree:
    wide = max(_WIDE_SHARE * len(layout.blocks), _TIGHT_BLOCKS)
    paths: dict[tuple[int, str], int] = {}
    columns: dict[tuple[int, str, str], int] = {}
    targets, page_bits = {"": 0}, 0
    rows = [(0, 0, len(layout.blocks), 0, 0, TAG_BITS["html"], 0, 0)]
    styles = [""]
    for node in layout.nodes[1:]:
        parent = node.parent.index  # type: ignore[union-attr]
        _, first, last, path, _, tight, inherited, link = rows[parent]
        tag, bits, style = node.tag, TAG_BITS.get(node.tag, 0), ""
        for key, value in cast("list[tuple[str, str]]", node.element.items()):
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
        if tag == "td" and last - first < 200 and (table_row := node.element.getparent()) is not None:
            tag = f"td{table_row.index(node.element)}"
        path = paths.setdefault((path, tag), len(paths) + 1)
        column = columns.setdefault((path, style, styles[parent]), len(columns) + 1)
        tight = bits | tight if parent and last - first <= _TIGHT_BLOCKS else bits
        rows.append((parent, node.first, node.last, path, column, tight, inherited | bits, link))
        styles.append(style)
    table = np.array(rows, np.int64).T
    nodes = np.array([block.node.index for block in layout.blocks])
    path_of, column_of, tight_of, inherited_of, link_of = table[3:, nodes]
    ancestors = _ancestors(table[0], nodes)
    return Tree(
        table[1], table[2], ancestors, table[1:3].astype(np.int32).take(ancestors, 1), path_of, column_of, tight_of,
        inherited_of, page_bits, link_of, list(targets),
    )  # fmt: skip


@lru_cache(maxsize=8192)
def _first_class(classes: str) -> str:
    """The first class up to any digit: the later ones often differ from row to row."""
    return _FIRST_CLASS.match(classes)[1]  # type: ignore[index]


def _ancestors(parents: Array, nodes: Array) -> Array:
    levels = [nodes]
    while len(levels) < _MAX_ANCESTORS and levels[-1].any():
        levels.append(parents[levels[-1]])
    return np.array([*levels, np.zeros_like(nodes)], np.int32).T.copy()

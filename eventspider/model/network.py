"""The page network: one pass that classifies the page and scores every piece as title, date, time and place."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import numbered
from eventspider.model.features import BLOCK_GROUPS, PIECE_GROUPS, Candidates
from eventspider.model.runtime import Array

NETWORK_FILE = "page.onnx"
TITLE, DATE, TIME, PLACE = range(4)
OWN, ROW = range(2)
"""Piece logits are [pieces, readings, fields]. A page is read both as one event's own page and as a list of rows."""
EVENT_PAGE, MULTIPLE, LISTING = range(3)
"""The page logits."""
_SMALL_ROW, _LARGE_ROW = 3, 24


def network_inputs(page: Candidates) -> dict[str, Array]:
    return {
        "blocks": np.concatenate([page.features[group] for group in BLOCK_GROUPS], axis=1),
        "pieces": np.concatenate([page.features[group] for group in PIECE_GROUPS], axis=1),
        "words": page.features["words"],
        "pages": page.page[None],
        "page_words": page.page_words[None],
        "neighbours": page.neighbours,
        "rows": _rows(page),
        "columns": numbered(page.tree.column),
        "same": page.same,
        "block_of_piece": page.block,
        "page_of_block": np.zeros(len(page.lines), np.int64),
    }


def _rows(page: Candidates) -> Array:
    """Per block, the range of blocks that it would share a list's row with: those round it and the nearest date."""
    tree, index = page.tree, np.arange(len(page.lines))
    before, after = (tree.common(index, dates)[0] for dates in page.neighbours[:, -2:].T)
    dated = np.where(tree.size(before) < tree.size(after), before, after)
    near = tree.ancestors[index, (tree.size(tree.ancestors) >= min(_SMALL_ROW, len(index))).argmax(1)]
    row = np.where((tree.size(dated) >= _SMALL_ROW) & (tree.size(dated) <= _LARGE_ROW), dated, near)
    return np.array(
        [np.maximum(tree.first[row], index - _LARGE_ROW // 2), np.minimum(tree.last[row], index + _LARGE_ROW // 2)]
    ).T.copy()

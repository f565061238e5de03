"""The page network: one pass that classifies the page and scores every piece as title, date, time and place."""

from __future__ import annotations

import numpy as np

from eventspider.extraction.arrays import numbered
from eventspider.extraction.features import BLOCK_GROUPS, PIECE_GROUPS, Candidates
from eventspider.extraction.runtime import Array

NETWORK_FILE = "page.onnx"
TITLE, DATE, TIME, PLACE = range(4)
OWN, ROW = range(2)
"""Piece logits are [pieces, readings, fields]. A page is read both as one event's own page and as a list of rows."""
EVENT_PAGE, MULTIPLE, LISTING = range(3)
"""The page logits."""


def network_inputs(page: Candidates) -> dict[str, Array]:
    return {
        "blocks": np.concatenate([page.features[group] for group in BLOCK_GROUPS], axis=1),
        "pieces": np.concatenate([page.features[group] for group in PIECE_GROUPS], axis=1),
        "words": page.features["words"],
        "pages": page.page[None],
        "page_words": page.page_words[None],
        "neighbours": page.neighbours,
        "columns": numbered(page.tree.column),
        "same": page.same,
        "block_of_piece": page.block,
        "page_of_block": np.zeros(len(page.lines), np.int64),
    }

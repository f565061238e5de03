"""The page network: one pass that classifies the page and scores every span as title, date, time and place.

Its span logits are [spans, MODES, FIELDS], because every page is scored both as one event's detail page and as a list.
"""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, group_ids
from eventspider.model.bundle import Inputs
from eventspider.model.features import BLOCK_GROUPS, SPAN_GROUPS, PageFeatures
from eventspider.model.table import join_tables

PAGE_MODEL = "page"
FIELDS = ("title", "date", "time", "place")
TITLE, DATE, TIME, PLACE = range(len(FIELDS))
MODES = ("detail", "list")
DETAIL, LIST = range(len(MODES))
PAGE_LOGITS = ("event_page", "multiple", "listing")
EVENT_PAGE, MULTIPLE, LISTING = range(len(PAGE_LOGITS))
LOGIT_SCALE = 4
"""A logit is divided by this to become a later model's feature."""
_MIN_ROW, _MAX_ROW = 3, 24
"""In blocks."""


def network_inputs(page: PageFeatures) -> Inputs:
    """In the order of `PageNetwork.forward`. The keys are those of the ONNX file."""
    return {
        "blocks": join_tables({group: page.groups[group] for group in BLOCK_GROUPS}),
        "spans": join_tables({group: page.groups[group] for group in SPAN_GROUPS}),
        "words": page.groups["words"],
        "pages": page.whole,
        "page_words": page.whole_vectors,
        "neighbours": page.neighbours,
        "rows": _row_ranges(page),
        "columns": group_ids(page.tree.column),
        "value_id": page.value_id,
        "block_of_span": page.block,
        "page_of_block": np.zeros(page.block_count, np.int64),
    }


def _row_ranges(page: PageFeatures) -> Array:
    """Per block, the range of blocks that it would share a list's row with: those round it and the nearest date."""
    tree, index = page.tree, np.arange(page.block_count)
    with_date = tree.smaller(
        tree.common(index, page.neighbours.column("date_before")),
        tree.common(index, page.neighbours.column("date_after")),
    )
    is_large_enough = tree.size(tree.ancestors) >= min(_MIN_ROW, page.block_count)
    smallest = tree.ancestors[index, is_large_enough.argmax(1)]
    sizes = tree.size(with_date)
    row = np.where((sizes >= _MIN_ROW) & (sizes <= _MAX_ROW), with_date, smallest)
    first = np.maximum(tree.first[row], index - _MAX_ROW // 2)
    last = np.minimum(tree.last[row], index + _MAX_ROW // 2)
    return np.column_stack([first, last])

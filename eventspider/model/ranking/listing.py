"""Whether a page is a list of events, or one event's detail page."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, log_scale, sigmoid
from eventspider.model.network import DATE, DETAIL, FIELDS, LIST, LOGIT_SCALE, MODES, PAGE_LOGITS, TITLE
from eventspider.model.ranking.scores import SpanScores
from eventspider.model.ranking.state import Ranking
from eventspider.model.table import Table, log_table, table

_LIKELY = 0.4


def propose_mode(ranking: Ranking) -> Table:
    """One row, which compares the best spans of the two modes."""
    page, logits = ranking.page, ranking.logits
    probabilities = sigmoid(logits)
    detail_title = logits[:, DETAIL, [TITLE]].argmax(0)
    detail_date = logits[:, DETAIL, [DATE]].argmax(0)
    list_title = logits[:, LIST, [TITLE]].argmax(0)
    title_block, date_block = page.block[detail_title], page.block[detail_date]
    as_row_title = probabilities[:, LIST, TITLE]
    first_row = page.block[as_row_title >= min(0.5, as_row_title.max())].min()
    counts = {
        "detail_days": len(set(page.days[probabilities[:, DETAIL, DATE] > _LIKELY].tolist())),
        "list_days": len(set(page.days[probabilities[:, LIST, DATE] > _LIKELY].tolist())),
        "titles_in_one_column": np.bincount(page.tree.column[page.block], as_row_title).max(),
        "list_titles": len(set(page.value_id[as_row_title > _LIKELY].tolist())),
        "title_to_first_row": first_row - title_block.item(),
        "date_to_first_row": first_row - date_block.item(),
        "title_to_date": (date_block - title_block).item(),
        "detail_title_distance": page.tree.distance(title_block, date_block).item(),
        "list_title_distance": page.tree.distance(page.block[list_title], date_block).item(),
    }
    features = {
        "page": page.whole,
        "page_logit": Table(ranking.page_logits[None] / LOGIT_SCALE, PAGE_LOGITS),
        "best_logit": _by_mode(logits.max(0) / LOGIT_SCALE),
        "detail_title.logit": _title_and_date_logits(logits[detail_title]),
        "list_title.logit": _title_and_date_logits(logits[list_title]),
        "detail_date.logit": _title_and_date_logits(logits[detail_date]),
        "detail_title.agreement": page.features("agreement", detail_title),
        "list_title.agreement": page.features("agreement", list_title),
        "detail_title.commonness": page.features("commonness", detail_title),
        "list_title.commonness": page.features("commonness", list_title),
        "detail_title.layout": page.features("layout", detail_title),
        "list_title.layout": page.features("layout", list_title),
        "log.total": _by_mode(log_scale(probabilities.sum(0))),
        "log": log_table(counts),
    }
    return table(1, features)


def _by_mode(values: Array) -> Table:
    """[MODES, FIELDS] as one row."""
    return Table(values.reshape(1, -1), tuple((mode, FIELDS) for mode in MODES))


def _title_and_date_logits(logits: Array) -> Table:
    return _by_mode(logits / LOGIT_SCALE).select("detail.title", "detail.date", "list.title", "list.date")


def choose_mode(ranking: Ranking, scores: Array) -> None:
    page_logits = Table(np.append(ranking.page_logits, scores)[None], (*PAGE_LOGITS, "listing_step"))
    ranking.scores = SpanScores(ranking.page, ranking.logits, page_logits, LIST if scores[0] > 0 else DETAIL)

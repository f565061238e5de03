"""Whether a page is a list of events, or one event's own."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import (
    damped,
    sigmoid,
)
from eventspider.model.network import DATE, OWN, ROW, TITLE
from eventspider.model.ranking.scored import Scored
from eventspider.model.ranking.state import Ranking
from eventspider.model.runtime import Array


def describe_readings(ranking: Ranking) -> Array:
    """One row for the model that tells a list from an event's own page."""
    page, chances = ranking.page, sigmoid(ranking.logits)
    (own_title, own_date), (row_title, _) = ranking.logits[:, :, [TITLE, DATE]].argmax(0)
    titles, dates = page.block[[own_title, row_title]], page.block[[own_date, own_date]]
    rows = chances[:, ROW, TITLE]
    first_row = page.block[(rows >= min(0.5, rows.max())).nonzero()[0]].min()
    columns = np.bincount(page.tree.column[page.block], rows)
    days = [len(set(page.days[chances[:, reading, DATE] > 0.4].tolist())) for reading in (OWN, ROW)]
    counts = [
        *chances.sum(0).ravel(), *days, columns.max(), len(set(page.same[rows > 0.4].tolist())), first_row - titles[0],
        first_row - dates[0], dates[0] - titles[0], *page.tree.size(page.tree.common(titles, dates)[0]),
    ]  # fmt: skip
    best = [page.features[name][[own_title, row_title]].ravel() for name in ("agreement", "commonness")]
    parts = [
        page.page, ranking.page_logits / 4, ranking.logits.max(0).ravel() / 4,
        ranking.logits[[own_title, row_title, own_date], :, :2].ravel() / 4,
        *best, page.features["layout"][titles].ravel(), damped(np.array(counts))[:, 0],
    ]  # fmt: skip
    return np.concatenate(parts, dtype=np.float32)[None]


def choose_reading(ranking: Ranking, scores: Array) -> None:
    page_logits = np.append(ranking.page_logits, scores)
    ranking.scored = Scored(ranking.page, ranking.logits, page_logits, ROW if scores[0] > 0 else OWN)

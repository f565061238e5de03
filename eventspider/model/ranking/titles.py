"""Which pieces are titles."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import (
    best_rival,
    damped,
    group_mean,
    group_rank,
    group_size,
    numbered,
    table,
)
from eventspider.model.network import DATE, TITLE
from eventspider.model.ranking.state import FLOOR, Drafts, Ranking
from eventspider.model.runtime import Array

_WEAK_TITLE = -2.5
"""The logit below which a title is dropped."""


def propose_titles(ranking: Ranking) -> Array:
    page, scored = ranking.page, ranking.scored
    ranking.options = titles = scored.likely(TITLE, 0.03, 6, page.wording)
    dates = scored.likely(DATE, 0.2, 1, page.days > 0)
    dates = dates[page.starts[dates].argsort(kind="stable")]
    after = page.starts[dates].searchsorted(page.starts[titles])
    sides = [dates.take(after + side, mode="clip") for side in (-1, 0)]
    blocks, logits = page.block[titles], scored.logits[titles, TITLE]
    before, behind = (page.tree.common(blocks, page.block[side])[0] for side in sides)
    row = np.where(page.tree.size(before) < page.tree.size(behind), before, behind)
    leads = [logits - best_rival(group, logits, FLOOR) for group in (blocks, page.lines[blocks], row)]
    column = numbered(page.tree.column[blocks] * 8192 + page.cuts[titles])
    return table(
        len(titles), *ranking.own(titles, TITLE, "shape", "agreement", "cues", "commonness", "layout", "element"),
        *(scored.spacing(titles, side) for side in sides),
        *(scored.by_block.take(blocks + side, axis=0, mode="clip") for side in (-2, -1, 1, 2)),
        np.array([*leads, *(group_mean(column, lead.clip(-4, 4)) for lead in leads), group_mean(column, logits)]).T / 4,
        damped(group_size(column), group_rank(row, blocks), group_size(row)),
    )  # fmt: skip


def choose_titles(ranking: Ranking, scores: Array) -> None:
    """The likely titles; of overlapping ones, the best."""
    taken = bytearray(len(ranking.page.text))
    starts, ends = ranking.page.starts[ranking.options].tolist(), ranking.page.ends[ranking.options].tolist()
    kept: list[int] = []
    for row in np.argsort(-scores, kind="stable").tolist():
        if (len(kept) < 2 or (scores[row] > _WEAK_TITLE and ranking.scored.listing)) and taken.find(
            1, starts[row], ends[row]
        ) < 0:
            taken[starts[row] : ends[row]] = b"\1" * (ends[row] - starts[row])
            kept.append(row)
    none, low = np.full(len(kept), -1), np.full(len(kept), FLOOR, np.float32)
    ranking.drafts = Drafts(
        ranking.options[kept], scores[kept], none, low, low, none, low, none, low, none, low, low, low
    )

"""Which spans are titles."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, best_rival, group_ids, group_mean, group_rank, group_size
from eventspider.model.network import DATE, FIELDS, LOGIT_SCALE, TITLE
from eventspider.model.ranking.pairs import distance_features
from eventspider.model.ranking.state import RULED_OUT, Drafts, Ranking
from eventspider.model.spans import Cut
from eventspider.model.table import Table, log_table, table

_ALWAYS_KEPT = 2
_WEAK_TITLE = -2.5
"""The logit below which a list's further titles are dropped."""
_NEIGHBOURS = {"second_before": -2, "before": -1, "after": 1, "second_after": 2}
_MAX_LEAD = 4
_WORDING_SHARE = 0.2


def propose_titles(ranking: Ranking) -> Table:
    page, scores = ranking.page, ranking.scores
    ranking.options = titles = scores.shortlist(TITLE, page.is_text, min_probability=0.03, at_least=6)
    blocks, logits = page.block[titles], scores.logits[titles, TITLE]
    date_before, date_after = _nearest_dates(ranking, titles)
    row = page.tree.smaller(
        page.tree.common(blocks, page.block[date_before]), page.tree.common(blocks, page.block[date_after])
    )
    column = group_ids(page.tree.column[blocks] * (1 << len(Cut)) + page.cuts[titles])
    wording = ranking.wording_features(titles)
    column_wording = group_mean(column, wording.column("title"))
    worded_logits = logits + _WORDING_SHARE * LOGIT_SCALE * (wording.column("title") + column_wording)
    scopes = {"block": blocks, "line": page.lines[blocks], "row": row, "page": np.zeros_like(row)}
    leads = {name: worded_logits - best_rival(scope, worded_logits, RULED_OUT) for name, scope in scopes.items()}
    counts = {
        "column_titles": group_size(column),
        "rank_in_row": group_rank(row, blocks),
        "row_titles": group_size(row),
    }
    features = {
        "score": scores.features(titles, TITLE),
        "wording": wording,
        "column_wording": column_wording,
        "worded_logit": worded_logits / LOGIT_SCALE,
        "shape": page.features("shape", titles),
        "agreement": page.features("agreement", titles),
        "cues": page.features("cues", titles),
        "commonness": page.features("commonness", titles),
        "layout": page.features("layout", titles),
        "element": page.features("element", titles),
        "date_before": distance_features(scores, titles, date_before),
        "date_after": distance_features(scores, titles, date_after),
        **{
            f"block_{name}": Table(scores.by_block.take(blocks + offset, axis=0, mode="clip"), FIELDS)
            for name, offset in _NEIGHBOURS.items()
        },
        **{f"lead_in_{name}": lead / LOGIT_SCALE for name, lead in leads.items()},
        **{
            f"column_lead_in_{name}": group_mean(column, lead.clip(-_MAX_LEAD, _MAX_LEAD)) / LOGIT_SCALE
            for name, lead in leads.items()
        },
        "column_logit": group_mean(column, logits) / LOGIT_SCALE,
        "log": log_table(counts),
    }
    return table(len(titles), features)


def _nearest_dates(ranking: Ranking, titles: Array) -> tuple[Array, Array]:
    """The likely dates before and after each title."""
    page = ranking.page
    dates = ranking.scores.shortlist(DATE, page.days > 0, min_probability=0.2, at_least=1)
    dates = dates[page.starts[dates].argsort(kind="stable")]
    following = page.starts[dates].searchsorted(page.starts[titles])
    return dates.take(following - 1, mode="clip"), dates.take(following, mode="clip")


def choose_titles(ranking: Ranking, scores: Array) -> None:
    """Start a draft for each likely title. Of overlapping titles, only the best is kept."""
    page = ranking.page
    starts, ends = page.starts[ranking.options].tolist(), page.ends[ranking.options].tolist()
    taken = bytearray(len(page.text))
    kept: list[int] = []
    for option in np.argsort(-scores, kind="stable").tolist():
        start, end = starts[option], ends[option]
        is_wanted = len(kept) < _ALWAYS_KEPT or (ranking.scores.is_list and scores[option] > _WEAK_TITLE)
        if is_wanted and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(option)
    ranking.drafts = Drafts.from_titles(ranking.options[kept], scores[kept])

"""Whether a page is about events, and whether about several."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, group_sum
from eventspider.model.network import FIELDS, LOGIT_SCALE, TITLE
from eventspider.model.ranking.state import Ranking
from eventspider.model.table import Table, log_table, table

_STRONG = 0.4
_RANKS = ("first", "second", "third", "fourth")


def summarize_page(ranking: Ranking) -> Table:
    """One row, which both classifiers are given."""
    ranking.summary = ranking.summary or _summary(ranking)
    return ranking.summary


def _summary(ranking: Ranking) -> Table:
    page, drafts, scores = ranking.page, ranking.drafts, ranking.scores
    strength = drafts.strength()
    order = np.argsort(-strength, kind="stable")
    best = order[:1]
    title = drafts.title[best]
    is_strong = strength > _STRONG
    on_same_path = group_sum(page.tree.path[page.block[drafts.title]], strength)
    strongest = np.append(strength[order], np.zeros(len(_RANKS)))[: len(_RANKS)]
    counts = {
        "total_strength": strength.sum(),
        "strong_drafts": is_strong.sum(),
        "most_on_one_path": on_same_path.max(),
        "on_path_of_best": on_same_path[best].item(),
        "strong_days": len(set(page.days[drafts.date[is_strong]])),
        "strong_titles": len(set(page.value_id[drafts.title[is_strong]])),
        "with_time": (strength * (drafts.time >= 0)).sum(),
        "with_venue": (strength * (drafts.venue >= 0)).sum(),
    }
    features = {
        "page": page.whole,
        "title.score": scores.features(title, TITLE),
        "title.agreement": page.features("agreement", title),
        "title.commonness": page.features("commonness", title),
        "title.layout": page.features("layout", title),
        "date.mention": page.features("mention", drafts.date[best]),
        "strength": Table(strongest[None], _RANKS),
        "log": log_table(counts),
        "step": drafts.score_features().take(best),
        "best_logit": Table(scores.logits.max(0)[None] / LOGIT_SCALE, FIELDS),
    }
    return table(1, features)


def set_event_page(ranking: Ranking, scores: Array) -> None:
    ranking.event_page = float(scores[0])


def set_multiple(ranking: Ranking, scores: Array) -> None:
    ranking.multiple = float(scores[0])

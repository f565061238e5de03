"""How far each draft can be trusted."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import (
    Array,
    best_rival,
    group_ids,
    group_mean,
    group_rank,
    group_size,
    group_sum,
    sigmoid,
)
from eventspider.model.network import LOGIT_SCALE, PLACE, TITLE
from eventspider.model.ranking.pairs import pair_features
from eventspider.model.ranking.state import Ranking
from eventspider.model.table import Table, log_table, table

_MAX_COUNT = 10
"""Most labelled lists stop after this many rows, so the models know nothing true of larger counts."""
_ADJACENT = 3
"""Titles that are fewer blocks apart than this may be one event's title and subtitle."""


def describe_drafts(ranking: Ranking) -> Table:
    """A row for each draft: its scores, those of the drafts that are laid out like it, and its rivals'."""
    page, drafts, scores = ranking.page, ranking.drafts, ranking.scores
    strength, steps = drafts.strength(), drafts.score_features()
    titles, dates = page.block[drafts.title], page.block[drafts.date]
    pattern = group_ids(page.tree.path[titles] * 65536 + page.tree.path[dates])
    pattern_strength = group_sum(pattern, strength)
    sharing = {
        "page": np.zeros(len(drafts), np.int64),
        "date": drafts.date,
        "day": page.value_id[drafts.date],
        "title": drafts.title,
        "title_text": page.value_id[drafts.title],
        "row": page.tree.common(titles, dates),
    }
    is_adjacent = np.diff(titles) < _ADJACENT
    to_date = pair_features(scores, drafts.title, drafts.date, np.arange(len(drafts)))
    counts = {
        "pattern_strength": pattern_strength,
        "rank_on_page": group_rank(sharing["page"], -strength),
        "rank_for_date": group_rank(sharing["date"], -strength),
        **{f"sharing.{name}": group_size(groups) for name, groups in sharing.items()},
    }
    capped = {name: np.minimum(count, _MAX_COUNT) for name, count in counts.items()}
    features = {
        "step": steps,
        "strength": strength,
        "event_page": ranking.event_page / LOGIT_SCALE,
        "multiple": ranking.multiple / LOGIT_SCALE,
        "title.score": scores.features(drafts.title, TITLE),
        "title.agreement": page.features("agreement", drafts.title),
        "date.mention": page.features("mention", drafts.date),
        "date": to_date.select("fit", "distance", "log.cells"),
        **{f"lead.{name}": strength - best_rival(groups, strength, 0) for name, groups in sharing.items()},
        "pattern.strength": group_mean(pattern, strength),
        "pattern.title": group_mean(pattern, steps.column("title")),
        "pattern.date": group_mean(pattern, steps.column("date")),
        "pattern.place": group_mean(pattern, steps.column("place")),
        "pattern.share_of_best": pattern_strength / pattern_strength.max(),
        "lead.previous": strength - np.concatenate([[0], strength[:-1] * is_adjacent]),
        "lead.next": strength - np.concatenate([strength[1:] * is_adjacent, [0]]),
        "best_place_on_page": scores.probabilities[:, PLACE].max(),
        "log": log_table({"copies": drafts.copies} | capped),
    }
    return table(len(drafts), features)


def set_confidence(ranking: Ranking, scores: Array) -> None:
    ranking.drafts.confidence = sigmoid(scores)

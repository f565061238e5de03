"""Whether a page is about events, how many, and how far each draft can be trusted."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import (
    best_rival,
    damped,
    group_mean,
    group_rank,
    group_size,
    group_sum,
    numbered,
    sigmoid,
    table,
)
from eventspider.model.network import PLACE, TITLE
from eventspider.model.ranking.state import Ranking
from eventspider.model.runtime import Array

_MANY = 10
"""Most labelled lists stop after this many rows, so the models know nothing true of larger counts."""


def describe_page(ranking: Ranking) -> Array:
    """One row for the two page classifiers."""
    page, drafts, scored = ranking.page, ranking.drafts, ranking.scored
    strength = drafts.strength()
    order = np.argsort(-strength, kind="stable")
    best, strong = order[:1], strength > 0.4
    titles = page.block[drafts.title]
    in_column = group_sum(page.tree.path[titles], strength)
    counts = [
        strength.sum(), strong.sum(), in_column.max(), in_column[best[0]], len(set(page.days[drafts.date[strong]])),
        len(set(page.same[drafts.title[strong]])), (strength * (drafts.time >= 0)).sum(),
        (strength * (drafts.venue >= 0)).sum(),
    ]  # fmt: skip
    return table(
        1, page.page[None], *ranking.own(drafts.title[best], TITLE, "agreement", "commonness", "layout"),
        page.features["mention"][drafts.date[best]],
        np.append(strength[order], [0, 0, 0])[None, :4], damped(np.array(counts)).T, drafts.scores()[best],
        scored.logits.max(0)[None] / 4,
    )  # fmt: skip


def set_event_page(ranking: Ranking, scores: Array) -> None:
    ranking.event_page = float(scores[0])


def set_multiple(ranking: Ranking, scores: Array) -> None:
    ranking.multiple = float(scores[0])


def describe_drafts(ranking: Ranking) -> Array:
    """For the confidence model: each draft's scores, its pattern's, and its rivals'."""
    page, drafts = ranking.page, ranking.drafts
    strength, scores, everything = drafts.strength(), drafts.scores(), np.zeros(len(drafts), np.int64)
    titles, dates = page.block[drafts.title], page.block[drafts.date]
    row = page.tree.common(titles, dates)[0]
    pattern = numbered(page.tree.path[titles] * 65536 + page.tree.path[dates])
    groups = [everything, drafts.date, page.same[drafts.date], drafts.title, page.same[drafts.title], row]
    weight = group_sum(pattern, strength)
    counts = [weight, *(group_rank(group, -strength) for group in groups[:2]), *map(group_size, groups)]
    return table(
        len(drafts), scores, strength, ranking.event_page / 4, ranking.multiple / 4,
        ranking.scored.standing(drafts.title, TITLE),
        page.features["agreement"][drafts.title], page.features["mention"][drafts.date],
        ranking.scored.relation(drafts.title, drafts.date, np.arange(len(drafts)))[:, :28],
        *(strength - best_rival(group, strength, 0) for group in groups),
        *(group_mean(pattern, score) for score in (strength, scores[:, 0], scores[:, 1], scores[:, -1])),
        weight / weight.max(), strength - np.concatenate([[0], strength[:-1]]) * (np.diff(titles, prepend=-9) < 3),
        strength - np.concatenate([strength[1:], [0]]) * (np.diff(titles, append=10**9) < 3),
        ranking.scored.chances[:, PLACE].max(),
        damped(drafts.copies, *(np.minimum(count, _MANY) for count in counts)),
    )  # fmt: skip


def set_confidence(ranking: Ranking, scores: Array) -> None:
    ranking.drafts.confidence = sigmoid(scores)

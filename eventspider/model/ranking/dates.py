"""Which days go with each title."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import (
    Array,
    best_rival,
    group_ids,
    group_max,
    group_min,
    group_rank,
    group_size,
    group_sum,
)
from eventspider.model.features import PageFeatures
from eventspider.model.features.text import MINUTES_A_DAY
from eventspider.model.network import DATE, LOGIT_SCALE, TITLE
from eventspider.model.ranking.pairs import distinct_pairs, nearby_options, pair_features
from eventspider.model.ranking.state import RULED_OUT, Ranking
from eventspider.model.table import Table, log_table, table

_MAX_DATES_OF_ONE_TITLE = 60
_SEEKS_TITLE = 0.08
"""The probability from which a date is proposed even if it is not among a title's nearest."""
_WEAK_DATE, _FURTHER_DATE = -3.0, -1.3
"""The logits below which a title's best date is dropped, and its further ones."""
_MIN_TABLE_ROWS = 3
_WEAK_DRAFT = 0.08
"""The strength below which a draft is dropped."""


def propose_dates(ranking: Ranking) -> Table:
    page, scores, drafts = ranking.page, ranking.scores, ranking.drafts
    tree = page.tree
    owners, dates = ranking.set_options(*_pairs(ranking), DATE)
    titles = drafts.title[owners]
    blocks, days, logits = page.block[dates], page.days[dates], scores.logits[dates, DATE]
    cost = np.log(tree.distance(page.block[titles], blocks)) - logits
    is_favourite = group_rank(owners, cost) == 0
    favourite_of_draft = np.zeros(len(drafts), np.int64)
    favourite_of_draft[owners[is_favourite]] = blocks[is_favourite]
    favourite = favourite_of_draft[owners]
    copies = group_size(page.value_id)
    counts = {
        "favourite_offset": blocks - favourite,
        "favourite_distance": tree.distance(favourite, blocks),
        "day_copies": copies[dates],
        "title_copies": copies[titles],
        "days_after_earliest": days - group_min(owners, days),
        "days_before_latest": group_max(owners, days) - days,
    }
    features = {
        "score": scores.features(dates, DATE),
        "mention": page.features("mention", dates),
        "cues": cues_before(page, dates),
        "title": pair_features(scores, titles, dates, owners),
        "title_score": scores.features(titles, TITLE).select("compared", "page_logit"),
        "title_step": drafts.title_score[owners] / LOGIT_SCALE,
        "below_best_option": (logits - group_max(owners, logits)) / LOGIT_SCALE,
        "is_today": days == page.today,
        "in_favourite_column": tree.column[favourite] == tree.column[blocks],
        "on_favourite_path": tree.path[favourite] == tree.path[blocks],
        "cost_over_best_date": (cost - group_min(owners, cost)) / LOGIT_SCALE,
        "cost_over_best_title": (cost - group_min(dates, cost)) / LOGIT_SCALE,
        "log": log_table(counts),
    }
    return table(len(dates), features)


def cues_before(page: PageFeatures, mentions: Array) -> Table:
    return page.features("cues", mentions).select("before").without("before.where")


def _pairs(ranking: Ranking) -> tuple[Array, Array]:
    """Each title's nearest and best dates. A likely date also tries its neighbours in a list, or else every title."""
    page, scores, titles = ranking.page, ranking.scores, ranking.drafts.title
    dates = scores.shortlist(DATE, page.days > 0, min_probability=0.01, at_least=6)
    likely = dates[scores.probabilities[dates, DATE] > _SEEKS_TITLE]
    if scores.is_list:
        order = page.starts[titles].argsort(kind="stable")
        following = page.starts[titles[order]].searchsorted(page.starts[likely])
        owners = order.take([following - 1, following], mode="clip")
    else:
        likely = likely[:_MAX_DATES_OF_ONE_TITLE]
        owners = np.arange(len(titles))[:, None]
    return distinct_pairs(page, nearby_options(page, [titles], dates, each_side=3, best=3), (owners, likely))


def choose_dates(ranking: Ranking, scores: Array) -> None:
    """Give each title its best date, and a further draft for each other likely day or showing."""
    page, owners, dates = ranking.page, ranking.owners, ranking.options
    day = group_ids(owners * page.span_count + page.value_id[dates])
    showing = group_ids(day * (MINUTES_A_DAY + 1) + page.minutes[dates])
    best_of_title = group_rank(owners, -scores) == 0
    best_of_day = group_rank(day, -scores) == 0
    best_of_showing = group_rank(showing, -scores) == 0
    is_first = best_of_title & ((scores > _WEAK_DATE) | (owners == 0))  # the best title always gets a date
    is_further = (scores > _FURTHER_DATE) & best_of_showing & (best_of_day | (page.minutes[dates] >= 0))
    is_further |= _is_second_row_of_day(ranking, scores, day, best_of_day)
    rivals = np.zeros(len(dates), np.float32)
    rivals[best_of_day] = best_rival(owners[best_of_day], scores[best_of_day], RULED_OUT)

    kept = is_first | is_further
    drafts = ranking.drafts.take(owners[kept])
    drafts.date = dates[kept]
    drafts.date_score = scores[kept]
    drafts.date_rival = rivals[kept]
    strength = drafts.strength()
    ranking.drafts = drafts.take((strength > _WEAK_DRAFT) | (strength == strength.max()))


def _is_second_row_of_day(ranking: Ranking, scores: Array, day: Array, best_of_day: Array) -> Array:
    """Which dates repeat a day in a title's column of dates, as a matinee and an evening show do."""
    page, dates = ranking.page, ranking.options
    blocks = page.block[dates]
    column = group_ids(ranking.owners * page.span_count + page.tree.column[blocks])
    is_likely = scores > 0
    is_in_table = group_sum(column, is_likely) >= _MIN_TABLE_ROWS
    is_like_best = column == group_max(day, np.where(best_of_day, column, -1))
    return is_likely & is_in_table & is_like_best & (page.minutes[dates] < 0)

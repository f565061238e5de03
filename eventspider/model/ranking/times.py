"""Which times go with each title and day."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, group_max, group_min, group_rank, group_size
from eventspider.model.network import TIME
from eventspider.model.ranking.dates import cues_before
from eventspider.model.ranking.pairs import nearby_options
from eventspider.model.ranking.state import Ranking
from eventspider.model.table import Table, log_table, table

_WEAK_TIME, _FURTHER_TIME = -1.5, 0.5
"""The logits below which a draft's best time is dropped, and its further ones."""


def propose_times(ranking: Ranking) -> Table:
    page, drafts = ranking.page, ranking.drafts
    shortlist = ranking.scores.shortlist(TIME, page.minutes >= 0, min_probability=0.005, at_least=6)
    owners, times = nearby_options(page, [drafts.date, drafts.title], shortlist, each_side=2, best=2)
    fits_day = (page.days[times] < 0) | (page.days[times] == page.days[drafts.date[owners]])
    owners, times = ranking.set_options(owners[fits_day], times[fits_day], TIME)
    dates, minutes = drafts.date[owners], page.minutes[times]
    counts = {
        "minutes_after_earliest": minutes - group_min(owners, minutes),
        "minutes_before_latest": group_max(owners, minutes) - minutes,
        "options": group_size(owners),
    }
    features = {
        "score": ranking.scores.features(times, TIME),
        "mention": page.features("mention", times),
        "draft": ranking.draft_features(TIME),
        "cues": cues_before(page, times),
        "is_the_date": times == dates,
        "date_has_time": page.minutes[dates] >= 0,
        "date_has_same_time": page.minutes[dates] == minutes,
        "log": log_table(counts),
    }
    return table(len(times), features)


def choose_times(ranking: Ranking, scores: Array) -> None:
    """Give each draft its best time, or else its date's own. A further likely time is another showing."""
    page, drafts, owners, times = ranking.page, ranking.drafts, ranking.owners, ranking.options
    date_has_time = page.minutes[drafts.date] >= 0
    drafts.time = np.where(date_has_time, drafts.date, -1)
    ranks = group_rank(owners, -scores)
    best = (ranks == 0) & (scores > _WEAK_TIME)
    drafts.time[owners[best]] = times[best]
    drafts.time_score[owners[best]] = scores[best]

    further = (ranks > 0) & (scores > _FURTHER_TIME) & (page.days[times] < 0) & ~date_has_time[owners]
    count = len(drafts)
    ranking.drafts = drafts = drafts.take(np.concatenate([np.arange(count), owners[further]]))
    drafts.time[count:] = times[further]
    drafts.time_score[count:] = scores[further]

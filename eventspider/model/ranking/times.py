"""Which times go with each title and day."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, group_max, group_min, group_rank, group_size
from eventspider.model.features import PageFeatures
from eventspider.model.network import TIME
from eventspider.model.ranking.dates import cues_before
from eventspider.model.ranking.pairs import distinct_pairs, nearby_options
from eventspider.model.ranking.state import Ranking
from eventspider.model.table import Table, log_table, table

_WEAK_TIME, _FURTHER_TIME, _NEXT_SHOWTIME = -1.5, 0.5, -0.5
"""The logits below which a draft's best time is dropped, its further ones, and those in the best one's run."""
_RUN_GAP = 2
"""In blocks. A showtime may have a note beside it, such as "subtitled"."""
_MAX_RUN = 12
_SAME_SHOW_MINUTES = 60
"""Two times this near are doors and start, or a meeting time and start, unless they stand in a longer run."""


def propose_times(ranking: Ranking) -> Table:
    page, drafts = ranking.page, ranking.drafts
    shortlist = ranking.scores.shortlist(TIME, page.minutes >= 0, min_probability=0.005, at_least=6)
    owners, times = nearby_options(page, [drafts.date, drafts.title], shortlist, each_side=2, best=2)
    runs = time_runs(page)
    owners, times = _with_their_runs(page, runs, owners, times)
    fits_day = (page.days[times] < 0) | (page.days[times] == page.days[drafts.date[owners]])
    owners, times = ranking.set_options(owners[fits_day], times[fits_day], TIME)
    dates, minutes = drafts.date[owners], page.minutes[times]
    counts = {
        "minutes_after_earliest": minutes - group_min(owners, minutes),
        "minutes_before_latest": group_max(owners, minutes) - minutes,
        "options": group_size(owners),
        "run_size": group_size(runs)[times],
        "rank_in_run": times - runs[times],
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


def time_runs(page: PageFeatures) -> Array:
    """Per span, the first span of its run: rising times without a day, side by side in one column, as showtimes are."""
    spans = np.arange(page.span_count)
    is_bare_time = (page.minutes >= 0) & (page.days < 0)
    steps = np.diff(page.block)
    continues = is_bare_time[1:] & is_bare_time[:-1] & (np.diff(page.minutes) > 0)
    continues &= (np.diff(page.tree.path[page.block]) == 0) & (steps > 0) & (steps <= _RUN_GAP)
    return np.maximum.accumulate(np.where(np.concatenate([[False], continues]), 0, spans))


def _with_their_runs(page: PageFeatures, runs: Array, owners: Array, times: Array) -> tuple[Array, Array]:
    """These pairs of draft and time, and those for the other times of each time's run."""
    sizes = group_size(runs)[times, None]
    members = runs[times, None] + np.minimum(np.arange(min(sizes.max(initial=1), _MAX_RUN)), sizes - 1)
    return distinct_pairs(page, (owners, times), (owners[:, None], members))


def choose_times(ranking: Ranking, scores: Array) -> None:
    """Give each draft its best time, or else its date's own. A further likely time is another showing."""
    page, drafts, owners, times = ranking.page, ranking.drafts, ranking.owners, ranking.options
    date_has_time = page.minutes[drafts.date] >= 0
    drafts.time = np.where(date_has_time, drafts.date, -1)
    ranks = group_rank(owners, -scores)
    is_another_rows = (scores < 0) & (group_max(times, scores) > 0)
    best = (ranks == 0) & (scores > _WEAK_TIME) & ~is_another_rows
    drafts.time[owners[best]] = times[best]
    drafts.time_score[owners[best]] = scores[best]

    runs = time_runs(page)
    in_best_run = (runs[times] == runs[drafts.time[owners]]) & ~is_another_rows
    is_likely = scores > np.where(in_best_run, _NEXT_SHOWTIME, _FURTHER_TIME)
    is_near = np.abs(page.minutes[times] - page.minutes[drafts.time[owners]]) <= _SAME_SHOW_MINUTES
    is_same_show = is_near & (drafts.time[owners] >= 0) & (group_size(runs)[times] <= 2)
    further = (ranks > 0) & is_likely & ~is_same_show & (page.days[times] < 0) & ~date_has_time[owners]
    count = len(drafts)
    ranking.drafts = drafts = drafts.take(np.concatenate([np.arange(count), owners[further]]))
    drafts.time[count:] = times[further]
    drafts.time_score[count:] = scores[further]

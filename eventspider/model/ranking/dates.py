"""Which days and times go with each title."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import (
    best_rival,
    damped,
    group_max,
    group_rank,
    group_size,
    numbered,
    table,
)
from eventspider.model.network import DATE, TIME, TITLE
from eventspider.model.ranking.state import FLOOR, Ranking
from eventspider.model.runtime import Array

_MAX_DATES_OF_ONE_TITLE = 60
_WEAK_DRAFT = 0.08
_WEAK_DATE, _WEAK_TIME = -3.0, -1.5
_FURTHER_DATE, _FURTHER_TIME = -1.3, 0.5
"""The logits below which a draft's best candidate is dropped, and its further ones."""


def propose_dates(ranking: Ranking) -> Array:
    page, scored, drafts = ranking.page, ranking.scored, ranking.drafts
    dates = scored.likely(DATE, 0.01, 6, page.days > 0)
    rows, options = scored.choices([drafts.title], dates, 3, 3)
    spare = dates[scored.chances[dates, DATE] > 0.08]
    if scored.listing:  # each date also tries the titles on either side of it
        order = page.starts[drafts.title].argsort(kind="stable")
        after = page.starts[drafts.title[order]].searchsorted(page.starts[spare])
        owners = order.take([after - 1, after], mode="clip")
    else:
        spare, owners = spare[:_MAX_DATES_OF_ONE_TITLE], np.arange(len(drafts))[:, None]
    rows, options = np.divmod(
        np.union1d(rows * len(page.starts) + options, owners * len(page.starts) + spare), len(page.starts)
    )
    rows, options = ranking.offer(rows, options, DATE)
    titles, days = drafts.title[rows], page.days[options]
    blocks, leading = page.block[options], np.zeros(len(drafts), np.int64)
    nearness = np.log(page.tree.size(page.tree.common(page.block[titles], blocks)[0])) - scored.logits[options, DATE]
    leads = group_rank(rows, nearness) == 0
    leading[rows[leads]] = blocks[leads]
    lead = leading[rows]
    return table(
        len(rows), *ranking.own(options, DATE, "mention"), page.features["cues"][options, -27:],
        scored.relation(titles, options, rows), scored.standing(titles, TITLE)[:, 4:13], drafts.title_score[rows] / 4,
        (scored.logits[options, DATE] - group_max(rows, scored.logits[options, DATE])) / 4, days == page.today,
        page.tree.column[lead] == page.tree.column[blocks], page.tree.path[lead] == page.tree.path[blocks],
        (nearness + group_max(rows, -nearness)) / 4, (nearness + group_max(options, -nearness)) / 4,
        damped(
            blocks - lead, page.tree.size(page.tree.common(lead, blocks)[0]), group_size(page.same)[options],
            group_size(page.same)[titles], days + group_max(rows, -days), group_max(rows, days) - days,
        ),
    )  # fmt: skip


def choose_dates(ranking: Ranking, scores: Array) -> None:
    """Each title's best date, and any further ones that are likely."""
    page, rows, options = ranking.page, ranking.rows, ranking.options
    by_day = numbered(rows * len(page.starts) + page.same[options])
    best = np.flatnonzero(group_rank(by_day, -scores) == 0)
    rival = np.zeros(len(rows), np.float32)
    rival[best] = best_rival(rows[best], scores[best], FLOOR)
    showing = numbered(by_day * 1441 + page.minutes[options])
    further = (scores > _FURTHER_DATE) & (group_rank(showing, -scores) == 0)
    further &= (group_rank(by_day, -scores) == 0) | (page.minutes[options] >= 0)
    first = (group_rank(rows, -scores) == 0) & ((scores > _WEAK_DATE) | (rows == 0))
    kept = np.flatnonzero(first | further)
    drafts = ranking.drafts.take(rows[kept])
    drafts.date, drafts.date_score, drafts.date_rival = options[kept], scores[kept], rival[kept]
    strength = drafts.strength()
    ranking.drafts = drafts.take((strength > _WEAK_DRAFT) | (strength == strength.max()))


def propose_times(ranking: Ranking) -> Array:
    page, drafts = ranking.page, ranking.drafts
    times = ranking.scored.likely(TIME, 0.005, 6, page.minutes >= 0)
    rows, options = ranking.scored.choices([drafts.date, drafts.title], times, 2, 2)
    fitting = (page.days[options] < 0) | (page.days[options] == page.days[drafts.date[rows]])
    rows, options = ranking.offer(rows[fitting], options[fitting], TIME)
    minutes, own = page.minutes[options], page.minutes[drafts.date[rows]]
    return table(
        len(rows), *ranking.beside_drafts(TIME, "mention"), page.features["cues"][options, -27:],
        options == drafts.date[rows], own >= 0, own == minutes,
        damped(minutes + group_max(rows, -minutes), group_max(rows, minutes) - minutes, group_size(rows)),
    )  # fmt: skip


def choose_times(ranking: Ranking, scores: Array) -> None:
    """Each draft's best time, or else its date's own; a further likely time is another showing."""
    page, drafts, rows, options = ranking.page, ranking.drafts, ranking.rows, ranking.options
    drafts.time = np.where(page.minutes[drafts.date] >= 0, drafts.date, -1)
    ranks = group_rank(rows, -scores)
    best = (ranks == 0) & (scores > _WEAK_TIME)
    drafts.time[rows[best]], drafts.time_score[rows[best]] = options[best], scores[best]
    further = (ranks > 0) & (scores > _FURTHER_TIME) & (page.days[options] < 0) & (page.minutes[drafts.date[rows]] < 0)
    count = len(drafts)
    drafts = drafts.take(np.concatenate([np.arange(count), rows[further]]))
    drafts.time[count:], drafts.time_score[count:] = options[further], scores[further]
    ranking.drafts = drafts

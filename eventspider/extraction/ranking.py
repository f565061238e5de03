"""From the page network's scores to events, in steps. Each step has a model that scores the rows it proposes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from eventspider.extraction.arrays import best_rival, damped, group_max, group_mean, group_rank, group_size, group_sum, numbered, sigmoid, table
from eventspider.extraction.network import DATE, PLACE, TIME, TITLE
from eventspider.extraction.pairs import Scored
from eventspider.extraction.pieces import Cut
from eventspider.extraction.runtime import Array

_FLOOR = -12.0
_MAX_DATES_OF_ONE_TITLE = 60
# Logits below which a candidate is dropped:
_WEAK_TITLE, _WEAK_DATE, _WEAK_TIME, _WEAK_PLACE = -2.5, -3.0, -1.5, -2.5
_FURTHER_DATE, _FURTHER_TIME, _FURTHER_PLACE = -1.0, 0.5, -1.5


@dataclass(slots=True)
class Drafts:
    """Possible events, as arrays of pieces (-1 for none) and of their logits."""

    title: Array
    title_score: Array
    date: Array
    date_score: Array
    date_rival: Array
    time: Array
    time_score: Array
    venue: Array
    venue_score: Array
    address: Array
    address_score: Array
    copies: Array
    confidence: Array

    def __len__(self) -> int:
        return len(self.title)

    def take(self, rows: Array) -> Drafts:
        return Drafts(*(getattr(self, field.name)[rows] for field in fields(self)))

    def strength(self) -> Array:
        return sigmoid(self.title_score) * sigmoid(self.date_score)


class Ranking:
    """One page on its way through `STEPS`."""

    drafts: Drafts
    rows: Array
    options: Array
    """What the current step is scoring: for the draft in `rows`, the piece in `options`."""
    event_page: float
    multiple: float
    """Logits."""

    def __init__(self, scored: Scored) -> None:
        self.scored, self.page = scored, scored.page

    def _own(self, pieces: Array, field: int, *groups: str) -> list[Array]:
        page = self.page
        own = [page.features[name][page.block[pieces] if name in ("element", "layout") else pieces] for name in groups]
        return [self.scored.standing(pieces, field), *own]

    def propose_titles(self) -> Array:
        page, scored = self.page, self.scored
        self.options = titles = scored.likely(TITLE, 0.03, 6, scored.wording)
        dates = scored.likely(DATE, 0.2, 1, page.days > 0)
        dates = dates[page.starts[dates].argsort(kind="stable")]
        after, each = page.starts[dates].searchsorted(page.starts[titles]), np.arange(len(titles))
        return table(
            len(titles), *self._own(titles, TITLE, "shape", "agreement", "cues", "layout", "element"),
            *(scored.relation(titles, dates.take(after + side, mode="clip"), each)[:, 7:24] for side in (-1, 0)),
            *(scored.by_block.take(page.block[titles] + side, axis=0, mode="clip") for side in (-2, -1, 1, 2)),
            best_rival(page.block[titles], scored.logits[titles, TITLE], _FLOOR) / 4,
        )  # fmt: skip

    def choose_titles(self, scores: Array) -> None:
        """The likely titles; of overlapping ones, the best."""
        taken = bytearray(len(self.page.text))
        starts, ends = self.page.starts[self.options].tolist(), self.page.ends[self.options].tolist()
        kept: list[int] = []
        for row in np.argsort(-scores, kind="stable").tolist():
            if (scores[row] > _WEAK_TITLE or len(kept) < 2) and taken.find(1, starts[row], ends[row]) < 0:
                taken[starts[row] : ends[row]] = b"\1" * (ends[row] - starts[row])
                kept.append(row)
        none, low = np.full(len(kept), -1), np.full(len(kept), _FLOOR, np.float32)
        self.drafts = Drafts(self.options[kept], scores[kept], none, low, low, none, low, none, low, none, low, low, low)

    def propose_dates(self) -> Array:
        page, scored, drafts = self.page, self.scored, self.drafts
        dates = scored.likely(DATE, 0.01, 6, page.days > 0)
        rows, options = scored.choices([drafts.title], dates, 3, 3)
        if len(drafts) <= 12:  # a run of dates under one title
            many = dates[scored.chances[dates, DATE] > 0.1][:_MAX_DATES_OF_ONE_TITLE]
            more = np.arange(min(len(drafts), 2))[:, None] * len(page.starts) + many
            rows, options = np.divmod(np.union1d(rows * len(page.starts) + options, more), len(page.starts))
        self.rows, self.options = rows, options
        titles, days = drafts.title[rows], page.days[options]
        return table(
            len(rows), *self._own(options, DATE, "mention"), page.features["cues"][options, -27:],
            scored.relation(titles, options, rows), scored.standing(titles, TITLE)[:, 4:13], drafts.title_score[rows] / 4,
            (scored.logits[options, DATE] - group_max(rows, scored.logits[options, DATE])) / 4, days == page.today,
            damped(group_size(page.same)[options], group_size(page.same)[titles], days + group_max(rows, -days), group_max(rows, days) - days),
        )  # fmt: skip

    def choose_dates(self, scores: Array) -> None:
        """Each title's best date, and any further ones that are likely."""
        page, rows, options = self.page, self.rows, self.options
        by_day = numbered(rows * len(page.starts) + page.same[options])
        best = np.flatnonzero(group_rank(by_day, -scores) == 0)
        rival = np.zeros(len(rows), np.float32)
        rival[best] = best_rival(rows[best], scores[best], _FLOOR)
        showing = numbered(by_day * 1441 + page.minutes[options])
        further = (scores > _FURTHER_DATE) & (group_rank(showing, -scores) == 0)
        further &= (group_rank(by_day, -scores) == 0) | (page.minutes[options] >= 0)
        first = (group_rank(rows, -scores) == 0) & ((scores > _WEAK_DATE) | (rows == 0))
        kept = np.flatnonzero(first | further)
        self.drafts = drafts = self.drafts.take(rows[kept])
        drafts.date, drafts.date_score, drafts.date_rival = options[kept], scores[kept], rival[kept]

    def _beside_drafts(self, field: int, *groups: str) -> list[Array]:
        scored, drafts, rows, options = self.scored, self.drafts, self.rows, self.options
        logits = scored.logits[options, field]
        return [
            *self._own(options, field, *groups), scored.relation(drafts.title[rows], options, rows),
            scored.relation(drafts.date[rows], options, rows)[:, 7:22], (logits - group_max(rows, logits)) / 4,
        ]  # fmt: skip

    def propose_times(self) -> Array:
        page, drafts = self.page, self.drafts
        times = self.scored.likely(TIME, 0.005, 6, page.minutes >= 0)
        rows, options = self.scored.choices([drafts.date, drafts.title], times, 2, 2)
        fitting = (page.days[options] < 0) | (page.days[options] == page.days[drafts.date[rows]])
        self.rows, self.options = rows, options = rows[fitting], options[fitting]
        minutes, own = page.minutes[options], page.minutes[drafts.date[rows]]
        return table(
            len(rows), *self._beside_drafts(TIME, "mention"), page.features["cues"][options, -27:],
            options == drafts.date[rows], own >= 0, own == minutes,
            damped(minutes + group_max(rows, -minutes), group_max(rows, minutes) - minutes, group_size(rows)),
        )  # fmt: skip

    def choose_times(self, scores: Array) -> None:
        """Each draft's best time, or else its date's own; a further likely time is another showing."""
        page, drafts, rows, options = self.page, self.drafts, self.rows, self.options
        drafts.time = np.where(page.minutes[drafts.date] >= 0, drafts.date, -1)
        ranks = group_rank(rows, -scores)
        best = (ranks == 0) & (scores > _WEAK_TIME)
        drafts.time[rows[best]], drafts.time_score[rows[best]] = options[best], scores[best]
        further = (ranks > 0) & (scores > _FURTHER_TIME) & (page.days[options] < 0) & (page.minutes[drafts.date[rows]] < 0)
        count = len(drafts)
        drafts = drafts.take(np.concatenate([np.arange(count), rows[further]]))
        drafts.time[count:], drafts.time_score[count:] = options[further], scores[further]
        self.drafts = drafts

    def propose_places(self) -> Array:
        page, scored, drafts = self.page, self.scored, self.drafts
        places = scored.likely(PLACE, 0.02, 8, scored.wording)
        distinct = places[np.sort(np.unique(page.same[places], return_index=True)[1])][:5]
        places = np.concatenate([distinct, places[~np.isin(places, distinct)]])
        self.rows, self.options = rows, options = scored.choices([drafts.title], places, 3, len(distinct))
        return table(
            len(rows), *self._beside_drafts(PLACE, "shape", "agreement", "cues"), page.features["layout"][page.block[options], :6],
            page.same[options] == page.same[drafts.title[rows]], group_sum(page.same, scored.chances[:, PLACE])[options] / 4,
        )  # fmt: skip

    def choose_places(self, scores: Array) -> None:
        """Each draft's best name and best street address."""
        page, drafts, rows, options = self.page, self.drafts, self.rows, self.options
        street = (page.cuts[options] & Cut.ADDRESS.value) > 0
        best = group_rank(2 * rows + street, -scores) == 0
        best &= scores > np.where(scores == group_max(rows, scores), _WEAK_PLACE, _FURTHER_PLACE)
        for kept, pieces, logits in ((best & ~street, drafts.venue, drafts.venue_score), (best & street, drafts.address, drafts.address_score)):
            pieces[rows[kept]], logits[rows[kept]] = options[kept], scores[kept]
        self.drafts = self._without_copies()

    def _without_copies(self) -> Drafts:
        """Carousels, mobile menus and image captions repeat events. The best copy stays, in page order."""
        page, drafts = self.page, self.drafts
        names = numbered(np.array([hash_title(page.text_of(title)) for title in drafts.title.tolist()]))
        day = numbered(names * len(page.starts) + page.same[drafts.date])
        minutes = np.where(drafts.time >= 0, page.minutes[drafts.time], -1)
        showing = numbered(day * 1441 + np.where(minutes >= 0, minutes, group_max(day, minutes)).astype(np.int64))
        place = sigmoid(np.maximum(drafts.venue_score, drafts.address_score))
        merit = drafts.strength() * (1 + 0.3 * place + 0.5 * sigmoid(drafts.time_score))
        drafts.copies = group_sum(showing, drafts.strength())
        kept = np.flatnonzero(group_rank(showing, -merit) == 0)
        order = np.lexsort((minutes[kept], page.starts[drafts.date[kept]], page.starts[drafts.title[kept]]))
        return drafts.take(kept[order])

    def describe_page(self) -> Array:
        """One row for the two page classifiers."""
        page, drafts, scored = self.page, self.drafts, self.scored
        strength = drafts.strength()
        order = np.argsort(-strength, kind="stable")
        best, strong = order[:1], strength > 0.4
        titles = page.block[drafts.title]
        in_column = group_sum(page.tree.path[titles], strength)
        counts = [
            strength.sum(), strong.sum(), in_column.max(), in_column[best[0]], len(set(page.days[drafts.date[strong]])),
            len(set(page.same[drafts.title[strong]])), (strength * (drafts.time >= 0)).sum(), (strength * (drafts.venue >= 0)).sum(),
        ]  # fmt: skip
        return table(
            1, page.page[None], *self._own(drafts.title[best], TITLE, "agreement", "layout"), page.features["mention"][drafts.date[best]],
            np.append(strength[order], [0, 0, 0])[None, :4], damped(np.array(counts)).T, self._scores()[best],
            scored.logits.max(0)[None] / 4,
        )  # fmt: skip

    def set_event_page(self, scores: Array) -> None:
        self.event_page = float(scores[0])

    def set_multiple(self, scores: Array) -> None:
        self.multiple = float(scores[0])

    def _scores(self) -> Array:
        d = self.drafts
        scores = [d.title_score, d.date_score, d.date_rival, d.time_score, d.venue_score, d.address_score]
        return np.array([*scores, np.maximum(d.venue_score, d.address_score)]).T / 4

    def describe_drafts(self) -> Array:
        """For the confidence model: each draft's scores, its pattern's, and its rivals'."""
        page, drafts = self.page, self.drafts
        strength, scores, everything = drafts.strength(), self._scores(), np.zeros(len(drafts), np.int64)
        titles, dates = page.block[drafts.title], page.block[drafts.date]
        row = page.tree.common(titles, dates)[0]
        pattern = numbered(page.tree.path[titles] * 65536 + page.tree.path[dates])
        groups = [everything, drafts.date, page.same[drafts.date], drafts.title, page.same[drafts.title], row]
        weight = group_sum(pattern, strength)
        return table(
            len(drafts), scores, strength, self.event_page / 4, self.multiple / 4, self.scored.standing(drafts.title, TITLE),
            page.features["agreement"][drafts.title], page.features["mention"][drafts.date],
            self.scored.relation(drafts.title, drafts.date, np.arange(len(drafts)))[:, :28],
            *(strength - best_rival(group, strength, 0) for group in groups),
            *(group_mean(pattern, score) for score in (strength, scores[:, 0], scores[:, 1], scores[:, -1])),
            weight / weight.max(), strength - np.append(0, strength[:-1]) * (np.diff(titles, prepend=-9) < 3),
            strength - np.append(strength[1:], 0) * (np.diff(titles, append=10**9) < 3), self.scored.chances[:, PLACE].max(),
            damped(drafts.copies, weight, *(group_rank(group, -strength) for group in groups[:2]), *(group_size(group) for group in groups)),
        )  # fmt: skip

    def set_confidence(self, scores: Array) -> None:
        self.drafts.confidence = sigmoid(scores)


def hash_title(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))


class Step(NamedTuple):
    name: str
    propose: Callable[[Ranking], Array]
    choose: Callable[[Ranking, Array], None]


STEPS = (
    Step("title", Ranking.propose_titles, Ranking.choose_titles),
    Step("date", Ranking.propose_dates, Ranking.choose_dates),
    Step("time", Ranking.propose_times, Ranking.choose_times),
    Step("place", Ranking.propose_places, Ranking.choose_places),
    Step("event_page", Ranking.describe_page, Ranking.set_event_page),
    Step("multiple", Ranking.describe_page, Ranking.set_multiple),
    Step("confidence", Ranking.describe_drafts, Ranking.set_confidence),
)

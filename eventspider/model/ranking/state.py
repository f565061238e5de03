"""A page on its way through the steps."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eventspider.model.arrays import Array, distinct, group_ids, group_max, group_min, sigmoid
from eventspider.model.features import PageFeatures
from eventspider.model.network import DATE, DETAIL, LIST, LISTING, LOGIT_SCALE, PAGE_LOGITS, PLACE, TIME, TITLE
from eventspider.model.ranking.pairs import distance_features, pair_features
from eventspider.model.ranking.scores import SpanScores
from eventspider.model.table import Table, table
from eventspider.model.wording import WORDING_FIELDS, WordingModel

RULED_OUT = -12.0
"""The logit given to a ruled-out option. All others are clipped to its size."""


@dataclass(slots=True, kw_only=True)
class Drafts:
    """Possible events, which the steps fill in. Each array has a span (-1 for none) or a score for each of them."""

    title: Array
    title_score: Array
    date: Array
    date_score: Array
    date_rival: Array
    """The score of the best other day for the same title."""
    time: Array
    time_score: Array
    venue: Array
    venue_score: Array
    address: Array
    address_score: Array
    copies: Array
    """The summed strength of the draft and its dropped copies."""
    confidence: Array

    @classmethod
    def from_titles(cls, titles: Array, scores: Array) -> Drafts:
        unset = {name: np.full(len(titles), RULED_OUT, np.float32) for name in cls.__slots__}
        missing = {name: np.full(len(titles), -1) for name in ("date", "time", "venue", "address")}
        return cls(**unset | missing | {"title": titles, "title_score": scores})

    def __len__(self) -> int:
        return len(self.title)

    def take(self, rows: Array) -> Drafts:
        return Drafts(**{name: getattr(self, name)[rows] for name in self.__slots__})

    def strength(self) -> Array:
        """The probability that both title and date are right."""
        return sigmoid(self.title_score) * sigmoid(self.date_score)

    def score_features(self) -> Table:
        scores = {
            "title": self.title_score,
            "date": self.date_score,
            "date_rival": self.date_rival,
            "time": self.time_score,
            "venue": self.venue_score,
            "address": self.address_score,
            "place": np.maximum(self.venue_score, self.address_score),
        }
        return Table(np.array(list(scores.values())).T / LOGIT_SCALE, tuple(scores))


class Ranking:
    """One page on its way through `STEPS`. Each attribute below is set by a step."""

    drafts: Drafts
    options: Array
    """The spans that the current step is scoring."""
    owners: Array
    """For each option, the draft that it is proposed for."""
    summary: Table | None = None
    event_page: float
    multiple: float
    """The logits that the page is about events, and about several."""

    def __init__(self, page: PageFeatures, logits: Array, page_logits: Array, wording: WordingModel) -> None:
        self.page = page
        self.page_logits = page_logits
        self.logits = logits.clip(RULED_OUT, -RULED_OUT)
        self.logits[page.days < 0, :, DATE] = RULED_OUT
        self.logits[page.minutes < 0, :, TIME] = RULED_OUT
        self.logits[~page.is_text, :, TITLE] = RULED_OUT
        self.logits[~page.is_text, :, PLACE] = RULED_OUT
        self._wording = wording
        self._wording_logits = np.full((page.span_count, len(WORDING_FIELDS)), np.nan, np.float32)

    @cached_property
    def scores(self) -> SpanScores:
        """In the mode that the page network finds likelier."""
        mode = LIST if self.page_logits[LISTING] > 0 else DETAIL
        return SpanScores(self.page, self.logits, Table(self.page_logits[None], PAGE_LOGITS), mode)

    def wording_features(self, spans: Array) -> Table:
        """The text scorer's logits. Each span is scored once, when it is first asked for."""
        new = distinct(spans[np.isnan(self._wording_logits[spans, 0])])
        if len(new):
            self._wording_logits[new] = self._wording.score([self.page.text_of(span) for span in new.tolist()])
        return Table(self._wording_logits[spans] / LOGIT_SCALE, WORDING_FIELDS)

    def set_options(self, owners: Array, options: Array, field: int) -> tuple[Array, Array]:
        """Set the pairs of draft and span to score, and return them. In a list, other rows' cells are left out."""
        if self.scores.is_list and len(owners):
            kept = ~self._in_other_row(owners, options, field)
            owners, options = owners[kept], options[kept]
        self.owners, self.options = owners, options
        return owners, options

    def _in_other_row(self, owners: Array, options: Array, field: int) -> Array:
        """Whether another title stands between draft and option, and the option's column has a likely cell nearer."""
        page = self.page
        titles = page.block[self.drafts.title]
        here, there = titles[owners], page.block[options]
        likely_titles = np.sort(titles[self.drafts.title_score > 0])
        low, high = np.minimum(here, there) + 2, np.maximum(here, there) - 1
        passes_title = likely_titles.searchsorted(high) > likely_titles.searchsorted(low)
        same_side_and_column = group_ids((owners * 2 + (there > here)) * page.span_count + page.tree.column[there])
        apart = abs(there - here)
        is_likely = self.scores.probabilities[options, field] > 0.5
        return passes_title & (apart > group_min(same_side_and_column, np.where(is_likely, apart, np.inf)))

    def draft_features(self, field: int) -> Table:
        """How each option stands to its draft's title and date, and to the draft's other options."""
        scores, owners, options = self.scores, self.owners, self.options
        logits = scores.logits[options, field]
        to_date = distance_features(scores, self.drafts.date[owners], options)
        features = {
            "title": pair_features(scores, self.drafts.title[owners], options, owners),
            "date": to_date.without("log.into_common"),
            "below_best_option": (logits - group_max(owners, logits)) / LOGIT_SCALE,
        }
        return table(len(options), features)

"""A page on its way through the steps."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from eventspider.model.arrays import group_max, numbered, sigmoid
from eventspider.model.features import BLOCK_GROUPS, Candidates
from eventspider.model.network import DATE, PLACE, TIME, TITLE
from eventspider.model.ranking.scored import Scored
from eventspider.model.runtime import Array

FLOOR = -12.0
"""The logit of what cannot be."""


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

    def scores(self) -> Array:
        scores = [
            self.title_score,
            self.date_score,
            self.date_rival,
            self.time_score,
            self.venue_score,
            self.address_score,
        ]
        return np.array([*scores, np.maximum(self.venue_score, self.address_score)]).T / 4


class Ranking:
    """One page on its way through `STEPS`."""

    scored: Scored
    drafts: Drafts
    rows: Array
    options: Array
    """What the current step is scoring: for the draft in `rows`, the piece in `options`."""
    event_page: float
    multiple: float
    """Logits."""

    def __init__(self, page: Candidates, logits: Array, page_logits: Array) -> None:
        self.page, self.logits, self.page_logits = page, logits.clip(FLOOR, -FLOOR), page_logits
        self.logits[page.days < 0, :, DATE] = self.logits[page.minutes < 0, :, TIME] = FLOOR
        self.logits[~page.wording, :, TITLE] = self.logits[~page.wording, :, PLACE] = FLOOR

    def offer(self, rows: Array, options: Array, field: int) -> tuple[Array, Array]:
        """Set the pairs to score. A list's row is not offered another row's cell if that column has a nearer one."""
        page, chances = self.page, self.scored.chances
        if self.scored.listing and len(rows):
            titles = page.block[self.drafts.title]
            here, there = titles[rows], page.block[options]
            others = np.sort(titles[self.drafts.title_score > 0])
            passed = others.searchsorted(np.maximum(here, there) - 1) - others.searchsorted(np.minimum(here, there) + 2)
            sides = numbered((rows * 2 + (there > here)) * len(page.block) + page.tree.column[there])
            apart = abs(there - here)
            nearest = -group_max(sides, np.where(chances[options, field] > 0.5, -apart, -np.inf))
            kept = (passed <= 0) | (apart <= nearest)
            rows, options = rows[kept], options[kept]
        self.rows, self.options = rows, options
        return rows, options

    def own(self, pieces: Array, field: int, *groups: str) -> list[Array]:
        page = self.page
        own = [page.features[name][page.block[pieces] if name in BLOCK_GROUPS else pieces] for name in groups]
        return [self.scored.standing(pieces, field), *own]

    def beside_drafts(self, field: int, *groups: str) -> list[Array]:
        scored, drafts, rows, options = self.scored, self.drafts, self.rows, self.options
        logits = scored.logits[options, field]
        return [
            *self.own(options, field, *groups), scored.relation(drafts.title[rows], options, rows),
            scored.spacing(drafts.date[rows], options)[:, :15], (logits - group_max(rows, logits)) / 4,
        ]  # fmt: skip

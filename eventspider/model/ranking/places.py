"""Which place goes with each title."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import (
    group_max,
    group_rank,
    group_sum,
    table,
)
from eventspider.model.cues import ELEMENT_CUES, WORD_CUES, element_bits
from eventspider.model.network import PLACE
from eventspider.model.ranking.copies import without_copies
from eventspider.model.ranking.state import Ranking
from eventspider.model.runtime import Array
from eventspider.model.spans import Cut

_LONG_LIST = 60
"""From this many rows, each is offered fewer places."""
_PLACE_CLASSES = element_bits("place", "address")
_PLACE_WORDS = [0, 1, 2 + len(WORD_CUES) + WORD_CUES.index("where")]
"""Columns of the `cues` features: a venue word first or last, and `Where:` before."""
_WEAK_PLACE, _FURTHER_PLACE = -2.5, -2.0
"""The logits below which the better of name and address is dropped, and the other."""


def propose_places(ranking: Ranking) -> Array:
    page, scored, drafts = ranking.page, ranking.scored, ranking.drafts
    allowed = page.wording & (~page.street | (page.cuts & Cut.ADDRESS.value > 0))
    hinted = (page.tree.tight[page.block] & _PLACE_CLASSES > 0) | (page.features["cues"][:, _PLACE_WORDS] > 0).any(1)
    places = scored.likely(PLACE, np.where(hinted, 0.003, 0.02), 12, allowed)
    distinct = places[np.sort(np.unique(page.same[places], return_index=True)[1])][:7]
    places = np.concatenate([distinct, places[~np.isin(places, distinct)]])
    reach = (3, len(distinct)) if len(drafts) < _LONG_LIST else (2, 3)
    rows, options = ranking.offer(*scored.choices([drafts.title], places, *reach), PLACE)
    return table(
        len(rows), *ranking.beside_drafts(PLACE, "shape", "agreement", "cues", "commonness", "layout"),
        page.features["element"][page.block[options], : len(ELEMENT_CUES)],
        page.same[options] == page.same[drafts.title[rows]],
        group_sum(page.same, scored.chances[:, PLACE])[options] / 4,
    )  # fmt: skip


def choose_places(ranking: Ranking, scores: Array) -> None:
    """Each draft's best name and best street address. Neither is its title over again."""
    page, drafts, rows, options = ranking.page, ranking.drafts, ranking.rows, ranking.options
    scores = np.where(page.same[options] == page.same[drafts.title[rows]], _WEAK_PLACE, scores)
    street = (page.cuts[options] & Cut.ADDRESS.value) > 0
    best = group_rank(2 * rows + street, -scores) == 0
    best &= scores > np.where(scores == group_max(rows, scores), _WEAK_PLACE, _FURTHER_PLACE)
    for kept, pieces, logits in (
        (best & ~street, drafts.venue, drafts.venue_score),
        (best & street, drafts.address, drafts.address_score),
    ):
        pieces[rows[kept]], logits[rows[kept]] = options[kept], scores[kept]
    ranking.drafts = without_copies(page, drafts)

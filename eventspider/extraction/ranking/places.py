"""Which place goes with each title."""

from __future__ import annotations

import numpy as np

from eventspider.extraction.arrays import (
    group_max,
    group_rank,
    group_sum,
    numbered,
    sigmoid,
    table,
)
from eventspider.extraction.network import PLACE
from eventspider.extraction.pieces import Cut
from eventspider.extraction.ranking.state import Drafts, Ranking
from eventspider.extraction.runtime import Array

_WEAK_PLACE, _FURTHER_PLACE = -2.5, -2.0
"""The logits below which the better of name and address is dropped, and the other."""


def propose_places(ranking: Ranking) -> Array:
    page, scored, drafts = ranking.page, ranking.scored, ranking.drafts
    places = scored.likely(PLACE, 0.02, 12, page.wording & (~page.street | (page.cuts & Cut.ADDRESS.value > 0)))
    distinct = places[np.sort(np.unique(page.same[places], return_index=True)[1])][:7]
    places = np.concatenate([distinct, places[~np.isin(places, distinct)]])
    ranking.rows, ranking.options = rows, options = scored.choices([drafts.title], places, 3, len(distinct))
    return table(
        len(rows), *ranking.beside_drafts(PLACE, "shape", "agreement", "cues", "commonness", "layout"),
        page.same[options] == page.same[drafts.title[rows]], group_sum(page.same, scored.chances[:, PLACE])[options] / 4,
    )  # fmt: skip


def choose_places(ranking: Ranking, scores: Array) -> None:
    """Each draft's best name and best street address."""
    page, drafts, rows, options = ranking.page, ranking.drafts, ranking.rows, ranking.options
    street = (page.cuts[options] & Cut.ADDRESS.value) > 0
    best = group_rank(2 * rows + street, -scores) == 0
    best &= scores > np.where(scores == group_max(rows, scores), _WEAK_PLACE, _FURTHER_PLACE)
    for kept, pieces, logits in ((best & ~street, drafts.venue, drafts.venue_score), (best & street, drafts.address, drafts.address_score)):
        pieces[rows[kept]], logits[rows[kept]] = options[kept], scores[kept]
    ranking.drafts = _without_copies(ranking)


def _without_copies(ranking: Ranking) -> Drafts:
    """Carousels, mobile menus and image captions repeat events. The best copy stays, in page order."""
    page, drafts = ranking.page, ranking.drafts
    names = numbered(np.array([_letters(page.text_of(title)) for title in drafts.title.tolist()]))
    day = numbered(names * len(page.starts) + page.same[drafts.date])
    minutes = np.where(drafts.time >= 0, page.minutes[drafts.time], -1)
    showing = numbered(day * 1441 + np.where(minutes >= 0, minutes, group_max(day, minutes)).astype(np.int64))
    place = sigmoid(np.maximum(drafts.venue_score, drafts.address_score))
    merit = drafts.strength() * (1 + 0.3 * place + 0.5 * sigmoid(drafts.time_score))
    drafts.copies = group_sum(showing, drafts.strength())
    kept = np.flatnonzero(group_rank(showing, -merit) == 0)
    order = np.lexsort((minutes[kept], page.starts[drafts.date[kept]], page.starts[drafts.title[kept]]))
    return drafts.take(kept[order])


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))

"""Which place goes with each title."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, group_max, group_rank, group_sum
from eventspider.model.cues import element_bits
from eventspider.model.network import PLACE
from eventspider.model.ranking.copies import without_copies
from eventspider.model.ranking.pairs import nearby_options
from eventspider.model.ranking.state import Ranking
from eventspider.model.table import Table, table

_MAX_DISTINCT = 7
_LONG_LIST = 60
"""From this many drafts, each gets fewer options."""
_PLACE_CLASSES = element_bits("place", "address")
_WEAK_PLACE, _FURTHER_PLACE = -2.5, -2.0
"""The logits below which the better of name and address is dropped, and the other."""
_MAX_LAG = 3.5
"""An unlikely name or address that is this far behind the other, in logits, belongs to another place."""


def propose_places(ranking: Ranking) -> Table:
    page, scores = ranking.page, ranking.scores
    owners, places = ranking.set_options(*_pairs(ranking), PLACE)
    features = {
        "score": scores.features(places, PLACE),
        "wording": ranking.wording_features(places),
        "shape": page.features("shape", places),
        "agreement": page.features("agreement", places),
        "cues": page.features("cues", places),
        "commonness": page.features("commonness", places),
        "layout": page.features("layout", places),
        "draft": ranking.draft_features(PLACE),
        "element": page.features("element", places).select("tight"),
        "is_the_title": page.value_id[places] == page.value_id[ranking.drafts.title[owners]],
        "total_of_copies": group_sum(page.value_id, scores.probabilities[:, PLACE])[places] / 4,
    }
    return table(len(places), features)


def _pairs(ranking: Ranking) -> tuple[Array, Array]:
    """Each title's nearest places, and the page's best distinct ones. A cue lowers the bar for a span."""
    page, titles = ranking.page, ranking.drafts.title
    has_class = (page.tree.tight[page.block] & _PLACE_CLASSES) > 0
    has_word = page.groups["cues"].select("starts_with_venue", "ends_with_venue", "before.where").values.any(1)
    min_probability = np.where(has_class | has_word, 0.003, 0.02)
    allowed = page.is_text & (page.is_address | ~page.in_street)
    places = ranking.scores.shortlist(PLACE, allowed, min_probability, at_least=12)
    _, first_copies = np.unique(page.value_id[places], return_index=True)
    first_copies = np.sort(first_copies)[:_MAX_DISTINCT]
    places = np.concatenate([places[first_copies], np.delete(places, first_copies)])
    if len(titles) < _LONG_LIST:
        return nearby_options(page, [titles], places, each_side=3, best=len(first_copies))
    return nearby_options(page, [titles], places, each_side=2, best=3)


def choose_places(ranking: Ranking, scores: Array) -> None:
    """Give each draft its best name and its best street address, but never its own title. Then drop copies."""
    page, drafts, owners, places = ranking.page, ranking.drafts, ranking.owners, ranking.options
    is_the_title = page.value_id[places] == page.value_id[drafts.title[owners]]
    scores = np.where(is_the_title, _WEAK_PLACE, scores)
    is_address = page.is_address[places]
    best = group_max(owners, scores)
    threshold = np.where(scores == best, _WEAK_PLACE, np.clip(best - _MAX_LAG, _FURTHER_PLACE, 0))
    chosen = (group_rank(2 * owners + is_address, -scores) == 0) & (scores > threshold)
    venues, addresses = chosen & ~is_address, chosen & is_address
    drafts.venue[owners[venues]] = places[venues]
    drafts.venue_score[owners[venues]] = scores[venues]
    drafts.address[owners[addresses]] = places[addresses]
    drafts.address_score[owners[addresses]] = scores[addresses]
    ranking.drafts = without_copies(page, drafts)

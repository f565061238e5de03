"""From the page network's scores to events, in steps. Each step has a model of the same name."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from eventspider.model.arrays import Array
from eventspider.model.ranking import confidence, dates, kind, places, times, titles
from eventspider.model.ranking.state import Drafts, Ranking
from eventspider.model.table import Table

__all__ = ["STEPS", "Drafts", "Ranking", "Step"]


class Step(NamedTuple):
    name: str
    propose: Callable[[Ranking], Table]
    """Gives a row of features for each option."""
    choose: Callable[[Ranking, Array], None]
    """Takes the model's logit for each row, and updates the ranking."""


STEPS = (
    Step("title", titles.propose_titles, titles.choose_titles),
    Step("date", dates.propose_dates, dates.choose_dates),
    Step("time", times.propose_times, times.choose_times),
    Step("place", places.propose_places, places.choose_places),
    Step("event_page", kind.summarize_page, kind.set_event_page),
    Step("multiple", kind.summarize_page, kind.set_multiple),
    Step("confidence", confidence.describe_drafts, confidence.set_confidence),
)

"""From the page network's scores to events, in steps. Each step has a model that scores the rows it proposes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from eventspider.model.ranking import dates, places, reading, titles, verdicts
from eventspider.model.ranking.state import Drafts, Ranking
from eventspider.model.runtime import Array

__all__ = ["STEPS", "Drafts", "Ranking", "Step"]


class Step(NamedTuple):
    name: str
    propose: Callable[[Ranking], Array]
    choose: Callable[[Ranking, Array], None]


STEPS = (
    Step("listing", reading.describe_readings, reading.choose_reading),
    Step("title", titles.propose_titles, titles.choose_titles),
    Step("date", dates.propose_dates, dates.choose_dates),
    Step("time", dates.propose_times, dates.choose_times),
    Step("place", places.propose_places, places.choose_places),
    Step("event_page", verdicts.describe_page, verdicts.set_event_page),
    Step("multiple", verdicts.describe_page, verdicts.set_multiple),
    Step("confidence", verdicts.describe_drafts, verdicts.set_confidence),
)

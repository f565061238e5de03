"""Tagging the candidates with the CRF, and choosing one."""

from __future__ import annotations

import threading
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import pycrfsuite

from eventspider.errors import EventspiderError
from eventspider.page.created.candidates import Candidate

MODEL = "created.crfsuite"
CREATED, OTHER = "created", "other"
_CLOSE_TO_BEST = 0.25
_UPDATED = frozenset({"declared=modified", "close=updated"})
_PUBLISHED = frozenset({"declared=published", "close=published"})


class Tagger:
    """A trained CRF that threads can share."""

    def __init__(self, model: bytes) -> None:
        self._model = model  # CRFsuite reads it in place
        self._lock = threading.Lock()
        self._tagger: Any = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)

    def chances(self, candidates: list[Candidate]) -> list[float]:
        """For each candidate, the probability that it gives the day of creation."""
        with self._lock:
            self._tagger.set([candidate.features for candidate in candidates])
            return [self._tagger.marginal(CREATED, index) for index in range(len(candidates))]


@cache
def load_tagger(models: str | None) -> Tagger:
    """The CRF in the folder `models` if it has one, or else the bundled one."""
    if models and (path := Path(models) / MODEL).exists():
        try:
            return Tagger(path.read_bytes())
        except (OSError, ValueError) as error:
            raise EventspiderError(f"cannot load {path}: {error}") from None
    return Tagger(resources.files("eventspider.models").joinpath(MODEL).read_bytes())


def is_called_published(candidate: Candidate) -> bool:
    """Whether metadata or the words before a date call it the day of publication."""
    return not _PUBLISHED.isdisjoint(candidate.features)


def choose(candidates: list[Candidate], chances: list[float]) -> Candidate:
    """The likeliest day, with its time if a candidate gives one. An update yields to an older publication."""
    best = max(chances)
    likely = [one for one, chance in zip(candidates, chances, strict=True) if chance >= best * _CLOSE_TO_BEST]
    day = candidates[chances.index(best)].day
    cues = {feature for one in likely if one.day == day for feature in one.features}
    if not cues.isdisjoint(_UPDATED) and "declared=published" not in cues:
        day = min([day, *(one.day for one in likely if "close=published" in one.features)])
    on_day = [one for one in likely if one.day == day]
    return next((one for one in on_day if one.at), on_day[0])

"""The two models that rank the readings of an example: one judges all its rows, the other one row's place."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import sigmoid
from eventspider.model.bundle import run_model
from eventspider.model.table import Table

ROWS_MODEL, PLACES_MODEL = "teach_rows", "teach_places"

Features = dict[str, float]


def rank(model: str, readings: list[Features], models: str | None) -> list[float]:
    """For each reading or place, a score from 0 to 1 for how right it is."""
    (logits,) = run_model(model, {"x": as_table(readings)}, models)
    return sigmoid(logits[:, 0]).tolist()


def as_table(readings: list[Features]) -> Table:
    return Table(np.array([list(features.values()) for features in readings], np.float32), tuple(readings[0]))

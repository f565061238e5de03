"""Training the steps in turn, each on what the earlier ones said about sites that they had not seen."""

from __future__ import annotations

import logging

import numpy as np
import torch

from eventspider.model.ranking import Ranking, Step
from eventspider.model.runtime import Array, run
from eventspider.training.data.pages import Example
from eventspider.training.evaluate.folds import FOLDS
from eventspider.training.fit.ensemble import Ensemble, fit_ensemble
from eventspider.training.fit.parallel import spread
from eventspider.training.fit.targets import TARGETS

_DAMPING = 0.75
"""A page with many rows counts for little more than one with few."""
_log = logging.getLogger(__name__)


def fit_step(step: Step, pages: list[tuple[Ranking, Example]], seed: int, jobs: int) -> list[Ensemble]:
    """A model without each fold, then one from all pages; none if the labels are one-sided. Moves the pages on."""
    proposals = [step.propose(ranking) for ranking, _ in pages]
    sizes = [len(rows) for rows in proposals]
    rows, folds = np.concatenate(proposals), np.repeat([example.fold for _, example in pages], sizes)
    answers = [TARGETS[step.name](ranking, example) for ranking, example in pages]
    targets, weights = (np.concatenate(column).astype(np.float32) for column in zip(*answers, strict=True))
    shares = [e.weight * max(np.sum(known), 1) ** -_DAMPING for (_, e), (_, known) in zip(pages, answers, strict=True)]
    weights *= np.repeat(shares, sizes)
    known = weights > 0
    if all(len(set(folds[known & side])) > 1 for side in (targets > 0, targets == 0)):
        models = spread(_fit, (rows[known], targets[known], weights[known], folds[known], seed), range(FOLDS + 1), jobs)
        scores = np.zeros(len(rows), np.float32)
        for fold in range(FOLDS):
            scores[folds == fold] = models[fold].predict(rows[folds == fold])
    else:
        _log.info("The pages give too few right or wrong examples: the bundled %s model stays in use", step.name)
        models, scores = [], run(f"{step.name}.onnx", {"x": rows})[0][:, 0]
    for (ranking, _), page_scores in zip(pages, np.split(scores, np.cumsum(sizes)[:-1]), strict=True):
        step.choose(ranking, page_scores)
    return models


def _fit(shared: tuple[Array, Array, Array, Array, int], left_out: int) -> Ensemble:
    rows, targets, weights, folds, seed = shared
    torch.set_num_threads(1)
    seen = folds != left_out
    return fit_ensemble(rows[seen], targets[seen], weights[seen], seed)

"""Training the steps in turn, each on what the earlier ones said about sites that they had not seen."""

from __future__ import annotations

import logging

import numpy as np
import torch

from eventspider.model.arrays import Array
from eventspider.model.predict import score_options
from eventspider.model.ranking import Ranking, Step
from eventspider.model.table import Table
from eventspider.training.data.pages import LabelledPage
from eventspider.training.evaluate.folds import FOLDS
from eventspider.training.fit.ensemble import Ensemble, fit_ensemble
from eventspider.training.fit.parallel import parallel_map
from eventspider.training.fit.targets import TARGETS

_DAMPING = 0.75
"""A page with many rows counts for little more than one with few."""
_MAX_ROWS = 80_000
_log = logging.getLogger(__name__)


def fit_step(step: Step, pages: list[tuple[Ranking, LabelledPage]], seed: int, jobs: int) -> list[Ensemble]:
    """A model without each fold, then one from all pages; none if the labels are one-sided. Moves the pages on."""
    proposals = [step.propose(ranking) for ranking, _ in pages]
    sizes = [len(proposal.values) for proposal in proposals]
    rows = np.concatenate([proposal.values for proposal in proposals])
    features = Table(rows, proposals[0].schema)
    folds = np.repeat([labelled.fold for _, labelled in pages], sizes)
    answers = [TARGETS[step.name](ranking, labelled) for ranking, labelled in pages]
    targets, weights = (np.concatenate(column).astype(np.float32) for column in zip(*answers, strict=True))
    page_weights = np.array([labelled.weight for _, labelled in pages])
    known_rows = np.array([max(row_weights.sum(), 1) for _, row_weights in answers], float)
    weights *= np.repeat(page_weights * known_rows**-_DAMPING, sizes)
    weights = _thinned(weights, seed)
    known = weights > 0
    if all(len(set(folds[known & side])) > 1 for side in (targets > 0, targets == 0)):
        shared = Table(rows[known], features.schema), targets[known], weights[known], folds[known], seed
        models = parallel_map(_fit, shared, range(FOLDS + 1), jobs)
        scores = np.zeros(len(rows), np.float32)
        for fold in range(FOLDS):
            scores[folds == fold] = models[fold].predict(rows[folds == fold])
    else:
        _log.info("The pages give too few right or wrong examples: the bundled %s model stays in use", step.name)
        models, scores = [], score_options(step, features)
    for (ranking, _), page_scores in zip(pages, np.split(scores, np.cumsum(sizes)[:-1]), strict=True):
        step.choose(ranking, page_scores)
    return models


def _thinned(weights: Array, seed: int) -> Array:
    """Most of the lightest rows get no weight, and the rest of them more, which saves time at the same mean."""
    chances = np.minimum(weights / max(weights.sum() / _MAX_ROWS, 1e-9), 1)
    is_kept = np.random.default_rng(seed).random(len(weights)) < chances
    return np.divide(weights, chances, out=np.zeros_like(weights), where=is_kept)


def _fit(shared: tuple[Table, Array, Array, Array, int], left_out: int) -> Ensemble:
    features, targets, weights, folds, seed = shared
    torch.set_num_threads(1)
    seen = np.flatnonzero(folds != left_out)
    return fit_ensemble(features.take(seen), targets[seen], weights[seen], seed)

"""Training the text scorer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from eventspider.model.arrays import Array, group_size, sigmoid
from eventspider.model.network import PLACE, TITLE
from eventspider.model.wording import BUCKETS, WORDING_FIELDS, WordingModel, hash_features
from eventspider.training.data.pages import LabelledPage
from eventspider.training.evaluate.folds import FOLDS

_FIELDS = [TITLE, PLACE]
_TEMPTING = -4.0
"""The page network's logit from which a wrong text is a hard negative."""
_SITE_LIMITS = np.array([10, 5, 25, 15])
"""For how many texts a site's titles, places, hard negatives and other negatives count at most."""
_DECAY = 0.3
_ITERATIONS = 30


@dataclass(slots=True)
class _SiteText:
    """What all of one site's pages say of one text."""

    fold: int
    targets: Array
    known: Array
    best_logit: float


def fit_wording(pages: list[tuple[LabelledPage, Array]]) -> list[WordingModel]:
    """A model without each fold, then one from all pages. Each page comes with the page network's logits."""
    found = _site_texts(pages)
    sites = np.unique([site for site, _ in found], return_inverse=True)[1]
    folds = np.array([text.fold for text in found.values()])
    targets = np.array([text.targets for text in found.values()])
    is_hard = np.array([text.best_logit > _TEMPTING for text in found.values()])
    kinds = np.column_stack([targets > 0, is_hard, np.ones_like(is_hard)]).argmax(1)
    shares = np.minimum(_SITE_LIMITS[kinds] / group_size(sites * len(_SITE_LIMITS) + kinds), 1)
    weights = shares[:, None] * [text.known for text in found.values()]
    entries = hash_features([text for _, text in found])
    rows = csr_matrix((entries.values, (entries.rows, entries.buckets)), (len(found), BUCKETS))
    return [_fit(rows[seen], targets[seen], weights[seen]) for seen in (folds != fold for fold in range(FOLDS + 1))]


def _site_texts(pages: list[tuple[LabelledPage, Array]]) -> dict[tuple[str, str], _SiteText]:
    """By site and text. Only real pages with events say what is a title or a place."""
    found: dict[tuple[str, str], _SiteText] = {}
    for labelled, span_logits in pages:
        if not labelled.record["events"] or labelled.record["labelled_by"] == "generator":
            continue
        page, labels = labelled.features, labelled.labels
        targets, known = labels.targets[:, _FIELDS], labels.weights[:, _FIELDS]
        logits = span_logits[:, :, _FIELDS].max((1, 2)).tolist()
        for span in np.flatnonzero(page.is_text & known.any(1)).tolist():
            new = _SiteText(labelled.fold, targets[span], known[span], logits[span])
            text = found.setdefault((labelled.record["site"], page.text_of(span)), new)
            text.targets = np.maximum(text.targets, new.targets)
            text.known = np.maximum(text.known, new.known)
            text.best_logit = max(text.best_logit, new.best_logit)
    return found


def _fit(rows: csr_matrix, targets: Array, weights: Array) -> WordingModel:
    """Logistic regression with soft targets. The parameters' first row is the bias."""

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        parameters = flat.reshape(-1, len(WORDING_FIELDS)).astype(np.float32)
        bias, terms = parameters[0], parameters[1:]
        logits = rows @ terms + bias
        loss = (weights * (np.logaddexp(0, logits) - targets * logits)).sum() + _DECAY / 2 * (terms**2).sum()
        errors = (weights * (sigmoid(logits) - targets)).astype(np.float32)
        return float(loss), np.vstack([errors.sum(0), rows.T @ errors + _DECAY * terms]).ravel().astype(float)

    start = np.zeros((1 + BUCKETS) * len(WORDING_FIELDS))
    options = {"maxiter": _ITERATIONS, "maxcor": 5}
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x
    parameters = best.reshape(-1, len(WORDING_FIELDS)).astype(np.float16)
    return WordingModel(weights=parameters[1:], bias=parameters[0])

"""Train the two models that rank the readings of an example.

    python -m eventspider.training.teaching models build/folds ../shared/corpus/train-events.jsonl.xz

Their features include the other models' scores, so each site is read by the models in the folder of folds that left it
out. The rankers that left a fold out are written there too.
"""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import lightgbm
import numpy as np

from eventspider.model.arrays import Array
from eventspider.model.bundle import record_features
from eventspider.site.teaching.ranker import PLACES_MODEL, ROWS_MODEL
from eventspider.training.data.readings import ReadingSample, pages_to_teach, reading_samples
from eventspider.training.data.records import Record, read_records
from eventspider.training.evaluate.folds import unseen_models
from eventspider.training.fit.export import export_boosters
from eventspider.training.fit.parallel import parallel_map

_TREES = {
    "num_leaves": 16,
    "learning_rate": 0.08,
    "feature_fraction": 0.3,
    "max_bin": 31,
    "extra_trees": True,
    "min_data_in_leaf": 40,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_ROUNDS = 200
_MOST_READINGS = 60
"""Of one example: the better half of this many, and a random half."""
_STRICTNESS = 4
"""The power to which a reading's quality is raised, as only a nearly faultless one spares the user further work."""
_GRADES = 20
_PLACE_TREES = {
    "objective": "binary",
    "extra_trees": False,
    "learning_rate": 0.06,
    "min_data_in_leaf": 100,
    "lambda_l2": 5,
}
_PLACE_ROUNDS = 300
_PLACE_WEIGHT = 6
"""Sets the samples' weights against the trees' regularisation."""


def train(records: Iterable[Record], out: Path, folds: Path, jobs: int) -> None:
    folders = unseen_models(folds)
    pages = [record for record in pages_to_teach(records) if record["site"] in folders]
    by_page = parallel_map(_samples, (pages, folders), range(len(pages)), jobs, chunk=8)
    write_rankers([sample for samples in by_page for sample in samples], out, folders)


def write_rankers(samples: list[ReadingSample], out: Path, folders: dict[str, str]) -> None:
    for model, fit in ((ROWS_MODEL, _fit_rows), (PLACES_MODEL, _fit_places)):
        for folder in (out, *map(Path, sorted(set(folders.values())))):
            seen = [one for one in samples if one.model == model and Path(folders[one.record["site"]]) != folder]
            export_boosters(fit(seen), folder / f"{model}.onnx")
            record_features(folder, model, {"x": seen[0].features})


def _samples(shared: tuple[list[Record], dict[str, str]], index: int) -> list[ReadingSample]:
    pages, folders = shared
    return reading_samples(pages[index], folders[pages[index]["site"]])


def _fit_rows(samples: list[ReadingSample]) -> list[lightgbm.Booster]:
    """One set of trees learns each reading's quality, the other their order within an example."""
    kept = [_thinned(sample.quality) for sample in samples]
    features = np.vstack([sample.features.values[rows] for sample, rows in zip(samples, kept, strict=True)])
    quality = np.concatenate([sample.quality[rows] for sample, rows in zip(samples, kept, strict=True)])
    sizes, weights = np.array([len(rows) for rows in kept]), _weights(samples)
    pointwise = lightgbm.Dataset(features, quality**_STRICTNESS, weight=np.repeat(5 * weights / sizes**0.5, sizes))
    listwise = lightgbm.Dataset(features, (quality * _GRADES).round(), group=sizes, weight=np.repeat(weights, sizes))
    ranking = {
        "objective": "lambdarank",
        "label_gain": [10 * (grade / _GRADES) ** _STRICTNESS for grade in range(_GRADES + 1)],
        "lambdarank_truncation_level": 10,
        "lambda_l2": 1,
    }
    return [
        lightgbm.train(_TREES | {"objective": "cross_entropy", "lambda_l2": 5}, pointwise, _ROUNDS),
        lightgbm.train(_TREES | ranking, listwise, _ROUNDS),
    ]


def _fit_places(samples: list[ReadingSample]) -> list[lightgbm.Booster]:
    weights = [
        _PLACE_WEIGHT * weight * sample.weights for sample, weight in zip(samples, _weights(samples), strict=True)
    ]
    places = lightgbm.Dataset(
        np.vstack([sample.features.values for sample in samples]),
        np.concatenate([sample.quality for sample in samples]),
        weight=np.concatenate(weights),
    )
    return [lightgbm.train(_TREES | _PLACE_TREES, places, _PLACE_ROUNDS)]


def _thinned(quality: Array) -> Array:
    order = np.argsort(-quality, kind="stable")
    if len(order) <= _MOST_READINGS:
        return order
    half = _MOST_READINGS // 2
    return np.concatenate([order[:half], np.random.default_rng(0).choice(order[half:], half, replace=False)])


def _weights(samples: list[ReadingSample]) -> Array:
    """A site's further pages weigh less, and so do single events and lists that are labelled only in part."""
    keys = [(sample.record["site"], sample.record["kind"]) for sample in samples]
    counts = Counter(keys)
    is_whole_list = [sample.record["complete"] and sample.record["kind"] == "multi" for sample in samples]
    return np.array([counts[key] ** -0.5 for key in keys]) * np.where(is_whole_list, 1, 0.5)


if __name__ == "__main__":
    train(read_records(sys.argv[3:]), Path(sys.argv[1]), Path(sys.argv[2]), jobs=min(os.cpu_count() or 1, 6))

"""The whole training run."""

from __future__ import annotations

import logging
from dataclasses import replace
from pathlib import Path

import torch

from eventspider.errors import EventspiderError
from eventspider.model.network import NETWORK_FILE
from eventspider.model.predict import worth_ranking
from eventspider.model.ranking import STEPS, Ranking
from eventspider.training.data.fragments import Parts, take_apart
from eventspider.training.data.generated import generate
from eventspider.training.data.pages import Example, make_example, prepare
from eventspider.training.data.records import Record
from eventspider.training.evaluate.folds import FOLDS, make_folders
from eventspider.training.fit import category, created
from eventspider.training.fit.network import PageNetwork, export_networks, fit_network, predict
from eventspider.training.fit.parallel import spread
from eventspider.training.fit.steps import fit_step

MIN_EVENT_PAGES = 20
MAX_GENERATED_PAGES = 2000
_GENERATED_WEIGHT = 0.25
_log = logging.getLogger(__name__)


def train(records: list[Record], out: Path, *, epochs: int, seed: int, jobs: int, folds: Path | None = None) -> None:
    """Write every model that `records` have labels for to `out`, and those that left a fold out to `folds`."""
    torch.set_num_threads(1)
    _log.info("Reading %d labelled pages", len(records))
    examples = prepare(filter(None, spread(_example, records, range(len(records)), jobs, chunk=32)))
    event_pages = sum(example.record["kind"] != "none" for example in examples)
    if event_pages < MIN_EVENT_PAGES:
        raise EventspiderError(
            f"only {event_pages} pages show events that are labelled or marked up; training needs {MIN_EVENT_PAGES}"
        )
    out.mkdir(parents=True, exist_ok=True)
    folders = make_folders(folds, {example.record["site"]: example.fold for example in examples}) if folds else []

    generated = _generate(examples, event_pages, seed, jobs)
    _log.info("Training %d page networks on %d pages, and %d generated ones", FOLDS, len(examples), len(generated))
    networks = spread(_network, (examples + generated, epochs, seed), range(FOLDS), jobs)
    export_networks(networks, examples[0], out / NETWORK_FILE)
    for network, folder in zip(networks, folders, strict=False):
        export_networks([network], examples[0], folder / NETWORK_FILE)

    scored = [
        (example, *predict(networks[example.fold], example)) for example in examples + generated[: len(generated) // 3]
    ]
    pages = [(Ranking(e.page, logits, overall), e) for e, logits, overall in scored if worth_ranking(e.page, overall)]
    for step in STEPS:
        _log.info("Training the %s model", step.name)
        models = fit_step(step, pages, seed, jobs)
        for model, folder in [*zip(models, folders, strict=False), *zip(models[FOLDS:], [out], strict=False)]:
            model.export(folder / f"{step.name}.onnx")

    _log.info("Training the category and creation time models")
    category.train(records, out)
    created.train(records, out)


def _example(records: list[Record], index: int) -> Example | None:
    return make_example(records[index])


def _generate(examples: list[Example], count: int, seed: int, jobs: int) -> list[Example]:
    """Each page is made from the parts of one fold, and left out with it."""
    parts = [take_apart([example for example in examples if example.fold == fold]) for fold in range(FOLDS)]
    if not all(fold.suffice() for fold in parts):
        return []
    count = min(count, MAX_GENERATED_PAGES)
    return list(filter(None, spread(_generated, parts, range(seed * count, (seed + 1) * count), jobs, chunk=32)))


def _generated(parts: list[Parts], number: int) -> Example | None:
    example = make_example(generate(parts[number % FOLDS], number))
    return example and replace(example, weight=_GENERATED_WEIGHT, fold=number % FOLDS)


def _network(shared: tuple[list[Example], int, int], fold: int) -> PageNetwork:
    examples, epochs, seed = shared
    torch.set_num_threads(1)
    return fit_network([example for example in examples if example.fold != fold], epochs, seed * FOLDS + fold)

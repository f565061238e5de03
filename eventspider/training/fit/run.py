"""The whole training run."""

from __future__ import annotations

import logging
from dataclasses import replace
from pathlib import Path

import torch

from eventspider.errors import EventspiderError
from eventspider.model.predict import worth_ranking
from eventspider.model.ranking import STEPS, Ranking
from eventspider.training.data.fragments import Fragments, collect_fragments
from eventspider.training.data.generated import generate
from eventspider.training.data.pages import LabelledPage, label_page, set_weights_and_folds
from eventspider.training.data.records import Record
from eventspider.training.evaluate.folds import FOLDS, make_folders
from eventspider.training.fit import category, created
from eventspider.training.fit.network import PageNetwork, export_networks, fit_network, predict
from eventspider.training.fit.parallel import parallel_map
from eventspider.training.fit.steps import fit_step
from eventspider.training.fit.wording import fit_wording

MIN_EVENT_PAGES = 20
MAX_GENERATED_PAGES = 2000
_GENERATED_WEIGHT = 0.25
_log = logging.getLogger(__name__)


def train(records: list[Record], out: Path, *, epochs: int, seed: int, jobs: int, folds: Path | None = None) -> None:
    """Write every model that `records` have labels for to `out`, and those that left a fold out to `folds`."""
    torch.set_num_threads(1)
    _log.info("Reading %d labelled pages", len(records))
    labelled_pages = parallel_map(_label_record, records, range(len(records)), jobs, chunk=32)
    pages = set_weights_and_folds(filter(None, labelled_pages))
    event_pages = sum(labelled.record["kind"] != "none" for labelled in pages)
    if event_pages < MIN_EVENT_PAGES:
        raise EventspiderError(
            f"only {event_pages} pages show events that are labelled or marked up; training needs {MIN_EVENT_PAGES}"
        )
    out.mkdir(parents=True, exist_ok=True)
    folders = make_folders(folds, {labelled.record["site"]: labelled.fold for labelled in pages}) if folds else []

    generated = _generate(pages, event_pages, seed, jobs)
    _log.info("Training %d page networks on %d pages, and %d generated ones", FOLDS, len(pages), len(generated))
    networks = parallel_map(_network, (pages + generated, epochs, seed), range(FOLDS), jobs)
    export_networks(networks, pages[0], out)
    for network, folder in zip(networks, folders, strict=False):
        export_networks([network], pages[0], folder)
    destinations = dict(enumerate(folders)) | {FOLDS: out}
    _train_steps(pages + generated, networks, destinations, seed, jobs)

    _log.info("Training the category and creation time models")
    category.train(records, out)
    created.train(records, out)


def _train_steps(
    pages: list[LabelledPage], networks: list[PageNetwork], destinations: dict[int, Path], seed: int, jobs: int
) -> None:
    """Train the text scorer and the steps. `destinations` are by the fold left out, with `FOLDS` for none."""
    scored = [(labelled, *predict(networks[labelled.fold], labelled)) for labelled in pages]
    _log.info("Training the text scorer")
    scorers = fit_wording([(labelled, logits) for labelled, logits, _ in scored])
    for fold, folder in destinations.items():
        scorers[fold].export(folder)
    rankings = [
        (Ranking(labelled.features, logits, page_logits, scorers[labelled.fold]), labelled)
        for labelled, logits, page_logits in scored
        if worth_ranking(labelled.features, page_logits)
    ]
    for step in STEPS:
        _log.info("Training the %s model", step.name)
        if models := fit_step(step, rankings, seed, jobs):
            for fold, folder in destinations.items():
                models[fold].export(folder, step.name)


def _label_record(records: list[Record], index: int) -> LabelledPage | None:
    return label_page(records[index])


def _generate(pages: list[LabelledPage], count: int, seed: int, jobs: int) -> list[LabelledPage]:
    """Each page is made from the fragments of one fold, and left out with it."""
    fragments = [collect_fragments([labelled for labelled in pages if labelled.fold == fold]) for fold in range(FOLDS)]
    if not all(fold.are_enough() for fold in fragments):
        return []
    count = min(count, MAX_GENERATED_PAGES)
    numbers = range(seed * count, (seed + 1) * count)
    return list(filter(None, parallel_map(_generated, fragments, numbers, jobs, chunk=32)))


def _generated(fragments: list[Fragments], number: int) -> LabelledPage | None:
    labelled = label_page(generate(fragments[number % FOLDS], number))
    return labelled and replace(labelled, weight=_GENERATED_WEIGHT, fold=number % FOLDS)


def _network(shared: tuple[list[LabelledPage], int, int], fold: int) -> PageNetwork:
    pages, epochs, seed = shared
    torch.set_num_threads(1)
    return fit_network([labelled for labelled in pages if labelled.fold != fold], epochs, seed * FOLDS + fold)

"""From labelled pages to training examples."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eventspider.limits import PageSkipped
from eventspider.model.features import Candidates, describe
from eventspider.model.words import load_words
from eventspider.page.document import Document
from eventspider.page.facts import read_facts
from eventspider.page.hints import Hints
from eventspider.training.data.labels import Labels, label
from eventspider.training.data.records import Record, fetch_time, strip_markup
from eventspider.training.evaluate.folds import FOLDS, fold_of

_MASKED_URLS = {"none": 0.15, "single": 0.08, "multi": 0.0}
"""Many corpus lists are known by their host alone. Other pages lose their path at a like rate, or that would tell."""
_MAX_LABELS = 40


@dataclass(slots=True)
class Example:
    record: Record
    """Without its HTML."""
    page: Candidates
    labels: Labels
    weight: float = 1.0
    fold: int = 0


def make_example(record: Record) -> Example | None:
    """None for a page without labels or dates, which no model is asked about."""
    if not record["labelled_by"]:
        return None
    url = record["url"]
    if not record["url_exact"] or zlib.crc32(url.encode()) % 100 < 100 * _MASKED_URLS[record["kind"]]:
        url = "/".join(url.split("/")[:3])
    try:
        document = Document(strip_markup(record["html"]), url, fetch_time(record))
        mentions = read_facts(document, Hints()).mentions
    except PageSkipped:
        return None
    if not any(mention.day for mention in mentions):
        return None
    page = describe(document, mentions, load_words())
    page.features = {name: values.astype(np.float16) for name, values in page.features.items()}
    record = {key: value for key, value in record.items() if key != "html"}
    if record["labelled_by"] == "markup":
        record["events"] = record["events"][:_MAX_LABELS]
    return Example(record, page, label(page, record))


def prepare(examples: Iterable[Example]) -> list[Example]:
    """Set weights and folds.

    A site's further pages of one kind teach less than its first, and unchecked markup less than a reading.
    Folds are by site, unless the sites are too few to fill them.
    """
    examples = list(examples)
    counts = Counter((example.record["site"], example.record["kind"]) for example in examples)
    by_site = len({fold_of(site) for site, kind in counts if kind != "none"}) == FOLDS
    for number, example in enumerate(examples):
        example.fold = fold_of(example.record["site"]) if by_site else number % FOLDS
        trust = {"markup": 0.6, "benchmark": 0.5}.get(example.record["labelled_by"], 1.0)
        example.weight = trust * counts[example.record["site"], example.record["kind"]] ** -0.7
    return examples

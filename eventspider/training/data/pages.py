"""From records to pages with features and labels."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from eventspider.limits import PageSkipped
from eventspider.model.features import PageFeatures, describe
from eventspider.model.words import load_words
from eventspider.page.document import Document
from eventspider.page.facts import Facts
from eventspider.page.hints import Hints
from eventspider.training.data.labels import Labels, label
from eventspider.training.data.records import Record, fetch_time, strip_markup
from eventspider.training.evaluate.folds import FOLDS, fold_of

_MASKED_URLS = {"none": 0.15, "single": 0.08, "multi": 0.0}
"""Many corpus lists are known by their host alone. Other pages lose their path at a like rate, or that would tell."""
_MAX_LABELS = 40
_TRUST = {"markup": 0.6, "benchmark": 0.5}
_SITE_DAMPING = 0.7


@dataclass(slots=True)
class LabelledPage:
    record: Record
    """Without its HTML."""
    features: PageFeatures
    labels: Labels
    weight: float = 1.0
    fold: int = 0


def label_page(record: Record) -> LabelledPage | None:
    """None for a page without labels or dates, which no model is asked about."""
    if not record["labelled_by"]:
        return None
    url = record["url"]
    if not record["url_exact"] or zlib.crc32(url.encode()) % 100 < 100 * _MASKED_URLS[record["kind"]]:
        url = "/".join(url.split("/")[:3])
    try:
        document = Document(strip_markup(record["html"]), url, fetch_time(record))
        mentions = Facts(document, Hints()).mentions
    except PageSkipped:
        return None
    if not any(mention.day for mention in mentions):
        return None
    page = describe(document, mentions, load_words())
    for group in page.groups.values():
        group.values = group.values.astype(np.float16)  # all pages are held in memory
    record = {key: value for key, value in record.items() if key != "html"}
    if record["labelled_by"] == "markup":
        record["events"] = record["events"][:_MAX_LABELS]
    return LabelledPage(record, page, label(page, record))


def set_weights_and_folds(pages: Iterable[LabelledPage]) -> list[LabelledPage]:
    """A site's further pages of one kind weigh less than its first, and unchecked markup less than other labels.

    Folds are by site, unless the sites are too few to fill them.
    """
    pages = list(pages)
    counts = Counter((labelled.record["site"], labelled.record["kind"]) for labelled in pages)
    by_site = len({fold_of(site) for site, kind in counts if kind != "none"}) == FOLDS
    for number, labelled in enumerate(pages):
        labelled.fold = fold_of(labelled.record["site"]) if by_site else number % FOLDS
        trust = _TRUST.get(labelled.record["labelled_by"], 1.0)
        labelled.weight = trust * counts[labelled.record["site"], labelled.record["kind"]] ** -_SITE_DAMPING
    return pages

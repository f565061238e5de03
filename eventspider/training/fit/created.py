"""Train the CRF that finds a page's creation time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pycrfsuite

from eventspider.limits import PageSkipped
from eventspider.page.created.candidates import Candidate, find_candidates
from eventspider.page.created.choice import CREATED, MODEL, OTHER
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.headline import find_headline
from eventspider.page.hints import Hints
from eventspider.training.data.records import Record, fetch_time, strip_markup

FEWEST_SITES = 5
EVENT_PAGES_PER_SITE = 2
SETTINGS = {"c1": 0.1, "c2": 5.0, "max_iterations": 150, "feature.possible_states": True}


class CreationSample(NamedTuple):
    """A page's candidates and their labels."""

    site: str
    candidates: list[Candidate]
    labels: list[str]


def train(records: list[Record], out: Path) -> None:
    """Write the model into the folder `out`. It writes nothing if no record has a creation date."""
    samples = [sample for record in _chosen(records) for sample in samples_of(record)]
    if any(CREATED in sample.labels for sample in samples):
        fit(samples, out / MODEL)


def fit(samples: list[CreationSample], path: Path) -> None:
    """Train on the features that several sites share."""
    sites: dict[str, set[str]] = defaultdict(set)
    for sample in samples:
        for feature in {feature for candidate in sample.candidates for feature in candidate.features}:
            sites[feature].add(sample.site)
    fewest = min(FEWEST_SITES, len({sample.site for sample in samples}))
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for sample in samples:
        items = [[name for name in one.features if len(sites[name]) >= fewest] for one in sample.candidates]
        trainer.append(items, sample.labels)
    trainer.train(str(path))


def samples_of(record: Record) -> Iterator[CreationSample]:
    """The page as served and without its metadata, so that the text alone must do."""
    day = record.get("created")
    for html in dict.fromkeys((record["html"], strip_markup(record["html"]))):
        candidates = candidates_of(record, html)
        day = day or _stated_day(candidates)
        labels = [_label(one, day, record) for one in candidates]
        if candidates and (record.get("created") or _is_trustworthy(candidates, labels)):
            yield CreationSample(record["site"], candidates, labels)


def candidates_of(record: Record, html: str) -> list[Candidate]:
    """The candidates as extraction sees them."""
    try:
        document = Document(html, record["url"], fetch_time(record))
        return find_candidates(document, find_headline(document), find_dates(document, Hints()))
    except PageSkipped:
        return []


def _chosen(records: Iterable[Record]) -> Iterator[Record]:
    """Pages with a known creation day, and a few event pages of each site to show what is not one."""
    taken: dict[str, int] = defaultdict(int)
    for record in records:
        if record.get("created"):
            yield record
        elif record.get("events") and record.get("labelled_by") != "markup":
            taken[record["site"]] += 1
            if taken[record["site"]] <= EVENT_PAGES_PER_SITE:
                yield record


def _stated_day(candidates: list[Candidate]) -> str | None:
    """Event pages have no label for their creation, so only what they say outright counts."""
    for cue in (
        "declared=meta.published",
        "declared=json.published",
        "close=published",
        "declared=time.published",
        "close=updated",
    ):
        for candidate in candidates:
            if cue in candidate.features:
                return candidate.day.isoformat()
    return None


def _is_trustworthy(candidates: list[Candidate], labels: list[str]) -> bool:
    """A day taken from metadata alone would only teach the model to repeat the metadata, so the text must agree."""
    chosen = [one for one, label in zip(candidates, labels, strict=True) if label == CREATED]
    return not chosen or any("close=published" in one.features for one in chosen)


def _label(candidate: Candidate, day: str | None, record: Record) -> str:
    if candidate.day.isoformat() != day:
        return OTHER
    is_event_day = any(event["date"] == day for event in record.get("events") or ())
    return OTHER if is_event_day else CREATED

"""Training the category classifier.

Most categories have only a few labelled sites, too few to learn words from. So the words come from a list, extended to
their neighbours among the word vectors, and the labels decide how far each field's evidence counts.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import torch

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.details import add_details
from eventspider.items import CATEGORIES, Location
from eventspider.limits import PageSkipped
from eventspider.model.arrays import Array, look_up
from eventspider.model.bundle import record_features
from eventspider.model.category import CATEGORY_MODEL, LEXICON_FILE, Lexicon, event_texts, features, page_texts
from eventspider.model.table import Table
from eventspider.model.tokens import Tokens, hash_words
from eventspider.model.words import WordVectors, load_words
from eventspider.page.document import Document
from eventspider.page.layout import Element
from eventspider.text.iso import Moment
from eventspider.text.vocabulary import vocabulary
from eventspider.training.data.records import Record, strip_markup
from eventspider.training.fit.export import export_dense

NEAR = 0.85
"""The cosine from which a word shares a listed word's category."""
DECAY = 0.002
LIST_WEIGHT = 0.5
MADE_UP_WEIGHT = 0.15
_ROW_CHARACTERS = 500
_CLASSES = len(CATEGORIES)


@dataclass(slots=True)
class CategoryPage:
    site: str
    category: int
    is_list: bool
    events: list[dict[str, str]]
    texts: dict[str, str]


def train(records: list[Record], out: Path) -> None:
    """Write the classifier to `out`. Without category labels nothing is written, and the bundled one stays in use."""
    pages = labelled_pages(records)
    if not pages:
        return
    words = load_words(str(out))
    lexicon = build_lexicon(seed_words(), words)
    rows, *answers = _samples(pages, words, lexicon)
    export_dense([fit(rows, *answers)], out / f"{CATEGORY_MODEL}.onnx")
    record_features(out, CATEGORY_MODEL, {"x": rows})
    np.savez_compressed(out / LEXICON_FILE, hashes=lexicon.hashes, strengths=lexicon.strengths[:-1])


def seed_words() -> list[list[str]]:
    """The listed words of each category."""
    return [vocabulary("categories")[category] for category in CATEGORIES]


def build_lexicon(seeds: list[list[str]], words: WordVectors) -> Lexicon:
    """The listed words at full strength, and their neighbours at less."""
    unit = words.vectors[:-1] / np.linalg.norm(words.vectors[:-1].astype(np.float32), axis=1, keepdims=True).clip(1)
    listed = [dict(pair for seed in group for pair in _token_shares(seed)) for group in seeds]
    hashes = np.union1d(words.hashes, np.array([key for group in listed for key in group], np.uint64))
    strengths = np.zeros((len(hashes), _CLASSES), np.float32)
    for category, group in enumerate(seeds):
        rows = look_up(words.hashes, hash_words(group))
        nearest = (unit @ unit[rows[rows >= 0]].T).max(1, initial=0)
        strengths[look_up(hashes, words.hashes), category] = ((nearest - NEAR) / (1 - NEAR)).clip(0, 1)
    strengths *= strengths == strengths.max(1, keepdims=True)
    for category, shares in enumerate(listed):
        rows = look_up(hashes, np.array(list(shares), np.uint64))
        strengths[rows] = 0
        strengths[rows, category] = list(shares.values())
    kept = strengths.max(1) > 0.05
    return Lexicon(hashes[kept], (strengths[kept] * 255).astype(np.uint8), words)


def _token_shares(seed: str) -> list[tuple[int, float]]:
    """A word's tokens and each one's share of it. Only Japanese words have several."""
    tokens = Tokens(seed)
    hashes = tokens.hashes[tokens.ends - tokens.starts > 1].tolist()
    return [(key, 1 / len(hashes)) for key in hashes]


def labelled_pages(records: list[Record]) -> list[CategoryPage]:
    pages = []
    for record in records:
        if record.get("category") in CATEGORIES and record["events"]:
            try:
                pages.append(_page(record))
            except PageSkipped:
                continue
    return pages


def _page(record: Record) -> CategoryPage:
    document = Document(strip_markup(record["html"]), record["url"] if record.get("url_exact", True) else None)
    labels = record["events"][:10]
    is_list = len({label["title"] for label in labels}) > 1
    events = []
    for label in labels:
        start, location = Moment(date.fromisoformat(label["date"])), Location(name=next(iter(label["places"]), None))
        event = EventCandidate(method="model", title=label["title"], start=start, location=location)
        title, scope = _elements(document, event.title, is_list)
        if scope is not None:
            add_details(event, document, scope, title, not is_list)
        events.append(event.to_event())
    texts = [event_texts(event) for event in events]
    return CategoryPage(
        record["site"], CATEGORIES.index(record["category"]), is_list, texts, page_texts(document, events)
    )


def _elements(document: Document, title: str, is_list: bool) -> tuple[Element | None, Element | None]:
    """The element that shows `title`, and the one that holds its event."""
    layout = document.layout
    at = layout.text.find(title, layout.body_start)
    if at < 0:
        return None, None if is_list else document.root
    heading = row = layout.node_at(at)
    while row.parent and (span := layout.span_of(row.parent)).end - span.start < _ROW_CHARACTERS:
        row = row.parent
    return heading.element, row.element if is_list else document.root


def fit(samples: Table, *answers: Array) -> tuple[Array, Array]:
    """A linear layer with two sets of outputs: the scores on a detail page, then those in a list."""
    rows, is_list, labels, weights = map(torch.from_numpy, (samples.values, *answers))
    texts = len(samples.schema)
    width = rows.shape[1] // texts
    trust = torch.zeros(texts, 1, 2, 1, requires_grad=True)
    common = torch.zeros(1, width, 1, _CLASSES, requires_grad=True)
    own = torch.zeros(texts, width, 1, _CLASSES, requires_grad=True)
    bias = torch.zeros(2, _CLASSES, requires_grad=True)
    evidence = torch.eye(width, _CLASSES)[None, :, None]

    def layer() -> torch.Tensor:
        return (trust * evidence + common + own).reshape(-1, 2 * _CLASSES)

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = ((rows @ layer()).reshape(-1, 2, _CLASSES) + bias)[torch.arange(len(rows)), is_list]
        errors = torch.nn.functional.cross_entropy(scores, labels, reduction="none")
        penalty = common.square().sum() + own.square().sum() + 0.1 * bias.square().sum() + 0.01 * trust.square().sum()
        total = errors @ weights / weights.sum() + DECAY * penalty
        total.backward()
        return total

    optimizer = torch.optim.LBFGS([trust, common, own, bias], max_iter=80, line_search_fn="strong_wolfe")
    optimizer.step(loss)
    return layer().detach().numpy(), bias.detach().numpy().ravel()


def _samples(pages: list[CategoryPage], words: WordVectors, lexicon: Lexicon) -> tuple[Table, Array, Array, Array]:
    """Features, whether in a list, label and weight. Each site weighs the same.

    A list has one label for all its rows, which would teach that the page outweighs the title. So each list also gets
    made-up rows, whose title is a listed word of any category.
    """
    random = np.random.default_rng(0)
    seeds = seed_words()
    sizes = Counter((page.site, page.is_list) for page in pages)
    tables: list[Table] = []
    facts: list[tuple[int, int, float]] = []
    for page in pages:
        share = 1 / sizes[page.site, page.is_list]
        events = list(page.events)
        weight = share * (LIST_WEIGHT if page.is_list else 1) / len(events)
        facts += [(page.is_list, page.category, weight)] * len(events)
        for category in random.integers(_CLASSES, size=4 * page.is_list).tolist():
            title = " ".join(random.choice(seeds[category], random.integers(1, 3)))
            events.append(events[0] | {"title": title, "description": ""})
            facts.append((True, category, share * MADE_UP_WEIGHT / 4))
        tables.append(features(events, page.texts, words, lexicon))
    is_list, labels, weights = zip(*facts, strict=True)
    rows = Table(np.vstack([table.values for table in tables]), tables[0].schema)
    return rows, np.array(is_list, np.int64), np.array(labels), np.array(weights, np.float32)

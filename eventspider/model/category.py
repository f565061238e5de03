"""Each event's category, from its own words and its page's."""

from __future__ import annotations

from functools import cache
from io import BytesIO
from itertools import islice

import numpy as np

from eventspider.items import CATEGORIES, Event
from eventspider.model.arrays import Array, HashIndex, look_up
from eventspider.model.bundle import model_bytes, run_model
from eventspider.model.table import Table, join_tables, vector_table
from eventspider.model.tokens import tokenize_all
from eventspider.model.words import VECTOR_SCALE, WordVectors, load_words
from eventspider.page.document import Document
from eventspider.page.layout import line_of

CATEGORY_MODEL = "category"
LEXICON_FILE = "category.npz"

_META_CHARACTERS = 300
_MENU_CHARACTERS = 1000
_PARAGRAPH_CHARACTERS = 1000
_MAX_TITLES = 30
_DESCRIPTION_CHARACTERS = 400
_PROSE_CHARACTERS = 2500
_MENU_LINKS = 40
_BATCH = 250


class Lexicon:
    """How strongly each listed word speaks for each category, from 0 to 255."""

    def __init__(self, hashes: Array, strengths: Array, words: WordVectors) -> None:
        self.hashes = hashes
        self.index = HashIndex(hashes)
        self.strengths = np.concatenate([strengths, np.zeros_like(strengths[:1])])  # row -1: any other word
        rows = look_up(words.hashes, hashes)
        self.by_word = np.full(len(words.vectors), -1, np.int32)
        """For each row of `words`, its row here."""
        self.by_word[rows[rows >= 0]] = np.flatnonzero(rows >= 0)


def categorize(events: list[Event], document: Document, models: str | None = None) -> None:
    """Set the category of those `events`, all from `document`, that have none."""
    wanted = [event for event in events if event.category is None]
    if not wanted:
        return
    page = page_texts(document, events)
    is_list = len({event.title for event in events}) > 1
    for at in range(0, len(wanted), _BATCH):
        batch = wanted[at : at + _BATCH]
        rows = features([event_texts(event) for event in batch], page, load_words(models), _lexicon(models))
        (outputs,) = run_model(CATEGORY_MODEL, {"x": rows}, models)
        on_detail_page, in_list = outputs[:, : len(CATEGORIES)], outputs[:, len(CATEGORIES) :]
        scores = in_list if is_list else on_detail_page
        for event, best in zip(batch, scores.argmax(1).tolist(), strict=True):
            event.category = CATEGORIES[best]


def event_texts(event: Event) -> dict[str, str]:
    return {
        "title": event.title,
        "description": (event.description or "")[:_DESCRIPTION_CHARACTERS],
        "venue": (event.location and event.location.name) or "",
    }


def page_texts(document: Document, events: list[Event]) -> dict[str, str]:
    head = [document.head_title, *(document.meta.get(key, "") for key in ("og:site_name", "description", "keywords"))]
    menu = [link.text or "" for link in islice(document.root.iter("a"), _MENU_LINKS)]
    return {
        "head": " ".join([document.url or "", *(text[:_META_CHARACTERS] for text in head)]),
        "prose": _prose(document),
        "menu": " ".join(menu)[:_MENU_CHARACTERS],
        "titles": " ".join(event.title for event in events[:_MAX_TITLES]),
    }


def features(events: list[dict[str, str]], page: dict[str, str], words: WordVectors, lexicon: Lexicon) -> Table:
    """A row for each event, with the same features for each of its own texts and then for each of its page's."""
    texts = [*page.values(), *(text for event in events for text in event.values())]
    by_text = _text_features(texts, words, lexicon)
    of_events = by_text.values[len(page) :].reshape(len(events), -1)
    of_page = by_text.values[: len(page)].reshape(1, -1).repeat(len(events), 0)
    schema = tuple((name, by_text.schema) for name in [*events[0], *page])
    return Table(np.concatenate([of_events, of_page], axis=1), schema)


def _text_features(texts: list[str], words: WordVectors, lexicon: Lexicon) -> Table:
    """Per text, its words' evidence for each category, and their mean vector."""
    tokens, starts, ends = tokenize_all(texts)
    first, last = tokens.within(starts, ends)
    vector_rows, _ = words.find(tokens)
    lexicon_rows = lexicon.index.look_up(tokens.hashes)
    lexicon_rows = np.where(lexicon_rows < 0, lexicon.by_word[vector_rows], lexicon_rows)
    evidence = _sums(lexicon.strengths, lexicon_rows, first, last) / 255
    evidence /= np.sqrt(1 + evidence.sum(1, keepdims=True)) * np.maximum(last - first, 10)[:, None] ** 0.25
    vectors = _sums(words.vectors, vector_rows, first, last)
    vectors /= np.sqrt((vectors * vectors).sum(1, keepdims=True)) + 4 * VECTOR_SCALE
    return join_tables({"evidence": Table(evidence, CATEGORIES), "vector": vector_table(vectors)})


def _sums(table: Array, rows: Array, first: Array, last: Array) -> Array:
    """For each text, the sum of its words' `rows` of `table`."""
    values = table.take(np.append(rows, -1), 0)
    return np.add.reduceat(values, first, dtype=np.int32).astype(np.float32) * (last > first)[:, None]


def _prose(document: Document) -> str:
    paragraphs: list[str] = []
    length = 0
    for element in document.root.iter("h1", "h2", "h3", "p", "dd", "td"):
        paragraphs.append(line_of(element, " ")[:_PARAGRAPH_CHARACTERS])
        length += len(paragraphs[-1]) + 5
        if length > _PROSE_CHARACTERS:
            break
    return " ".join(paragraphs)


@cache
def _lexicon(models: str | None) -> Lexicon:
    with np.load(BytesIO(model_bytes(LEXICON_FILE, models))) as stored:
        return Lexicon(stored["hashes"], stored["strengths"], load_words(models))

"""Each event's category, from its own words and its page's."""

from __future__ import annotations

from functools import cache
from io import BytesIO

import numpy as np

from eventspider.items import CATEGORIES, Event
from eventspider.model.runtime import Array, model_bytes, run
from eventspider.model.tokens import joined, look_up
from eventspider.model.words import VECTOR_SCALE, Words, load_words
from eventspider.page.document import Document

NETWORK_FILE = "category.onnx"
LEXICON_FILE = "category.npz"
FIELDS = ("title", "description", "venue", "head", "prose", "menu", "titles")
"""The first three are the event's own, the rest its page's."""

_DESCRIPTION_CHARACTERS = 400
_PROSE_CHARACTERS = 2500
_MENU_LINKS = 40
_BATCH = 250


class Lexicon:
    """How strongly each telling word speaks for each category, from 0 to 255."""

    def __init__(self, hashes: Array, strengths: Array, words: Words) -> None:
        self.hashes = hashes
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
    page, is_list = page_texts(document, events), len({event.title for event in events}) > 1
    for at in range(0, len(wanted), _BATCH):
        batch = wanted[at : at + _BATCH]
        rows = features([event_texts(event) for event in batch], page, load_words(models), _lexicon(models))
        scores = run(NETWORK_FILE, {"x": rows}, models)[0].reshape(len(batch), 2, -1)[:, int(is_list)]
        for event, best in zip(batch, scores.argmax(1).tolist(), strict=True):
            event.category = CATEGORIES[best]


def event_texts(event: Event) -> list[str]:
    venue = event.location and event.location.name
    return [event.title, (event.description or "")[:_DESCRIPTION_CHARACTERS], venue or ""]


def page_texts(document: Document, events: list[Event]) -> list[str]:
    meta = document.meta
    head = [document.head_title, *(meta.get(key, "") for key in ("og:site_name", "description", "keywords"))]
    menu = [link.text or "" for _, link in zip(range(_MENU_LINKS), document.root.iter("a"), strict=False)]
    titles = [event.title for event in events[:30]]
    return [
        " ".join([document.url or "", *(text[:300] for text in head)]),
        _prose(document),
        " ".join(menu)[:1000],
        " ".join(titles),
    ]


def features(events: list[list[str]], page: list[str], words: Words, lexicon: Lexicon) -> Array:
    """One row an event: for each of `FIELDS`, its words' evidence for each category, then their mean vector."""
    tokens, starts, ends = joined([*page, *(text for texts in events for text in texts)])
    first, last = tokens.starts.searchsorted(starts), tokens.starts.searchsorted(ends)
    rows, _ = words.find(tokens)
    telling = look_up(lexicon.hashes, tokens.hashes)
    telling = np.where(telling < 0, lexicon.by_word[rows], telling)
    evidence = _sums(lexicon.strengths, telling, first, last) / 255
    evidence /= np.sqrt(1 + evidence.sum(1, keepdims=True)) * np.maximum(last - first, 10)[:, None] ** 0.25
    vectors = _sums(words.vectors, rows, first, last)
    vectors /= np.sqrt((vectors * vectors).sum(1, keepdims=True)) + 4 * VECTOR_SCALE
    fields = np.concatenate([evidence, vectors], axis=1)
    shared = fields[: len(page)].reshape(1, -1).repeat(len(events), 0)
    return np.concatenate([fields[len(page) :].reshape(len(events), -1), shared], axis=1)


def _sums(table: Array, rows: Array, first: Array, last: Array) -> Array:
    """For each text, the sum of its words' `rows` of `table`."""
    values = table.take(np.append(rows, -1), 0)
    return np.add.reduceat(values, first, dtype=np.int32).astype(np.float32) * (last > first)[:, None]


def _prose(document: Document) -> str:
    pieces: list[str] = []
    length = 0
    for element in document.root.iter("h1", "h2", "h3", "p", "dd", "td"):
        text = " ".join(map(str, element.itertext())) if len(element) else element.text or ""
        pieces.append(" ".join(text[:1000].split()))
        length += len(pieces[-1]) + 5
        if length > _PROSE_CHARACTERS:
            break
    return " ".join(pieces)


@cache
def _lexicon(models: str | None) -> Lexicon:
    with np.load(BytesIO(model_bytes(LEXICON_FILE, models))) as stored:
        return Lexicon(stored["hashes"], stored["strengths"], load_words(models))

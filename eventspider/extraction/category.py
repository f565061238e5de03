"""Each event's category, from its own words and its page's."""

from __future__ import annotations

from functools import cache
from io import BytesIO

import numpy as np

from eventspider.extraction.runtime import Array, model_bytes, run
from eventspider.extraction.tokens import joined, look_up, running
from eventspider.extraction.words import VECTOR_SCALE, Words, load_words
from eventspider.items import CATEGORIES, Event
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

    def __init__(self, hashes: Array, strengths: Array) -> None:
        self.hashes = hashes
        self.strengths = np.concatenate([strengths, np.zeros_like(strengths[:1])])  # row -1: any other word


def categorize(events: list[Event], document: Document, models: str | None = None) -> None:
    """Set the category of those `events`, all from `document`, that have none."""
    wanted = [event for event in events if event.category is None]
    if not wanted:
        return
    page = page_texts(document, events)
    for at in range(0, len(wanted), _BATCH):
        batch = wanted[at : at + _BATCH]
        rows = features([event_texts(event) for event in batch], page, load_words(models), _lexicon(models))
        is_list = len({event.title for event in events}) > 1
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
    first, last = tokens.within(starts, ends)
    rows, _ = words.find(tokens)
    telling = look_up(lexicon.hashes, tokens.hashes)
    by_stem = np.flatnonzero((telling < 0) & (rows >= 0))
    telling[by_stem] = look_up(lexicon.hashes, words.hashes[rows[by_stem]])
    totals = running(np.hstack([lexicon.strengths[telling], words.vectors[rows]]))
    evidence, vectors = np.hsplit(totals[last] - totals[first], [len(CATEGORIES)])
    evidence = evidence / 255
    evidence = evidence / np.sqrt(1 + evidence.sum(1, keepdims=True)) / np.maximum(last - first, 10)[:, None] ** 0.25
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 4 * VECTOR_SCALE)
    fields = np.hstack([evidence, vectors]).astype(np.float32)
    shared = np.tile(fields[: len(page)].ravel(), (len(events), 1))
    return np.hstack([fields[len(page) :].reshape(len(events), -1), shared])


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
        return Lexicon(stored["hashes"], stored["strengths"])

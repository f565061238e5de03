"""The text scorer: whether a text is worded like a title, or like a place, wherever it stands.

It is a linear model of the text's character n-grams, its words, and its pattern of capitals and digits.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np

from eventspider.model.arrays import Array
from eventspider.model.bundle import model_bytes
from eventspider.model.tokens import DIGIT, UNSPACED, Tokens, tokenize_all

WORDING_FILE = "wording.npz"
WORDING_FIELDS = ("title", "place")
BUCKETS = 1 << 18
_BUCKET_SHIFT = np.uint64(64 - 18)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_GRAM_SIZES = (2, 3, 4, 5)
_WORD_VALUE = 2.0
_EDGE_VALUE = 0.25
_EDGE_SHAPES = (3, 8)


@dataclass(slots=True)
class SparseRows:
    """The entries of a matrix with a row for each text, and a column for each hash bucket."""

    rows: Array
    buckets: Array
    values: Array


def hash_features(texts: list[str]) -> SparseRows:
    tokens, starts, ends = tokenize_all([f" {text} " for text in texts])
    text_of = np.repeat(np.arange(len(texts)), ends - starts + 1)
    scale = 1 / np.sqrt(len(_GRAM_SIZES) * (ends - starts))
    room = ends[text_of] - np.arange(len(text_of))
    parts = []
    for size in _GRAM_SIZES:
        (offsets,) = (room >= size).nonzero()
        owners = text_of[offsets]
        parts.append((owners, tokens.hash(offsets, offsets + size), scale[owners]))
    parts.append((text_of[tokens.starts], tokens.hashes, _WORD_VALUE * scale[text_of[tokens.starts]]))
    first, last = tokens.within(starts, ends)
    worded = np.flatnonzero(last > first)
    edges = [(worded, tokens.hashes[first[worded]]), (worded, tokens.hashes[last[worded] - 1])]
    edges += [(np.arange(len(texts)), hashes) for hashes in _shape_hashes(tokens, starts, ends)]
    parts += [(rows, hashes, np.full(len(rows), _EDGE_VALUE)) for rows, hashes in edges]
    keys = np.concatenate([hashes + kind for kind, (_, hashes, _) in enumerate(parts)])
    return SparseRows(
        rows=np.concatenate([rows for rows, _, _ in parts]),
        buckets=(keys * _MIXER >> _BUCKET_SHIFT).astype(np.int32),
        values=np.concatenate([values for _, _, values in parts]).astype(np.float32),
    )


def _shape_hashes(tokens: Tokens, starts: Array, ends: Array) -> list[Array]:
    """Hashes of how each text starts and ends, with a run of one kind of character as one, as in `Aa Aa (0)`."""
    symbols = np.where((tokens.kinds <= UNSPACED) | (tokens.kinds == DIGIT), tokens.kinds + ord("a"), tokens.codes)
    (runs,) = (symbols != np.concatenate(([0], symbols[:-1]))).nonzero()
    shapes = Tokens(symbols[runs].astype("<u4").tobytes().decode("utf-32-le", "replace"))
    first, last = runs.searchsorted(starts), runs.searchsorted(ends)
    return [
        hashes
        for size in _EDGE_SHAPES
        for hashes in (
            shapes.hash(first, np.minimum(first + 1 + size, last)),
            shapes.hash(np.maximum(last - 1 - size, first), last),
        )
    ]


@dataclass(slots=True)
class WordingModel:
    weights: Array
    """[BUCKETS, WORDING_FIELDS]."""
    bias: Array

    def score(self, texts: list[str]) -> Array:
        """Logits, as [texts, WORDING_FIELDS]."""
        found = hash_features(texts)
        weights = self.weights.take(found.buckets, axis=0).astype(np.float32)
        sums = [np.bincount(found.rows, column * found.values, len(texts)) for column in weights.T]
        return np.array(sums).T + self.bias

    def export(self, folder: Path) -> None:
        np.savez(folder / WORDING_FILE, weights=self.weights, bias=self.bias)


@cache
def load_wording(models: str | None = None) -> WordingModel:
    with np.load(BytesIO(model_bytes(WORDING_FILE, models))) as stored:
        return WordingModel(stored["weights"], stored["bias"])

"""Word vectors in which translations lie close together, so that what is learned in one language serves others."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from io import BytesIO

import numpy as np

from eventspider.model.runtime import Array, model_bytes
from eventspider.model.tokens import Tokens, joined, look_up, running

WORDS_FILE = "words.npz"
VECTOR_SCALE = 32
TRAIT_SCALE = 64
"""Vectors and traits are stored as 8-bit integers, times these."""

_STEMS = np.array([(7, 1), (6, 1), (7, 0), (5, 1), (6, 0), (5, 0), (4, 1)]).T[:, :, None]
"""How an unknown word is cut down, in order of preference: (letters, from its end), as `Stadthalle` to `halle`."""


class Words:
    def __init__(self, stored: Mapping[str, Array]) -> None:
        self.hashes = stored["hashes"]
        self.vectors = np.concatenate([stored["vectors"], np.zeros_like(stored["vectors"][:1])])  # row -1: unknown
        self._common, self._traits = stored["common"], np.vstack([stored["traits"], np.zeros((1, 3), np.uint8)])

    def traits(self, hashes: Array) -> Array:
        """How widely sites use each text as a word and as a whole block, and whether it names a town or region."""
        return self._traits[look_up(self._common, hashes)] / np.float32(TRAIT_SCALE)

    def find(self, tokens: Tokens) -> tuple[Array, Array]:
        """Each word's row, or else its stem's, or else -1; and whether the word itself was known."""
        rows = look_up(self.hashes, tokens.hashes)
        known = rows >= 0
        missing = np.flatnonzero(~known)
        starts, ends = tokens.starts[missing], tokens.ends[missing]
        letters = np.minimum(_STEMS[0], ends - starts - 1)
        cut = np.where(_STEMS[1], ends - letters, starts)
        stems = look_up(self.hashes, tokens.hash(cut, cut + letters).ravel()).reshape(cut.shape)
        stems[(letters < 4) & (ends - starts > 2)] = -1
        rows[missing] = stems[(stems >= 0).argmax(0), np.arange(len(missing))]
        return rows, known

    def embed(self, texts: list[str]) -> Array:
        """The mean vector of each text's words."""
        tokens, starts, ends = joined(texts)
        first, last = tokens.within(starts, ends)
        totals = running(self.vectors[self.find(tokens)[0]])
        return ((totals[last] - totals[first]) / (np.maximum(last - first, 1)[:, None] * VECTOR_SCALE)).astype("f4")


@cache
def load_words(models: str | None = None) -> Words:
    with np.load(BytesIO(model_bytes(WORDS_FILE, models))) as stored:
        return Words(dict(stored))

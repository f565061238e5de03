"""Word vectors in which translations lie close together, so that what is learned in one language serves others."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from io import BytesIO

import numpy as np

from eventspider.model.arrays import Array, HashIndex, prefix_sums
from eventspider.model.bundle import model_bytes
from eventspider.model.tokens import Tokens, tokenize_all

WORDS_FILE = "words.npz"
VECTOR_SCALE = 32
TRAIT_SCALE = 64
"""Vectors and traits are stored as 8-bit integers, times these."""
TRAITS = ("sites_as_word", "sites_as_block", "is_town")
"""How widely sites use a text as a word and as a whole block, and whether it names a town or region."""

_STEM_LETTERS, _STEM_FROM_END = np.array([(7, 1), (6, 1), (7, 0), (5, 1), (6, 0), (5, 0), (4, 1)]).T[:, :, None]
"""How an unknown word is cut down, in order of preference: (letters, from its end), as `Stadthalle` to `halle`."""


class WordVectors:
    """The table of words.npz. Words are looked up by the hash that `Tokens` gives them."""

    def __init__(self, stored: Mapping[str, Array]) -> None:
        self.hashes = stored["hashes"]
        self.vectors = np.concatenate([stored["vectors"], np.zeros_like(stored["vectors"][:1])])  # row -1: unknown
        self._words, self._common = HashIndex(self.hashes), HashIndex(stored["common"])
        self._traits = np.vstack([stored["traits"], np.zeros((1, len(TRAITS)), np.uint8)])

    def traits(self, hashes: Array) -> Array:
        """[texts, TRAITS]."""
        return self._traits.take(self._common.look_up(hashes), axis=0) / np.float32(TRAIT_SCALE)

    def find(self, tokens: Tokens) -> tuple[Array, Array]:
        """Each word's row, or else its stem's, or else -1; and whether the word itself was known."""
        rows = self._words.look_up(tokens.hashes)
        known = rows >= 0
        missing = (~known).nonzero()[0]
        starts, ends = tokens.starts[missing], tokens.ends[missing]
        letters = np.minimum(_STEM_LETTERS, ends - starts - 1)
        cut = np.where(_STEM_FROM_END, ends - letters, starts)
        stems = self._words.look_up(tokens.hash(cut, cut + letters).ravel()).reshape(cut.shape)
        stems[(letters < 4) & (ends - starts > 2)] = -1
        rows[missing] = stems[(stems >= 0).argmax(0), np.arange(len(missing))]
        return rows, known

    def embed(self, texts: list[str]) -> Array:
        """The mean vector of each text's words."""
        tokens, starts, ends = tokenize_all(texts)
        first, last = tokens.within(starts, ends)
        totals = prefix_sums(self.vectors[self.find(tokens)[0]])
        counts = np.maximum(last - first, 1)[:, None]
        return ((totals[last] - totals[first]) / (counts * VECTOR_SCALE)).astype(np.float32)


@cache
def load_words(models: str | None = None) -> WordVectors:
    with np.load(BytesIO(model_bytes(WORDS_FILE, models))) as stored:
        return WordVectors(dict(stored))

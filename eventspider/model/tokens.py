"""A text's characters and words as arrays, so that features of all its spans come from a few array operations."""

from __future__ import annotations

import re

import numpy as np

from eventspider.model.arrays import Array

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")

LOWER, UPPER, UNSPACED, DIGIT, SPACE, OTHER = range(6)


def _kind(character: str) -> int:
    if character.isalpha():
        return UNSPACED if _UNSPACED.match(character) else UPPER if character.isupper() else LOWER
    return DIGIT if character.isdigit() else SPACE if character.isspace() else OTHER


def _tables() -> tuple[Array, Array]:
    """Each 16-bit code's kind and lower case. Cased scripts all lie below U+2000."""
    kinds = np.full(0x10000, OTHER, np.uint8)
    lower = np.arange(0x10000, dtype=np.uint64)
    characters = [chr(code) for code in range(0x2000)]
    kinds[:0x2000] = [_kind(character) for character in characters]
    lower[:0x2000] = [ord(character.lower()[0]) for character in characters]
    kinds[0x3041:0x3100] = kinds[0x3400:0xA000] = kinds[0xAC00:0xD7A4] = UNSPACED
    kinds[0xFF10:0xFF1A] = DIGIT
    return kinds, lower


def _powers(base: int, count: int) -> Array:
    return np.cumprod(np.full(count, base, np.uint64))


_KINDS, _LOWER_CASE = _tables()
_POWERS, _INVERSES = _powers(_BASE, 1 << 16), _powers(_INVERSE, 1 << 16)


class Tokens:
    """Words are runs of letters; in scripts without spaces, every character starts a word of up to two."""

    def __init__(self, text: str) -> None:
        points = np.frombuffer(f"{text}\n".encode("utf-32-le", "replace"), np.uint32)
        self.codes = np.minimum(points, 0xFFFF).astype(np.int64)
        self.kinds = _KINDS.take(self.codes)
        """Per character: `LOWER`, `UPPER` and so on."""
        size = len(points)
        short = size <= len(_POWERS)
        self._inverses = _INVERSES if short else _powers(_INVERSE, size)
        self._sums = np.zeros(size + 1, np.uint64)
        powers = _POWERS[:size] if short else _powers(_BASE, size)
        np.add.accumulate(_LOWER_CASE.take(self.codes) * powers, out=self._sums[1:])
        self.starts, self.ends = self._cut()
        self.hashes = self.hash(self.starts, self.ends)

    def hash(self, starts: Array, ends: Array) -> Array:
        """A case-blind 64-bit polynomial hash of each span, which is the same wherever its text stands."""
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]

    def within(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """For each span, the range of the words that start in it."""
        return self.starts.searchsorted(starts), self.starts.searchsorted(ends)

    def _cut(self) -> tuple[Array, Array]:
        letter = np.concatenate([[False], self.kinds <= UPPER])
        (edges,) = (letter[1:] != letter[:-1]).nonzero()
        starts, ends = edges[::2].copy(), edges[1::2].copy()
        (unspaced,) = (self.kinds == UNSPACED).nonzero()
        if len(unspaced):
            starts = np.concatenate([starts, unspaced])
            ends = np.concatenate([ends, unspaced + 1 + (self.kinds[unspaced + 1] == UNSPACED)])
            order = starts.argsort(kind="stable")
            return starts[order], ends[order]
        return starts, ends


def tokenize_all(texts: list[str]) -> tuple[Tokens, Array, Array]:
    """The tokens of several texts at once, with where each text starts and ends."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    ends = (lengths + 1).cumsum() - 1
    return Tokens("\n".join(texts)), ends - lengths, ends


def hash_words(words: list[str]) -> Array:
    """The hash that `Tokens` gives each of `words`."""
    tokens, starts, ends = tokenize_all(words)
    return tokens.hash(starts, ends)

"""Cues: the tags, class names, link targets and words that hint at what a text is. The words are vocabulary."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import lru_cache

import numpy as np

from eventspider.model.arrays import Array, HashIndex
from eventspider.model.table import Table
from eventspider.model.tokens import hash_words
from eventspider.page.places import VENUE_WORDS
from eventspider.text.vocabulary import vocabulary

_CUES = vocabulary("cues")
_TAG_GROUPS = (
    *("h1", "h2", "h3", "h4 h5 h6", "a", "b strong", "i em small"),
    *("li", "td", "th caption", "p", "span", "time", "img", "button label"),
    *("nav", "header", "footer", "aside", "main", "article", "form"),
    *("dt", "dd", "address", "del s strike", "html"),
)
"""The tags of a group share one cue, which is named after the first."""
_WORDS = _CUES["words"] | {"venue": sorted(VENUE_WORDS)}
_FIRST_UNSPACED = "\u3040"

TAG_CUES = tuple(f"<{group.split()[0]}>" for group in _TAG_GROUPS)
ELEMENT_CUES = (*TAG_CUES, *_CUES["names"], "styled away", "styled up")
"""An element's cues are the bits of one 64-bit number, in this order."""
LINK_CUES = tuple(_CUES["links"])
WORD_CUES = tuple(_WORDS)

TAG_BITS = {tag: 1 << number for number, group in enumerate(_TAG_GROUPS) for tag in group.split()}
_NAMES = [(re.compile("|".join(parts)).search, 1 << ELEMENT_CUES.index(cue)) for cue, parts in _CUES["names"].items()]
_LINKS = [re.compile("|".join(parts), re.MULTILINE) for parts in _CUES["links"].values()]
_AWAY = re.compile(r"display: ?none|visibility: ?hidden")
_UP = re.compile(r"font-weight: ?(?:bold|[6-9])|font-size: ?(?:x*-?large|(?:1[89]|[2-9]\d)(?:\.\d+)?p|1[2-9]\d%)")


def element_bits(*cues: str) -> int:
    return sum(1 << ELEMENT_CUES.index(cue) for cue in cues)


@lru_cache(maxsize=8192)
def name_bits(names: str) -> int:
    """The cues in a class, id or role attribute."""
    bits = 0
    for name in names[:400].lower().split():
        bits |= _one_name_bits(name)
    return bits


@lru_cache(maxsize=16384)
def _one_name_bits(name: str) -> int:
    return sum(bit for search, bit in _NAMES if search(name))


def style_bits(style: str) -> int:
    return element_bits("styled away") if _AWAY.search(style) else element_bits("styled up") if _UP.search(style) else 0


def link_cues(text: str, starts: Array) -> Table:
    """A row for each lower-case link target. They stand one a line in `text`, and begin at `starts`."""
    found = np.zeros((len(starts), len(_LINKS)), np.float32)
    for number, pattern in enumerate(_LINKS):
        if offsets := [match.start() for match in pattern.finditer(text)]:
            found[starts.searchsorted(offsets, "right") - 1, number] = 1
    return Table(found, LINK_CUES)


def unpack_bits(masks: Array, names: tuple[str, ...]) -> Table:
    """A column of 0 and 1 for each bit. `names` start from the lowest."""
    octets = masks.astype("<u8").view(np.uint8).reshape(-1, 8)
    return Table(np.unpackbits(octets, axis=1, count=len(names), bitorder="little"), names)


def _word_table() -> tuple[HashIndex, Table]:
    """The cue words' hashes, and their cues. An extra last row stands for any other word."""
    bits: dict[str, int] = defaultdict(int)
    for number, words in enumerate(_WORDS.values()):
        for word in words:
            bits[word[:2] if word[0] >= _FIRST_UNSPACED else word] |= 1 << number
    return HashIndex(hash_words(list(bits))), unpack_bits(np.array([*bits.values(), 0]), WORD_CUES)


_WORD_HASHES, _WORD_TABLE = _word_table()


def word_cues(hashes: Array) -> Table:
    """A row for each word."""
    return _WORD_TABLE.take(_WORD_HASHES.look_up(hashes))

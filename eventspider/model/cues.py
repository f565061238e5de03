"""The vocabulary of cues.toml, compiled to bit masks."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from functools import lru_cache
from importlib import resources

import numpy as np

from eventspider.model.runtime import Array
from eventspider.model.tokens import hash_words, look_up
from eventspider.page.places import VENUE_WORDS

_CUES = tomllib.loads(resources.files("eventspider.model").joinpath("cues.toml").read_text("utf-8"))
_TAG_GROUPS = (
    "h1", "h2", "h3", "h4 h5 h6", "a", "b strong", "i em small", "li", "td", "th caption", "p", "span", "time", "img",
    "button label", "nav", "header", "footer", "aside", "main", "article", "form", "dt", "dd", "address",
    "del s strike", "html",
)  # fmt: skip

ELEMENT_CUES = [f"<{group.split()[0]}>" for group in _TAG_GROUPS] + list(_CUES["names"]) + ["styled away", "styled up"]
LINK_CUES = list(_CUES["links"])
WORD_CUES = [*_CUES["words"], "venue"]

TAG_BITS = {tag: 1 << number for number, group in enumerate(_TAG_GROUPS) for tag in group.split()}
_NAMES = [(re.compile(pattern).search, 1 << ELEMENT_CUES.index(name)) for name, pattern in _CUES["names"].items()]
_LINKS = [re.compile(pattern, re.MULTILINE) for pattern in _CUES["links"].values()]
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


def link_cues(text: str, starts: Array) -> Array:
    """[links, LINK_CUES] for lower-case link targets, one a line, that begin at `starts` in `text`."""
    found = np.zeros((len(starts), len(_LINKS)), np.float32)
    for number, pattern in enumerate(_LINKS):
        if offsets := [match.start() for match in pattern.finditer(text)]:
            found[starts.searchsorted(offsets, "right") - 1, number] = 1
    return found


def _word_table() -> tuple[Array, Array]:
    groups = [words.split() for words in _CUES["words"].values()] + [sorted(VENUE_WORDS)]
    bits: dict[str, int] = defaultdict(int)
    for number, group in enumerate(groups):
        for word in group:
            bits[word[:2] if word[0] >= "\u3040" else word] |= 1 << number
    hashes = hash_words(list(bits))
    order = hashes.argsort()
    return hashes[order], unpack(np.append(np.array(list(bits.values()))[order], 0), len(groups))


def unpack(masks: Array, width: int) -> Array:
    """One column of 0 and 1 for each of the lowest `width` bits."""
    octets = masks.astype("<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=width, bitorder="little")


_WORD_HASHES, _WORD_BITS = _word_table()


def word_cues(hashes: Array) -> Array:
    """[words, WORD_CUES]."""
    return _WORD_BITS[look_up(_WORD_HASHES, hashes)]

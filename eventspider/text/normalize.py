"""Text as it is shown, and as it is compared."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]")
_SILENT = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff'’‘`]")  # accents, invisible marks, apostrophes
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"  # Thai, kana and Han
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+")
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]")
_NOT_A_LETTER = re.compile(r"[\W_]+")


def clean(text: str) -> str:
    """`text` on one line, without control and zero-width characters."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def fold(text: str) -> str:
    """`text` without case, accents and apostrophes, in decomposed form. All loose comparison starts here."""
    if text.isascii():
        return text.lower().replace("'", "")
    return _SILENT.sub("", unicodedata.normalize("NFKD", text.replace("´", "")).casefold())


@lru_cache(maxsize=8192)
def letters(text: str) -> str:
    """Only the folded letters and digits."""
    return _NOT_A_LETTER.sub("", fold(text))


def words(text: str) -> list[str]:
    """The folded words. A run of a script without spaces is one word."""
    return _WORD.findall(unicodedata.normalize("NFC", fold(text)))


def tokens(text: str) -> list[str]:
    """The folded words, with pairs of characters standing in for words where a script has no spaces."""
    if text.isascii():
        return words(text)
    return [token for word in words(text) for token in (_pairs(word) if _IS_UNSPACED.match(word) else [word])]


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(max(1, len(run) - 1))]

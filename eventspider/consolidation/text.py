"""Text as it is compared and searched: no case, accents or punctuation."""

from __future__ import annotations

import re
import unicodedata

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"  # Thai, kana and Han
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+")
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]")
_SILENT = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff'’‘`]")  # accents, invisible marks, apostrophes


def fold(text: str) -> list[str]:
    """The words of the text."""
    if text.isascii():
        return _WORD.findall(text.lower().replace("'", ""))
    plain = _SILENT.sub("", unicodedata.normalize("NFKD", text.replace("´", "")).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", plain))


def tokens(text: str) -> list[str]:
    """The words of the text, with pairs of characters standing in for words where a script has no spaces."""
    if text.isascii():
        return fold(text)
    return [token for word in fold(text) for token in (_pairs(word) if _IS_UNSPACED.match(word) else [word])]


def _pairs(run: str) -> list[str]:
    return [run[index : index + 2] for index in range(max(1, len(run) - 1))]

"""The words that details are recognised by, and turning them into patterns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from eventspider.text.vocabulary import vocabulary

WORDS = vocabulary("details")
"""`text/vocabulary/common/details.toml` says what each key is for."""
_LETTER = "a-zà-öø-ÿ"
WORD_START = f"(?<![{_LETTER}])"
WORD_END = f"(?![{_LETTER}])"


def either(*groups: Iterable[str]) -> str:
    return "(?:" + "|".join(word for group in groups for word in group) + ")"


def word(*groups: Iterable[str]) -> str:
    """Any of the words, not as part of a longer one. Japanese needs no space round it."""
    return WORD_START + either(*groups) + WORD_END


class Pattern:
    """A regular expression that is compiled on first use, which keeps start-up quick."""

    def __init__(self, source: str, flags: int = 0) -> None:
        self._source = source
        self._flags = flags

    @cached_property
    def re(self) -> re.Pattern[str]:
        return re.compile(self._source, self._flags)

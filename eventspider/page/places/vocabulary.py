"""The words for streets, venues and rooms. `text/vocabulary/common/places.toml` says what each key is for."""

from __future__ import annotations

import re
from collections.abc import Iterable

from eventspider.text.vocabulary import vocabulary

WORDS = vocabulary("places")
ROOM_WORDS = frozenset(WORDS["room_words"])
VENUE_WORDS = ROOM_WORDS.union(WORDS["venue_words"])
PARTICLES = frozenset(WORDS["particles"])
CALENDAR_WORDS = frozenset(WORDS["calendar_words"])


def any_word(words: Iterable[str]) -> str:
    """A regular expression for any of these plain words, the longest first."""
    return any_pattern(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


def any_pattern(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"

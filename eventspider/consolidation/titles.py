"""How alike two titles are."""

from __future__ import annotations

from difflib import SequenceMatcher

from eventspider.consolidation.vocabulary import (
    AFTER_PROMOTER,
    BEFORE_GUESTS,
    FUNCTION_WORDS,
    KINDS_OF_EVENT,
    SIDE_EVENTS,
    TITLE_FILLERS,
)
from eventspider.text.normalize import tokens

Title = frozenset[str]

SIMILAR = 0.6
"""The least similarity of two titles of one event."""

_IGNORED = FUNCTION_WORDS | TITLE_FILLERS
_MOST_WORDS = 40
_MOST_MISSPELT = 3


def title_words(title: str) -> Title:
    words = frozenset(tokens(title)[:_MOST_WORDS])
    return words - _IGNORED or words or frozenset([title])


def billing_words(title: str) -> Title:
    """The words that name a promoter or a guest: the first and last of "Foglight presents Ida Lune with Kites"."""
    words = tokens(title)[:_MOST_WORDS]
    start = next((index for index, word in enumerate(words) if word in AFTER_PROMOTER), 0)
    end = next((index for index, word in enumerate(words) if index > start and word in BEFORE_GUESTS), len(words))
    return frozenset(words[:start] + words[end:]) - _IGNORED


def similarity(one: Title, other: Title, context: frozenset[str] = frozenset()) -> float:
    """1 for equal titles, else their Jaccard similarity, raised when one only adds words to the other.

    Words of the `context`, such as the venue's name or the year, may be missing from either title.
    """
    if one == other:
        return 1.0
    shared = one & other
    only_one, only_other = one - shared - context, other - shared - context
    if only_one and only_other:
        if _are_spellings(only_one, only_other):
            return 0.9
        # Each says something that the other does not: "Finance Committee", "Planning Committee".
        if _has_number(only_one) and _has_number(only_other):
            return 0.0
        return max(0.0, len(shared) / len(one | other) - 0.2)
    added = only_one or only_other
    if not shared - KINDS_OF_EVENT - context or added & SIDE_EVENTS:
        return 0.0
    return SIMILAR + 0.35 * len(shared) / (len(shared) + len(added))


def _has_number(words: Title) -> bool:
    return any(word[0].isdigit() or len(word) == 1 for word in words)


def _are_spellings(one: Title, other: Title) -> bool:
    """Whether the words differ by spacing, a plural, or a letter too many."""
    if max(len(one), len(other)) > _MOST_MISSPELT or _has_number(one | other):
        return False
    left, right = "".join(sorted(one)), "".join(sorted(other))
    if len(one) != len(other):
        return len(left) == len(right) and (all(word in right for word in one) or all(word in left for word in other))
    if len(one) > 1 or left[0] != right[0] or abs(len(left) - len(right)) > 2:
        return False
    return SequenceMatcher(None, left, right).ratio() >= 0.88

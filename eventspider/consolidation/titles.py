"""How alike two titles are."""

from __future__ import annotations

from difflib import SequenceMatcher

from eventspider.text.normalize import tokens
from eventspider.text.vocabulary import vocabulary

Title = frozenset[str]

SIMILAR = 0.6
"""The least similarity of two titles of one event."""

_WORDS = vocabulary("consolidation")
KINDS_OF_EVENT = frozenset(_WORDS["kinds_of_event"])
FRAMING_WORDS = frozenset(_WORDS["framing_words"])
_IGNORED = frozenset(_WORDS["function_words"] + _WORDS["title_fillers"])
_AFTER_PROMOTER = frozenset(_WORDS["after_promoter"])
_BEFORE_GUESTS = frozenset(_WORDS["before_guests"])
_SIDE_EVENTS = frozenset(_WORDS["side_events"])

_MOST_WORDS = 40
_MOST_MISSPELT = 3
_MOST_EXTRA_LETTERS = 2
_SAME_SPELLING = 0.88  # the share of their letters that two spellings of one word have in common
_RESPELT = 0.9  # the similarity of titles that differ only in spelling
_CONFLICT_PENALTY = 0.2  # when each title has words that the other lacks
_EXTENSION_BONUS = 0.35  # at most, when one title only adds words


def title_words(title: str) -> Title:
    words = frozenset(tokens(title)[:_MOST_WORDS])
    return words - _IGNORED or words or frozenset([title])


def core_words(title: str, context: frozenset[str]) -> Title:
    """Those that stay however a source frames the title. `context` has the words of its place and year."""
    words = title_words(title)
    return words - FRAMING_WORDS - context or words


def billing_words(title: str) -> Title:
    """The words that name a promoter or a guest: the first and last of "Foglight presents Ida Lune with Kites"."""
    words = tokens(title)[:_MOST_WORDS]
    start = next((index for index, word in enumerate(words) if word in _AFTER_PROMOTER), 0)
    end = next((index for index, word in enumerate(words) if index > start and word in _BEFORE_GUESTS), len(words))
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
            return _RESPELT
        # Each says something that the other does not: "Finance Committee", "Planning Committee".
        if _has_number(only_one) and _has_number(only_other):
            return 0.0
        return max(0.0, len(shared) / len(one | other) - _CONFLICT_PENALTY)
    added = only_one or only_other
    if not shared - KINDS_OF_EVENT - context or added & _SIDE_EVENTS:
        return 0.0
    return SIMILAR + _EXTENSION_BONUS * len(shared) / (len(shared) + len(added))


def _has_number(words: Title) -> bool:
    return any(word[0].isdigit() or len(word) == 1 for word in words)


def _are_spellings(one: Title, other: Title) -> bool:
    """Whether the words differ by spacing, a plural, or a letter too many."""
    if max(len(one), len(other)) > _MOST_MISSPELT or _has_number(one | other):
        return False
    left, right = "".join(sorted(one)), "".join(sorted(other))
    if len(one) != len(other):
        return len(left) == len(right) and (all(word in right for word in one) or all(word in left for word in other))
    if len(one) > 1 or left[0] != right[0] or abs(len(left) - len(right)) > _MOST_EXTRA_LETTERS:
        return False
    return SequenceMatcher(None, left, right).ratio() >= _SAME_SPELLING

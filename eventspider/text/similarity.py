"""How alike two short texts are."""

from __future__ import annotations

from functools import lru_cache

from eventspider.text.normalize import letters

_SHARED_TRIGRAMS = 0.7


def alike(one: str, other: str) -> bool:
    """Whether two names may be the same thing's: one holds the other, or they share most of their letters."""
    short, long = sorted((letters(one), letters(other)), key=len)
    if short == long or (len(short) >= 3 and short in long):
        return bool(short) or one == other
    ours, theirs = trigrams(short), trigrams(long)
    return bool(ours) and len(ours & theirs) >= _SHARED_TRIGRAMS * len(ours)


@lru_cache(maxsize=8192)
def trigrams(text: str) -> frozenset[str]:
    return frozenset(text[at : at + 3] for at in range(len(text) - 2))

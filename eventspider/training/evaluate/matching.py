"""When an extracted title or place counts as the labelled one."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_ONLINE = re.compile("online|virtu|zoom|teams|webex|stream", re.IGNORECASE)
NAME_SLACK, ADDRESS_SLACK = 25, 40


@lru_cache(maxsize=65536)
def letters(text: str | None) -> str:
    """Only the letters and digits, without case or accents."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text or "").casefold())


@lru_cache(maxsize=8192)
def _trigrams(text: str) -> frozenset[str]:
    return frozenset(text[at : at + 3] for at in range(len(text) - 2))


def title_match(found: str | None, label: str | None) -> float:
    """0 if wrong, else how close: one holds the other and is at most twice as long, or their trigrams mostly agree."""
    short, long = sorted((letters(found), letters(label)), key=len)
    if short and short in long and len(long) <= 2 * len(short):
        return len(short) / len(long)
    ours, theirs = _trigrams(short), _trigrams(long)
    overlap = 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours else 0
    return overlap if overlap >= 0.75 else 0.0


def place_match(found: str | None, labels: list[str], slack: int) -> float:
    """0 if wrong, else how close: a label and at most `slack` more letters, or at least half of a label."""
    ours, best = letters(found), 0.0
    for label in map(letters, labels if len(ours) >= 2 else []):
        if label and label in ours and len(ours) - len(label) <= slack:
            best = max(best, len(label) / len(ours))
        elif ours in label and len(label) <= 2 * len(ours):
            best = max(best, len(ours) / len(label))
    return best


def names_online(labels: list[str]) -> bool:
    return any(map(_ONLINE.search, labels))

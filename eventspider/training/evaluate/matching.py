"""When an extracted title or place counts as the labelled one."""

from __future__ import annotations

import re

from eventspider.text.normalize import letters
from eventspider.text.similarity import trigrams
from eventspider.text.vocabulary import vocabulary

NAME_SLACK, ADDRESS_SLACK = 25, 40
_SHARED_TRIGRAMS = 0.75
_ONLINE = re.compile("|".join(vocabulary("cues")["labels"]["online"]), re.IGNORECASE)


def title_match(found: str | None, label: str | None) -> float:
    """0 if wrong, else how close: one holds the other and is at most twice as long, or their trigrams mostly agree."""
    short, long = sorted((letters(found or ""), letters(label or "")), key=len)
    if short and short in long and len(long) <= 2 * len(short):
        return len(short) / len(long)
    ours, theirs = trigrams(short), trigrams(long)
    overlap = 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours else 0
    return overlap if overlap >= _SHARED_TRIGRAMS else 0.0


def place_match(found: str | None, labels: list[str], slack: int) -> float:
    """0 if wrong, else how close: a label and at most `slack` more letters, or at least half of a label."""
    ours, best = letters(found or ""), 0.0
    for label in map(letters, labels if len(ours) >= 2 else []):
        if label and label in ours and len(ours) - len(label) <= slack:
            best = max(best, len(label) / len(ours))
        elif ours in label and len(label) <= 2 * len(ours):
            best = max(best, len(ours) / len(label))
    return best


def names_online(labels: list[str]) -> bool:
    return any(map(_ONLINE.search, labels))

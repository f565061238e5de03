"""The vocabulary's files, and which of their languages a text is in."""

from __future__ import annotations

import json
import re
import tomllib
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Any

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts whose date words touch their neighbours."""
has_unspaced = re.compile(f"[{UNSPACED}]").search
_HAS_DIGIT = re.compile(r"\d").search
_COMMON_SHARE = 0.45
"""Of a language's common words, for a text to be in it."""
_DECLARED = 0.3
_HINT = 0.01
_MOST_NAMES = 60


@cache
def vocabulary() -> dict[str, dict[str, Any]]:
    """words.toml, by language."""
    return tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))


@cache
def calendar_names() -> dict[str, dict[str, str]]:
    """CLDR's month and weekday names, by language."""
    return json.loads((files(__package__) / "names.json").read_text("utf-8"))


def entries(text: str) -> list[str]:
    """The items of a list in the vocabulary."""
    return [entry.strip() for entry in text.split(",") if entry]


@cache
def _signs(key: str) -> dict[str, frozenset[str]]:
    return {code: frozenset(entries(entry[key])) for code, entry in vocabulary().items() if key in entry}


@cache
def _speakers() -> dict[str, list[str]]:
    """The languages of each full month or weekday name, those with a vocabulary first."""
    speakers: dict[str, list[str]] = {}
    for code in dict.fromkeys([*_signs("common"), *calendar_names()]):
        entry = calendar_names()[code]
        for name in f"{entry['months']},{entry['weekdays']}".replace("|", ",").split(","):
            speakers.setdefault(name, []).append(code)
    return speakers


def needs_fallback(language: str) -> bool:
    """Whether only the calendar's names are known of `language`."""
    return language in calendar_names() and language not in vocabulary()


def languages_of(text: str, declared: str) -> tuple[str, ...]:
    """The languages to read lower-case `text` in, the likeliest first. English is always among them.

    A page's own declaration is often missing or wrong, so it is only one sign among the words.
    """
    words = set(text.replace(",", " ").split())
    shares = {code: len(signs & words) / len(signs) for code, signs in _signs("common").items()}
    scores = {code: share for code, share in shares.items() if share >= _COMMON_SHARE or code == "en"}
    scores |= {code: shares[code] + _HINT for code, signs in _signs("telltale").items() if not signs.isdisjoint(words)}
    if not text.isascii() and has_unspaced(text):
        scripts = [
            code for code, entry in vocabulary().items() if "script" in entry and re.search(entry["script"], text)
        ]
        scores |= dict.fromkeys([declared] if declared in scripts else scripts[:1], 1.0)
        if "zh" in scores:
            scores.setdefault("ja", _HINT)  # a short Japanese text may have only the characters that they share
    if declared in calendar_names():
        scores[declared] = max(scores.get(declared, 0), shares.get(declared, _COMMON_SHARE)) + _DECLARED
    _add_by_names(scores, shares, sorted(filter(_speakers().__contains__, words))[:_MOST_NAMES], text)
    return tuple(sorted(scores, key=lambda code: (-scores[code], code != "en", code)))


def _add_by_names(scores: dict[str, float], shares: dict[str, float], names: list[str], text: str) -> None:
    """Add a language for each month or weekday name that stands by a number and that no language so far has."""
    speakers = _speakers()
    strange = [name for name in names if scores.keys().isdisjoint(speakers[name]) and _is_by_a_number(name, text)]
    votes = Counter(code for name in names for code in set(speakers[name])) if strange else Counter()
    for name in strange:
        if scores.keys().isdisjoint(speakers[name]):  # the name before may have brought its language
            code = max(speakers[name], key=lambda code: votes[code] + shares.get(code, 0))
            if votes[code] > 2 or code in vocabulary() or not name.isascii() or len(name) > 6:
                scores[code] = _HINT


def _is_by_a_number(name: str, text: str) -> bool:
    start = -1
    for _ in range(_MOST_NAMES):
        if (start := text.find(name, start + 1)) < 0:
            break
        if _HAS_DIGIT(text, max(start - 5, 0), start + len(name) + 3):
            return True
    return False

"""The date words of each language, and which languages a text is in."""

from __future__ import annotations

import json
import re
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Any

from eventspider.text.vocabulary import COMMON, by_language

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts whose date words touch their neighbours."""
has_unspaced = re.compile(f"[{UNSPACED}]").search
_HAS_DIGIT = re.compile(r"\d").search
_MOST_NAMES = 60
_LONGEST_CHANCE_NAME = 6
"""A short ASCII word is often some rare language's month name by chance."""

# A language's score is the share of its common words that the text has, plus these bonuses.
_ENOUGH_COMMON_WORDS = 0.45
_DECLARED_BONUS = 0.3
_HINT_BONUS = 0.01


def date_words(language: str) -> dict[str, Any]:
    """The language's dates.toml, which is empty if it has none."""
    return by_language("dates").get(language, {})


@cache
def cldr_names() -> dict[str, dict[str, str]]:
    """CLDR's month and weekday names by language, with "," between names and "|" between spellings."""
    return json.loads((files("eventspider.text.vocabulary") / "calendar_names.json").read_text("utf-8"))


def numbered_words(language: str, key: str) -> dict[str, int]:
    """The number of each word in a table such as `months`, from CLDR and the language's own file."""
    names = cldr_names().get(language, {}).get(key, "").split(",")
    standard = {word: number for number, name in enumerate(names, 1) for word in name.split("|") if word}
    own = date_words(language).get(key, {})
    return standard | {word: int(number) for number, words in own.items() for word in words}


def needs_fallback(language: str) -> bool:
    """Whether only the calendar's names are known of `language`."""
    return language in cldr_names() and not date_words(language)


def languages_of(text: str, declared: str) -> tuple[str, ...]:
    """The languages to read lower-case `text` in, the likeliest first. English is always among them.

    A page's own declaration is often missing or wrong, so it is only one sign among the words.
    """
    words = set(text.replace(",", " ").split())
    shares = {code: len(common & words) / len(common) for code, common in _signs("common").items()}
    scores = {code: share for code, share in shares.items() if share >= _ENOUGH_COMMON_WORDS or code == "en"}
    for code, telltales in _signs("telltale").items():
        if not telltales.isdisjoint(words):
            scores[code] = shares.get(code, 0) + _HINT_BONUS
    if by_script := _language_of_script(text, declared):
        scores[by_script] = 1.0
        for code in date_words(by_script).get("also_read", ()):
            scores.setdefault(code, _HINT_BONUS)
    if declared in cldr_names() or date_words(declared):
        scores[declared] = max(scores.get(declared, 0), shares.get(declared, _ENOUGH_COMMON_WORDS)) + _DECLARED_BONUS
    _add_by_names(scores, shares, words, text)
    return tuple(sorted(scores, key=lambda code: (-scores[code], code != "en", code)))


@cache
def _signs(key: str) -> dict[str, frozenset[str]]:
    """Each language's entries under `key`, the preferred languages first."""
    codes = [*date_words(COMMON)["preferred_languages"], *by_language("dates")]
    return {code: frozenset(entries) for code in codes if (entries := date_words(code).get(key))}


@cache
def _languages_by_name() -> dict[str, list[str]]:
    """The languages of each full month or weekday name, those with common words first."""
    languages: dict[str, list[str]] = {}
    for code in dict.fromkeys([*_signs("common"), *cldr_names(), *by_language("dates")]):
        for name in numbered_words(code, "months") | numbered_words(code, "weekdays"):
            languages.setdefault(name, []).append(code)
    return languages


def _language_of_script(text: str, declared: str) -> str | None:
    if text.isascii() or not has_unspaced(text):
        return None
    codes = [code for code, patterns in _signs("script").items() if re.search("|".join(patterns), text)]
    return declared if declared in codes else next(iter(codes), None)


def _add_by_names(scores: dict[str, float], shares: dict[str, float], words: set[str], text: str) -> None:
    """Add a language for each month or weekday name that stands by a number and that no language so far has."""
    languages = _languages_by_name()
    names = sorted(languages.keys() & words)[:_MOST_NAMES]
    for name in names:
        if scores.keys().isdisjoint(languages[name]) and _is_by_a_number(name, text):
            votes = Counter(code for other in names for code in languages[other])
            code = max(languages[name], key=lambda code: votes[code] + shares.get(code, 0))
            is_distinctive = not name.isascii() or len(name) > _LONGEST_CHANCE_NAME
            if is_distinctive or votes[code] > 2 or date_words(code):
                scores[code] = _HINT_BONUS


def _is_by_a_number(name: str, text: str) -> bool:
    start = -1
    for _ in range(_MOST_NAMES):
        if (start := text.find(name, start + 1)) < 0:
            break
        if _HAS_DIGIT(text, max(start - 5, 0), start + len(name) + 3):
            return True
    return False

"""The symbol that each word of some languages stands for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from eventspider.page.dates.languages import UNSPACED, calendar_names, entries, has_unspaced, vocabulary

SYMBOLS = {
    "unit": "$", "filler": "f", "from": "b", "at": "t", "at_or_range": "a", "range": "-", "and": "&", "bar": "|",
    "ordinal": "o", "hour": "U", "minute": "i", "half": "h", "year": "y", "month": "m", "day": "d", "rank": "#",
    "every": "E", "other": "2", "every_other": "K", "daily": "L", "monthly": "T", "doors": "D", "show": "G",
    "this": "Q",
}  # fmt: skip
"""The grammar sees a text as a string of one-letter symbols. These are for words that carry no value."""
VALUED = {"am": ("A", 0), "pm": ("A", 12), "am_before": ("B", 0), "pm_before": ("B", 12), "noon": ("N", 12),
          "midnight": ("N", 0)}  # fmt: skip
NUMBERED = {"days_ahead": ("R", 0), "ranks": ("O", 1), "plural_weekdays": ("V", 0)}
"""Lists whose entries count upwards from the given value."""
_JOINER = "_"
_LETTER = rf"[^\W\d{UNSPACED}]"
_MARKS = (
    "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
    "\u0e31-\u0e4e\u0eb1-\u0ecd\u102b-\u103e\u17b6-\u17d3"
)
_NUMBER = "|".join(
    [
        r"\d{4}-\d\d?-\d\d?(?!\d)",  # 2027-03-06
        r"\d\d?-\d\d?-(?:\d{4}|\d\d)(?![\d:.-])",  # 06-03-27
        r"\d\d?[hu]\d\d(?!\d)",  # 20h30
        r"(?<=\dt)\d\d:\d\d[:.\d]*(?:z|[+-]\d\d?:?\d\d)",  # an ISO time with its offset
        r"\d+(?:(?::\d+)+(?:\.\d+)?|(?:\.\d+)+|(?:/\d+(?![\d:]))*)",  # digits with one kind of mark between them
    ]
)
_GLUED_HALF = r"[ap]m(?<=\d [ap]m)(?=[a-z]{3} \d)"  # "7:30 pmfri 9:00 pm", from two elements that touch
_ASCII_WORD = r"[a-z_][a-z_]*+(?![^\0-\x7f])"
_PUNCTUATION = r"[\n,.:()|&-]"
"""These two are the usual cases, matched fast."""
_BREAK = re.compile(rf"[^\w{_MARKS}]")


def _numbered(text: str, first: int) -> Iterator[tuple[str, int]]:
    for value, spellings in enumerate(text.split(","), first):
        yield from ((word, value) for word in spellings.split("|") if word)


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) if word < "\u0250" else word


def _listed(languages: tuple[str, ...], key: str) -> frozenset[str]:
    words = (word for code in languages for word in entries(vocabulary().get(code, {}).get(key, "")))
    return frozenset(_BREAK.sub(_JOINER, word.rstrip(".")) for word in words)


class Lexicon:
    """The words of some languages. Where two disagree, the earlier language wins."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.languages = languages
        self.symbols = {mark: mark for mark in "\n.,:()'"} | {"//": "|", "[": "(", "]": ")"}
        self.values: dict[str, int] = {}
        self.months: dict[str, int] = {}
        self.weekdays: dict[str, int] = {}
        self.zones: dict[str, str] = {}
        self.before_hour = _listed(languages, "before_hour")
        self.durations = _listed(languages, "durations")
        self.numbering = _listed(("any",), "numbering")
        self.verbs = _listed(languages, "verbs")
        self.fillers = _listed(languages[:1], "filler")
        self.roles: dict[str, list[tuple[str, str]]] = {}
        """Triggers and their roles, by the trigger's last token, longest first."""
        self.roles_after: list[tuple[str, str]] = []
        self._triggers: dict[str, str] = {}
        self.phrases: dict[str, str] = {}
        """Entries of several words, and the single token that replaces each."""
        for zone, names in vocabulary()["zones"].items():
            self.zones |= {self._add(name, "Z"): zone for name in entries(names)}
        for code in reversed(languages):
            self._add_names(calendar_names()[code])
            self._add_names(vocabulary().get(code, {}))
            self._add_words(vocabulary().get(code, {}))
        self._add_words(vocabulary()["any"])
        for word in self.months.keys() & self.weekdays.keys():
            self.symbols[word] = "X"
        self.phrases = dict(sorted(self.phrases.items(), key=lambda item: -len(item[0])))
        unspaced = sorted((word for word in self.symbols if len(word) > 1 and has_unspaced(word)), key=len)
        self.split = _splitter(tuple(reversed(unspaced)))
        self._index_triggers()

    def _index_triggers(self) -> None:
        for trigger, role in sorted(self._triggers.items(), key=lambda item: -len(item[0])):
            last = self.phrases.get(trigger) or self.split.findall(trigger)[-1]
            self.roles.setdefault(last, []).append((trigger, role))
            if has_unspaced(trigger) and role in ("deadline", "sale", "published"):
                self.roles_after.append((trigger, role))

    def _add(self, word: str, symbol: str) -> str:
        token = word
        if not word.isalpha() and _BREAK.search(word) and any(map(str.isalpha, word)):
            token = self.phrases[word] = _BREAK.sub(_JOINER, word)
        self.symbols[token] = symbol
        return token

    def _add_names(self, entry: dict[str, Any]) -> None:
        for kind, table, symbol, first in (("months", self.months, "M", 1), ("weekdays", self.weekdays, "W", 0)):
            for key in (f"short_{kind}", kind):
                for name, value in _numbered(entry.get(key, ""), first):
                    for spelling in {name, _unaccented(name)} if len(name) > 3 else {name}:
                        table[self._add(spelling, symbol)] = value

    def _add_words(self, entry: dict[str, Any]) -> None:
        for key, text in entry.items():
            if key in SYMBOLS:
                for word in entries(text):
                    self._add(word, SYMBOLS[key])
            elif key in VALUED:
                self.values |= {self._add(word, VALUED[key][0]): VALUED[key][1] for word in entries(text)}
            elif key in NUMBERED:
                symbol, first = NUMBERED[key]
                self.values |= {self._add(word, symbol): value for word, value in _numbered(text, first)}
            elif key == "eras":
                self.values |= {self._add(word, "J"): value for word, value in text.items()}
            elif key.startswith("role_"):
                self._triggers |= dict.fromkeys(entries(text), key.removeprefix("role_"))


@cache
def _splitter(unspaced: tuple[str, ...]) -> re.Pattern[str]:
    word = rf"{_LETTER}(?:{_LETTER}|[{_MARKS}])*"
    choices = [_GLUED_HALF, _ASCII_WORD, _PUNCTUATION, rf"(?=\d)(?:{_NUMBER})", word, *unspaced, "/+", "[^ ]"]
    return re.compile(f"(?! )({'|'.join(choices)})")


@lru_cache(maxsize=64)
def lexicon_for(languages: tuple[str, ...]) -> Lexicon:
    """The shared lexicon of `languages`."""
    return Lexicon(languages)

"""The symbol that each word of some languages stands for."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TypeAlias

from eventspider.page.dates.lexer.languages import UNSPACED, date_words, has_unspaced, numbered_words
from eventspider.text.normalize import fold
from eventspider.text.vocabulary import COMMON

Trigger: TypeAlias = tuple[str, str]
"""A phrase, and the role that it gives a date beside it."""

# The symbol for each key of dates.toml. A word under two keys of one language takes the later symbol.
_PLAIN_SYMBOLS = {
    "unit": "$",
    "filler": "f",
    "from": "b",
    "at": "t",
    "at_or_range": "a",
    "range": "-",
    "and": "&",
    "bar": "|",
    "ordinal": "o",
    "hour": "U",
    "minute": "i",
    "half": "h",
    "year": "y",
    "month": "m",
    "day": "d",
    "rank": "#",
    "every": "E",
    "other": "2",
    "every_other": "K",
    "daily": "L",
    "monthly": "T",
    "doors": "D",
    "show": "G",
    "this": "Q",
    "before_age": "<",
    "after_age": ">",
}
AM, PM = 0, 12
"""The halves of the day, as the hours that they add to a time."""
_HALF_SYMBOLS = {
    "am": ("A", AM),
    "pm": ("A", PM),
    "am_before": ("B", AM),
    "pm_before": ("B", PM),
    "noon": ("N", PM),
    "midnight": ("N", AM),
}
_NUMBERED_SYMBOLS = {"days_ahead": "R", "ranks": "O", "eras": "J"}

_END_OF_LATIN = "\u0250"
_JOINER = "_"
_LETTER = rf"[^\W\d{UNSPACED}]"
_COMBINING_MARKS = (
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
_HALF_THEN_WEEKDAY = r"[ap]m(?<=\d [ap]m)(?=[a-z]{3} \d)"  # "7:30 pmfri 9:00 pm", from two elements that touch
# The next two are only short cuts: they match the usual tokens fast.
_ASCII_WORD = r"[a-z_][a-z_]*+(?![^\0-\x7f])"
_PUNCTUATION = r"[\n,.:()|&-]"
_NOT_IN_A_WORD = re.compile(rf"[^\w{_COMBINING_MARKS}]")


class DateLexicon:
    """The date words of some languages. Where two disagree, the earlier language wins."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.languages = languages
        self.symbols = {mark: mark for mark in "\n.,:()'"} | {"//": "|", "[": "(", "]": ")"}
        self.values: dict[str, int] = {}
        """What a word stands for, if it is a half of the day, a rank, an era or a word like "tomorrow"."""
        self.months: dict[str, int] = {}
        self.weekdays: dict[str, int] = {}
        """Monday is 0."""
        self.plural_weekdays: dict[str, int] = {}
        self.phrases: dict[str, str] = {}
        """Entries of several words, longest first, and the single token that replaces each."""
        self.zones: dict[str, str] = {}

        by_priority = (COMMON, *languages)
        for code in reversed(by_priority):
            for zone, names in date_words(code).get("zones", {}).items():
                self.zones |= {self._add(name, "Z"): zone for name in names}
        for code in reversed(by_priority):
            self._add_names(code)
            self._add_words(code)
        self.symbols |= dict.fromkeys(self.months.keys() & self.weekdays.keys(), "X")
        self.phrases = dict(sorted(self.phrases.items(), key=lambda item: -len(item[0])))
        unspaced = [word for word in self.symbols if len(word) > 1 and has_unspaced(word)]
        self.splitter = _splitter(tuple(sorted(unspaced, key=len, reverse=True)))
        self.two_letter_weekdays = numbered_words(COMMON, "two_letter_weekdays")
        self.weekdays = {name: number - 1 for name, number in self.two_letter_weekdays.items()} | self.weekdays
        self.roles_before, self.roles_after = self._role_triggers(by_priority)

        self.before_hour = _tokens(by_priority, "before_hour")
        self.time_labels = _tokens(by_priority, "time_labels")
        self.durations = _tokens(by_priority, "durations")
        self.verbs = _tokens(by_priority, "verbs")
        self.numbering = _tokens(by_priority, "numbering")
        self.numbering_glued = {word for code in by_priority for word in date_words(code).get("numbering_glued", ())}
        self.latest_hour: int = max(date_words(code).get("latest_hour", 0) for code in by_priority)

        main = languages[:1]
        self.fillers = _tokens(main, "filler")
        self.glued_halves = dict.fromkeys(_tokens(main, "glued_am"), AM) | dict.fromkeys(_tokens(main, "glued_pm"), PM)
        self.is_twelve_hour: bool = date_words(languages[0]).get("twelve_hour", False)

    def _add(self, word: str, symbol: str) -> str:
        """Give `word` its symbol, and return the token that stands for it."""
        token = word
        if not word.isalpha() and _NOT_IN_A_WORD.search(word) and any(map(str.isalpha, word)):
            token = self.phrases[word] = _NOT_IN_A_WORD.sub(_JOINER, word)
        self.symbols[token] = symbol
        return token

    def _add_names(self, language: str) -> None:
        for key in ("short_months", "months"):
            for name, number in numbered_words(language, key).items():
                self.months |= {self._add(spelling, "M"): number for spelling in _spellings(name)}
        for key in ("short_weekdays", "weekdays"):
            for name, number in numbered_words(language, key).items():
                self.weekdays |= {self._add(spelling, "W"): number - 1 for spelling in _spellings(name)}
        for name, number in numbered_words(language, "plural_weekdays").items():
            self.plural_weekdays[self._add(name, "V")] = number - 1

    def _add_words(self, language: str) -> None:
        words = date_words(language)
        for key, symbol in _NUMBERED_SYMBOLS.items():
            self.values |= {self._add(word, symbol): number for word, number in numbered_words(language, key).items()}
        for key, (symbol, half) in _HALF_SYMBOLS.items():
            self.values |= {self._add(word, symbol): half for word in words.get(key, ())}
        for key, symbol in _PLAIN_SYMBOLS.items():
            for word in words.get(key, ()):
                self._add(word, symbol)

    def _role_triggers(self, languages: tuple[str, ...]) -> tuple[dict[str, list[Trigger]], list[Trigger]]:
        """The triggers that stand before a date, by their last token, and those that may follow it. Longest first."""
        roles: dict[str, str] = {}
        for code in reversed(languages):
            for role, phrases in date_words(code).get("roles", {}).items():
                roles |= dict.fromkeys(phrases, role)
        before: dict[str, list[Trigger]] = {}
        after = []
        for phrase in sorted(roles, key=len, reverse=True):
            trigger = (phrase, roles[phrase])
            last_token = self.phrases.get(phrase) or self.splitter.findall(phrase)[-1]
            before.setdefault(last_token, []).append(trigger)
            if has_unspaced(phrase) and roles[phrase] in ("deadline", "sale", "published"):
                after.append(trigger)
        after += [(word, "end") for code in languages for word in date_words(code).get("end_after", ())]
        return before, after


def _spellings(name: str) -> set[str]:
    """A name in Latin letters is also written without its accents. A short one would then be too like other words."""
    return {name, fold(name)} if len(name) > 3 and name < _END_OF_LATIN else {name}


def _tokens(languages: tuple[str, ...], key: str) -> set[str]:
    """The languages' entries under `key`, each as one token."""
    words = (word for code in languages for word in date_words(code).get(key, ()))
    return {_NOT_IN_A_WORD.sub(_JOINER, word.rstrip(".")) for word in words}


@cache
def _splitter(unspaced: tuple[str, ...]) -> re.Pattern[str]:
    """The pattern of one token. Words of a script without spaces are only found if they are among `unspaced`."""
    word = rf"(?:{_LETTER}++[{_COMBINING_MARKS}]*+)++"
    choices = [_HALF_THEN_WEEKDAY, _ASCII_WORD, _PUNCTUATION, rf"(?=\d)(?:{_NUMBER})", word, *unspaced, "/+", "[^ ]"]
    return re.compile(f"(?! )({'|'.join(choices)})")


lexicon_for = lru_cache(maxsize=64)(DateLexicon)
"""The shared lexicon of some languages."""

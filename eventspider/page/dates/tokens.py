"""A text as tokens, each with a one-letter symbol for the grammar to match.

numbers   n 0-31   k 32-99   Y 2027   C 19:30   P 19.30 or 12.03   S 3/14   F 3/14/27   H 2027/03   x any other
names     M month   W weekday   X either   V "Mondays"   R "tomorrow"   Q "this"   J era   Z time zone
clock     A am, pm   B the same before its number   U "Uhr"   i minute   h half past   N noon   D doors   G show
units     y year   m month   d day   o "th"   $ money or a measure
links     - "to"   & "and"   t "at"   a either "at" or "to"   b "from"   f filler   | separator   . , : ( ) '
series    E "every"   O "second"   # 第   2 "other"   K fortnightly   L daily   T "of the month"
the rest  w any other word   ~ a line break inside a date   _ a day already read   r a series already read
"""

from __future__ import annotations

import re
from itertools import accumulate, repeat

from eventspider.page.dates.languages import languages_of
from eventspider.page.dates.lexicon import lexicon_for
from eventspider.page.layout import Span

_PLAIN = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PLAIN |= dict.fromkeys("‐‑‒–—―−─", "-") | dict.fromkeys("’‘`´", "'") | {"〜": "~", "İ": "i", "【": "(", "】": ")"}
_UNUSUAL = re.compile(f"[{''.join(_PLAIN)}]")
_LONG_PROSE = re.compile(r"[0-9\n][^0-9\n]{130,}")
_NUMERALS = "nkxP"
_LONGEST_SIGN = 3
_YEAR = r"(?:19|20)\d\d"
_NUMBERS = re.compile(
    rf"(?P<n>[0-2]?\d|3[01])|(?P<k>\d\d)|(?P<Y>{_YEAR})|(?P<C>[0-2]?\d[:hu][0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:z|[+-][\d:]+)?)"
    rf"|(?P<P>[0-3]?\d\.[0-5]?\d)|(?P<S>[0-3]?\d/[0-3]?\d)|(?P<H>{_YEAR}[./][01]?\d)"
    rf"|(?P<F>{_YEAR}[./-]\d\d?[./-]\d\d?|\d\d?(?P<mark>[./-])\d\d?(?P=mark)(?:{_YEAR}|\d\d))"
)


def fold(text: str) -> str:
    """`text` in lower case with plain dashes, quotes and digits. Every character keeps its offset."""
    return _UNUSUAL.sub(lambda match: _PLAIN[match[0]], text).lower()


class Tokens:
    """`words[i]` has the symbol `symbols[i]`. Line breaks are tokens too, and one stands at each end."""

    def __init__(self, text: str, declared_language: str) -> None:
        self.original = text
        self.text = folded = fold(text)
        self.lexicon = lexicon = lexicon_for(languages_of(folded, declared_language))
        joined = _LONG_PROSE.sub(_skim, f"\n{folded}\n")
        for phrase, token in lexicon.phrases.items():
            if phrase in joined:
                joined = _join(joined, phrase, token)
        pieces = lexicon.split.split(joined)
        self.words = pieces[1::2]
        self._offsets = list(accumulate(map(len, pieces), initial=-1))
        known = lexicon.symbols
        symbols = {word: known.get(word) or (_number(word) if word[0].isdecimal() else "w") for word in set(self.words)}
        self.symbols = "".join(map(symbols.get, self.words, repeat("w")))

    def start(self, index: int) -> int:
        """Where token `index` starts in the text."""
        return self._offsets[2 * index + 1]

    def span(self, first: int, last: int) -> Span:
        """The text from token `first` up to, but not including, token `last`."""
        return Span(self._offsets[2 * first + 1], self._offsets[2 * last])

    def touches(self, index: int) -> bool:
        """Whether no space comes before token `index`."""
        return self._offsets[2 * index] == self._offsets[2 * index + 1]

    def is_amount(self, first: int, last: int) -> bool:
        """Whether the number has its own currency or measure, as in "$10.30" but not "1/9 $10" or "Minutes 1/9"."""
        symbols = self.symbols
        if (
            symbols[first - 1] == "$"
            and len(self.words[first - 1]) <= _LONGEST_SIGN
            and symbols[first - 2] not in _NUMERALS
        ):
            return True
        return symbols[last] == "$" and not (symbols[last + 1] in _NUMERALS and self.touches(last + 1))

    def value(self, index: int) -> int:
        """The number that the word at `index` stands for."""
        return self.lexicon.values[self.words[index]]


def _skim(match: re.Match[str]) -> str:
    """Make one word of the middle of a sentence that is far from any number. Most of a page's text is such."""
    prose = match[0]
    return f"{prose[:45]} {'w' * (len(prose) - 112)} {prose[-65:]}"


def _number(word: str) -> str:
    match = _NUMBERS.fullmatch(word)
    return (match and match.lastgroup) or "x"


def _join(text: str, phrase: str, token: str) -> str:
    """Make one token of `phrase` wherever it stands as whole words."""

    def replace(match: re.Match[str]) -> str:
        start, end = match.span()
        if text[start - 1].isalpha() or (text[end].isalpha() and phrase[-1].isalpha()):
            return phrase
        return token if not text[end].isalpha() else token[:-1] + " "

    return re.sub(re.escape(phrase), replace, text)

"""A text as tokens, each with a one-letter symbol for the grammar to match.

numbers   n 0-31   k 32-99   Y 2027   C 19:30   P 19.30 or 12.03   S 3/14   F 3/14/27   H 2027/03   x any other
names     M month   W weekday   X either   V "Mondays"   R "tomorrow"   Q "this"   J era   Z time zone
clock     A am, pm   B the same before its number   U "Uhr"   i minute   h half past   N noon   D doors   G show
          j the 30 in "19 h 30"
units     y year   m month   d day   o "th"   $ money or a measure
links     - "to"   & "and"   t "at"   a either "at" or "to"   b "from"   f filler   | separator   . , : ( ) '
series    E "every"   O "second"   # 第   2 "other"   K fortnightly   L daily   T "of the month"
the rest  w any other word   ~ a line break inside a date   _ a day already read   r a series already read
          < "ages" and > "years" become w once their numbers have become x
"""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from itertools import accumulate

from eventspider.page.dates.lexer.languages import languages_of
from eventspider.page.dates.lexer.lexicon import lexicon_for
from eventspider.page.layout import Layout, Node, Span

_FULL_WIDTH = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | dict.fromkeys("‐‑‒–—―−─", "-") | dict.fromkeys("’‘`´", "'")
_PLAIN |= {"〜": "~", "İ": "i", "【": "(", "】": ")"}
_UNUSUAL = re.compile(f"[{''.join(_PLAIN)}]")
_LONG_PROSE = re.compile(r"[0-9\n][^0-9\n]{130,}")
_KEPT_AFTER_NUMBER, _KEPT_BEFORE_NUMBER = 45, 65
"""Characters of long prose that may belong to a date, or say what it is for."""
_NUMERALS = "nkxP"
_LONGEST_CURRENCY = 3
_AGES = re.compile(
    r"""(?<=<):?f?n (?:[-a&][nk])? (?![AUo~:]|[-a&][nCP][AU]|[-a]C|-n|\.?f?M(?!\.?n))  # ages 3-5, not: ages 7-9pm
    | n(?<!Mn)(?<!M\.n) [-a&][nk] (?=-?>)                                            # 3-5 years
    """,
    re.VERBOSE,
)
_WORD_BEFORE_DATE = re.compile(r"\n[wo](?=[.,]?\n?(?:[PSF]|n\.?M|Mn|n\.n\.))")
_LINK_TAGS = ("a", "button")
_YEAR = r"(?:19|20)\d\d"
_NUMBER_SYMBOLS = re.compile(
    rf"""(?P<n> [0-2]?\d | 3[01] )
    | (?P<k> \d\d )
    | (?P<Y> {_YEAR} )
    | (?P<C> [0-2]?\d[:hu][0-5]\d (?::[0-5]\d(?:\.\d+)?)? (?:z|[+-][\d:]+)? )
    | (?P<P> [0-3]?\d\.[0-5]?\d )
    | (?P<S> [0-3]?\d/[0-3]?\d )
    | (?P<H> {_YEAR}[./][01]?\d )
    | (?P<F> {_YEAR}[./-]\d\d?[./-]\d\d? | \d\d?(?P<mark>[./-])\d\d?(?P=mark)(?:{_YEAR}|\d\d) )
    """,
    re.VERBOSE,
)


def plain_lower(text: str) -> str:
    """`text` in lower case with plain dashes, quotes and digits. Unlike in `fold`, every character keeps its offset."""
    return _UNUSUAL.sub(lambda match: _PLAIN[match[0]], text).lower()


class DateTokens:
    """`words[i]` has the symbol `symbols[i]`. Line breaks are tokens too, and one stands at each end."""

    def __init__(self, text: str, declared_language: str, layout: Layout | None = None) -> None:
        self.original = text
        self.layout = layout
        self.text = plain_lower(text)
        self.lexicon = lexicon = lexicon_for(languages_of(self.text, declared_language))
        joined = _LONG_PROSE.sub(_blank_middle, f"\n{self.text}\n")
        for phrase, token in lexicon.phrases.items():
            if phrase in joined:
                joined = _join(joined, phrase, token)
        pieces = lexicon.splitter.split(joined)  # a gap, a token, a gap, and so on
        self.words = pieces[1::2]
        self._offsets = array("i", accumulate(map(len, pieces), initial=-1))  # -1 for the line break added in front
        known = lexicon.symbols
        symbols = {word: known.get(word) or _unknown_symbol(word) for word in set(self.words)}
        self.symbols = "".join(map(symbols.__getitem__, self.words))
        self.symbols = _WORD_BEFORE_DATE.sub(self._as_weekday, _without_ages(self.symbols))

    def _as_weekday(self, match: re.Match[str]) -> str:
        return "\nW" if self.words[match.start() + 1] in self.lexicon.two_letter_weekdays else match[0]

    def start(self, index: int) -> int:
        """Where token `index` starts in the text."""
        return self._offsets[2 * index + 1]

    def span(self, first: int, last: int) -> Span:
        """The text from token `first` up to, but not including, token `last`."""
        return Span(self._offsets[2 * first + 1], self._offsets[2 * last])

    def index_at(self, offset: int) -> int:
        """The first token that starts at or after `offset`."""
        return bisect_left(range(len(self.words)), offset, key=self.start)

    def link_of(self, index: int) -> Node | None:
        """The link or button whose text token `index` is in."""
        node = self.layout and self.layout.node_at(self.start(index))
        return next((box for box in (node, node and node.parent) if box and box.tag in _LINK_TAGS), None)

    def touches(self, index: int) -> bool:
        """Whether no space comes before token `index`."""
        return self._offsets[2 * index] == self._offsets[2 * index + 1]

    def is_amount(self, first: int, last: int) -> bool:
        """Whether the number has its own currency or measure, as in "$10.30" but not "1/9 $10" or "Minutes 1/9"."""
        symbols = self.symbols
        has_sign_before = symbols[first - 1] == "$" and len(self.words[first - 1]) <= _LONGEST_CURRENCY
        if has_sign_before and symbols[first - 2] not in _NUMERALS:
            return True
        return symbols[last] == "$" and not (symbols[last + 1] in _NUMERALS and self.touches(last + 1))

    def value(self, index: int) -> int:
        """The number that the word at `index` stands for."""
        return self.lexicon.values[self.words[index]]


def _without_ages(symbols: str) -> str:
    """`symbols` in which ages are neither days nor hours."""
    if "<" in symbols or ">" in symbols:
        symbols = _AGES.sub(lambda match: re.sub("[nk]", "x", match[0]), symbols)
    return symbols.replace("<", "w").replace(">", "w")


def _blank_middle(match: re.Match[str]) -> str:
    """Make one word of the middle of a sentence that is far from any number. Most of a page's text is such."""
    prose = match[0]
    before, after = prose[:_KEPT_AFTER_NUMBER], prose[-_KEPT_BEFORE_NUMBER:]
    return f"{before} {'w' * (len(prose) - len(before) - len(after) - 2)} {after}"


def _unknown_symbol(word: str) -> str:
    """The symbol of a token that the lexicon lacks."""
    if not word[0].isdecimal():
        return "w"
    match = _NUMBER_SYMBOLS.fullmatch(word)
    return (match and match.lastgroup) or "x"


def _join(text: str, phrase: str, token: str) -> str:
    """Make one token of `phrase` wherever it stands as whole words."""

    def replace(match: re.Match[str]) -> str:
        start, end = match.span()
        if text[start - 1].isalpha() or (text[end].isalpha() and phrase[-1].isalpha()):
            return phrase
        return token if not text[end].isalpha() else token[:-1] + " "

    return re.sub(re.escape(phrase), replace, text)

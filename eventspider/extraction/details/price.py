"""What it costs to attend. A price has a currency, or says that entry is free."""

from __future__ import annotations

import re
from functools import lru_cache

from eventspider.extraction.details.patterns import WORD_END, WORD_START, WORDS, Pattern, either, word
from eventspider.items import Price

_SHORT_LINE = 80
_LONGEST_LINE = 600
_LINES_OF_ONE_TABLE = 4
"""Prices this many lines apart, or fewer, belong together."""
_CONTEXT = 14
_LARGEST_SUM, _LARGEST_BARE_SUM = 9999, 999
"""In the main currencies, a larger sum is no admission; nor is one without a label, past the second limit."""
_CURRENCIES: dict[str, str] = WORDS["currencies"]
_MAIN_SIGNS = frozenset(sign for sign, code in _CURRENCIES.items() if code in ("EUR", "GBP", "USD", "CHF"))
_DOLLAR_CODE = re.compile(r"\d ?(usd|cad|aud|nzd|mxn)\b")

_SIGN = either(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_NUMBER = r"\d{1,6}(?:[.,\u202f]\d{3}){0,2}(?:[.,]\d{1,2})?(?!\d)"
_RANGE = rf" ?{either(WORDS['range_words'])} ?"
_NOT_MONEY = either(WORDS["magnitudes"], WORDS["after_time"])
_NOT_A_SUM = rf"(?![.,:/]?\d|\+(?! ?{_SIGN})| ?(?:%|{_NOT_MONEY}{WORD_END}))"
_SUM = Pattern(
    rf"{WORD_START}(?P<before>{_SIGN}) ?(?P<first>{_NUMBER}){_NOT_A_SUM}(?:{_RANGE}(?P<second>{_NUMBER}){_NOT_A_SUM})?"
    rf"|(?<![\d.,:])(?:(?P<low>{_NUMBER}){_RANGE})?(?P<high>{_NUMBER})(?:[.,][-–]{{1,2}})? ?(?P<after>{_SIGN})"
    rf"{WORD_END}(?!\d)(?! \d[\d.,]*+(?! ?{_SIGN}|:| ?{either(WORDS['after_time'], ['[+]'])}))"
)
_STEMS = tuple(sign for sign in _CURRENCIES if not any(s != sign and s in sign for s in _CURRENCIES))
_LABEL = Pattern(word(WORDS["price_labels"]))
_NOT_ADMISSION = Pattern(word(WORDS["not_admission"]))
_FREE_LABEL = Pattern(rf"\W{{0,3}}(?:{either(WORDS['price_labels'])}\W{{1,3}})?{either(WORDS['free_labels'])}\W{{0,3}}")
_FOR_SOME = f"{either(WORDS['free_for'])} (?!{either(WORDS['everyone'])})"
_FREE_PHRASE = Pattern(rf"(?<!-){word(WORDS['free_phrases'])}(?! {_FOR_SOME})")
_PARTS = re.compile(r"[|•·/]| [-–—] ")


def find_price(lines: list[str], country: str | None) -> Price | None:
    """The first price in `lines`, with the others that stand by it. `country` tells one dollar from another."""
    text = "\n".join(lines).lower()
    if signs := [stem for stem in _STEMS if stem in text]:
        sums = _first_table(text.split("\n"), signs)
        if sums:
            sign = sums[0][1]
            amounts = [amount for amount, other in sums if _CURRENCIES[other] == _CURRENCIES[sign]]
            currency = WORDS["local_currencies"].get(sign, {}).get(country or "", _CURRENCIES[sign])
            if sign == "$" and (code := _DOLLAR_CODE.search(text)):
                currency = code[1].upper()
            return Price(min=min(amounts), max=max(amounts), currency=currency)
    if stems := [stem for stem in WORDS["free_stems"] if stem in text]:
        candidates = (line for line in text.split("\n") if any(stem in line for stem in stems))
        if any(map(_says_free, candidates)):
            return Price(min=0, max=0)
    return None


def _first_table(lines: list[str], signs: list[str]) -> list[tuple[float, str]]:
    sums: list[tuple[float, str]] = []
    last = 0
    for index, line in enumerate(lines):
        if sums and index > last + _LINES_OF_ONE_TABLE:
            break
        if any(sign in line for sign in signs) and (found := _sums(line[:_LONGEST_LINE])):
            sums += found
            last = index
    return sums


@lru_cache(maxsize=1024)
def _sums(line: str) -> tuple[tuple[float, str], ...]:
    sums = []
    previous = 0
    matches = list(_SUM.re.finditer(line))
    if (
        matches
        and len(line) > _SHORT_LINE
        and not _LABEL.re.search(line, max(matches[0].start() - 50, 0), matches[0].end() + 25)
    ):
        return ()
    for found in matches:
        before = _PARTS.split(line[max(found.start() - _CONTEXT, previous) : found.start()])[-1]
        after = re.split(r"[|•·/,+(（\d]", line[found.end() : found.end() + _CONTEXT + 4])[0]
        previous = found.end() + len(after) * bool(_NOT_ADMISSION.re.match(after.strip()))
        is_surcharge = before.rstrip().endswith(("+", "＋")) and not before.rstrip()[-2:-1].isdigit()
        if not (is_surcharge or _NOT_ADMISSION.re.search(before) or _NOT_ADMISSION.re.match(after.strip())):
            numbers = filter(None, found.group("first", "second", "low", "high"))
            sums += [(amount, found["before"] or found["after"]) for n in numbers if (amount := _amount(n)) is not None]
    largest = _LARGEST_SUM if sums and _LABEL.re.search(line) else _LARGEST_BARE_SUM
    return tuple((amount, sign) for amount, sign in sums if amount <= largest or sign not in _MAIN_SIGNS)


def _amount(number: str) -> float | None:
    if number.isdecimal():
        return float(number)
    from price_parser import Price as Parsed

    return Parsed.fromstring(number).amount_float


def _says_free(line: str) -> bool:
    return bool(_FREE_PHRASE.re.search(line) or any(_FREE_LABEL.re.fullmatch(part) for part in _PARTS.split(line)))

"""The agenda's words, dates, times and prices in one locale."""

from __future__ import annotations

import tomllib
from datetime import date, time
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale
from babel.dates import format_date, format_skeleton, format_time
from babel.numbers import format_currency, format_decimal

from eventspider.items import Price


class Language:
    """Dates and numbers follow any locale. The words are English where `words.toml` lacks its language."""

    def __init__(self, locale: str) -> None:
        self._locale = Locale.parse(locale)
        self.tag = str(self._locale).replace("_", "-")
        """As HTML names the locale."""
        is_translated = self._locale.language in _translations()
        self.words_tag = self.tag if is_translated else "en"
        self.words: dict[str, Any] = _translations()[self._locale.language if is_translated else "en"]

    def category(self, category: str) -> str:
        return self.words["categories"].get(category, category)

    def day(self, day: date, style: str) -> str:
        """`style` is `full`, with the weekday, or `long`."""
        return format_date(day, style, self._locale)

    def short_day(self, day: date, today: date) -> str:
        return _by_skeleton("MMMEd" if day.year == today.year else "yMMMEd", day, self._locale)

    def month(self, day: date) -> str:
        return _by_skeleton("yMMMM", day, self._locale)

    def clock(self, hour_and_minute: str) -> str:
        """Empty for an empty time."""
        return hour_and_minute and _clock(hour_and_minute, self._locale)

    def price(self, price: Price) -> str:
        if not price.max:
            return self.words["free"]
        return "–".join(self._amount(amount, price.currency) for amount in sorted({price.min, price.max}))

    def _amount(self, amount: float, currency: str | None) -> str:
        is_whole = amount == round(amount)
        if not currency:
            return format_decimal(amount, None if is_whole else "#,##0.00", self._locale)
        pattern = self._locale.currency_formats["standard"].pattern
        pattern = pattern.replace(".00", "") if is_whole else pattern
        return format_currency(amount, currency, pattern, self._locale, currency_digits=False)


@cache
def _translations() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def _by_skeleton(skeleton: str, day: date, locale: Locale) -> str:
    return format_skeleton(skeleton, day, locale=locale)


@cache
def _clock(hour_and_minute: str, locale: Locale) -> str:
    return format_time(time.fromisoformat(hour_and_minute), "short", locale=locale)

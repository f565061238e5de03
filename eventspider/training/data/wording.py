"""How a made-up site writes days, times and stock phrases in its language."""

from __future__ import annotations

from datetime import date, time
from random import Random

from eventspider.page.dates.lexer.languages import cldr_names
from eventspider.text.vocabulary import COMMON, by_language

_TABLES = by_language("generated")
_LANGUAGES = [language for language in _TABLES if language != COMMON]
_SHARES = [_TABLES[language]["share"] for language in _LANGUAGES]


class Wording:
    """One language, with one way to write a day and one to write a time."""

    def __init__(self, random: Random, language: str | None = None) -> None:
        self._random = random
        self.language: str = language or random.choices(_LANGUAGES, _SHARES)[0]
        self._day_form, self._time_form = self.pick("days"), self.pick("times")

    def choices(self, key: str) -> list[str]:
        """The language's entries under `key`, or else the English ones; and those common to all."""
        own: list[str] = _TABLES[self.language].get(key) or _TABLES["en"][key]
        return [*own, *_TABLES[COMMON][key]]

    def pick(self, key: str) -> str:
        return self._random.choice(self.choices(key))

    def day(self, day: date, form: str | None = None) -> str:
        names = {
            "weekday": self._name("weekdays", day.weekday()),
            "wd": self._name("short_weekdays", day.weekday()),
            "month": self._name("months", day.month - 1),
            "mon": self._name("short_months", day.month - 1),
        }
        return (form or self._day_form).format(d=day.day, m=day.month, y=day.year, **names)

    def time(self, clock: time) -> str:
        half = "pm" if clock.hour >= 12 else "am"
        hours = {"H": clock.hour, "h": clock.hour % 12 or 12}
        return self._time_form.format(mm=f"{clock.minute:02}", half=half, HALF=half.upper(), **hours)

    def _name(self, key: str, index: int) -> str:
        return cldr_names()[self.language].get(key, "," * 12).split(",")[index].split("|")[0].capitalize()

"""Simple recurrence: "every Tuesday", "first and third Friday of the month", "daily"."""

from __future__ import annotations

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from eventspider.page.dates.lexer.tokens import DateTokens

_RANK = r"(?:O|n[o.]|\#n)"
_RANKS = rf"{_RANK}(?:[,&|]{{1,2}}(?:{_RANK}|n)){{0,3}}"
_DAYS = r"[WVX](?:[,&|-]{1,2}[WVX]){0,6}"
_RECURRENCE = re.compile(
    rf"""(?=[EKOVLn\#])(?:
      E?{_RANKS}{_DAYS}T               # first Friday of the month
    | E{_RANKS}{_DAYS}                 # every first and third Friday
    | (?:O|no)(?:[,&|]{_RANK})?V       # first Fridays
    | \#n(?:[,&|]\#?n)?W               # 第1金曜
    | (?:E2?|K){_DAYS}                 # every Friday, every other Friday
    | V(?:[,&|-]{{1,2}}V){{0,6}}       # Fridays and Saturdays
    | L                                # daily
    )""",
    re.VERBOSE,
)
_WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_LAST = -1


@dataclass(slots=True)
class WrittenRecurrence:
    """The repetition in tokens `first` up to `last`. Without weekdays it is daily."""

    first: int
    last: int
    weekdays: tuple[int, ...]
    ranks: tuple[int, ...]
    """Which of the month's such weekdays, from 1, or `_LAST`."""
    fortnightly: bool

    def rrule(self, until: date | None) -> str:
        """The RRULE value."""
        days = ",".join(f"{rank}{_WEEKDAY_CODES[day]}" for rank in self.ranks or ("",) for day in self.weekdays)
        parts = {
            "FREQ": "MONTHLY" if self.ranks else "WEEKLY" if self.weekdays else "DAILY",
            "INTERVAL": "2" if self.fortnightly else "",
            "BYDAY": days,
            "UNTIL": f"{until:%Y%m%d}" if until else "",
        }
        return ";".join(f"{name}={value}" for name, value in parts.items() if value)

    def falls_on(self, day: date) -> bool:
        """Whether `day` is an occurrence."""
        is_last = day.day + 7 > monthrange(day.year, day.month)[1]
        in_week = not self.ranks or (day.day + 6) // 7 in self.ranks or (is_last and _LAST in self.ranks)
        return in_week and (not self.weekdays or day.weekday() in self.weekdays)

    def next_from(self, day: date) -> date:
        """The first occurrence on or after `day`."""
        while not self.falls_on(day):
            day += timedelta(days=1)
        return day


def find_recurrences(tokens: DateTokens) -> Iterator[WrittenRecurrence]:
    """Every repetition in the text, in order."""
    lexicon = tokens.lexicon
    for match in _RECURRENCE.finditer(tokens.symbols):
        weekdays: list[int] = []
        ranks: list[int] = []
        for index, symbol in enumerate(match[0], match.start()):
            word = tokens.words[index]
            if symbol in "WXV":
                day = (lexicon.plural_weekdays if symbol == "V" else lexicon.weekdays)[word]
                if weekdays and tokens.symbols[index - 1] == "-":  # the days between the ends of "Mon-Fri"
                    weekdays += [(weekdays[-1] + step) % 7 for step in range(1, (day - weekdays[-1]) % 7)]
                weekdays.append(day)
            elif symbol == "O":
                ranks.append(tokens.value(index))
            elif symbol == "n":
                ranks.append(int(word))
        if all(rank in (_LAST, 1, 2, 3, 4, 5) for rank in ranks):
            fortnightly = "2" in match[0] or "K" in match[0]
            yield WrittenRecurrence(
                *match.span(), tuple(dict.fromkeys(weekdays)), tuple(dict.fromkeys(ranks)), fortnightly
            )

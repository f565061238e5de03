"""A day as it is written, with the parts that it leaves out still empty."""

from __future__ import annotations

from dataclasses import dataclass, fields
from datetime import date
from operator import attrgetter


@dataclass(slots=True)
class WrittenDay:
    """A day as written, in tokens `first` up to `last`. Without `day` it is a month or year heading."""

    first: int
    last: int
    form: str = ""
    """The name of the grammar's pattern that matched, or "year" for a year that heads a section."""
    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    separator: str = ""
    """Between the numbers of a numeric date: "." for dots, and "/" for any other."""
    unordered: bool = False
    """`day` and `month` are in the order written, and may have to be swapped."""
    ahead: int | None = None
    """Days after the fetch, for "tomorrow"."""
    has_year: bool = False
    short_year: bool = False
    inherited: bool = False
    ambiguous: bool = False
    from_attribute: bool = False

    def copy(self) -> WrittenDay:
        """Several times as fast as `copy.copy`."""
        return WrittenDay(*_values(self))

    @property
    def month_day(self) -> tuple[int, int]:
        """The month and the day, each 0 if it is missing."""
        return self.month or 0, self.day or 0

    def in_year(self, year: int | None) -> date | None:
        """This day in `year`, if the calendar has it."""
        return valid_day(year or 0, *self.month_day)

    def fits_weekday(self, day: date) -> bool:
        """Whether the weekday that is written, if any, is that of `day`."""
        return self.weekday in (None, day.weekday())

    def is_day(self) -> bool:
        """Whether enough is known to find it in the calendar."""
        return bool(self.day and self.month) or self.ahead is not None


_values = attrgetter(*(field.name for field in fields(WrittenDay)))


def full_year(year: int) -> int:
    """`year` with its century."""
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def valid_day(year: int, month: int, day: int) -> date | None:
    """That day, if the calendar has it."""
    try:
        return date(year, month, day) if 1900 <= year < 2200 else None
    except ValueError:
        return None

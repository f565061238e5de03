"""A day as it is written, with the parts that it leaves out still empty."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(slots=True)
class Stamp:
    """A day as written, in tokens `first` up to `last`. Without `day` it is a month or year heading."""

    first: int
    last: int
    form: str = ""
    """The name of the grammar's pattern that matched, or "year" for a year that heads a section."""
    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    mark: str = ""
    """What parts the numbers of a numeric date."""
    unordered: bool = False
    """`day` and `month` are in the order written, and may have to be swapped."""
    ahead: int | None = None
    """Days after the fetch, for "tomorrow"."""
    has_year: bool = False
    short_year: bool = False
    inherited: bool = False
    ambiguous: bool = False
    from_attribute: bool = False

    def is_day(self) -> bool:
        """Whether enough is known to find it in the calendar."""
        return bool(self.day and self.month) or self.ahead is not None


def full_year(year: int) -> int:
    """`year` with its century."""
    return year if year > 99 else year + (2000 if year < 70 else 1900)

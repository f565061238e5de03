"""The year of a date that has none.

Dates that follow each other through the calendar form a run, which takes its years as a whole. Each possible year has a
cost: its distance from the page's own time, less what the weekdays and the rest of the page say for it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from datetime import date
from math import log1p
from typing import TypeAlias

from eventspider.page.dates.context.evidence import Evidence
from eventspider.page.dates.written_day import WrittenDay

_YEARS_BACK = 12
_LONGEST_STEP = 160
"""Days between neighbours in a run."""
_SAMPLE = 12
"""Dates that speak for a long run."""
_LISTING = 5
"""Different days on a page that is kept up to date, so that its creation time says little."""
_YEAR, _MONTH = 365.25, 30.44
_SHORT_STEP = 32
"""A step of fewer days may go against its run's direction."""
_NEAR_DAYS = 330
"""How far from the page's own time a weekday may move one date out of its run."""
_LEAP_DAY = (2, 29)

# Costs. A distance of two months costs about 0.7, and one of a year about 2.
_WRONG_WEEKDAY = 5.0
_WRITTEN_ELSEWHERE = 3.0
_UNDER_YEAR_HEADING = 3.3
_IN_TITLE_OR_URL = 3.0
_LONG_AGO = 3.0
"""The most that its age counts against a year that the title, the URL or a heading announces."""
_LESSER_ANCHOR = 1.5
"""For measuring from the less telling of the fetch and the creation."""
_CREATION_WEIGHT = 1.5
_RUN_START_WEIGHT = 0.3
_DISTANCE_UNIT_DAYS = 60
_PER_DAY_BEYOND_A_YEAR = 0.01
"""Little is announced a year ahead without its year."""
_NEIGHBOUR_WEIGHT = 0.7
_PAGE_WEIGHT = 0.5
_BEFORE_FETCH, _BEFORE_CREATION = 2.0, 4.0
"""How many days ahead one day back counts as: pages announce more than they report."""


def settle_years(days: list[WrittenDay], evidence: Evidence, created: date | None, fetched: date) -> None:
    """Give a year to every date that has a day and a month."""
    yearless = [written for written in days if written.day and written.month and written.year is None]
    if not yearless:
        return
    chooser = _YearChooser(days, evidence, created, fetched)
    runs = _runs(yearless)
    runs.sort(key=lambda run: -sum(written.weekday is not None for written, _ in run))  # the surest first
    for run in runs:
        chooser.settle(run)


_Run: TypeAlias = list[tuple[WrittenDay, int]]
"""Days, each with its number of years after the first."""


def _ordinal(written: WrittenDay | date, year: int) -> float:
    """Days since year 0, roughly: this also places a day that the year lacks."""
    return year * _YEAR + ((written.month or 1) - 1) * _MONTH + (written.day or 1)


def _date_ordinal(day: date) -> float:
    return _ordinal(day, day.year)


def _runs(days: list[WrittenDay]) -> list[_Run]:
    """Cut the days into runs, each of which goes forwards or backwards through the calendar in small steps."""
    runs: list[_Run] = []
    direction = 0
    for written in days:
        if runs:
            last, offset = runs[-1][-1]
            gap = _ordinal(written, 0) - _ordinal(last, 0)
            wraps = -round(gap / _YEAR)
            step = gap + wraps * _YEAR
            way = 0 if abs(step) < _SHORT_STEP else 1 if step > 0 else -1
            if abs(step) <= _LONGEST_STEP and way * direction >= 0:
                direction = direction or way
                runs[-1].append((written, offset + wraps))
                continue
        runs.append([(written, 0)])
        direction = 0
    return runs


class _YearChooser:
    """Gives each run of one page the year that costs least."""

    def __init__(self, days: list[WrittenDay], evidence: Evidence, created: date | None, fetched: date) -> None:
        self.created, self.fetched = created or evidence.url_day, fetched
        yearless = {written.month_day for written in days if written.day and written.month and not written.year}
        self.is_kept_current = len(yearless) >= _LISTING and evidence.url_day is None
        self.named_years = evidence.named_years
        dated = [written for written in days if written.year and written.month]
        self.known_years = {key: set(years) for key, years in evidence.years.items()}
        for written in dated:
            self.known_years.setdefault(written.month_day, set()).add(written.year or 0)
        self.dated = [(written.first, _ordinal(written, written.year or 0)) for written in dated]
        self.headings = [(written.first, written.year) for written in days if written.form == "year"]
        self.announced = self.named_years | {year for _, year in self.headings}
        self.pinned: float | None = None
        """Where the weekdays of the page's best-attested run put it."""
        common = Counter(written.year for written in days if written.year).most_common(3)
        self.likely = {year for year, _ in common} | self.named_years | {(self.created or fetched).year, fetched.year}

    def settle(self, run: _Run) -> None:
        years = self._candidates(run)
        sample = run[:: len(run) // _SAMPLE + 1]
        best = min(years, key=lambda year: self._evidence_cost(sample, year) + self._distance_cost(run, year))
        for written, offset in run:
            written.year = self._corrected_by_weekday(written, best + offset)
        if self.pinned is None and run[0][0].weekday is not None:
            self.pinned = _ordinal(run[0][0], best)

    def _candidates(self, run: _Run) -> list[int]:
        first, year = run[0][0], self.fetched.year
        years = {near + step for near in self.likely for step in (-1, 0, 1)}
        years |= self.known_years.get(first.month_day, set())
        if any(written.weekday is not None or written.month_day == _LEAP_DAY for written, _ in run):
            years.update(range(year - _YEARS_BACK, year + 3))
        return sorted(years)

    def _corrected_by_weekday(self, written: WrittenDay, year: int) -> int:
        """`year`, unless the day's own weekday says that it belongs to the year before or after."""
        if written.weekday is None:
            return year
        now = _date_ordinal(self.created or self.fetched)
        for candidate in (year, year + 1, year - 1):
            day = written.in_year(candidate)
            if day and written.fits_weekday(day) and (candidate == year or abs(_date_ordinal(day) - now) < _NEAR_DAYS):
                return candidate
        return year

    def _evidence_cost(self, run: _Run, year: int) -> float:
        """What the dates themselves, the headings and the title say against `year`."""
        checked = wrong = confirmed = 0
        for written, offset in run:
            confirmed += year + offset in self.known_years.get(written.month_day, ())
            if written.weekday is not None or written.month_day == _LEAP_DAY:
                checked += 1
                day = written.in_year(year + offset)
                wrong += 2 if day is None else not written.fits_weekday(day)
        # The powers make more dates count for more, but less than in proportion.
        cost = _WRONG_WEEKDAY * wrong / (checked or 1) ** 0.5
        cost -= _WRITTEN_ELSEWHERE * confirmed / len(run) ** 0.7
        above = bisect_left(self.headings, (run[0][0].first, 0))
        if above > 0 and self.headings[above - 1][1] == year:
            cost -= _UNDER_YEAR_HEADING
        if year in self.named_years or year + run[-1][1] in self.named_years:
            cost -= _IN_TITLE_OR_URL
        return cost

    def _distance_cost(self, run: _Run, year: int) -> float:
        """How far `year` puts the run from the page's own time and from the dates beside it."""
        first, last = _ordinal(run[0][0], year), _ordinal(run[-1][0], year + run[-1][1])
        low, high = min(first, last), max(first, last)

        def apart(moment: float, past: float = 1.0) -> float:
            """The cost of the run's distance from `moment`. Each day before it counts as `past` days."""
            outside = max((moment - high) * past, low - moment, 0)
            from_start = max((moment - first) * past, first - moment)
            return log1p((outside + _RUN_START_WEIGHT * from_start) / _DISTANCE_UNIT_DAYS)

        fetched = _date_ordinal(self.fetched)
        cost = apart(fetched, _BEFORE_FETCH)
        if year in self.announced:
            cost = min(cost, _LONG_AGO)
        if self.created:
            since_creation = apart(_date_ordinal(self.created), _BEFORE_CREATION)
            if self.is_kept_current:
                cost = min(cost, since_creation + _LESSER_ANCHOR)
            else:
                cost = min(cost + _LESSER_ANCHOR, _CREATION_WEIGHT * since_creation)
        cost += max(low - fetched - 365, 0) * _PER_DAY_BEYOND_A_YEAR
        index = bisect_left(self.dated, (run[0][0].first, 0))
        if beside := self.dated[max(index - 2, 0) : index + 2]:
            cost += _NEIGHBOUR_WEIGHT * min(apart(moment) for _, moment in beside)
        if self.pinned is not None:
            cost += _PAGE_WEIGHT * apart(self.pinned)
        return cost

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

from eventspider.page.dates.evidence import Evidence, valid_day
from eventspider.page.dates.stamp import Stamp

_YEARS_BACK = 12
_LONGEST_STEP = 160
"""Days between neighbours in a run."""
_SAMPLE = 12
"""Dates that speak for a long run."""
_LISTING = 5
"""Different days on a page that is kept up to date, so that its creation time says little."""
_YEAR = 365.25

# Costs. A distance of two months costs about 0.7, and one of a year about 2.
_WRONG_WEEKDAY = 5.0
_WRITTEN_ELSEWHERE = 3.0
_UNDER_YEAR_HEADING = 3.3
_IN_TITLE_OR_URL = 3.0
_LONG_AGO = 3.0
"""The most that its age counts against a year that the title, the URL or a heading announces."""
_LESSER_ANCHOR = 1.5
_NEIGHBOUR_WEIGHT = 0.7
_PAGE_WEIGHT = 0.5
_BEFORE_FETCH, _BEFORE_CREATION = 2.0, 4.0
"""How many days ahead one day back counts as: pages announce more than they report."""


def settle_years(stamps: list[Stamp], evidence: Evidence, created: date | None, fetched: date) -> None:
    """Give a year to every stamp that has a day and a month."""
    yearless = [stamp for stamp in stamps if stamp.day and stamp.month and stamp.year is None]
    if not yearless:
        return
    judge = _Judge(stamps, evidence, created, fetched)
    runs = _runs(yearless)
    runs.sort(key=lambda run: -sum(stamp.weekday is not None for stamp, _ in run))
    for run in runs:
        judge.settle(run)


_Run: TypeAlias = list[tuple[Stamp, int]]
"""Stamps, each with its number of years after the first."""


def _ordinal(stamp: Stamp, year: int) -> float:
    """Days since year 0, roughly: this also places a day that the year lacks."""
    return year * _YEAR + ((stamp.month or 1) - 1) * 30.44 + (stamp.day or 1)


def _moment(day: date) -> float:
    return day.year * _YEAR + (day.month - 1) * 30.44 + day.day


def _runs(stamps: list[Stamp]) -> list[_Run]:
    runs: list[_Run] = []
    direction = 0
    for stamp in stamps:
        if runs:
            last, offset = runs[-1][-1]
            gap = _ordinal(stamp, 0) - _ordinal(last, 0)
            wraps = -round(gap / _YEAR)
            step = gap + wraps * _YEAR
            way = 0 if abs(step) < 32 else 1 if step > 0 else -1
            if abs(step) <= _LONGEST_STEP and way * direction >= 0:
                direction = direction or way
                runs[-1].append((stamp, offset + wraps))
                continue
        runs.append([(stamp, 0)])
        direction = 0
    return runs


class _Judge:
    def __init__(self, stamps: list[Stamp], evidence: Evidence, created: date | None, fetched: date) -> None:
        self.created, self.fetched = created or evidence.url_day, fetched
        days = {(stamp.month, stamp.day) for stamp in stamps if stamp.day and stamp.month and not stamp.year}
        self.is_kept_current = len(days) >= _LISTING and evidence.url_day is None
        self.named_years = evidence.named_years
        dated = [stamp for stamp in stamps if stamp.year and stamp.month]
        self.written = {key: set(years) for key, years in evidence.years.items()}
        for stamp in dated:
            self.written.setdefault((stamp.month or 0, stamp.day or 0), set()).add(stamp.year or 0)
        self.dated = [(stamp.first, _ordinal(stamp, stamp.year or 0)) for stamp in dated]
        self.headings = [(stamp.first, stamp.year) for stamp in stamps if stamp.form == "year"]
        self.announced = self.named_years | {year for _, year in self.headings}
        self.pinned: float | None = None
        """Where the weekdays of the page's best-attested run put it."""
        common = Counter(stamp.year for stamp in stamps if stamp.year).most_common(3)
        self.likely = {year for year, _ in common} | self.named_years | {(self.created or fetched).year, fetched.year}

    def settle(self, run: _Run) -> None:
        years = self._candidates(run)
        sample = run[:: len(run) // _SAMPLE + 1]
        best = min(years, key=lambda year: self._doubt(sample, year) + self._distance(run, year))
        for stamp, offset in run:
            stamp.year = self._checked(stamp, best + offset)
        if self.pinned is None and run[0][0].weekday is not None:
            self.pinned = _ordinal(run[0][0], best)

    def _candidates(self, run: _Run) -> list[int]:
        first, year = run[0][0], self.fetched.year
        years = {near + step for near in self.likely for step in (-1, 0, 1)}
        years |= self.written.get((first.month or 0, first.day or 0), set())
        if any(stamp.weekday is not None or (stamp.month, stamp.day) == (2, 29) for stamp, _ in run):
            years.update(range(year - _YEARS_BACK, year + 3))
        return sorted(years)

    def _checked(self, stamp: Stamp, year: int) -> int:
        """`year`, unless the stamp's own weekday says that it belongs to the year before or after."""
        for candidate in (year, year + 1, year - 1) if stamp.weekday is not None else ():
            day = valid_day(candidate, stamp.month or 0, stamp.day or 0)
            if (
                day
                and day.weekday() == stamp.weekday
                and (candidate == year or abs(_moment(day) - _moment(self.created or self.fetched)) < 330)
            ):
                return candidate
        return year

    def _doubt(self, run: _Run, year: int) -> float:
        """What the dates themselves say against `year`."""
        wrong = weekdays = written = impossible = 0
        for stamp, offset in run:
            key = (stamp.month or 0, stamp.day or 0)
            written += year + offset in self.written.get(key, ())
            if stamp.weekday is not None or key == (2, 29):
                day = valid_day(year + offset, *key)
                impossible += day is None
                weekdays += 1
                wrong += day is not None and stamp.weekday not in (None, day.weekday())
        cost = (
            _WRONG_WEEKDAY * (wrong + 2 * impossible) / (weekdays or 1) ** 0.5
            - _WRITTEN_ELSEWHERE * written / len(run) ** 0.7
        )
        above = bisect_left(self.headings, (run[0][0].first, 0))
        cost -= _UNDER_YEAR_HEADING * (above > 0 and self.headings[above - 1][1] == year)
        return cost - _IN_TITLE_OR_URL * (year in self.named_years or year + run[-1][1] in self.named_years)

    def _distance(self, run: _Run, year: int) -> float:
        """How far `year` puts the run from the page's own time and from the dates beside it."""
        first, last = _ordinal(run[0][0], year), _ordinal(run[-1][0], year + run[-1][1])
        low, high = min(first, last), max(first, last)

        def apart(moment: float, past: float = 1.0) -> float:
            outside = max((moment - high) * past, low - moment, 0)
            return log1p((outside + 0.3 * max((moment - first) * past, first - moment)) / 60)

        fetched = _moment(self.fetched)
        cost = apart(fetched, _BEFORE_FETCH)
        if year in self.announced:
            cost = min(cost, _LONG_AGO)
        if self.created:
            since_creation = apart(_moment(self.created), _BEFORE_CREATION)
            if self.is_kept_current:
                cost = min(cost, since_creation + _LESSER_ANCHOR)
            else:
                cost = min(cost + _LESSER_ANCHOR, 1.5 * since_creation)
        cost += max(low - fetched - 365, 0) / 100  # little is announced a year ahead without its year
        index = bisect_left(self.dated, (run[0][0].first, 0))
        if beside := self.dated[max(index - 2, 0) : index + 2]:
            cost += _NEIGHBOUR_WEIGHT * min(apart(moment) for _, moment in beside)
        if self.pinned is not None:
            cost += _PAGE_WEIGHT * apart(self.pinned)
        return cost

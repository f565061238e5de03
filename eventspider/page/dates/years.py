"""The year of a date that has none.

Dates that follow each other through the calendar form a run, which takes its years as a whole. Each possible year has a
cost: its distance from the page's own time, less what the weekdays and the rest of the page say for it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from datetime import date
from math import log1p

from eventspider.page.dates.days import Stamp
from eventspider.page.dates.evidence import Evidence, valid_day

_YEARS_BACK = 12
_LONGEST_STEP = 160
"""Days between neighbours in a run."""
_SAMPLE = 12
W = dict(
    weekday=5.0,
    same=3.0,
    named=1.5,
    heading=2.0,
    near=0.7,
    page=0.5,
    fetch=1.0,
    created=1.5,
    past=2.0,
    cpast=4.0,
    first=0.3,
    scale=60,
    mention=0.5,
    future=1.0,
)


def settle_years(stamps: list[Stamp], evidence: Evidence, created: date | None, fetched: date) -> None:
    """Give a year to every stamp that has a day and a month."""
    yearless = [stamp for stamp in stamps if stamp.day and stamp.month and stamp.year is None]
    if not yearless:
        return
    judge = _Judge(stamps, evidence, created or evidence.url_day, fetched)
    runs = _runs(yearless)
    runs.sort(key=lambda run: -sum(stamp.weekday is not None for stamp, _ in run))
    for run in runs:
        judge.settle(run)


_Run = list[tuple[Stamp, int]]
"""Stamps, each with its number of years after the first."""


def _ordinal(stamp: Stamp, year: int) -> float:
    return year * 365.25 + ((stamp.month or 1) - 1) * 30.44 + (stamp.day or 1)


def _moment(day: date) -> float:
    return day.year * 365.25 + (day.month - 1) * 30.44 + day.day


def _runs(stamps: list[Stamp]) -> list[_Run]:
    runs: list[_Run] = []
    direction = 0
    for stamp in stamps:
        if runs:
            last, offset = runs[-1][-1]
            gap = _ordinal(stamp, 0) - _ordinal(last, 0)
            wraps = -round(gap / 365.25)
            step = gap + wraps * 365.25
            heading = 0 if abs(step) < 32 else 1 if step > 0 else -1
            if abs(step) <= _LONGEST_STEP and heading * direction >= 0:
                direction = direction or heading
                runs[-1].append((stamp, offset + wraps))
                continue
        runs.append([(stamp, 0)])
        direction = 0
    return runs


class _Judge:
    def __init__(self, stamps: list[Stamp], evidence: Evidence, created: date | None, fetched: date) -> None:
        self.created, self.fetched = created, fetched
        self.named_years = evidence.named_years
        dated = [stamp for stamp in stamps if stamp.year and stamp.month]
        self.written = {key: set(years) for key, years in evidence.years.items()}
        for stamp in dated:
            self.written.setdefault((stamp.month or 0, stamp.day or 0), set()).add(stamp.year or 0)
        self.dated = [(stamp.first, _ordinal(stamp, stamp.year or 0)) for stamp in dated]
        self.headings = [(stamp.first, stamp.year) for stamp in stamps if stamp.year and not stamp.month]
        self.pinned: float | None = None
        """Where the weekdays of the page's best-attested run put it."""
        common = Counter(stamp.year for stamp in stamps if stamp.year).most_common(3)
        self.likely = {year for year, _ in common} | self.named_years | {(created or fetched).year}
        self._verdicts: dict[tuple[object, ...], int] = {}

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
        cost = W["weekday"] * (wrong + 2 * impossible) / (weekdays or 1) ** 0.5 - W["same"] * written / len(run) ** 0.7
        above = bisect_left(self.headings, (run[0][0].first, 0))
        cost -= W["heading"] * (above > 0 and self.headings[above - 1][1] == year)
        return cost - W["named"] * (year in self.named_years or year + run[-1][1] in self.named_years)

    def _distance(self, run: _Run, year: int) -> float:
        """How far `year` puts the run from the page's own time and from the dates beside it."""
        first, last = _ordinal(run[0][0], year), _ordinal(run[-1][0], year + run[-1][1])
        low, high = min(first, last), max(first, last)

        def apart(moment: float, past: float = 1.0) -> float:
            outside = max((moment - high) * past, low - moment, 0)
            return log1p((outside + W["first"] * max((moment - first) * past, first - moment)) / W["scale"])

        fetched = _moment(self.fetched)
        cost = W["future"] * max(low - fetched - 300, 0) / 100
        if self.created:
            cost += W["created"] * apart(_moment(self.created), W["cpast"])
        else:
            cost += W["fetch"] * apart(fetched, W["past"])
        index = bisect_left(self.dated, (run[0][0].first, 0))
        if beside := self.dated[max(index - 2, 0) : index + 2]:
            cost += W["near"] * min(apart(moment) for _, moment in beside)
        if self.pinned is not None:
            cost += W["page"] * apart(self.pinned)
        return cost

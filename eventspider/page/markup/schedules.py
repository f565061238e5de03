"""From a schema.org `Schedule` to a first date and an RRULE."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from eventspider.page.dates.durations import parse_duration
from eventspider.page.markup.values import Graph, Item, term
from eventspider.page.markup.vocabulary import FREQUENCIES, WEEKDAYS
from eventspider.recurrence.rules import clean_rule, follow

_PERIOD = re.compile(r"P([1-9]\d{0,2})([DWMY])")
_WEEKDAY = re.compile(rf"([+-]?[1-5])?({'|'.join(WEEKDAYS)})[A-Z]*")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"(?:^|T)(\d\d?:\d\d.*)")
_LONGEST_WAIT = timedelta(days=4 * 366)
_MOST_SKIPPED = 1_000


@dataclass(kw_only=True, slots=True)
class Schedule:
    """Times are as written."""

    start: str
    end: str | None = None
    recurrence: str | None = None
    skipped: list[str] = field(default_factory=list)
    """Days."""
    timezone: str | None = None


def read_schedule(graph: Graph, item: Item, event_start: str | None, today: date) -> Schedule | None:
    """None if it gives no date. Its `startDate` says from when it holds, which need not be one of its days."""
    stated_start = graph.text(item, "startDate")
    rule = _rule(graph, item)
    first = _day(stated_start) or _day(event_start) or (today if rule else None)
    if first and rule:
        last = first + min(_LONGEST_WAIT, date.max - first)
        first = next((moment.date() for moment in follow(rule, datetime.combine(first, time.min), last)), None)
    if first is None:
        return None
    start_time = _time(graph.text(item, "startTime")) or _time(stated_start) or _time(event_start)
    start = f"{first}T{start_time}" if start_time else first.isoformat()
    return Schedule(
        start=start,
        end=_end(graph, item, first, start_time, repeats=bool(rule)),
        recurrence=rule,
        skipped=sorted({day.isoformat() for text in _words(graph, item, "exceptDate") if (day := _day(text))})[
            :_MOST_SKIPPED
        ],
        timezone=_zone(graph.text(item, "scheduleTimezone")),
    )


def _rule(graph: Graph, item: Item) -> str | None:
    weekdays = [
        found.groups() for name in _words(graph, item, "byDay") if (found := _WEEKDAY.fullmatch(term(name).upper()))
    ]
    weeks = _numbers(graph, item, "byMonthWeek", 5)
    month_days, months = _numbers(graph, item, "byMonthDay", 31), _numbers(graph, item, "byMonth", 12)
    is_by_month = bool(month_days or (weekdays and weeks) or any(rank for rank, _ in weekdays))
    frequency, interval = _frequency(graph.text(item, "repeatFrequency") or "")
    if is_by_month and not (frequency == "YEARLY" and months):
        frequency, interval = "MONTHLY", interval if frequency == "MONTHLY" else 1
    if not (frequency := frequency or ("WEEKLY" if weekdays else None)):
        return None
    last_day, count = _day(graph.text(item, "endDate")), graph.number(item, "repeatCount") or 0
    parts = {
        "FREQ": frequency,
        "INTERVAL": interval > 1 and interval,
        "BYDAY": ",".join(f"{week}{name}" for rank, name in weekdays for week in ([rank] if rank else weeks or [""])),
        "BYMONTHDAY": ",".join(month_days),
        "BYMONTH": ",".join(months),
        "UNTIL": last_day and f"{last_day:%Y%m%d}",
        "COUNT": not last_day and 1 <= count <= 10_000 and int(count),
    }
    return clean_rule(";".join(f"{name}={value}" for name, value in parts.items() if value))


def _frequency(text: str) -> tuple[str | None, int]:
    """From a duration such as `P2W`, or a word such as `Weekly`."""
    if not (period := _PERIOD.fullmatch(text.upper())):
        word = term(text).upper()
        return word if word in FREQUENCIES.values() else None, 1
    count, unit = int(period[1]), period[2]
    return ("WEEKLY", count // 7) if unit == "D" and not count % 7 else (FREQUENCIES[unit], count)


def _end(graph: Graph, item: Item, first: date, start_time: str | None, repeats: bool) -> str | None:
    """Of the first date. In a schedule that repeats, `endDate` ends the series."""
    last = first if repeats else _day(graph.text(item, "endDate")) or first
    end_time = _time(graph.text(item, "endTime"))
    if start_time and end_time:
        is_overnight = last == first < date.max and _minutes(end_time) < _minutes(start_time)
        return f"{last + timedelta(days=is_overnight)}T{end_time}"
    if start_time and first.year < 9000 and (length := parse_duration(graph.text(item, "duration") or "")):
        end = datetime.combine(first, time.min) + timedelta(minutes=_minutes(start_time)) + length
        return end.isoformat(timespec="minutes")
    return last.isoformat() if last > first else None


def _words(graph: Graph, item: Item, key: str) -> list[str]:
    """A property's values, which sites also join with commas."""
    texts = (
        graph.text({key: value}, key, inner="url") or graph.text({key: value}, key) for value in graph.values(item, key)
    )
    return [word for text in texts if text for word in text.replace(",", " ").split()]


def _numbers(graph: Graph, item: Item, key: str, most: int) -> list[str]:
    words = _words(graph, item, key)
    return [str(int(word)) for word in words if re.fullmatch(r"-?\d\d?", word) and 0 < abs(int(word)) <= most]


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(found[0]) if (found := _DAY.match(text or "")) else None
    except ValueError:
        return None


def _time(text: str | None) -> str | None:
    return found[1] if (found := _TIME.search(text or "")) else None


def _minutes(clock: str) -> int:
    hours, _, rest = clock.partition(":")
    return int(hours) * 60 + int(rest[:2])


def _zone(name: str | None) -> str | None:
    try:
        return ZoneInfo(name).key if name and "/" in name else None
    except (KeyError, ValueError, OSError):
        return None

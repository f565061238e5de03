"""When a record says that its event is, from keys that may each hold a day, a time or both, in any notation."""

from __future__ import annotations

import datetime as dt
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from functools import cache
from typing import NamedTuple

from eventspider.extraction.sources.data.records.fields import Fields, Scalar, Value
from eventspider.extraction.sources.data.records.keys import EVENT_KINDS
from eventspider.page.dates import Mention, read_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.markup.values import plain
from eventspider.text.iso import MIDNIGHT, ONE_DAY, Moment, is_iso, parse_iso

UTC = dt.timedelta(0)

_YEARS = range(1971, 2200)
_LONGEST_DATE = 120
_EPOCH_SECONDS = range(10**9, 4 * 10**9)
_EPOCH = re.compile(r"(?:/Date\()?(\d{10})(?:\d{3})?(?:\.\d+)?(?:(?:[+-]\d{4})?\)/)?")
_CLOCK = re.compile(r"T?(\d\d?)(?::(\d\d)(?::\d\d(?:\.\d+)?)?|(?<=\d\d)(\d\d))? ?(?:([ap])\.?m\.?)?", re.I)
_MAIL_DATE = re.compile(r"(?:\w{3},? )?\d\d? \w{3} \d{4} \d\d:\d\d(?::\d\d)? (?:[+-]\d{4}|[A-Z]{1,3})")
_SCRIPT_DATE = re.compile(r"^\w{3} (\w{3}) (\d\d) (\d{4} [\d:]{8}) GMT([+-]\d{4})(?: \(.*\))?$")
_DECORATION = re.compile(r"^\$D|\[[\w/+-]+\]$")  # React's mark of a date, and a zone's name after the offset


class Written(NamedTuple):
    """One value. An `offset` of `UTC` is only what it claims."""

    day: dt.date | None = None
    time: dt.time | None = None
    offset: dt.timedelta | None = None
    mention: Mention | None = None
    """If it was written in words, which may also give an end."""

    @property
    def moment(self) -> Moment:
        assert self.day
        return Moment(self.day, self.time and self.time.replace(second=0), self.offset)


@dataclass(frozen=True, slots=True)
class Stated:
    """A start or an end."""

    moment: Moment
    clock: dt.time | None = None
    """The local time, where a key of its own gives it beside a `moment` in UTC."""

    @property
    def is_utc(self) -> bool:
        return self.moment.offset == UTC


@dataclass(frozen=True, kw_only=True, slots=True)
class Times:
    start: Stated
    end: Stated | None = None
    doors: Stated | None = None
    is_all_day: bool = False


class Dating(NamedTuple):
    """A record's times, and what their keys say for its being an event."""

    times: Times
    source: Value | None
    """The value that gave the day; None if the record has it from the group that it stands in."""
    is_called_start: bool
    has_own_clock: bool
    """Whether the time of day has a key of its own."""


class TimeReader:
    """Reads the times in one page or response."""

    def __init__(self, document: Document, hints: Hints) -> None:
        self._document = document
        self._hints = hints
        self.today = document.fetched_at.date()
        self._in_words = cache(self._read_words)

    def dating(self, fields: Fields, day: dt.date | None, is_post: bool) -> Dating | None:
        """`day` is that of the record's group. `is_post`: its own plain `date` is the day of posting."""
        starts = fields.values("start")
        dates = [one for one in fields.values("date") if one.within or "event" in one.kinds or not is_post]
        if any(not one.is_prefixed for one in dates):
            starts = [one for one in starts if not one.is_prefixed or one.kinds & EVENT_KINDS]
        if not starts and not dates:
            return None
        doors = fields.values("doors")
        called, plain_dates = self._read_all(starts), self._read_all(dates)
        plain_dates = [(value, one) for value, one in plain_dates if not (one.time and one.time.second)]  # timestamps
        dated = [pair for pair in called if pair[1].day] or [pair for pair in plain_dates if pair[1].day]
        clocks = [one for _, one in called + plain_dates if one.day is None]
        written = [one for _, one in dated] + clocks
        if (start := _combined(written, day)) is None:
            return None
        opening = _combined([one for _, one in self._read_all(doors)], start.moment.day)
        if opening and start.moment.time is None and opening.moment.day == start.moment.day:
            start = opening
        words = next((one.mention for one in written if one.mention and one.mention.time), None)
        words = words or (written[0].mention if written else None)
        end = self._end(fields, start) or (_end_in(words, start.moment.day) if words else None)
        if words and words.doors and not opening:
            opening = Stated(Moment(start.moment.day, words.doors))
        times = Times(start=start, end=end, doors=opening, is_all_day=fields.is_set("all_day"))
        return Dating(times, dated[0][0] if dated else None, bool(called), bool(clocks))

    def day_in(self, value: Scalar) -> dt.date | None:
        """Of a value that is not written in words."""
        written = read_notation(value)
        return written.day if written else None

    def _end(self, fields: Fields, start: Stated) -> Stated | None:
        written = [one for _, one in self._read_all(fields.values("end"))]
        end = _combined(written, start.moment.day)
        if end and start.is_utc and not any(one.day for one in written):  # the start's local day is not known yet
            return Stated(start.moment, end.moment.time)
        return end

    def _read_all(self, values: list[Value]) -> list[tuple[Value, Written]]:
        """Words are slow to read, so they are read only for what the other values lack."""
        read = [(value, read_notation(value.value)) for value in values]
        known = [one for _, one in read if one]
        if not (any(one.day for one in known) and any(one.time not in (None, MIDNIGHT) for one in known)):
            read = [(value, one or self._in_words(value.value)) for value, one in read]
        return [(value, marked) for value, one in read if one and (marked := _with_utc_key(one, value))]

    def _read_words(self, value: Scalar) -> Written | None:
        if not isinstance(value, str) or len(value) > _LONGEST_DATE or not any(map(str.isdigit, value)):
            return None
        mentions = read_dates([plain(value)], self._document, self._hints)[0]
        dated = next((one for one in mentions if one.day and not one.relative), None)
        timed = next((one for one in mentions if one.time is not None), None)
        if dated and timed:
            dated = replace(dated, time=timed.time, end_time=timed.end_time, doors=timed.doors)
        mention = dated or (timed and replace(timed, day=None))
        return Written(mention.day, mention.time, mention=mention) if mention else None


def _with_utc_key(written: Written, value: Value) -> Written | None:
    """A key such as `utc_start` gives the offset. A day or a time alone under such a key says nothing local."""
    is_called_utc = "utc" in value.kinds or (value.within and value.within[-1].get("timeZone") == "UTC")
    if not is_called_utc or written.offset is not None:
        return written
    return written._replace(offset=UTC) if written.day and written.time is not None else None


def read_notation(value: Scalar) -> Written | None:
    """ISO 8601, an epoch in seconds or milliseconds, a date as mail or JavaScript writes it, or a time of day."""
    if isinstance(value, bool):
        return None
    text = _DECORATION.sub("", str(value)[:_LONGEST_DATE].strip())
    moment = None
    if epoch := _EPOCH.fullmatch(text):
        if int(epoch[1]) in _EPOCH_SECONDS:
            moment = Moment.of(dt.datetime.fromtimestamp(int(epoch[1]), dt.UTC))
    elif clock := _CLOCK.fullmatch(text):
        return _read_clock(clock) if isinstance(value, str) else None
    elif is_iso(text):
        moment = parse_iso(text) or Moment(dt.date.min)
    elif _MAIL_DATE.fullmatch(text := _SCRIPT_DATE.sub(r"\2 \1 \3 \4", text)):
        with suppress(ValueError):
            moment = Moment.of(parsedate_to_datetime(text))
    if moment is None:
        return None
    return Written(*moment) if moment.day.year in _YEARS else Written()


def _read_clock(found: re.Match[str]) -> Written:
    hour, minutes, half = int(found[1]), found[2] or found[3], (found[4] or "").lower()
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    is_time = (minutes or half) and hour < 24 and int(minutes or 0) < 60
    return Written(time=dt.time(hour, int(minutes or 0))) if is_time else Written()


def _combined(written: list[Written], day: dt.date | None) -> Stated | None:
    """The most exact reading of several values for one start or end. A time alone is on `day`."""
    dated = [one for one in written if one.day]
    dated.sort(key=lambda one: one.mention is not None)
    moments = [one.moment for one in dated if abs(one.moment.day - dated[0].moment.day) <= ONE_DAY]
    clock = next((one.time.replace(second=0) for one in written if not one.day and one.time is not None), None)
    local = [moment for moment in moments if moment.offset != UTC]
    timed = [moment for moment in local if moment.time not in (None, MIDNIGHT)]
    instant = next((moment for moment in moments if moment.offset == UTC), None)
    if timed:
        return Stated(max(timed, key=lambda moment: moment.offset is not None))
    if clock is not None and (local or (day and not instant)):
        return Stated(Moment(local[0].day if local else day or dt.date.min, clock))
    if instant and not (local and instant.wall == local[0].wall):
        return Stated(instant, clock)
    return Stated(local[0]) if local else None


def _end_in(words: Mention, day: dt.date) -> Stated | None:
    return Stated(Moment(words.end_day or day, words.end_time)) if words.end_day or words.end_time else None

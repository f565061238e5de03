"""The time zones that a calendar names. Each calendar has its own, as two may mean different things by one name."""

from __future__ import annotations

import re
from datetime import datetime, tzinfo
from functools import cache, lru_cache
from io import StringIO
from zoneinfo import ZoneInfo, available_timezones

from dateutil.tz import tzical

from eventspider.extraction.sources.feed.syntax import Component
from eventspider.recurrence.rules import clean_rule, times_a_day

_DISPLAY_OFFSET = re.compile(r"^\((?:UTC|GMT)[^)]*\)\s*", re.I)
_ABBREVIATION = re.compile(r"[A-Z]{1,4}T|Z|(?:ETC/)?(?:UTC|GMT|UCT|ZULU|UNIVERSAL)(?:[ +-].{0,6})?")
_OBSERVANCE_PROPERTIES = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE")
_DISPLAY_NAMES = {
    "eastern time": "America/New_York",
    "central time": "America/Chicago",
    "mountain time": "America/Denver",
    "pacific time": "America/Los_Angeles",
    "atlantic time": "America/Halifax",
    "alaska": "America/Anchorage",
    "arizona": "America/Phoenix",
    "hawaii": "Pacific/Honolulu",
    "indiana": "America/Indiana/Indianapolis",
    "newfoundland": "America/St_Johns",
    "saskatchewan": "America/Regina",
    "edinburgh": "Europe/London",
    "bern": "Europe/Zurich",
    "brasilia": "America/Sao_Paulo",
    "beijing": "Asia/Shanghai",
    "chennai": "Asia/Kolkata",
    "mumbai": "Asia/Kolkata",
    "new delhi": "Asia/Kolkata",
    "osaka": "Asia/Tokyo",
    "sapporo": "Asia/Tokyo",
    "wellington": "Pacific/Auckland",
}
"""What Outlook and Rails call zones, where that is not the city in the IANA name."""


class Zones:
    def __init__(self, calendar: Component) -> None:
        self._definitions = {zone.text("TZID").strip('"'): zone for zone in calendar.named("VTIMEZONE")}
        self._found: dict[str, tzinfo | None] = {}
        self.stated = iana_name(calendar.text("X-WR-TIMEZONE") or calendar.text("TIMEZONE-ID"))
        """The zone that the calendar gives as its own."""
        names = {iana_name(name) for name in self._definitions}
        self.implied = names.pop() if len(names) == 1 else None
        """The only zone that it defines."""

    def find(self, tzid: str) -> tzinfo | None:
        """The zone that a TZID means; None if its times are best read as the venue's own.

        That goes for UTC, which a site writes whose zone was never set, and for EST and the like, which sites
        write all the year round.
        """
        if tzid not in self._found:
            if name := iana_name(tzid):
                self._found[tzid] = ZoneInfo(name)
            elif tzid in self._definitions and not _ABBREVIATION.fullmatch(tzid.upper()):
                self._found[tzid] = _defined(self._definitions[tzid])
            else:
                self._found[tzid] = None
        return self._found[tzid]


@lru_cache(maxsize=1024)
def iana_name(text: str) -> str | None:
    """The IANA name of a place's zone, from any common way to write it. UTC is no place's."""
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    name = _DISPLAY_OFFSET.sub("", text.strip('" ')[:200])
    if _ABBREVIATION.fullmatch(name.upper()):
        return None
    segments = name.lower().split("/")
    spellings = [
        *("/".join(segments[at:]) for at in range(len(segments))),  # as in /mozilla.org/20050126_1/Europe/Berlin
        WINDOWS_TO_OLSON.get(name.rstrip("0123456789 "), "").lower(),
        *(part.partition("(")[0].strip() for part in name.lower().split(",")),
    ]
    return next(filter(None, map(_known_names().get, spellings)), None)


@cache
def _known_names() -> dict[str, str]:
    """IANA names by their lower-case spellings, and by their cities."""
    names = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    cities = {name.rpartition("/")[2].replace("_", " ").lower(): name for name in names}
    cities.pop("central", None)  # also of Canada and Australia
    return cities | _DISPLAY_NAMES | {name.lower(): name for name in names}


def _defined(zone: Component) -> tzinfo | None:
    """The zone that a VTIMEZONE defines, or None if it is malformed."""
    lines = ["BEGIN:VTIMEZONE", "TZID:defined"]
    for observance in zone.children:
        rules = [found.value for found in observance.all("RRULE")]
        if not all("FREQ=YEARLY" in (clean_rule(rule) or "") and times_a_day(rule) == 1 for rule in rules):
            return None
        lines.append(f"BEGIN:{observance.name}")
        lines += [f"{name}:{found.value.strip()}" for name in _OBSERVANCE_PROPERTIES for found in observance.all(name)]
        lines.append(f"END:{observance.name}")
    try:
        defined: tzinfo | None = tzical(StringIO("\n".join([*lines, "END:VTIMEZONE"]))).get()
        datetime.now(defined).utcoffset()  # an offset out of range shows only in use
    except (ValueError, TypeError, OverflowError, IndexError):
        return None
    return defined

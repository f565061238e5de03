"""The time zones that a calendar names. Each calendar has its own, as two may mean different things by one name."""

from __future__ import annotations

from datetime import datetime, tzinfo
from io import StringIO
from zoneinfo import ZoneInfo

from dateutil.tz import tzical

from eventspider.extraction.sources.feed.syntax import Component
from eventspider.recurrence.rules import clean_rule, times_a_day
from eventspider.text.zones import ABBREVIATION, iana_name

_OBSERVANCE_PROPERTIES = ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE")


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
            elif tzid in self._definitions and not ABBREVIATION.fullmatch(tzid.upper()):
                self._found[tzid] = _defined(self._definitions[tzid])
            else:
                self._found[tzid] = None
        return self._found[tzid]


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

"""The names of time zones."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from zoneinfo import available_timezones

_DISPLAY_OFFSET = re.compile(r"^\((?:UTC|GMT)[^)]*\)\s*", re.I)
ABBREVIATION = re.compile(r"[A-Z]{1,4}T|Z|(?:ETC/)?(?:UTC|GMT|UCT|ZULU|UNIVERSAL)(?:[ +-].{0,6})?")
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


@lru_cache(maxsize=1024)
def iana_name(text: str) -> str | None:
    """The IANA name of a place's zone, from any common way to write it. UTC is no place's."""
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    name = _DISPLAY_OFFSET.sub("", text.strip('" ')[:200])
    if ABBREVIATION.fullmatch(name.upper()):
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

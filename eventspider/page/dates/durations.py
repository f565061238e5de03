"""Lengths of time as ISO 8601 and iCalendar write them."""

from __future__ import annotations

import re
from datetime import timedelta

_UNITS = ("weeks", "days", "hours", "minutes", "seconds")
_DURATION = re.compile(r"\+?P(?:(\d{1,4})W)?(?:(\d{1,5})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,7})M)?(?:(\d{1,8})S)?)?")


def parse_duration(text: str) -> timedelta | None:
    """Such as `PT2H30M`. None for months and years, whose length varies."""
    found = _DURATION.fullmatch(text.strip().upper())
    return found and timedelta(**{unit: int(number or 0) for unit, number in zip(_UNITS, found.groups(), strict=True)})

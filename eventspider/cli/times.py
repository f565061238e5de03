"""Days and times as they are typed on the command line."""

from __future__ import annotations

import argparse
import re
from datetime import date, datetime, time, timedelta

_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


def day_ahead(text: str) -> date:
    """A day, or a span from today."""
    text = text.strip().lower()
    if text in _NAMED_DAYS:
        return date.today() + timedelta(days=_NAMED_DAYS[text])
    try:
        return date.today() + span if (span := _duration(text)) is not None else date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day such as 2027-03-06, tomorrow or 7d") from None


def moment_ago(text: str) -> datetime:
    """A time, or a span before now. A time without an offset is on this computer's clock."""
    text = text.strip().lower()
    try:
        if (span := _duration(text)) is not None:
            return datetime.now().astimezone() - span
        if text in _NAMED_DAYS:
            return datetime.combine(day_ahead(text), time.min).astimezone()
        return datetime.fromisoformat(text.upper()).astimezone()
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 2027-03-06T02:00, yesterday or 12h") from None


def _duration(text: str) -> timedelta | None:
    match = re.fullmatch(r"\+?(\d{1,4}) ?([hdw])", text)
    return match and timedelta(**{_UNITS[match[2]]: int(match[1])})

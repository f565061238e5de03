"""An example's values as a user types them."""

from __future__ import annotations

import datetime as dt
from contextlib import suppress

from eventspider.errors import EventspiderError
from eventspider.site.examples import ExampleEvent
from eventspider.text.normalize import clean

_TIME_FORMATS = ("%H:%M", "%H:%M:%S", "%H.%M", "%I:%M%p", "%I.%M%p", "%I%p")


def example_event(title: str, day: str, time: str, place: str) -> ExampleEvent:
    """The time and the place may be empty. Raises `EventspiderError`."""
    if not _text(title):
        raise EventspiderError("the title is empty")
    return ExampleEvent(_text(title), _day(day), _time(time) if time.strip() else None, _text(place) or None)


def _text(typed: str) -> str:
    return clean(typed.encode("utf-8", "replace").decode())  # a command line can hold lone surrogates


def _day(typed: str) -> dt.date:
    try:
        return dt.datetime.strptime(typed.strip(), "%Y-%m-%d").date()
    except ValueError:
        raise EventspiderError(f"{typed!r} is not a day such as 2027-01-08") from None


def _time(typed: str) -> dt.time:
    for pattern in _TIME_FORMATS:
        with suppress(ValueError):
            return dt.datetime.strptime("".join(typed.split()), pattern).time().replace(second=0)
    raise EventspiderError(f"{typed!r} is not a time such as 21:00 or 9pm")

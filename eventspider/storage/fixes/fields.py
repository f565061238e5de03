"""The fields that can be fixed: reading their values, and putting them on an event."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any
from zoneinfo import ZoneInfo

from eventspider.consolidation.own_pages import starts_agree
from eventspider.errors import EventspiderError
from eventspider.items import CATEGORIES, Event, Location, date_of, day_of, event_from_dict, minute_of, time_of
from eventspider.records import Json


def parse_fields(texts: Mapping[str, str]) -> Json:
    """Check values as a user types them. An empty one removes the field."""
    values: Json = {}
    for name, text in texts.items():
        if name not in FIXABLE:
            close = get_close_matches(name, FIXABLE, 1) or [known for known in FIXABLE if known.endswith(f".{name}")]
            hint = f"did you mean {close[0]}?" if close else f"use one of {', '.join(FIXABLE)}"
            raise EventspiderError(f"cannot fix {name!r}: {hint}")
        parse, expected = FIXABLE[name]
        if not text.strip() and name in ("title", "start", "status"):
            raise EventspiderError(f"{name} cannot be empty")
        try:
            values[name] = parse(text.strip()) if text.strip() else None
        except (ValueError, KeyError, OSError, TypeError):
            raise EventspiderError(f"{name} cannot be {text!r}: give {expected}") from None
    return values


def as_text(value: Any) -> str:
    """One of the values that `parse_fields` gives, as it takes them."""
    if isinstance(value, dict):
        amounts = (f"{amount:.2f}".removesuffix(".00") for amount in sorted({value["min"], value["max"]}))
        return f"{'-'.join(amounts)} {value['currency'] or ''}".strip()
    return "" if value is None else str(value)


def apply_fix(event: Event, fields: Json) -> Event:
    values = event.to_dict()
    for name, value in fields.items():
        outer, _, inner = name.partition(".")
        values[outer] = (values[outer] or {}) | {inner: value} if inner else value
    if "location.city" in fields and "location.lat" not in fields:  # they were the wrong city's
        values["location"] |= {"lat": None, "lon": None}
    fixed = event_from_dict(values)
    if fixed.location:
        fixed.location.online = bool(fixed.location.online)
        fixed.location = None if fixed.location == Location() else fixed.location
    if "start" in fields:
        moved: Json = {
            name: moved_with_start(getattr(event, name), event.start, fixed.start) for name in ("end", "doors")
        }
        fixed = replace(fixed, **{name: value for name, value in moved.items() if name not in fields})
    if fields.keys() & {"start", "end", "doors", "timezone"}:
        zoned = {name: _in_zone(getattr(fixed, name), fixed.timezone) for name in ("start", "end", "doors")}
        fixed = replace(fixed, **zoned)
    return fixed


def checked(event: Event) -> Event:
    """Raises `EventspiderError` if a user's values contradict each other."""
    if event.end and minute_of(event.end) < event.start_minute and not starts_agree(event.start, event.end):
        raise EventspiderError(f"the event would end ({event.end}) before it starts ({event.start})")
    return event


def moved_with_start(moment: str | None, old_start: str, new_start: str) -> str | None:
    """An end or doors time goes with the start to its new day, and is dropped if the start's time changes."""
    if not moment or (time_of(moment) and time_of(old_start) != time_of(new_start)):
        return None
    with suppress(OverflowError):
        new_day = date_of(moment) + (date_of(new_start) - date_of(old_start))
        return new_day.isoformat() + moment.removeprefix(day_of(moment))
    return None


def _in_zone(moment: str | None, zone: str | None) -> Any:
    if not moment or not zone or not time_of(moment):
        return moment
    return datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone)).isoformat()


def _moment(text: str) -> str:
    """Wall-clock time at the venue, so without an offset of its own."""
    if len(text) <= len("2027-03-06"):
        return date.fromisoformat(text).isoformat()
    text = re.sub(r"[ T]+(\d:)", r"T0\1", text)  # 9:00
    return datetime.fromisoformat(text).replace(tzinfo=None).isoformat(timespec="seconds")


def _rule(text: str) -> str:
    from dateutil.rrule import rrulestr

    rule = text.upper().removeprefix("RRULE:")
    rrulestr(_matching(r"[A-Z0-9=;,+-]+")(rule), ignoretz=True)
    return rule


def _price(text: str) -> Json:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d\d?)?)(?: ?- ?(\d{1,9}(?:\.\d\d?)?))? ?([A-Z]{3})?", text.upper())
    if not found or float(found[1]) > float(found[2] or found[1]):
        raise ValueError(text)
    return {"min": float(found[1]), "max": float(found[2] or found[1]), "currency": found[3]}


def _matching(pattern: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(text)
        return text

    return parse


def _degrees(most: int) -> tuple[Callable[[str], float], str]:
    def parse(text: str) -> float:
        if not abs(float(text)) <= most:
            raise ValueError(text)
        return float(text)

    return parse, f"degrees from -{most} to {most}"


def _choice(*choices: str) -> tuple[Callable[[str], str], str]:
    return lambda text: choices[choices.index(text.lower())], f"one of {', '.join(choices)}"


_TEXT = (str, "text")
_MOMENT = (_moment, "a day or a day and time, as in 2027-03-06 or 2027-03-06T20:00")
_URL = (_matching(r"https?://\S+"), "an http or https URL")

FIXABLE: dict[str, tuple[Callable[[str], Any], str]] = {
    "title": _TEXT,
    "start": _MOMENT,
    "end": _MOMENT,
    "doors": _MOMENT,
    "recurrence": (_rule, "an RRULE, as in FREQ=WEEKLY;BYDAY=TU"),
    "timezone": (lambda text: ZoneInfo(text).key, "an IANA name, as in Europe/Berlin"),
    "status": _choice("scheduled", "cancelled", "postponed"),
    "category": _choice(*CATEGORIES),
    "description": _TEXT,
    "price": (_price, "an amount or a range, as in 0, 12 EUR or 10-25 USD"),
    "url": _URL,
    "ticket_url": _URL,
    "image": _URL,
    "location.name": _TEXT,
    "location.address": _TEXT,
    "location.city": _TEXT,
    "location.region": _TEXT,
    "location.postal_code": _TEXT,
    "location.country": (lambda text: _matching("[A-Z]{2}")(text.upper()), "a two-letter code"),
    "location.lat": _degrees(90),
    "location.lon": _degrees(180),
    "location.online": (lambda text: {"true": True, "false": False}[text.lower()], "true or false"),
}
"""Each field that can be fixed, with its parser and what that expects."""

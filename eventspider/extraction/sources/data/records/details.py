"""From an object's fields to a record: its place, status, links and rule."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

from eventspider.extraction.sources.data.records.fields import Fields
from eventspider.extraction.sources.data.records.keys import WORDS, kinds_of
from eventspider.extraction.sources.data.records.record import Record
from eventspider.extraction.sources.data.records.times import TimeReader, Times
from eventspider.items import Location, Status
from eventspider.page.markup.values import listed, plain
from eventspider.page.markup.vocabulary import WEEKDAYS
from eventspider.recurrence.rules import clean_rule
from eventspider.text.normalize import letters
from eventspider.text.zones import iana_name

Found = TypeVar("Found")

_SHORTEST_UID = 4
"""A shorter id may be no more than a row's number."""
_LINE_BREAK = re.compile(r"\s*(?:<br\s*/?>|</p>\s*<p>|\n)\s*", re.I)
_RULE = re.compile(r"FREQ=[\w=;,+-]+|(?<=RRULE:)[\w=;,+-]+", re.I)
_SLUG = re.compile(r"[\w-]+")


def to_record(title: str, times: Times, chain: list[Fields], place: Fields | None, reader: TimeReader) -> Record:
    """`chain`: the object that has the times, then those that it is an occurrence of. `place`: the venue above them."""
    own = chain[0]
    platform = _platform(chain)

    def first(read: Callable[[Fields], Found | None]) -> Found | None:
        return next(filter(None, map(read, chain)), None)

    location = first(_location) or (_location(place) if place else None)
    if location and [location.lat, location.lon] == platform.get("unset_coordinates"):
        location.lat = location.lon = None
    if any(fields.is_set("online") or fields.says("place_type", "online") for fields in chain):
        location = location or Location()
        location.online = True
    uid = own.text("id")
    return Record(
        title=title,
        times=times,
        timezone=first(zone_in),
        is_utc_true=False if platform.get("false_utc") else None,
        recurrence=_rule(own, times.start.moment.day, reader),
        skipped=list(_skipped(own, reader)),
        status=first(lambda fields: _status(fields, platform)) or "scheduled",
        is_private=any(fields.is_set("hidden") or _is_withheld(fields) for fields in chain),
        location=location,
        description=first(lambda fields: next((text for text in fields.texts("description") if text != title), None)),
        price=first(lambda fields: fields.text("price")),
        is_free=any(fields.is_set("free") for fields in chain),
        url=first(lambda fields: link_in(fields, "url", platform.get("link_base"))),
        image=first(lambda fields: link_in(fields, "image")),
        ticket_url=first(lambda fields: link_in(fields, "ticket_url")),
        uid=uid if uid and len(uid) >= _SHORTEST_UID else None,
    )


def zone_in(fields: Fields) -> str | None:
    return next(filter(None, map(iana_name, fields.strings("zone"))), None)


def link_in(fields: Fields, field: str, base: str | None = None) -> str | None:
    """A bare name is no link, unless the platform's `base` is known."""
    for text in fields.strings(field):
        if text.startswith(("http://", "https://", "/")):
            return text.replace("&amp;", "&")
        if base and _SLUG.fullmatch(text):
            return base + text
    return None


def _platform(chain: list[Fields]) -> dict[str, Any]:
    keys = {key for fields in chain for key in fields.item}
    return next((platform for platform in WORDS["platforms"].values() if keys.issuperset(platform["keys"])), {})


def _status(fields: Fields, platform: dict[str, Any]) -> Status | None:
    if fields.is_set("cancelled") or fields.says("status", "cancelled"):
        return "cancelled"
    if fields.is_set("postponed") or fields.says("status", "postponed"):
        return "postponed"
    return platform.get("statuses", {}).get(fields.text("status"))


def _is_withheld(fields: Fields) -> bool:
    """Only by the object's own key: a meeting whose agenda is a draft is public."""
    values = (value for key, value in fields.item.items() if letters(key) in WORDS["context"]["visibility"])
    return any(isinstance(value, str) and value.lower() in WORDS["values"]["hidden"] for value in values)


def _location(fields: Fields) -> Location | None:
    name, city = _venue(fields), fields.name("city")
    address = _address(fields, has_city=bool(city))
    if not (name or address or city):
        return None
    lat, lon = _number(fields, "lat", 90), _number(fields, "lon", 180)
    return Location(
        name=name,
        address=address,
        city=city,
        region=fields.name("region") if city else None,
        postal_code=fields.text("postal_code"),
        country=fields.name("country"),
        lat=lon and lat,
        lon=lat and lon,
    )


def _venue(fields: Fields) -> str | None:
    """The lines of a place that is written as one text are parted by commas."""
    name = fields.name("venue")
    written = next((text for text in fields.strings("venue") if plain(text) == name), None)
    return plain(_LINE_BREAK.sub(", ", written)).strip(", ") if written else name


def _address(fields: Fields, has_city: bool) -> str | None:
    """The street if the town is given apart; or else the fullest of the addresses."""
    street, number = fields.name("street"), fields.text("house_number")
    if street and number and number not in street:
        street = f"{number} {street}"
    whole = max((text for text in fields.texts("address") if " " in text), key=len, default=None)
    address = (whole if number or not has_city else None) or street or whole
    second_line = None if has_city else fields.name("second_line")
    return ", ".join(filter(None, (address, second_line))) or None


def _number(fields: Fields, field: str, limit: int) -> float | None:
    with suppress(ValueError):
        if 0 < abs(number := float(fields.text(field) or "")) <= limit:
            return number
    return None


def _rule(fields: Fields, first_day: date, reader: TimeReader) -> str | None:
    """An RRULE, as it is written or from its parts."""
    if written := next(filter(None, map(_RULE.search, fields.strings("rule"))), None):
        return clean_rule(written[0])
    period = (fields.text("period") or "custom").upper()
    frequency = (fields.text("frequency") or "").upper() if period == "CUSTOM" else period
    if not frequency:
        return None
    parts = {"FREQ": frequency, "BYDAY": _weekdays(fields, frequency, first_day)}
    if period == "CUSTOM" and fields.text("interval") != "1":
        parts["INTERVAL"] = fields.text("interval") or ""
    ending = letters(fields.text("repeat_end") or "")
    last_days = filter(None, (reader.day_in(found.value) for found in fields.values("repeat_end")))
    last_day = None if ending == "never" or ending.startswith("after") else next(last_days, None)
    if last_day:
        parts["UNTIL"] = f"{last_day:%Y%m%d}"
    elif ending != "never":
        parts["COUNT"] = fields.text("repeat_count") or ""
    return clean_rule(";".join(f"{name}={value}" for name, value in parts.items() if value))


def _weekdays(fields: Fields, frequency: str, first_day: date) -> str:
    own = WEEKDAYS[first_day.weekday()]
    if frequency == "MONTHLY" and fields.says("repeat_monthly", "last_weekday_of_month"):
        return f"-1{own}"
    if frequency == "MONTHLY" and fields.says("repeat_monthly", "weekday_of_month"):
        return f"{(first_day.day + 6) // 7}{own}"
    named = [name.strip()[:2].upper() for name in (fields.text("repeat_weekdays") or "").split(",")]
    return ",".join(day for day in WEEKDAYS if day in named) if frequency == "WEEKLY" else ""


def _skipped(fields: Fields, reader: TimeReader) -> Iterator[date]:
    """The days that a series' exceptions name. Each exception is a day, or an object whose first day it is."""
    for key, exceptions in fields.item.items():
        if "exception" in (kinds_of(key) or ()):
            for exception in listed(exceptions):
                values: Iterable[Any] = exception.values() if isinstance(exception, dict) else [exception]
                days = (reader.day_in(value) for value in values if isinstance(value, str | int))
                if day := next(filter(None, days), None):
                    yield day

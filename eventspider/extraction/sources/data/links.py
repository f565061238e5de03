"""The events in a page's "add to calendar" links: Google's, Outlook's, Yahoo's, and iCalendar in a `data:` URL."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from urllib.parse import parse_qsl

from w3lib.url import parse_data_uri

from eventspider.extraction.sources.data.records.record import Record
from eventspider.extraction.sources.data.records.times import Stated, Times, read_notation
from eventspider.items import Location
from eventspider.limits import check_count
from eventspider.page.document import Document
from eventspider.page.markup.schema import MAX_TITLE_CHARACTERS
from eventspider.page.markup.values import is_placeholder, plain
from eventspider.text.iso import ONE_DAY, Moment
from eventspider.text.zones import iana_name

_SIGNS = ("google.com/calendar", "calendar.google.", "//outlook.", "calendar.yahoo.", "data:text/calendar")
_SERVICE = re.compile(r"(?:https?:)?//(?:(?:www\.)?google\.com/calendar|calendar\.(?:google|yahoo)\.|outlook\.)[^?]*\?")
_PARAMETERS = {
    "title": ("text", "subject", "title"),
    "start": ("startdt", "st"),
    "end": ("enddt", "et"),
    "place": ("location", "in_loc"),
    "description": ("details", "body", "desc"),
}
_DURATION = re.compile(r"(\d\d)(\d\d)")


def calendar_links(document: Document) -> tuple[list[Record], list[bytes]]:
    """The events that links hand to a calendar service, and the calendars that links hold. Raises `PageSkipped`."""
    if not any(sign in document.html for sign in _SIGNS):
        return [], []
    records, calendars = [], []
    for href in dict.fromkeys(link.get("href", "").strip() for link in document.root.iter("a")):
        if href.startswith("data:text/calendar"):
            with suppress(ValueError):
                calendars.append(parse_data_uri(href).data)
        elif (service := _SERVICE.match(href)) and (record := _record(href[service.end() :])):
            records.append(record)
    zone = next((record.default_zone for record in records if record.default_zone), None)
    for record in records:
        record.default_zone = record.default_zone or zone  # only Google's links name it
    check_count(len(records) + len(calendars), "calendar links")
    return records, calendars


def _record(query: str) -> Record | None:
    given = {name.lower().removeprefix("amp;"): value for name, value in parse_qsl(query)}
    fields = {field: next((given[name] for name in names if name in given), "") for field, names in _PARAMETERS.items()}
    if "dates" in given:
        fields["start"], _, fields["end"] = given["dates"].partition("/")
    title, place, start = plain(fields["title"]), plain(fields["place"]), _moment(fields["start"])
    if not title or len(title) > MAX_TITLE_CHARACTERS or start is None:
        return None
    times = Times(start=Stated(start), is_all_day=given.get("allday") == "true" or given.get("dur") == "allday")
    if end := _moment(fields["end"]):
        times = replace(times, end=Stated(Moment(end.day - ONE_DAY) if end.time is None else end))
    elif start.time is not None and (length := _DURATION.fullmatch(given.get("dur", ""))):
        wall = start.wall + timedelta(hours=int(length[1]), minutes=int(length[2]))
        times = replace(times, end=Stated(Moment(wall.date(), wall.time(), start.offset)))
    return Record(
        title=title,
        times=times,
        default_zone=iana_name(given.get("ctz", "")),
        location=None if is_placeholder(place.strip(", ")) else Location(name=place),
        description=plain(fields["description"]) or None,
    )


def _moment(text: str) -> Moment | None:
    """An offset's `+` that was not escaped has become a space."""
    written = read_notation(re.sub(r"(?<=:\d\d) (?=\d\d:?\d\d$)", "+", text))
    return written.moment if written and written.day else None

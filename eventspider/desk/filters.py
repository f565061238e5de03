"""How the templates word their values."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from operator import attrgetter
from typing import Any

from flask import request, url_for

from eventspider.desk.event_form import form_values
from eventspider.desk.marks import as_shown
from eventspider.formats.changes import WHY_NOT_LISTED
from eventspider.formats.wording import counted, day_text, place_text, price_text, time_text, until_text, web_link
from eventspider.items import CATEGORIES, Event, Exceptions, date_of, day_of, time_of
from eventspider.storage import Change
from eventspider.text.urls import plain_url, site_of


def when(event: Event) -> str:
    """Such as `Sat 6 Mar 2027, 19:00–21:00`."""
    repeats = "repeats" if event.recurrence else ""
    return ", ".join(filter(None, (day_text(event.first_day), time_text(event), until_text(event), repeats)))


def moment(value: datetime | str) -> str:
    """On this computer's clock."""
    local = (datetime.fromisoformat(value) if isinstance(value, str) else value).astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def field_name(name: str) -> str:
    return _FIELD_NAMES.get(name) or name.removeprefix("location.").replace("_", " ")


def fixed_value(text: str, name: str) -> str:
    if text and name in ("start", "end", "doors"):
        return ", ".join(filter(None, (day_text(date_of(text)), time_of(text))))
    return text or "nothing"


def differences(change: Change) -> list[tuple[str, str, str]]:
    """What differs, each with its wording before and after. Start and end are worded as one."""
    found = {}
    for name in change.fields if change.before else ():
        label, wording = _WORDINGS.get(name.partition(".")[0], (field_name(name), attrgetter(name)))
        found[label] = str(wording(change.before) or "none"), str(wording(change.event) or "none")
    return [(label, before, after) for label, (before, after) in found.items() if before != after]


def _exceptions(exceptions: Exceptions) -> str:
    return f"{len(exceptions.skipped)} skipped, {len(exceptions.added)} added"


def here(**changed: object) -> str:
    """The address of this screen, with some of its arguments changed. None removes one."""
    arguments: dict[str, Any] = {**request.args, **(request.view_args or {}), **changed}
    return url_for(request.endpoint or "", **{name: arguments[name] for name in arguments if name[:1] != "_"})


_FIELD_NAMES = {"location.name": "venue", "location.city": "town", "url": "link", "ticket_url": "ticket link"}
_WORDINGS: dict[str, tuple[str, Callable[[Any], object]]] = {
    **dict.fromkeys(("start", "end"), ("when", when)),
    "doors": ("doors", lambda event: time_of(event.doors)),
    "exceptions": ("dates of the series", lambda event: event.exceptions and _exceptions(event.exceptions)),
    "location": ("place", lambda event: place_text(event.location, full=True)),
    "price": ("price", lambda event: price_text(event.price)),
}

FILTERS: dict[str, Callable[..., object]] = {
    "as_shown": as_shown,
    "counted": counted,
    "day": day_of,
    "day_text": day_text,
    "differences": differences,
    "field_name": field_name,
    "fixed_value": fixed_value,
    "form_values": form_values,
    "moment": moment,
    "number": "{:,}".format,
    "percent": "{:.0%}".format,
    "place": place_text,
    "plain_url": plain_url,
    "sentence": sentence,
    "site": site_of,
    "web_link": web_link,
    "when": when,
}
GLOBALS = {"CATEGORIES": CATEGORIES, "WHY_NOT_LISTED": WHY_NOT_LISTED, "here": here}

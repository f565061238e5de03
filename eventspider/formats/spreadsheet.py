"""CSV: one flat row an event, safe to open in a spreadsheet."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from typing import Any, TextIO

from eventspider.items import Event

_MAIN = ("id", "title", "start", "end", "doors", "recurrence", "timezone", "status")
_PLACE = ("venue", "address", "city", "region", "postal_code", "country", "lat", "lon", "online")
_DETAILS = ("category", "price_min", "price_max", "currency", "ticket_url", "url", "image", "description")
_ORIGIN = ("source_url", "page_created", "method", "confidence", "sources", "first_seen", "last_seen")
COLUMNS = (*_MAIN, *_PLACE, *_DETAILS, *_ORIGIN)
_NESTED_NAMES = {"name": "venue", "min": "price_min", "max": "price_max"}
_FORMULA_SIGNS = ("=", "+", "-", "@")


def write_csv(events: Iterable[Event], file: TextIO) -> None:
    writer = csv.DictWriter(file, COLUMNS)
    writer.writeheader()
    writer.writerows(map(as_row, events))


def as_row(event: Event) -> dict[str, Any]:
    """The event's cells, by column."""
    values = event.to_dict()
    for nested in ("location", "price"):
        values |= {_NESTED_NAMES.get(name, name): value for name, value in (values.pop(nested) or {}).items()}
    return {column: _cell(values.get(column)) for column in COLUMNS}


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        value = " ".join(value)
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS):
        return f"'{value}"  # or a spreadsheet would run it
    return "" if value is None else value

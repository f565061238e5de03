"""Events written for people and programs: a table, JSON Lines, CSV, ICS and an HTML agenda."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from importlib import import_module
from io import StringIO, TextIOWrapper
from typing import TYPE_CHECKING, TextIO

from eventspider.formats.calendar import Calendar
from eventspider.formats.credits import stored_sources
from eventspider.items import Event
from eventspider.terminal import without_controls

if TYPE_CHECKING:
    from eventspider.storage import Store

_WRITERS = {
    "table": ("table", "write_table"),
    "jsonl": ("jsonl", "write_jsonl"),
    "csv": ("spreadsheet", "write_csv"),
    "ics": ("ics", "write_ics"),
    "html": ("agenda", "write_agenda"),
}
FORMATS = tuple(_WRITERS)
_CALENDAR_FORMATS = ("ics", "html")


def write_events(events: Iterable[Event], file: TextIO, format_name: str, store: Store | None = None) -> None:
    """Write `events` in one of `FORMATS` to a file that leaves line ends alone. Only that format's code is loaded.

    Their `store` adds the revisions to ICS, and the sources' names to the agenda.
    """
    module, function = _WRITERS[format_name]
    write = getattr(import_module(f"{__name__}.{module}"), function)
    content = _calendar(list(events), format_name, store) if format_name in _CALENDAR_FORMATS else events
    if file.isatty() and format_name != "table":  # which is safe as it is, and fits itself to the terminal
        text = StringIO(newline=None)
        write(content, text)
        file.write(without_controls(text.getvalue()))
    else:
        write(content, file)


def _calendar(events: list[Event], format_name: str, store: Store | None) -> Calendar:
    if store is None:
        return Calendar(events=events)
    if format_name == "ics":
        return Calendar(events=events, revisions=store.revisions(event.id for event in events))
    return Calendar(events=events, sources=stored_sources(store, events))


def standard_output(*, for_people: bool = False) -> TextIO:
    """Standard output as the formats need it: UTF-8 with its line ends left alone, unless it is for people."""
    if isinstance(sys.stdout, TextIOWrapper):
        if not for_people:
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        sys.stdout.reconfigure(errors="replace")
    return sys.stdout

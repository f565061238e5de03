"""Events written for people and programs: a table, JSON Lines, CSV, ICS and an HTML agenda."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from importlib import import_module
from io import StringIO, TextIOWrapper
from typing import TextIO

from eventspider.items import Event
from eventspider.terminal import without_controls

_WRITERS = {
    "table": ("table", "write_table"),
    "jsonl": ("jsonl", "write_jsonl"),
    "csv": ("spreadsheet", "write_csv"),
    "ics": ("ics", "write_ics"),
    "html": ("agenda", "write_agenda"),
}
FORMATS = tuple(_WRITERS)


def write_events(events: Iterable[Event], file: TextIO, format_name: str) -> None:
    """Write `events` in one of `FORMATS` to a file that leaves line ends alone. Only that format's code is loaded."""
    module, function = _WRITERS[format_name]
    write = getattr(import_module(f"{__name__}.{module}"), function)
    if file.isatty() and format_name != "table":  # which is safe as it is, and fits itself to the terminal
        text = StringIO(newline=None)
        write(events, text)
        file.write(without_controls(text.getvalue()))
    else:
        write(events, file)


def standard_output(*, for_people: bool = False) -> TextIO:
    """Standard output as the formats need it: UTF-8 with its line ends left alone, unless it is for people."""
    if isinstance(sys.stdout, TextIOWrapper):
        if not for_people:
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        sys.stdout.reconfigure(errors="replace")
    return sys.stdout

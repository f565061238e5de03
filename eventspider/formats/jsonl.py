"""JSON, with one event a line."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TextIO

from eventspider.items import Event
from eventspider.terminal import without_controls


def write_jsonl(events: Iterable[Event], file: TextIO) -> None:
    for event in events:
        file.write(f"{_line(event)}\n")


def write_json(events: Iterable[Event], file: TextIO) -> None:
    """Write one array."""
    file.write("[")
    for number, event in enumerate(events):
        file.write(f"{',' if number else ''}\n{_line(event)}")
    file.write("\n]\n")


def _line(event: Event) -> str:
    return without_controls(json.dumps(event.to_dict(), ensure_ascii=False))

"""JSON Lines: one event a line."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TextIO

from eventspider.items import Event
from eventspider.terminal import without_controls


def write_jsonl(events: Iterable[Event], file: TextIO) -> None:
    for event in events:
        file.write(without_controls(json.dumps(event.to_dict(), ensure_ascii=False)) + "\n")

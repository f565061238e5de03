"""JSON Lines: one event a line."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TextIO

from eventspider.items import Event

_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # legal in JSON, but readers split on them


def write_jsonl(events: Iterable[Event], file: TextIO) -> None:
    for event in events:
        file.write(json.dumps(event.to_dict(), ensure_ascii=False).translate(_LINE_ENDS) + "\n")

"""Tables for the terminal."""

from __future__ import annotations

import shutil
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from eventspider.formats.wording import day_text, place_text, time_text, until_text
from eventspider.items import Event

_GAP = "  "
_BY_HAND = "added by hand"
_NARROWEST = 16
_WIDTH_IN_A_PIPE = 200


def write_table(events: Iterable[Event], file: TextIO) -> None:
    rows = [(*event_cells(event), event.id) for event in events]
    write_rows(("DAY", "TIME", "EVENT", "PLACE", "ID"), rows, file, shrink=(2, 3))


def write_long_table(events: Iterable[Event], source_names: Mapping[str, str], file: TextIO) -> None:
    """With confidence and sources. `source_names` are by page."""

    def sources(event: Event) -> str:
        names = [_BY_HAND] if event.method == "manual" else []
        return ", ".join(dict.fromkeys(names + [source_names[url] for url in event.sources or ()]))

    rows = [(*event_cells(event), event.id, f"{event.confidence:.2f}", sources(event)) for event in events]
    write_rows(("DAY", "TIME", "EVENT", "PLACE", "ID", "CONFIDENCE", "SOURCE"), rows, file, shrink=(2, 3, 6))


def write_readings(sightings: Iterable[Event], file: TextIO, *, with_pages: bool = False) -> None:
    """Sightings, with how each was read."""
    header = ("DAY", "TIME", "EVENT", "PLACE", "CONFIDENCE", "METHOD", "PAGE")
    rows = [(*event_cells(one), f"{one.confidence:.2f}", one.method, one.source_url or _BY_HAND) for one in sightings]
    shown = slice(None if with_pages else -1)
    write_rows(header[shown], [row[shown] for row in rows], file, shrink=(2, 3))


def event_cells(event: Event) -> tuple[str, str, str, str]:
    """Its day, time, title and place."""
    return day_text(event.first_day), time_text(event), _title(event), place_text(event.location)


def write_rows(header: Sequence[str], rows: Iterable[Sequence[str]], file: TextIO, shrink: Sequence[int] = ()) -> None:
    """Write aligned columns, or nothing without rows. Those in `shrink` are cut short to fit the terminal."""
    lines = [header, *([_printable(cell) for cell in row] for row in rows)]
    if len(lines) == 1:
        return
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    room = shutil.get_terminal_size().columns if file.isatty() else _WIDTH_IN_A_PIPE
    for _ in range(sum(widths) + len(_GAP) * (len(widths) - 1) - room):
        widest = max(shrink, key=widths.__getitem__, default=None)
        if widest is None or widths[widest] <= _NARROWEST:
            break
        widths[widest] -= 1
    for line in lines:
        file.write(_GAP.join(map(_fit, line, widths)).rstrip() + "\n")


def _title(event: Event) -> str:
    status = "" if event.status == "scheduled" else f"[{event.status}] "
    until = until_text(event)
    return f"{status}{event.title} ({until})" if until else f"{status}{event.title}"


def _printable(text: str) -> str:
    """Without the control characters by which a page could steer the terminal."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _fit(text: str, width: int) -> str:
    if _width(text) > width:
        text = text[:width]
        while _width(text) >= width:
            text = text[:-1]
        text += "…"
    return text + " " * (width - _width(text))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char))

"""Changes to the listing, for people and for programs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TextIO

from eventspider.formats.table import event_cells, write_rows
from eventspider.formats.wording import day_text, place_text, time_text, until_text
from eventspider.items import Event
from eventspider.storage import Change
from eventspider.storage.listing import Listing
from eventspider.terminal import without_controls

WHY_NOT_LISTED: dict[Listing | None, str] = {
    "vanished": "no page lists it any more",
    "hidden": "you hid it",
    "excluded": "the rules of its site exclude it",
    "joined": "it is now part of another event",
    None: "it was merged into another event, or was never there",
}


def write_changes_jsonl(changes: Iterable[Change], file: TextIO) -> None:
    for change in changes:
        before = change.before.to_dict() if change.before else None
        line = {"change": change.kind, "event": change.event.to_dict(), "before": before}
        file.write(without_controls(json.dumps(line, ensure_ascii=False)) + "\n")


def write_changes(changes: Sequence[Change], file: TextIO) -> None:
    """A line with the number of each kind, and a table. Nothing if there are none."""
    if changes:
        counts = Counter(change.kind for change in changes)
        file.write(", ".join(f"{number:,} {kind}" for kind, number in counts.items()) + "\n\n")
    rows = [(change.kind, *event_cells(change.event), change.event.id, _note(change)) for change in changes]
    write_rows(("CHANGE", "DAY", "TIME", "EVENT", "PLACE", "ID", "NOTE"), rows, file, shrink=(3, 4, 6))


def _note(change: Change) -> str:
    before = change.before
    if before is None or change.kind == "cancelled":
        return ""
    if change.kind == "removed":
        return WHY_NOT_LISTED.get(change.listing, "")
    earlier = [old for old, new in zip(_shown(before), _shown(change.event), strict=True) if old != new]
    if earlier:
        return f"was {'; '.join(old or 'without a place' for old in earlier)}"
    return ", ".join(change.fields).replace("_", " ")


def _shown(event: Event) -> tuple[str, ...]:
    """What the table has of it."""
    when = " ".join(filter(None, (day_text(event.first_day), time_text(event), until_text(event))))
    return when, f"“{event.title}”", place_text(event.location), event.status

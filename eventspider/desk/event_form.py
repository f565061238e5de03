"""The form in which an event is corrected or added. It has `start` and `end` in two parts: the day, and the time."""

from __future__ import annotations

from collections.abc import Mapping

from eventspider.items import Event, Location, day_of, time_of
from eventspider.storage.fixes.fields import FIXABLE


def form_values(event: Event) -> dict[str, str]:
    """An end on the day of the start has no day of its own, so that it moves with the start."""
    place = event.location or Location()
    return {
        "title": event.title,
        "start": day_of(event.start),
        "start_time": event.start_time,
        "end": "" if day_of(event.end) == day_of(event.start) else day_of(event.end),
        "end_time": time_of(event.end),
        "location.name": place.name or "",
        "location.address": place.address or "",
        "location.city": place.city or "",
        "category": event.category or "",
        "status": event.status,
        "url": event.url or "",
    }


def changed_fields(form: Mapping[str, str]) -> dict[str, str]:
    """The fields that differ from the form's `was.` values, as `fix` takes them."""
    before, after = _fields(form, "was."), _fields(form, "")
    changed = {name: text for name, text in after.items() if text != before.get(name)}
    if "start" in changed and after.get("end"):  # a new start would otherwise move or drop the end that the form shows
        changed["end"] = after["end"]
    return changed


def _fields(form: Mapping[str, str], prefix: str) -> dict[str, str]:
    fields = {name: form[prefix + name].strip() for name in FIXABLE if prefix + name in form}
    for name in ("start", "end"):
        if time := form.get(f"{prefix}{name}_time"):
            fields[name] = f"{fields.get(name) or form.get(f'{prefix}start', '')}T{time}"
    return fields

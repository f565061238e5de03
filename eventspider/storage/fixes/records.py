"""An event's fixes as the store keeps them, under the event's id."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from eventspider.consolidation.sighting import Sighting
from eventspider.items import Event, minute_of
from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.fixes.fields import apply_fix, moved_with_start
from eventspider.storage.fixes.history import is_overtaken, observed

_FOLLOW_THE_START = ("end", "doors")


@dataclass(frozen=True, kw_only=True)
class Fix:
    hidden: bool = False
    fields: Json = field(default_factory=dict)
    at: float = 0.0
    """When the user last changed it."""
    histories: dict[str, Json] = field(default_factory=dict)
    """By field, what the sources have said since it was fixed."""
    starts: dict[str, str] = field(default_factory=dict)
    """For `end` and `doors`, the event's start when they were fixed."""
    copied_from: str | None = None
    """The event that it came from in a split, until the user changes it."""

    def changed(self, values: Json, hidden: bool | None, start: str) -> Fix:
        """With more fields fixed, on an event that then begins at `start`."""
        return Fix(
            hidden=self.hidden if hidden is None else hidden,
            fields=self.fields | values,
            at=time.time(),
            histories={name: history for name, history in self.histories.items() if name not in values},
            starts=self.starts | {name: start for name in _FOLLOW_THE_START if name in values},
        )

    def observing(self, sightings: list[Sighting]) -> Fix:
        return replace(
            self, histories={name: observed(self.histories.get(name), name, sightings) for name in self.fields}
        )

    def applied_to(self, event: Event) -> Event:
        """The event with the fixes that its sources have not overtaken."""
        fields = {
            name: value for name, value in self.fields.items() if not is_overtaken(self.histories[name], name, event)
        }
        start = fields.get("start", event.start)
        for name, earlier in self.starts.items():
            if fields.get(name) and minute_of(earlier) != minute_of(start):
                moved = moved_with_start(fields.pop(name), earlier, start)
                fields |= {name: moved} if moved else {}
        return apply_fix(event, fields) if fields else event


def load_fixes(backend: Backend) -> dict[str, Fix]:
    return {row["key"]: Fix(**row["fix"]) for row in backend.find("fixes")}


def save_fixes(backend: Backend, fixes: Mapping[str, Fix]) -> None:
    backend.put("fixes", [{"key": event_id, "fix": asdict(fix)} for event_id, fix in fixes.items()])


def inherited_fix(event_id: str, former_ids: set[str], fixes: Mapping[str, Fix]) -> Fix | None:
    """All that was fixed on the events that an event comes from. Where two fixes differ, the later one holds."""
    found = {key: fixes[key] for key in former_ids if key in fixes and fixes[key].copied_from not in former_ids}
    if not found:
        return None
    in_order = sorted(found.values(), key=lambda fix: fix.at)
    latest = {name: fix for fix in in_order for name in fix.fields}
    return Fix(
        hidden=any(fix.hidden for fix in in_order),
        fields={name: fix.fields[name] for name, fix in latest.items()},
        at=in_order[-1].at,
        histories={name: fix.histories[name] for name, fix in latest.items() if name in fix.histories},
        starts={name: fix.starts[name] for name, fix in latest.items() if name in fix.starts},
        copied_from=_origin(event_id, former_ids, found),
    )


def _origin(event_id: str, former_ids: set[str], found: Mapping[str, Fix]) -> str | None:
    if len(found) > 1:
        return None
    ((source, fix),) = found.items()
    return fix.copied_from if event_id in former_ids else source

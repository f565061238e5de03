"""An event's fixes as the store keeps them, under the event's id."""

from __future__ import annotations

import time
from collections.abc import Container, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace

from eventspider.consolidation.conflicts.joining import Join
from eventspider.consolidation.sighting import Sighting
from eventspider.items import Event, day_of, minute_of
from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.fixes.fields import apply_fix, moved_with_start
from eventspider.storage.fixes.history import is_overtaken, observed

_FOLLOW_THE_START = ("end", "doors")
_TIME_FIELDS = ("start", "end", "doors", "recurrence", "timezone")
_SWITCHES = ("hidden", "accepted", "merged_into")


@dataclass(frozen=True, kw_only=True)
class Fix:
    hidden: bool = False
    accepted: bool = False
    """Whether the user has found it right, whatever its confidence."""
    merged_into: str | None = None
    """The event that the user wants it listed as part of."""
    fields: Json = field(default_factory=dict)
    at: float = 0.0
    """When the user last changed it."""
    histories: dict[str, Json] = field(default_factory=dict)
    """By field, what the sources have said since it was fixed."""
    starts: dict[str, str] = field(default_factory=dict)
    """For `end` and `doors`, the event's start when they were fixed."""
    keeps_end: bool = False
    """Whether `start` was fixed while the event was running, so that its last day does not move along."""
    copied_from: str | None = None
    """The event that it came from in a split, until the user changes it."""

    def changed(self, values: Json, start: str) -> Fix:
        """With more fields fixed, on an event that then begins at `start`."""
        return replace(
            self,
            copied_from=None,
            fields=self.fields | values,
            at=time.time(),
            histories={name: history for name, history in self.histories.items() if name not in values},
            starts=self.starts | {name: start for name in _FOLLOW_THE_START if name in values},
        )

    def without(self, names: Container[str]) -> Fix:
        """With these fields no longer fixed."""
        return replace(
            self,
            fields={name: value for name, value in self.fields.items() if name not in names},
            histories={name: history for name, history in self.histories.items() if name not in names},
            starts={name: start for name, start in self.starts.items() if name not in names},
        )

    def differences(self, other: Fix) -> set[str]:
        """The names of the fields and attributes that an edit changed from this to the other."""
        fields = {name for name in {*self.fields, *other.fields} if self._record_of(name) != other._record_of(name)}
        return fields | {name for name in _SWITCHES if getattr(self, name) != getattr(other, name)}

    def reverted(self, before: Fix, after: Fix) -> Fix:
        """Without the edit that made `after` of `before`, but with all others."""
        names = before.differences(after)
        kept, restored = self.without(names), before.without(before.fields.keys() - names)
        return replace(
            kept,
            fields=kept.fields | restored.fields,
            histories=kept.histories | restored.histories,
            starts=kept.starts | restored.starts,
            keeps_end=(before if "start" in names else self).keeps_end,
            **{name: getattr(before, name) for name in _SWITCHES if name in names},
        )

    def _record_of(self, name: str) -> object:
        return name in self.fields, self.fields.get(name), self.histories.get(name)

    def observing(self, sightings: list[Sighting]) -> Fix:
        return replace(
            self, histories={name: observed(self.histories.get(name), name, sightings) for name in self.fields}
        )

    def overtaken(self, event: Event) -> Json:
        """The fixed values that no longer hold, of an event that is given before its fixes."""
        return {name: value for name, value in self.fields.items() if is_overtaken(self.histories[name], name, event)}

    def applied_to(self, event: Event) -> Event:
        """The event with the fixes that its sources have not overtaken."""
        fields = self.without(self.overtaken(event)).fields
        start = fields.get("start", event.start)
        for name, earlier in self.starts.items():
            if fields.get(name) and minute_of(earlier) != minute_of(start):
                moved = moved_with_start(fields.pop(name), earlier, start)
                fields |= {name: moved} if moved else {}
        if self.keeps_end and "start" in fields and day_of(start) <= day_of(event.end):
            fields.setdefault("end", event.end)
        return apply_fix(event, fields) if fields else event


NO_FIX = Fix()


def load_fixes(backend: Backend) -> dict[str, Fix]:
    return {row["key"]: Fix(**row["fix"]) for row in backend.find("fixes")}


def fix_row(event_id: str, fix: Fix) -> Json | None:
    """A fix that says nothing has no row."""
    return {"key": event_id, "fix": asdict(fix)} if fix.differences(NO_FIX) else None


def save_fixes(backend: Backend, fixes: Mapping[str, Fix]) -> None:
    backend.put("fixes", [{"key": event_id, "fix": asdict(fix)} for event_id, fix in fixes.items()])


def inherited_fix(event_id: str, former_ids: set[str], fixes: Mapping[str, Fix]) -> Fix | None:
    """All that was fixed on the events that an event comes from. Where two fixes differ, the later one holds."""
    found = {key: fixes[key] for key in former_ids if key in fixes and fixes[key].copied_from not in former_ids}
    if not found:
        return None
    targets = [fix.merged_into for _, fix in sorted(found.items()) if fix.merged_into not in (None, *former_ids)]
    merged_into = targets[0] if targets else None
    return replace(_combined(found.values()), merged_into=merged_into, copied_from=_origin(event_id, former_ids, found))


def joined_fix(join: Join, fixes: Mapping[str, Fix]) -> Fix:
    """That of events that are listed as one. Those that the user merged into another neither hide nor move it."""
    own = _combined(fixes[part] for part in join.parts if part in fixes and part not in join.merged)
    merged = _combined(fixes[part] for part in join.merged if part in fixes)
    return _combined([own, replace(merged.without({*own.fields, *_TIME_FIELDS}), hidden=False)])


def _combined(fixes: Iterable[Fix]) -> Fix:
    in_order = sorted(fixes, key=lambda fix: fix.at)
    latest = {name: fix for fix in in_order for name in fix.fields}
    return Fix(
        hidden=any(fix.hidden for fix in in_order),
        accepted=any(fix.accepted for fix in in_order),
        fields={name: fix.fields[name] for name, fix in latest.items()},
        at=max((fix.at for fix in in_order), default=0.0),
        histories={name: fix.histories[name] for name, fix in latest.items() if name in fix.histories},
        starts={name: fix.starts[name] for name, fix in latest.items() if name in fix.starts},
        keeps_end="start" in latest and latest["start"].keeps_end,
    )


def _origin(event_id: str, former_ids: set[str], found: Mapping[str, Fix]) -> str | None:
    if len(found) > 1:
        return None
    ((source, fix),) = found.items()
    return fix.copied_from if event_id in former_ids else source

"""What the sources have said of a fixed field, so that a fix can yield when a source itself changes it.

A value is kept as a digest, which holds nothing of a site that is later forgotten.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import reduce
from typing import Any

from eventspider.consolidation.running import starts_when_seen
from eventspider.consolidation.sighting import Sighting
from eventspider.items import Event, minute_of, time_of
from eventspider.records import Json
from eventspider.storage.rows import key_of
from eventspider.text.normalize import words

_TIMES = ("start", "end", "doors")


def observed(history: Json | None, field: str, sightings: list[Sighting]) -> Json:
    """The field's history, brought up to date.

    `now` holds what each site says, `ever` all that it has said, and `changes` the values that a site put in the
    place of another. A site or page that only joins with a value of its own changes nothing.
    """
    history = history or {"now": {}, "ever": {}, "changes": []}
    sites: dict[str, list[str]] = defaultdict(list)
    unstated = {""}
    for sighting in sightings:
        if not sighting.is_missed:
            sites[key_of(sighting.site)].append(_digest(sighting.event, field))
            if field == "start" and starts_when_seen(sighting.event, sighting.event.first_seen):
                unstated.add(_digest(sighting.event, field))
    changes = set(history["changes"])
    for site, values in sites.items():
        if Counter(history["now"].get(site, ())) - Counter(values):
            changes.update(value for value in values if value not in unstated and value not in history["ever"][site])
    ever = {site: sorted({*values, *history["ever"].get(site, ())}) for site, values in sites.items()}
    return {
        "now": history["now"] | {site: sorted(values) for site, values in sites.items()},
        "ever": history["ever"] | ever,
        "changes": sorted(changes),
    }


def is_overtaken(history: Json, field: str, event: Event) -> bool:
    """Whether the event, before its fixes, has a value that a source changed to since the field was fixed."""
    return _digest(event, field) in history["changes"]


def _digest(event: Event, field: str) -> str:
    """Empty for an absent value. A zone's offset, letter case and punctuation make no difference."""
    value: Any = reduce(lambda inner, name: inner and getattr(inner, name), field.split("."), event)
    if value is None:
        return ""
    if field in _TIMES:  # the start of a series moves on by itself
        return key_of(f"{event.recurrence} {time_of(value)}" if event.recurrence else minute_of(value))
    return key_of(*words(str(value)))

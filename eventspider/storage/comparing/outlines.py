"""A short row for each event, so that comparing, counting and reviewing events need not read them whole."""

from __future__ import annotations

from collections.abc import Sequence

from eventspider.consolidation.conflicts.outline import Outline
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.titles import core_words
from eventspider.consolidation.venues import Place, Venues
from eventspider.items import Event
from eventspider.records import Json
from eventspider.storage.fixes.fields import as_text
from eventspider.storage.fixes.records import Fix
from eventspider.storage.lifecycle.identities import Identified
from eventspider.storage.revisions.log import state_of
from eventspider.storage.rows import key_of
from eventspider.text.urls import plain_url

DOUBTFUL_BELOW = 0.5
"""The confidence under which an event is more likely wrong than right."""
_CHECKED_FIELDS = ("title", "start", "location.name")


def outline_of(found: Identified, event: Event, standing: Sequence[Sighting], fix: Fix, venues: Venues) -> Outline:
    """`event` is what the event's own sightings say, before any fix."""
    place = venues.resolve(event.location, (standing or found.sightings)[0].site)
    core = core_words(event.title, place.name.union(place.city.split(), [str(event.first_day.year)]))
    return Outline(
        id=found.id,
        order=found.order,
        title=event.title,
        title_key=key_of(*sorted(core)),
        start=event.start,
        end=event.end,
        recurrence=event.recurrence,
        status=event.status,
        place=place,
        link=plain_url(event.url),
        first_seen=found.first_seen,
        is_hidden=fix.hidden,
        sites=sorted({one.site for one in standing}),
        pages=sorted({key_of(one.event.source_url) for one in standing if one.event.source_url}),
        sightings=[one.event.id for one in found.sightings],
        parts={split: part for one in found.sightings for split, part in one.parts.items()},
        parted_from=found.parted_from,
    )


def outline_row(outline: Outline, row: Json, fix: Fix, overtaken: Json) -> Json:
    """`row` is the event's own, as it is listed. `overtaken` has the fixed values that no longer hold."""
    place = row.get("location", {})
    is_checked = fix.accepted or any(name in fix.fields for name in _CHECKED_FIELDS)
    is_doubtful = row["confidence"] < DOUBTFUL_BELOW and not is_checked
    concern = "overtaken" if overtaken else "doubtful" if is_doubtful else None
    return {
        "key": outline.id,
        "day": row["cluster_day"],
        "last_day": row["last_day"],
        "title_key": outline.title_key,
        "listing": row["listing"],
        "sites": " ".join(row["sites"]),
        "venue": place.get("name") or place.get("address"),
        "concern": concern if row["listing"] == "listed" else None,
        "state": state_of(row),
        "first_day": row["day"],
        "confidence": row["confidence"],
        "overtaken": {name: as_text(value) for name, value in overtaken.items()},
        "outline": vars(outline) | {"place": _packed(outline.place)},
    }


def to_outline(row: Json) -> Outline:
    name, address, city, country = row["outline"]["place"]
    return Outline(
        **row["outline"] | {"place": Place(frozenset(name.split()), frozenset(address.split()), city, country)}
    )


def _packed(place: Place) -> list[str]:
    return [" ".join(sorted(place.name)), " ".join(sorted(place.address)), place.city, place.country]

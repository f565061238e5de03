"""One spelling for each of a site's venues, where its pages differ in case, accents, punctuation or articles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from eventspider.consolidation.venues import spelling_key
from eventspider.items import Event
from eventspider.text.normalize import letters

VenueKey = tuple[str, str]
"""A site, and the words of a venue's name."""


def venue_key(site: str, event: Event) -> VenueKey | None:
    words = spelling_key(event.location and event.location.name)
    return (site, words) if words else None


def best_spellings(sightings: Iterable[tuple[str, Event]]) -> dict[VenueKey, str]:
    """From sightings with their sites. The order does not matter."""
    best: dict[VenueKey, str] = {}
    for site, event in sightings:
        if (key := venue_key(site, event)) and (name := event.place_name):
            best[key] = better_spelling(name, best.get(key, name))
    return best


def better_spelling(one: str, other: str) -> str:
    """Mixed case goes first, then the fuller name, then the one with fewer marks."""
    return max(
        one, other, key=lambda name: (not (name.isupper() or name.islower()), len(letters(name)), -len(name), name)
    )


def respelt(event: Event, site: str, spellings: Mapping[VenueKey, str]) -> Event:
    """A taught event keeps the name that it was taught."""
    key = venue_key(site, event)
    if event.method == "taught" or not key or not event.location or key not in spellings:
        return event
    name = spellings[key]
    return event if name == event.location.name else replace(event, location=replace(event.location, name=name))


def renamed(event: Event, names: Mapping[str, str]) -> Event:
    """With the user's name for its venue. `names` are by `spelling_key`."""
    name = names.get(spelling_key(event.place_name)) if names else None
    return replace(event, location=replace(event.location, name=name)) if name and event.location else event

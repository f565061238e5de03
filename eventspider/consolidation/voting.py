"""One event from a cluster of sightings: each field by a vote, weighted by confidence, unless it was taught."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import cache
from math import prod
from operator import attrgetter
from typing import Any

from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.spellings import VenueKey, respelt
from eventspider.consolidation.taught import outranking
from eventspider.consolidation.venues import PlaceMatch, Venues, city_key, compare_names, compare_places
from eventspider.items import Event, Exceptions, Location, Status, day_of, minute_of, offset_of
from eventspider.text.normalize import words
from eventspider.text.urls import plain_url

_Weighted = list[tuple[Event, float]]
"""Sightings' events with the weights of their votes, the most confident first."""

_MOST_CONFIDENT = 0.999
_LEAST_WEIGHT = 0.01
_NAMING_FIELDS = ("name", "address", "city")
_getter = cache(attrgetter)


def merge_cluster(cluster: list[Sighting], spellings: Mapping[VenueKey, str] | None = None) -> Event:
    """The event that the sightings, oldest first, describe. Those that are withdrawn vote only if all are."""
    voters = [sighting for sighting in cluster if not sighting.is_withdrawn] or cluster
    weighted = _weigh(voters)
    taught = _taught(voters, weighted)
    when = _when(_only(taught, lambda event: event.start_time) or weighted)
    starts = (when.start_minute, day_of(when.start))
    agreeing = _only(weighted, lambda event: event.start_minute in starts)
    best = _most_confident(taught or weighted)
    series = [sighting for sighting in voters if sighting.event.is_series]
    event = Event(
        id=cluster[0].event.id,
        title=_title(taught or weighted),
        start=when.start,
        end=_vote(agreeing, "end"),
        doors=_vote(agreeing, "doors"),
        recurrence=_vote(agreeing, "recurrence"),
        exceptions=next((event.exceptions for event, _ in weighted if event.exceptions), None),
        timezone=when.timezone or _vote(agreeing, "timezone"),
        status=_status(series or voters),
        location=_place(voters, weighted),
        description=_vote(weighted, "description"),
        category=_vote(weighted, "category"),
        image=_vote(weighted, "image"),
        price=(_winner(weighted, _price) or best).price,
        ticket_url=_vote(weighted, "ticket_url"),
        url=_vote(weighted, "url"),
        source_url=best.source_url,
        page_created=best.page_created,
        method=best.method,
        confidence=_confidence(voters),
        sources=sorted({voter.event.source_url for voter in voters if voter.event.source_url}),
        first_seen=min((sighting.event.first_seen for sighting in cluster if sighting.event.first_seen), default=None),
        last_seen=max((sighting.event.last_seen for sighting in cluster if sighting.event.last_seen), default=None),
    )
    event = respelt(event, next(voter.site for voter in voters if voter.event is best), spellings or {})
    first_status = _status(voters)
    return event if event.status == first_status else _with_first_date(event, first_status)


def _with_first_date(series: Event, status: Status) -> Event:
    """A page that calls off the first date of a series leaves the others on."""
    exceptions = series.exceptions or Exceptions()
    first = {"start": series.start, "end": series.end, "status": status}
    added = [first, *(fields for fields in exceptions.added if fields["start"] != series.start)]
    return replace(series, exceptions=Exceptions(skipped=[*exceptions.skipped, series.start_minute], added=added))


def _weigh(voters: list[Sighting]) -> _Weighted:
    """A site that repeats an event on n pages gets √n votes, not n."""
    if len(voters) == 1:
        return [(voters[0].event, 1.0)]
    pages = Counter(voter.site for voter in voters)
    ranked = sorted(voters, key=lambda voter: -voter.event.confidence)
    return [(voter.event, max(voter.event.confidence, _LEAST_WEIGHT) / pages[voter.site] ** 0.5) for voter in ranked]


def _taught(voters: list[Sighting], weighted: _Weighted) -> _Weighted:
    """Those that outrank the others. A lone sighting has nothing to outrank."""
    leaders = {id(event) for event in outranking(voters)} if len(weighted) > 1 else ()
    return _only(weighted, lambda event: id(event) in leaders) if leaders else []


def _only(weighted: _Weighted, test: Callable[[Event], object]) -> _Weighted:
    return [(event, weight) for event, weight in weighted if test(event)]


def _most_confident(weighted: _Weighted) -> Event:
    return weighted[0][0]


def _winner(weighted: _Weighted, choice: Callable[[Event], Hashable]) -> Event | None:
    """The most confident of the sightings that made the winning choice. An empty choice abstains."""
    if len(weighted) == 1:
        return _most_confident(weighted)
    totals: dict[Hashable, float] = {}
    first: dict[Hashable, Event] = {}
    for event, weight in weighted:
        if value := choice(event):
            totals[value] = totals.get(value, 0.0) + weight
            first.setdefault(value, event)
    return first[max(totals, key=totals.__getitem__)] if totals else None


def _vote(weighted: _Weighted, field: str) -> Any:
    choice = _getter(field)
    if len(weighted) == 1:
        return choice(weighted[0][0])
    winner = _winner(weighted, choice)
    return winner and choice(winner)


def _title(weighted: _Weighted) -> str:
    """Titles that differ only in case, accents or punctuation vote together."""
    best = _most_confident(weighted)
    if all(event.title == best.title for event, _ in weighted):
        return best.title
    return (_winner(weighted, lambda event: tuple(words(event.title))) or best).title


def _when(weighted: _Weighted) -> Event:
    """A time beats none, a show beats its doors, and a time with its zone beats the same time without."""
    if len({event.start for event, _ in weighted}) == 1:
        return _most_confident(weighted)
    doors = {minute_of(event.doors) for event, _ in weighted if minute_of(event.doors) != event.start_minute}
    timed = _only(weighted, lambda event: event.start_time)
    shows = _only(timed, lambda event: event.start_minute not in doors) or timed or weighted
    winner = _winner(shows, lambda event: event.start_minute) or _most_confident(shows)
    same_minute = _only(shows, lambda event: event.start_minute == winner.start_minute)
    return _winner(same_minute, lambda event: offset_of(event.start)) or winner


def _status(voters: list[Sighting]) -> Any:
    """One page that calls the event off is believed: the others are more likely stale than it is wrong."""
    said = {voter.event.status for voter in voters}
    return next(status for status in ("cancelled", "postponed", "scheduled") if status in said)


def _price(event: Event) -> Hashable:
    return event.price and (event.price.min, event.price.max, event.price.currency)


def _place(voters: list[Sighting], weighted: _Weighted) -> Location | None:
    """The place that the best-informed sightings name, with its gaps filled by those that name the same place."""
    leaders = {id(event) for event in _best_informed(voters)} if len(voters) > 1 else ()
    location = _location(_only(weighted, lambda event: id(event) in leaders))
    if location is None or len(leaders) == len(voters):
        return location or _location(weighted)
    venues = Venues()
    place = venues.resolve(location, "")

    def agrees(event: Event) -> bool:
        other = venues.resolve(event.location, "")
        matches = compare_places(place, other, same_site=True), compare_names(place.name, other.name)
        return PlaceMatch.DIFFERENT not in matches and (PlaceMatch.SAME in matches or not event.place_name)

    fuller = _location(_only(weighted, lambda event: id(event) in leaders or agrees(event))) or location
    given = {name: value for name in _NAMING_FIELDS if (value := getattr(location, name))}
    return replace(fuller, **given)


def _best_informed(voters: list[Sighting]) -> list[Event]:
    """A stated place goes before an assumed one, then a taught one, then that of a site's own page before its rows'."""
    placed = [voter for voter in voters if voter.event.place_name]
    stated = [voter for voter in placed if voter.place_origin != "assumed"] or placed
    if taught := outranking([voter for voter in stated if voter.place_origin != "filled"]):
        return taught
    links = {plain_url(voter.event.url) for voter in voters if voter.is_row and voter.event.url}
    pages = {voter for voter in stated if voter.is_own_page or plain_url(voter.event.source_url) in links}
    sites = {page.site for page in pages}
    return [voter.event for voter in stated if voter in pages or not (voter.is_row and voter.site in sites)]


def _location(weighted: _Weighted) -> Location | None:
    located = _only(weighted, lambda event: event.location)
    if len(located) < 2:
        return _most_confident(located).location if located else None
    city = _vote(located, "location.city")
    local = _only(located, lambda event: event.location and city_key(event.location.city) in ("", city_key(city)))
    named = _only(local, lambda event: not _names_only_the_city(event, city))
    mapped = [event.location for event, _ in local if event.location and event.location.lat is not None]
    # Coordinates that come with an address are the likeliest to be the venue's own.
    pinned = max(mapped, key=lambda location: bool(location.address), default=None)
    return Location(
        name=_vote(named, "location.name"),
        address=_vote(local, "location.address"),
        city=city,
        region=_vote(local, "location.region"),
        postal_code=_vote(local, "location.postal_code"),
        country=_vote(local, "location.country"),
        lat=pinned.lat if pinned else None,
        lon=pinned.lon if pinned else None,
        online=bool(_vote(located, "location.online")),
    )


def _names_only_the_city(event: Event, city: str | None) -> bool:
    return bool(event.location and not event.location.city and city_key(event.location.name) == city_key(city))


def _confidence(voters: list[Sighting]) -> float:
    """Sites err independently; the pages of one site do not."""
    by_site: dict[str, float] = {}
    for voter in voters:
        by_site[voter.site] = max(by_site.get(voter.site, 0.0), voter.event.confidence)
    together = round(1 - prod(1 - confidence for confidence in by_site.values()), 3)
    return max(*by_site.values(), min(together, _MOST_CONFIDENT))

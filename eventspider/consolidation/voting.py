"""One event from a cluster of sightings: each field by a vote, weighted by confidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache
from math import prod
from operator import attrgetter
from typing import Any

from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.venues import city_key
from eventspider.items import Event, Exceptions, Location, Status
from eventspider.text.normalize import words

_Ballots = list[tuple[Event, float]]

_MOST_CONFIDENT = 0.999
_LEAST_WEIGHT = 0.01
_getter = cache(attrgetter)


def merge_cluster(cluster: list[Sighting]) -> Event:
    """The event that the sightings, oldest first, describe. Those that are withdrawn vote only if all are."""
    voters = [sighting for sighting in cluster if not sighting.is_withdrawn] or cluster
    ballots = _ballots(voters)
    when = _when(ballots)
    agreeing = [ballot for ballot in ballots if ballot[0].start[:16] in (when.start[:16], when.start[:10])]
    best = ballots[0][0]
    series = [sighting for sighting in voters if sighting.event.is_series]
    event = Event(
        id=cluster[0].event.id,
        title=(_winner(ballots, lambda event: tuple(words(event.title))) or best).title,
        start=when.start,
        end=_vote(agreeing, "end"),
        doors=_vote(agreeing, "doors"),
        recurrence=_vote(agreeing, "recurrence"),
        exceptions=next((event.exceptions for event, _ in ballots if event.exceptions), None),
        timezone=when.timezone or _vote(agreeing, "timezone"),
        status=_status(series or voters),
        location=_location(ballots),
        description=_vote(ballots, "description"),
        category=_vote(ballots, "category"),
        image=_vote(ballots, "image"),
        price=(_winner(ballots, _price) or best).price,
        ticket_url=_vote(ballots, "ticket_url"),
        url=_vote(ballots, "url"),
        source_url=best.source_url,
        page_created=best.page_created,
        method=best.method,
        confidence=_confidence(voters),
        sources=sorted({voter.event.source_url for voter in voters if voter.event.source_url}),
        first_seen=min((sighting.event.first_seen for sighting in cluster if sighting.event.first_seen), default=None),
        last_seen=max((sighting.event.last_seen for sighting in cluster if sighting.event.last_seen), default=None),
    )
    first_status = _status(voters)
    return event if event.status == first_status else _with_first_date(event, first_status)


def _with_first_date(series: Event, status: Status) -> Event:
    """A page that calls off the first date of a series leaves the others on."""
    exceptions = series.exceptions or Exceptions()
    first = {"start": series.start, "end": series.end, "status": status}
    added = [first, *(fields for fields in exceptions.added if fields["start"] != series.start)]
    return replace(series, exceptions=Exceptions(skipped=[*exceptions.skipped, series.start[:16]], added=added))


def _ballots(voters: list[Sighting]) -> _Ballots:
    """Most confident first. A site that repeats an event on n pages gets √n votes, not n."""
    if len(voters) == 1:
        return [(voters[0].event, 1.0)]
    pages = Counter(voter.site for voter in voters)
    ballots = [(voter.event, max(voter.event.confidence, _LEAST_WEIGHT) / pages[voter.site] ** 0.5) for voter in voters]
    return sorted(ballots, key=lambda ballot: -ballot[0].confidence)


def _winner(ballots: _Ballots, choice: Callable[[Event], Hashable]) -> Event | None:
    """The most confident of the sightings that made the winning choice. An empty choice abstains."""
    if len(ballots) == 1:
        return ballots[0][0]
    totals: dict[Hashable, float] = {}
    first: dict[Hashable, Event] = {}
    for event, weight in ballots:
        if value := choice(event):
            totals[value] = totals.get(value, 0.0) + weight
            first.setdefault(value, event)
    return first[max(totals, key=totals.__getitem__)] if totals else None


def _vote(ballots: _Ballots, field: str) -> Any:
    choice = _getter(field)
    if len(ballots) == 1:
        return choice(ballots[0][0])
    winner = _winner(ballots, choice)
    return winner and choice(winner)


def _when(ballots: _Ballots) -> Event:
    """A time beats none, a show beats its doors, and a time with its zone beats the same time without."""
    if len({event.start for event, _ in ballots}) == 1:
        return ballots[0][0]
    doors = {event.doors[:16] for event, _ in ballots if event.doors and event.doors[:16] != event.start[:16]}
    timed = [ballot for ballot in ballots if "T" in ballot[0].start]
    shows = [ballot for ballot in timed if ballot[0].start[:16] not in doors] or timed or ballots
    winner = _winner(shows, lambda event: event.start[:16]) or shows[0][0]
    same = [ballot for ballot in shows if ballot[0].start[:16] == winner.start[:16]]
    return _winner(same, lambda event: event.start[19:]) or winner


def _status(voters: list[Sighting]) -> Any:
    """One page that calls the event off is believed: the others are more likely stale than it is wrong."""
    said = {voter.event.status for voter in voters}
    return next(status for status in ("cancelled", "postponed", "scheduled") if status in said)


def _price(event: Event) -> Hashable:
    return event.price and (event.price.min, event.price.max, event.price.currency)


def _location(ballots: _Ballots) -> Location | None:
    located = [ballot for ballot in ballots if ballot[0].location]
    if len(located) < 2:
        return located[0][0].location if located else None
    city = _vote(located, "location.city")
    local = [
        ballot for ballot in located if ballot[0].location and city_key(ballot[0].location.city) in ("", city_key(city))
    ]
    # Coordinates that come with an address are the likeliest to be the venue's own.
    precise = [ballot for ballot in local if ballot[0].location and ballot[0].location.address]
    pinned = next(
        (event.location for event, _ in precise + local if event.location and event.location.lat is not None), None
    )
    named = [ballot for ballot in local if not _names_only_the_city(ballot[0], city)]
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

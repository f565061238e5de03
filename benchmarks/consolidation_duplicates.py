"""Seeded sightings with known duplicates, for the other consolidation benchmarks.

A town has venues, each with a site, and two event guides. An event is listed on up to four pages, which reword its
title and place and may leave out the time. Beside it stand look-alikes: a late show, the same title at another
venue, another act in another room, and a title that differs in one word.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count
from random import Random

from eventspider.items import Event, Location

FIRST_DAY = date(2027, 1, 1)
DAYS = 365
EVENTS_PER_TOWN = 1_500
VENUES_PER_TOWN = 25

SYLLABLES = "ba bel cor da dun é el fa gor hal in jo ka lin mar mö na or pe quin ra sol ta ul ven wil yo zan".split()  # noqa: SIM905
COMMON_VENUES = ["Town Hall", "Central Library", "Community Center", "Main Street Theater", "St Mary's Church"]
VENUE_KINDS = ["Hall", "Theatre", "Club", "Arena", "Gallery", "Brewery", "Ballroom"]
STREET_KINDS = {"Street": "St", "Avenue": "Ave.", "Boulevard": "Blvd", "Road": "Rd"}
COMMON_TITLES = ["Open Mic Night", "Story Time", "City Council Meeting", "Farmers Market", "Pub Quiz", "Yoga"]
TWINS = [
    ("Finance Committee Meeting", "Planning Committee Meeting"),
    ("Spanish Conversation Level 1", "Spanish Conversation Level 2"),
    ("Pottery Class", "Advanced Pottery Class"),
    ("Book Club", "Mystery Book Club"),
]


@dataclass(frozen=True)
class Venue:
    name: str
    street: str
    kind: str
    city: str
    site: str


@dataclass(frozen=True)
class Show:
    title: str
    day: str
    hour: int
    venue: Venue
    room: str = ""


def sightings(seed: int) -> Iterator[tuple[int, Event]]:
    """Sightings without end, town by town, each with the number of its true event."""
    random, numbers = Random(seed), count()
    for town in count():
        city = f"{_word(random)} {_word(random)}"
        names = COMMON_VENUES + [f"The {_word(random)} {random.choice(VENUE_KINDS)}" for _ in range(VENUES_PER_TOWN)]
        venues = [
            Venue(name, f"{random.randint(1, 2000)} {_word(random)}", random.choice(list(STREET_KINDS)), city, site)
            for index, name in enumerate(names[:VENUES_PER_TOWN])
            for site in [f"venue-{town}-{index}.example"]
        ]
        shows = dict.fromkeys(show for _ in range(EVENTS_PER_TOWN) for show in _with_look_alikes(random, venues))
        for show in shows:
            number = next(numbers)
            for event in _listings(random, show, number, town):
                yield number, event


def _word(random: Random) -> str:
    return "".join(random.choices(SYLLABLES, k=random.randint(2, 3))).capitalize()


def _with_look_alikes(random: Random, venues: list[Venue]) -> list[Show]:
    act = " ".join(_word(random) for _ in range(random.randint(1, 3)))
    title = random.choice(COMMON_TITLES) if random.random() < 0.2 else act
    day = FIRST_DAY + timedelta(days=random.randrange(DAYS))
    show = Show(title, day.isoformat(), random.choice([10, 14, 18, 19, 19, 20, 20]), random.choice(venues))
    chance = random.random()
    if chance < 0.05:
        return [show, replace(show, hour=show.hour + 2)]
    if chance < 0.10:
        return [show, replace(show, venue=random.choice(venues))]
    if chance < 0.15:
        return [replace(show, room="Main Room"), replace(show, title=_word(random), room="Lounge")]
    if chance < 0.18:
        return [replace(show, title=twin) for twin in random.choice(TWINS)]
    return [show]


def _listings(random: Random, show: Show, number: int, town: int) -> Iterator[Event]:
    own_page = f"https://{show.venue.site}/events/{number}"
    has_page = random.random() < 0.6
    pages = [(f"https://{show.venue.site}/calendar/{show.day[:7]}", own_page if has_page else None, 0.85, 0.1)]
    pages += [(own_page, own_page, 0.9, 0.2)] * has_page
    pages += [(f"https://guide-{town}.example/{show.day}", None, 0.4, 0.6)]
    pages += [(f"https://tickets.example/e/{number}", f"https://tickets.example/e/{number}", 0.3, 0.6)]
    for index, (source, url, listed, reworded) in enumerate(pages):
        if random.random() < listed:
            yield Event(
                id=f"{random.getrandbits(64):016x}{index:04x}",
                title=_reword(random, show) if random.random() < reworded else show.title,
                start=f"{show.day}T{show.hour}:00:00" if random.random() < 0.85 else show.day,
                location=_place(random, show, elsewhere=show.venue.site not in source),
                description=f"{show.title} comes to {show.venue.name}. " * 4 if source == url else None,
                url=url,
                source_url=source,
                confidence=round(random.uniform(0.4, 0.95), 2),
            )


def _reword(random: Random, show: Show) -> str:
    title = show.title
    slip = random.randrange(len(title))
    return random.choice(
        [
            title.upper(),
            unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode(),
            f"{title} - Live!",
            f"{title} at {show.venue.name}",
            f"{title} Tickets, {show.venue.city}",
            f"{title} with {_word(random)}",
            f"{_word(random)} presents: {title}",
            f"{title}: The {_word(random)} Tour 2027",
            f"SOLD OUT: {title}",
            title[:slip] + title[slip + 1 :],
        ]
    )


def _place(random: Random, show: Show, elsewhere: bool) -> Location | None:
    venue = show.venue
    name = random.choice([venue.name, venue.name, venue.name.removeprefix("The "), f"{venue.name} {show.room}".strip()])
    address = f"{venue.street} {random.choice([venue.kind, STREET_KINDS[venue.kind]])}"
    city = venue.city if random.random() < (0.9 if elsewhere else 0.6) else None
    forms = [Location(name=name, address=address, city=city), Location(name=name, city=city)]
    return random.choices([*forms, Location(address=address, city=city), None], [35, 50, 10, 5])[0]

"""A seeded site changes night after night, and the listing has to keep up with it."""

import random
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import count, product

import pytest
from support.sightings import FIRST_NIGHT, gone, page, show

from eventspider.storage import Query, open_store

HOME = "https://hall.example"
ROWS_A_PAGE = 5
COLOURS = ["Amber", "Copper", "Indigo", "Scarlet", "Ivory", "Olive", "Silver", "Velvet", "Hollow", "Northern"]
THINGS = ["Lanterns", "Foxes", "Rivers", "Engines", "Sparrows", "Tides", "Orchards", "Bells", "Maps", "Ghosts"]


@dataclass
class Show:
    title: str
    day: date
    slug: int
    id: str | None = None
    """As the listing first gave it."""
    is_hidden: bool = False
    fixed_category: str | None = None
    fixed_time: str | None = None

    def event(self, **fields):
        return show(self.title, f"{self.day}T20:00:00", timezone="UTC", **fields)


@dataclass
class Venue:
    """A site with a list on several pages, and perhaps a page for each show and a feed."""

    random: random.Random
    has_pages: bool
    has_feed: bool
    night: int = 0
    folder: int = 0
    shows: list = field(default_factory=list)
    urls_met: set = field(default_factory=set)

    def __post_init__(self):
        self.slugs = count()
        self.names = self.random.sample([" ".join(pair) for pair in product(COLOURS, THINGS)], 100)
        for _ in range(12):
            self.add()

    @property
    def today(self):
        return FIRST_NIGHT.date() + timedelta(days=self.night)

    def some_day(self):
        return self.today + timedelta(days=self.random.randint(12, 90))

    def add(self):
        self.shows.append(Show(self.names.pop(), self.some_day(), next(self.slugs)))

    def change(self):
        """Shows that are about to take place are left alone: a list may drop those without meaning anything."""
        ahead = [one for one in self.shows if one.day > self.today + timedelta(days=10)]
        kind = self.random.choice(["add", "add", "add", "move", "move", "delete", "new url", "all urls", "purge"])
        if kind == "add" or not ahead:
            return self.add()
        chosen = self.random.choice(ahead)
        if kind == "move":
            earlier, chosen.day = chosen.day, self.some_day()
            chosen.fixed_time = chosen.fixed_time if chosen.day == earlier else None
        elif kind == "new url":
            chosen.slug = next(self.slugs)
        elif kind == "all urls":
            self.folder += 1
        else:
            dropped = [chosen] if kind == "delete" else ahead[: 2 * len(ahead) // 3]
            self.shows = [one for one in self.shows if one not in dropped]
        return None

    def pages(self):
        """URL to events."""
        upcoming = sorted((one for one in self.shows if one.day >= self.today), key=lambda one: one.day)
        urls = {one.title: f"{HOME}/{self.folder}/e/{one.slug}" if self.has_pages else None for one in upcoming}
        rows = [one.event(url=urls[one.title]) for one in upcoming]
        pages = {
            f"{HOME}/{self.folder}/?from={at}": rows[at : at + ROWS_A_PAGE] for at in range(0, len(rows), ROWS_A_PAGE)
        }
        pages |= {row.url: [row] for row in rows if row.url}
        feed = (
            {f"{HOME}/{self.folder}/feed.ics": [replace(row, method="feed") for row in rows]} if self.has_feed else {}
        )
        return {HOME: [], **pages, **feed}

    def good_crawl(self):
        self.night += 1
        pages = self.pages()
        records = [page(url, *events, night=self.night) for url, events in pages.items()]
        records += [gone(url, self.night) for url in sorted(self.urls_met - pages.keys())]
        self.urls_met |= pages.keys()
        return self.random.sample(records, len(records))

    def outage(self):
        """A night that must change nothing."""
        self.night += 1
        notice = show("Scheduled maintenance", f"{self.today + timedelta(days=1)}T01:00:00")
        bad_pages = [
            lambda url: None,
            lambda url: gone(url, self.night),
            lambda url: page(url, night=self.night),
            lambda url: page(url, notice, night=self.night),
        ]
        return list(filter(None, map(self.random.choice(bad_pages), sorted(self.urls_met))))


def run(store, records, rng):
    """A crawl, which may be consolidated on its way."""
    half = rng.randint(0, len(records))
    store.write(records[:half])
    if rng.random() < 0.3:
        store.consolidate()
    store.write(records[half:])
    store.consolidate()


def listed(store, since):
    events = [event for event in store.events() if event.start[:10] >= since.isoformat()]
    return sorted((event.title, event.start[:16], event.category, event.id) for event in events)


def expected(venue):
    shows = [one for one in venue.shows if one.day >= venue.today and not one.is_hidden]
    return sorted((one.title, f"{one.day}T{one.fixed_time or '20:00'}", one.fixed_category, one.id) for one in shows)


def fix_something(store, venue, rng):
    one = rng.choice(venue.shows)
    kind = rng.choice(["hide", "category", "time"])
    if kind == "hide":
        one.is_hidden = not one.is_hidden
        store.fix(one.id, hidden=one.is_hidden)
    elif kind == "category":
        one.fixed_category = rng.choice(["music", "dance"])
        store.fix(one.id, {"category": one.fixed_category})
    else:
        one.fixed_time = "21:15"
        store.fix(one.id, {"start": f"{one.day}T21:15"})


def play(store, seed, rounds):
    rng = random.Random(seed)
    venue = Venue(rng, has_pages=seed % 2 == 0, has_feed=seed % 3 == 0)
    for _ in range(rounds):
        for _ in range(rng.randint(0, 2)):
            for _ in range(rng.randint(1, 4)):
                venue.change()
            run(store, venue.outage() if rng.random() < 0.3 else venue.good_crawl(), rng)
        for _ in range(2):
            run(store, venue.good_crawl(), rng)
        ids = {event.title: event.id for event in store.events(Query(hidden=True))}
        for one in venue.shows:
            one.id = one.id or ids[one.title]
        assert listed(store, venue.today) == expected(venue)
        if venue.shows:
            fix_something(store, venue, rng)
        if len(expected(venue)) > 2 and rng.random() < 0.5:
            run(store, venue.outage(), rng)
            assert listed(store, venue.today) == expected(venue)
            run(store, venue.good_crawl(), rng)
    before = list(store.events(Query(hidden=True, vanished=True)))
    store.consolidate(everything=True)
    assert list(store.events(Query(hidden=True, vanished=True))) == before


@pytest.mark.parametrize("seed", range(24))
def test_the_listing_equals_the_site_after_two_good_crawls(tmp_path, seed):
    with open_store(tmp_path / "events.db") as store:
        play(store, seed, rounds=10)


def test_the_same_on_the_search_server(elasticsearch_url):
    with open_store(elasticsearch_url) as store:
        play(store, seed=0, rounds=4)

"""What becomes of stored events as pages change. Each test runs on both stores."""

from dataclasses import replace

import pytest
from support.sightings import page, show

from eventspider.errors import EventspiderError
from eventspider.storage import Query
from eventspider.storage.backends.tables import TABLES

LIST, DETAIL, GUIDE = "https://hall.example/shows", "https://hall.example/shows/1", "https://guide.example/march"
OTHER = show("Winter Ceilidh", "2027-02-01T19:00:00")


def titles(events):
    return [event.title for event in events]


def test_list_page_own_page_and_aggregator_are_one_event(crawl):
    (event,) = crawl(
        page(LIST, show(url=DETAIL)),
        page(DETAIL, show(url=DETAIL, address="1805 Geary Boulevard")),
        page(GUIDE, show("Marlow Quartet - Live!", venue=None, address="1805 Geary Blvd")),
    )
    assert event.sources == sorted([LIST, DETAIL, GUIDE])
    assert (event.title, event.location.name, event.confidence) == ("Marlow Quartet", "The Fillmore", 0.91)


def test_an_address_learned_on_another_day_merges_earlier_sightings(crawl, store):
    assert len(crawl(page(LIST, show()), page(GUIDE, show(venue=None, address="1805 Geary Blvd")))) == 2
    teacher = page("https://third.example/", show("Winter Ceilidh", "2027-02-01", address="1805 Geary Blvd"))
    assert titles(crawl(teacher)) == ["Winter Ceilidh", "Marlow Quartet"]
    store.forget("third.example")
    assert titles(store.events()) == ["Marlow Quartet"] * 2


def test_two_showtimes_two_venues_and_two_rooms_stay_apart(crawl):
    shows = [
        show(start="2027-03-06T19:00:00"),
        show(start="2027-03-06T21:30:00"),
        show("Story Time", venue="North Branch"),
        show("Story Time", venue="Harbour Branch"),
        show("Ida Lune", venue="The Fillmore, Main Room"),
        show("Paper Kites", venue="The Fillmore, Poster Room"),
    ]
    events = crawl(*(page(f"{LIST}/{number}", event) for number, event in enumerate(shows)), page(LIST, *shows))
    assert [len(event.sources) for event in events] == [2] * 6


def test_an_unchanged_page_adds_nothing(crawl):
    (first,) = crawl(page(LIST, show()))
    assert crawl(page(LIST, show(), night=1)) == [replace(first, last_seen="2026-12-26T03:00:00+00:00")]


@pytest.mark.parametrize("url", [DETAIL, None])
@pytest.mark.parametrize(
    "correction", [{"start": "2027-03-13T20:00:00"}, {"start": "2027-03-06T21:00:00"}, {"title": "Marlowe Quartet"}]
)
def test_a_correction_replaces_the_sighting_and_keeps_the_id(crawl, store, url, correction):
    _, before = crawl(page(LIST, OTHER, show(url=url)))
    for night in (1, 2):
        crawl(page(LIST, OTHER, show(url=url, **correction), night=night))
        _, after = store.events(Query(vanished=True))
        assert after == replace(before, last_seen=after.last_seen, **correction)


def test_a_new_date_of_a_series_is_no_correction(crawl, store):
    dates = [show("Quiz", f"2027-01-{day}T20:00:00") for day in (10, 17, 24)]
    first = crawl(page(LIST, *dates[:2]))
    second = crawl(page(LIST, *dates[1:], night=1))
    assert second[1].id not in {event.id for event in first}
    assert len(list(store.events(Query(vanished=True)))) == 3


def test_a_rule_whose_next_date_moves_on_stays_one_event(crawl):
    (before,) = crawl(page(LIST, show("Quiz", "2026-12-29T20:00:00", recurrence="FREQ=WEEKLY")))
    (after,) = crawl(page(LIST, show("Quiz", "2027-01-05T20:00:00", recurrence="FREQ=WEEKLY"), night=7))
    assert (after.id, after.start) == (before.id, "2027-01-05T20:00:00")


def test_an_event_vanishes_when_every_page_drops_it_and_may_return(crawl, store):
    rest = [OTHER, show("Seed Swap", "2027-02-02")]
    *_, event = crawl(page(LIST, *rest, show()), page(GUIDE, *rest, show()))
    *_, still = crawl(page(LIST, *rest, night=1))
    assert (still.id, still.sources) == (event.id, [GUIDE])
    assert titles(crawl(page(GUIDE, *rest, night=1))) == titles(rest)
    *_, kept = store.events(Query(vanished=True))
    assert (kept.id, kept.status) == (event.id, "scheduled")
    assert crawl(page(GUIDE, *rest, show(), night=2))[-1].id == event.id


def test_an_event_that_has_begun_does_not_vanish(crawl):
    begun = [show("Carols", "2026-12-26"), show("Prints", "2026-12-27", end="2027-04-01")]
    crawl(page(LIST, *begun, OTHER))
    assert titles(crawl(page(LIST, OTHER, night=5))) == ["Carols", "Prints", "Winter Ceilidh"]


def test_an_empty_partial_or_unvisited_page_leaves_its_events(crawl):
    before = crawl(page(LIST, OTHER, show()), page(GUIDE, show("Tango Night")))
    assert crawl(page(LIST, night=1)) == before
    assert titles(crawl(page(LIST, OTHER, night=2, complete=False))) == titles(before)


def test_an_older_reading_that_arrives_late_adds_only_the_past(crawl):
    crawl(page(LIST, show(url=DETAIL)))
    late = page(LIST, show(start="2027-03-01", url=DETAIL), OTHER, show("Harvest Fair", "2026-10-01"), night=-100)
    assert [event.start for event in crawl(late)] == ["2026-10-01", "2027-03-06T20:00:00"]


def test_the_oldest_id_survives_a_merge_and_the_other_still_finds_the_event(crawl, store):
    (oldest,) = crawl(page(GUIDE, show(venue=None, address="1805 Geary Blvd")))
    (younger,) = {event.id for event in crawl(page(LIST, show(), night=-3))} - {oldest.id}
    store.fix(younger, {"category": "music"})
    (merged,) = crawl(page(DETAIL, show(address="1805 Geary Blvd", confidence=0.99)))
    assert (merged.id, merged.category) == (oldest.id, "music")
    assert store.event(younger) == merged


def test_fixes_survive_recrawls_until_undone(crawl, store):
    listed = show(timezone="America/New_York", start="2027-03-06T20:00:00-05:00", end="2027-03-06T22:00:00-05:00")
    (event,) = crawl(page(LIST, listed))
    store.fix(event.id, {"title": "The Marlows", "location.city": "Albany"})
    store.fix(event.id, {"start": "2027-07-03 20:00"})
    (fixed,) = crawl(page(LIST, listed, night=1), page(GUIDE, listed, night=1))
    assert (fixed.title, fixed.location.city, fixed.location.name) == ("The Marlows", "Albany", "The Fillmore")
    assert (fixed.start, fixed.end) == ("2027-07-03T20:00:00-04:00", "2027-07-03T22:00:00-04:00")
    store.fix(event.id, hidden=True)
    assert crawl(page(LIST, listed, night=2)) == []
    assert titles(store.events(Query(hidden=True))) == ["The Marlows"]
    store.unfix(event.id)
    assert [(event.title, event.start) for event in store.events()] == [(listed.title, listed.start)]


def test_a_forgotten_domain_is_removed_and_kept_out(crawl, store):
    pages = [
        page(LIST, show(address="1805 Geary Blvd", description="Their words"), OTHER),
        page("https://tickets.hall.example:8443/", show("Tango Night")),
        page("https://calendars.example/embed", show("Open Mic"), site="hall.example"),
        page("https://townhall.example/", show()),
    ]
    crawl(*pages)
    store.put_wrapper("hall.example", "w", {"title": "//h1"})
    store.put_wrapper("hall.example", "old", {"title": "//h2", "dropped": 1.0})
    store.set_needs_browser("hall.example")
    store.add_report("hall.example", "monday", {"pages": 3})
    assert store.forget("HTTPS://www.Hall.example/about") == 3
    store.add_report("hall.example", "tuesday", {"pages": 3})
    (event,) = crawl(*pages)
    assert (event.sources, event.description, event.location.address) == (["https://townhall.example/"], None, None)
    assert (store.sites(), store.all_wrappers(), store.reports()) == (["townhall.example"], {}, {})
    in_use = [table for table in TABLES if list(store.backend.find(table))]
    derived = ["identities", "outlines", "revisions", "crawls", "spellings"]
    assert in_use == ["pages", "sightings", "events", *derived, "forgotten_domains"]
    assert "Their words" not in str([list(store.backend.find(table)) for table in TABLES])
    assert store.backend.distinct("spellings", "site") == ["townhall.example"]
    store.unforget("hall.example")
    assert len(crawl(*pages)) == 4
    with pytest.raises(EventspiderError, match="not a domain"):
        store.forget("example")

"""A list's row and the page that it links to, and the place that they end up with, in either store."""

from dataclasses import replace

import pytest
from support.sightings import page, show

from eventspider.site.examples import example_id

SITE = "https://hall.example"
LIST, OWN = f"{SITE}/on", f"{SITE}/events/marlow"
EIGHT, SIX = "2027-03-06T20:00:00", "2027-03-06T18:00:00"


def rows(*events, url=LIST, origin="stated", **fields):
    record = page(url, *events, show("Poetry Open Mic", "2027-05-01", "Cellar"), **fields)
    return replace(record, place_origins={event.id: origin for event in record.events})


def own(url=OWN, origin="stated", **fields):
    record = page(url, show(url=url, **fields))
    return replace(record, place_origins={record.events[0].id: origin})


def in_march(events):
    return sorted((event.start, event.place_name) for event in events if event.start < "2027-05")


@pytest.mark.parametrize(
    "link",
    [
        f"{OWN}/index.html",
        f"{OWN}#tickets",
        f"{SITE}/en/events/marlow",
        f"{SITE}/marlow.html",
        f"{SITE}/events/marl%6Fw",
        f"{SITE}/archive/marlow",
        "https://old.hall.example/events/marlow",
    ],
)
def test_a_row_joins_its_page_at_another_address(crawl, link):
    events = crawl(rows(show(venue="Hall Society", url=link, confidence=0.9)), own())
    assert in_march(events) == [(EIGHT, "The Fillmore")]


@pytest.mark.parametrize("link", [f"{SITE}/events/marlow-2", f"{OWN}?branch=2"])
def test_a_row_that_links_to_another_page_stays_apart(crawl, link):
    assert len(in_march(crawl(rows(show(venue="Odeon", url=link)), own()))) == 2


def test_branches_with_pages_of_one_name_stay_apart(crawl):
    lists = [
        rows(show(venue=branch, url=f"{SITE}/{branch}/marlow"), url=f"{SITE}/{branch}", origin="assumed")
        for branch in ("North", "South")
    ]
    events = crawl(*lists, own(f"{SITE}/South/marlow", venue="South"))
    assert in_march(events) == [(EIGHT, "North"), (EIGHT, "South")]


def test_two_rooms_at_one_address_stay_apart(crawl):
    pages = [own(f"{SITE}/{room}", venue=f"Room {room}, Elm Library", address="1 Elm St") for room in (1, 2)]
    assert len(crawl(*pages)) == 2


def test_a_row_and_its_page_are_one_event_at_the_surer_time(crawl):
    events = crawl(rows(show(start=SIX, url=OWN)), own(confidence=0.9))
    assert in_march(events) == [(EIGHT, "The Fillmore")]


@pytest.mark.parametrize("on_one_list", [True, False])
def test_a_page_takes_only_one_of_the_showings_that_link_to_it(crawl, on_one_list):
    early, late = show(start=SIX, url=OWN), show(url=OWN)
    lists = [rows(early, late)] if on_one_list else [rows(early), rows(late, url=f"{LIST}/late")]
    assert [start for start, _ in in_march(crawl(*lists, own()))] == [SIX, EIGHT]


def test_a_row_without_a_link_joins_the_page_that_names_its_venue(crawl):
    events = crawl(rows(show(city="Leeds")), own(address="2 Office Rd", city="York"))
    assert len(in_march(events)) == 1


def test_many_rows_do_not_outvote_the_place_on_the_events_page(crawl):
    row = show(venue="Hall Society", address="2 Office Rd", url=OWN, confidence=0.9)
    event, *_ = crawl(*(rows(row, url=f"{LIST}/{number}") for number in range(4)), own(confidence=0.5))
    assert (event.location.name, event.location.address, len(event.sources)) == ("The Fillmore", None, 5)


def test_a_rows_own_place_beats_one_from_the_footer_of_the_page(crawl):
    events = crawl(rows(show(url=OWN)), own(venue="Hall Society", confidence=0.9, origin="assumed"))
    assert in_march(events) == [(EIGHT, "The Fillmore")]


@pytest.mark.parametrize(
    ("in_row", "on_page", "place"),
    [
        ("stated", "stated", "Mill Hall"),
        ("filled", "stated", "The Fillmore"),
        ("assumed", "stated", "The Fillmore"),
        ("filled", "assumed", "Mill Hall"),
        ("assumed", "assumed", "Mill Hall"),
    ],
)
def test_a_taught_row_yields_only_a_place_that_was_not_taught(crawl, in_row, on_page, place):
    row = show(venue="Mill Hall", url=OWN, method="taught", confidence=0.97)
    events = crawl(rows(row, origin=in_row, wrapper=example_id(LIST, "user")), own(origin=on_page))
    assert in_march(events) == [(EIGHT, place)]


def test_the_page_of_a_run_gives_its_rows_their_place_and_takes_a_row_at_another_time(crawl):
    run = page(OWN, show(), show(start="2027-03-07T20:00:00"))
    events = crawl(rows(show(start=SIX, venue="Hall Society", url=OWN, confidence=0.9)), run)
    assert in_march(events) == [(SIX, "The Fillmore"), ("2027-03-07T20:00:00", "The Fillmore")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_venue_has_one_spelling_across_a_site(crawl, order):
    for number, name in list(enumerate(["THE FILLMORE", "Fillmore", "The Fillmore", "fillmore"], 1))[::order]:
        events = crawl(own(f"{SITE}/{number}", start=f"2027-03-0{number}", venue=name))
    assert [event.place_name for event in events] == ["The Fillmore"] * 4


def test_other_sites_rooms_and_fixes_keep_their_spellings(store, crawl):
    names = ["Hall 1, Room 2", "Hall 2, Room 1", "Room A", "Room", "The Fillmore"]
    pages = [own(f"{SITE}/{number}", start=f"2027-03-0{number}", venue=name) for number, name in enumerate(names, 1)]
    events = crawl(*pages, own("https://guide.example/", start="2027-04-01", venue="FILLMORE"))
    assert [event.place_name for event in events] == [*names, "FILLMORE"]
    assert store.fix(events[4].id, {"location.name": "Fillmore"}).place_name == "Fillmore"


@pytest.mark.parametrize(("origin", "places"), [("assumed", ["The Fillmore"]), ("stated", ["Odeon", "The Fillmore"])])
def test_a_row_without_a_link_joins_a_page_whose_place_is_only_assumed(crawl, origin, places):
    events = crawl(rows(show()), own(venue="Odeon", origin=origin))
    assert [place for _, place in in_march(events)] == places


@pytest.mark.parametrize(("title", "events"), [("Future of Biogas Europe", 1), ("Storytime", 2)])
def test_a_row_and_a_page_that_both_assume_a_place_join_by_a_distinctive_title(crawl, title, events):
    listed = crawl(rows(show(title, venue="North"), origin="assumed"), own(title=title, origin="assumed"))
    assert len(in_march(listed)) == events


def test_a_row_whose_place_is_a_word_of_its_title_joins_its_page(crawl):
    assert in_march(crawl(rows(show(venue="Marlow")), own())) == [(EIGHT, "The Fillmore")]


@pytest.mark.parametrize(("start", "events"), [(EIGHT, 1), (SIX, 2)])
def test_a_row_does_not_keep_a_copy_of_its_page_apart(crawl, start, events):
    row = show("Marlow Quartet - Ida Lune", "2027-03-06", "Hall Society", url=OWN)
    assert len(in_march(crawl(rows(row), own(), own(f"{SITE}/archive/7", start=start)))) == events

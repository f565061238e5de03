"""Which sightings are one event, and what that event then says."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sightings import show

from eventspider.consolidation import merge, without_repeats
from eventspider.formats.listing import listing
from eventspider.items import Location, Price

EIGHT = "2027-03-06T20:00:00"


def on_sites(*events, sites="abcdefgh"):
    """Each on a page of its own, on the site with that letter."""
    return [
        replace(event, id=str(number), source_url=f"https://{site}.example/{number}")
        for number, (event, site) in enumerate(zip(events, sites, strict=False))
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Marlow Quartet", "MARLOW QUARTET – Live at the Fillmore 2027"),
        ("Marlow Quartet", "Foglight presents: The Marlow Quartet with Ida Lune"),
        ("Frühlingsfest & Flohmarkt", "Fruhlingsfest und Flohmarkt"),
        ("Children's Storytime", "Childrens Story Time"),
        ("Candlelight Concerts", "Candlelight Concert"),
        ("春のジャズ祭", "【完売】春のジャズ祭　２０２７"),
        ("Marlow Quartet w/ Ida Lune", "Marlow Quartet: The Long Road Tour"),
        ("!!!", "!!!"),
    ],
)
def test_titles_of_one_event(one, other):
    assert len(merge(on_sites(show(one), show(other)))) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Finance Committee Meeting", "Planning Committee Meeting"),
        ("Spanish Conversation Group for Adults, Level 1", "Spanish Conversation Group for Adults, Level 2"),
        ("Marlow Quartet", "Marlow Quartet VIP Upgrade"),
        ("Women's Basketball vs Albion", "Men's Basketball vs Albion"),
        ("Concert", "Marlow Quartet Concert"),
        ("Foglight presents Ida Lune", "Foglight presents Paper Kites"),
        ("Yoga with Ann", "Yoga with Bo"),
        ("!!!", "???"),
    ],
)
def test_titles_of_two_events(one, other):
    assert len(merge(on_sites(show(one), show(other)))) == 2


@pytest.mark.parametrize(
    ("one", "other", "events"),
    [
        ({"venue": "Orpheum Theatre"}, {"venue": "The Orpheum Theater"}, 1),
        ({"venue": None, "address": "Hauptstraße 5"}, {"venue": "Kulturhaus", "address": "Hauptstr. 5"}, 1),
        ({"address": "12 North Elm Street, Suite 4"}, {"venue": "Annex", "address": "12 N. Elm St"}, 1),
        ({"venue": "Town Hall", "city": "Leeds"}, {"venue": "Leeds Town Hall", "city": "Leeds"}, 1),
        ({"city": "Denver"}, {"venue": None, "city": "Denver"}, 1),
        ({"city": "Denver"}, {"city": "Detroit"}, 2),
        ({"venue": "Town Hall"}, {"venue": "Town Hall"}, 2),
        ({"venue": "Odeon", "address": "3 Quay Rd"}, {"venue": "Odeon", "address": "80 Hill Rd"}, 2),
        ({"venue": None}, {"venue": None}, 2),
    ],
)
def test_places_on_two_sites(one, other, events):
    assert len(merge(on_sites(show(**one), show(**other)))) == events


def test_a_chain_s_name_stands_for_no_address():
    branches = [show("Other", "2027-01-01", "Odeon", address, "Leeds") for address in ("3 Quay Rd", "80 Hill Rd")]
    assert len(merge(on_sites(*branches, show(venue="Odeon"), show(venue=None, address="3 Quay Rd")))) == 4


def test_a_sighting_without_time_or_place_does_not_chain_two_events():
    shows = [show(start="2027-03-06T18:00:00"), show(start="2027-03-06"), show()]
    assert [event.start[11:13] for event in merge(on_sites(*shows))] == ["18", "20"]
    shows = [show(venue="North Branch"), show(venue=None), show(venue="Harbour Branch")]
    assert len(merge(on_sites(*shows, sites="aaa"))) == 2


def test_rows_of_one_page_are_one_event_only_if_they_repeat():
    rows = [show("Yoga"), show("Chair Yoga"), show("YOGA")]
    assert len(merge(replace(row, id=row.title, source_url="https://a.example/") for row in rows)) == 2


@pytest.mark.parametrize(
    ("title", "url", "events"),
    [
        ("20:00: Marlow Quartet", None, 1),
        ("Marlow Quartet: The Long Road", "https://a.example/7", 1),
        ("Marlow Quartet: The Long Road", "https://a.example/8", 2),
        ("Marlow Quartet VIP Upgrade", "https://a.example/7", 2),
    ],
)
def test_a_page_may_repeat_a_row_with_its_time_or_a_subtitle(title, url, events):
    rows = [show(url="https://a.example/7"), show(title, url=url)]
    assert len(merge(replace(row, id=row.title, source_url="https://a.example/") for row in rows)) == events


def test_a_row_and_its_own_page_are_one_event_whatever_their_titles():
    own = "https://a.example/7"
    detail = show("Ida Lune", id="page", url=own, source_url=own)
    rows = [show(title, id=title, url=own, source_url="https://a.example/") for title in ("Bay Symphony", "Bay Choir")]
    assert len(merge([detail, rows[0]])) == 1
    assert len(merge([detail, *rows])) == 3


def test_a_show_beats_its_doors_and_a_zone_beats_none():
    at_doors = show(start="2027-03-06T19:00:00", confidence=0.99)
    shows = [at_doors, show(doors=at_doors.start, confidence=0.9), show(start=f"{EIGHT}-08:00", doors=at_doors.start)]
    (event,) = merge(on_sites(*shows))
    assert (event.start, event.doors) == (f"{EIGHT}-08:00", at_doors.start)


def test_fields_are_voted_by_confidence_and_gaps_are_filled():
    price = Price(min=10, max=10, currency="USD")
    (event,) = merge(
        on_sites(
            show("Marlow Quartet tickets", confidence=0.8, category="theater", price=price),
            show(
                confidence=0.5, category="music", location=Location(name="Fillmore", city="Denver", lat=39.7, lon=-105)
            ),
            show(confidence=0.4, category="music", status="cancelled"),
        )
    )
    assert (event.id, event.title, event.category, event.price) == ("0", "Marlow Quartet", "music", price)
    assert (event.status, event.confidence) == ("cancelled", 0.94)
    assert event.location == Location(name="The Fillmore", city="Denver", lat=39.7, lon=-105)


def test_pages_of_one_site_do_not_raise_confidence():
    assert [event.confidence for event in merge(on_sites(show(), show(), show(), sites="aaa"))] == [0.7]


def test_an_event_on_thousands_of_pages_is_one():
    (event,) = merge(on_sites(*[show()] * 2000, sites="a" * 2000))
    assert len(event.sources) == 2000


def test_a_rule_s_occurrence_gives_way_to_the_dated_event():
    later = show("Quiz", "2027-03-13T20:00:00", recurrence="FREQ=WEEKLY")
    events = on_sites(show("Quiz", recurrence="FREQ=WEEKLY"), show("Quiz", status="cancelled"), later, later)
    assert [event.id for event in without_repeats(events)] == ["1", "2"]
    assert [event.id for event in without_repeats(events[:1], hidden=events[1:2])] == []


def test_a_page_that_cancels_a_series_first_date_leaves_the_others():
    (series,) = merge(on_sites(show("Quiz", recurrence="FREQ=WEEKLY;COUNT=2"), show("Quiz", status="cancelled")))
    assert [(event.start[:10], event.status) for event in listing([series])] == [
        ("2027-03-06", "cancelled"),
        ("2027-03-13", "scheduled"),
    ]


@pytest.mark.parametrize("sites", ["ab", "aa"])
@pytest.mark.parametrize(
    ("other", "events"),
    [
        (show("Ida Lune (Late Show)"), 1),
        (show("Ida Lune in Concert"), 1),
        (show("Ida Lune (Late Show)", "2027-03-06T22:00:00"), 2),
        (show("Ida Lune (Late Show)", venue="Odeon"), 2),
        (show("An Evening with Bo Marsh"), 2),
    ],
)
def test_titles_that_frame_one_act_at_one_place_and_time(other, events, sites):
    shows = [show("An Evening with Ida Lune", url="https://a.example/1"), replace(other, url="https://a.example/2")]
    assert len(merge(on_sites(*shows, sites=sites))) == events


@pytest.mark.parametrize(
    ("copy", "events"),
    [
        (show("Cloud Day", "2027-03-06", venue=None, city="Hull"), 1),
        (show("Cloud Day", "2027-03-06", venue="Hull", confidence=0.9), 1),
        (show("Cloud Day", "2027-03-06", venue=None, city="York"), 2),
        (show("Cloud Day", "2027-03-06", venue=None), 2),
        (show("Kite Day", "2027-03-06", venue=None, city="Hull"), 2),
    ],
)
def test_a_copy_with_only_day_and_city(copy, events):
    merged = merge(on_sites(show("Cloud Day 2027", city="Hull"), copy))
    assert (len(merged), merged[-1].start, merged[-1].location.name) == (events, EIGHT, "The Fillmore")


def test_rows_with_one_title_and_time_in_two_rooms_are_two_events():
    rows = [show("Story Time", venue=room, address="1 Elm St", id=room) for room in ("North Room", "Garden")]
    assert len(merge(replace(row, source_url="https://a.example/") for row in rows)) == 2


@pytest.mark.parametrize(
    ("entry_start", "confidence", "starts"),
    [
        ("2027-03-06T21:00:00", 0.7, [EIGHT]),
        ("2027-03-07T01:00:00", 0.7, [EIGHT]),
        ("2027-04-01T20:00:00", 0.99, [EIGHT]),
        ("2027-04-01T20:00:00", 0.7, ["2027-04-01T20:00:00"]),
    ],
)
def test_a_feed_entry_and_its_own_page_are_one_event(entry_start, confidence, starts):
    own = {"url": "https://a.example/7", "last_seen": "2026-12-25T03:00:00+00:00"}
    entry = show(
        start=entry_start, id="entry", source_url="https://a.example/c.ics", method="feed", confidence=0.95, **own
    )
    detail = show(id="page", source_url=own["url"], confidence=confidence, **own)
    assert [event.start for event in merge([entry, detail])] == starts
    second_date = replace(entry, id="second", start="2027-05-01T20:00:00")
    assert len(merge([entry, second_date, detail])) == 3


def test_language_versions_of_lists_and_pages_are_one_event():
    en, fr = "https://a.example/en/", "https://a.example/fr/"
    sightings = [
        show("The Nutcracker", venue="Main Hall", url=f"{en}1", source_url=en),
        show("Casse-Noisette", venue="Grande salle", url=f"{fr}1", source_url=fr),
        show("The Nutcracker", venue="Main Hall", url=f"{en}1", source_url=f"{en}1"),
        show("Casse-Noisette", venue="Grande salle", url=f"{fr}1", source_url=f"{fr}1"),
        show("Swan Lake", "2027-03-06T15:00:00", venue="Main Hall", source_url=en),
        show("Le Lac des cygnes", "2027-03-06T15:00:00", venue="Grande salle", source_url=fr),
        show("Visite guidée", "2027-03-06T11:00:00", venue="Grande salle", source_url=fr),
    ]
    sightings = [replace(sighting, id=str(number)) for number, sighting in enumerate(sightings)]
    translations = {en: [en, fr], fr: [en, fr], f"{fr}1": [f"{en}1", f"{fr}1"]}
    assert [len(event.sources) for event in merge(sightings, translations)] == [1, 2, 4]


SHOWS = st.builds(
    show,
    title=st.sampled_from(["Ida Lune", "Ida Lune Trio", "Quiz"]) | st.text(min_size=1, max_size=8),
    start=st.sampled_from(["2027-03-06", EIGHT, f"{EIGHT}+01:00", "2027-03-06T17:00:00"]),
    venue=st.sampled_from([None, "Odeon", "Town Hall"]) | st.text(max_size=8),
    address=st.sampled_from([None, "3 Quay Rd"]) | st.text(max_size=8),
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(SHOWS, max_size=8))
def test_merging_keeps_every_source_and_ignores_order(shows):
    sightings = on_sites(*shows, sites="aaabbccd")
    events = merge(sightings)
    assert sorted(url for event in events for url in event.sources) == sorted(event.source_url for event in sightings)
    assert merge(reversed(sightings)) == events

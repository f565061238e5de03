"""Corrected readings and taught sightings, in either store."""

from dataclasses import replace

import pytest
from support.sightings import page, show

from eventspider.site.examples import example_id
from eventspider.storage import Query

LIST, OWN = "https://hall.example/on", "https://hall.example/events/marlow"
ACTS = ["Paper Lanterns", "Ida Brandt", "Low Tides", "Moss and Ember"]
STARTS = [f"2027-03-0{day}T20:00:00" for day in range(1, 5)]
RIGHT = [show(act, start, method="taught", confidence=0.97) for act, start in zip(ACTS, STARTS, strict=True)]
WRONG = [show("Buy tickets", start) for start in STARTS]


def corrected(url, *events, night=0):
    return page(url, *events, night=night, is_correction=True, wrapper=example_id(url, "user"))


def taught(*values, confidence=0.97, **fields):
    return show(*values, method="taught", confidence=confidence, url=OWN, **fields)


def as_row(event, night=0, url=LIST):
    return page(url, event, show("Poetry Open Mic", "2027-05-01"), night=night)


def in_march(events):
    return [(event.title, event.start, event.place_name) for event in events if event.start < "2027-05"]


def history(events):
    return [(event.id, event.first_seen, event.last_seen) for event in events]


def test_a_corrected_title_keeps_its_id_age_and_fix(store, crawl):
    crawl(page(LIST, *WRONG))
    before = crawl(page(LIST, *WRONG, night=1))
    store.fix(before[1].id, {"description": "Bring a chair"})
    after = crawl(corrected(LIST, *RIGHT, night=1))
    assert [event.title for event in after] == ACTS
    assert history(after) == history(before) and after[1].description == "Bring a chair"


def test_a_corrected_day_keeps_its_id(crawl):
    before = crawl(page(LIST, *(replace(event, start="2026" + event.start[4:]) for event in RIGHT)))
    after = crawl(corrected(LIST, *RIGHT))
    assert [event.start for event in after] == STARTS and history(after) == history(before)


def test_misread_events_go_at_once_and_return_as_they_were(store, crawl):
    store.fix(crawl(page(LIST, *WRONG))[0].id, hidden=True)
    before = list(store.events())
    assert crawl(corrected(LIST)) == [] == list(store.events(Query(hidden=True, vanished=True)))
    assert not store.losses(["2026-12-25"]) and store.event_pages("hall.example") == []
    assert crawl(corrected(LIST, *WRONG)) == before and len(before) == 3


def test_the_night_after_a_correction_is_no_loss(store, crawl):
    crawl(page(LIST, *WRONG, *RIGHT[:1]))
    crawl(corrected(LIST, *RIGHT[:1]))
    events = crawl(page(LIST, *RIGHT[:2], night=1))
    assert [event.title for event in events] == ACTS[:2] and not store.losses(["2026-12-26"])


def test_a_correction_leaves_the_past_alone(crawl):
    crawl(page(LIST, show("Carols", "2026-12-26T18:00:00"), *WRONG))
    crawl(page(LIST, *WRONG, night=5))
    assert [event.title for event in crawl(corrected(LIST, *RIGHT, night=5))] == ["Carols", *ACTS]


def test_a_correction_of_an_older_copy_changes_nothing(crawl):
    before = crawl(page(LIST, *WRONG, night=1))
    assert crawl(corrected(LIST, *RIGHT)) == before


def test_teaching_ends_the_doubt_about_a_night(store, crawl):
    before = crawl(page(LIST, *RIGHT))
    assert len(crawl(page(LIST, night=1))) == 4 and store.losses(["2026-12-26"])
    after = crawl(corrected(LIST, RIGHT[0], show("June Alder", "2027-04-01", method="taught"), night=1))
    assert [event.title for event in after] == [ACTS[0], "June Alder"] and after[0].id == before[0].id


MISREADINGS = [
    {"title": "Book your tickets"},
    {"venue": "Corn Exchange", "address": "1 Market Place"},
    {"start": "2027-03-06T18:30:00"},
    {"start": "2027-03-01"},
    {"title": "Book your tickets", "venue": "Corn Exchange", "start": "2027-03-06T18:30:00"},
]


@pytest.mark.parametrize("misread", MISREADINGS)
@pytest.mark.parametrize("is_row_taught", [True, False])
def test_a_row_and_its_page_are_listed_once_as_taught(crawl, misread, is_row_taught):
    wrong = show(url=OWN, confidence=0.99, **misread)
    row, own = (taught(), wrong) if is_row_taught else (wrong, taught())
    events = crawl(as_row(row), page(OWN, own))
    assert in_march(events) == [("Marlow Quartet", "2027-03-06T20:00:00", "The Fillmore")]
    assert (events[0].location.address, events[0].method, len(events[0].sources)) == (None, "taught", 2)


def test_undoing_gives_the_other_page_its_own_day_back(crawl):
    crawl(as_row(taught()), page(OWN, show(start="2027-03-01", url=OWN)))
    events = crawl(replace(as_row(show(url=OWN)), is_correction=True))
    assert [start for _, start, _ in in_march(events)] == ["2027-03-01", "2027-03-06T20:00:00"]


def test_a_misread_day_does_not_return_once_the_event_is_over(crawl):
    own = show(start="2027-03-20T20:00:00", url=OWN)
    before = crawl(as_row(taught()), page(OWN, own))
    assert in_march(crawl(page(OWN, own, night=75))) == in_march(before) and len(before) == 2


def test_a_taught_row_joins_its_showtime_on_a_page_with_several(crawl):
    shows = [replace(taught(start=f"2027-03-06T{hour}:00:00", venue="Screen 1"), url=None) for hour in (15, 20)]
    events = crawl(as_row(taught()), page(OWN, *shows))
    assert in_march(events) == [(event.title, event.start, "Screen 1") for event in shows]


def test_rows_that_only_share_a_link_stay_apart(crawl):
    other = as_row(show("Life Drawing", "2027-03-06", url=OWN), url=f"{LIST}/classes")
    assert len(in_march(crawl(as_row(taught()), other))) == 2


def test_a_row_without_a_link_outranks_a_misread_place(crawl):
    events = crawl(as_row(replace(taught(), url=None)), page(OWN, show(venue="Corn Exchange", url=OWN)))
    assert in_march(events) == [("Marlow Quartet", "2027-03-06T20:00:00", "The Fillmore")]


def test_the_user_outranks_the_teacher_and_others_fill_the_gaps(crawl):
    by_teacher = taught("Marlow Quartet: Haydn", address="9 Mill Lane", confidence=0.93)
    events = crawl(as_row(taught(start="2027-03-06")), page(OWN, by_teacher))
    assert in_march(events) == [("Marlow Quartet", "2027-03-06T20:00:00", "The Fillmore")]
    assert events[0].location.address == "9 Mill Lane"


def test_the_page_that_was_taught_outranks_those_that_are_only_like_another(crawl):
    row = replace(as_row(taught()), wrapper=example_id(LIST, "user"))
    events = crawl(row, page(OWN, taught(start="2027-03-06T18:30:00", venue="Corn Exchange")))
    assert in_march(events) == [("Marlow Quartet", "2027-03-06T20:00:00", "The Fillmore")]


def test_another_page_can_cancel_a_taught_event(crawl):
    events = crawl(as_row(taught()), page(OWN, show("Sorry, no show", status="cancelled", url=OWN)))
    assert (events[0].title, events[0].status) == ("Marlow Quartet", "cancelled")


@pytest.mark.parametrize("start", ["2027-03-20T20:00:00", "2027-03-06T21:00:00"])
def test_another_page_can_move_a_taught_event(crawl, start):
    before = crawl(as_row(taught()), page(OWN, show(url=OWN)))
    after = crawl(page(OWN, show(start=start, url=OWN), night=1))
    assert [(event.id, event.start) for event in after[:-1]] == [(before[0].id, start)]


def test_a_taught_page_leaves_the_other_dates_of_a_run(crawl):
    later = as_row(show(start="2027-04-03T20:00:00", url=OWN), url=f"{LIST}/april")
    assert len(in_march(crawl(as_row(show(url=OWN)), later, page(OWN, taught())))) == 2

"""Absence, bad nights, moves and fixes. Each test runs on both stores."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support.sightings import gone, page, show

from eventspider.storage import Loss, Query

HOME = "https://hall.example"
LIST, SECOND, GUIDE = f"{HOME}/shows", f"{HOME}/shows?page=2", "https://guide.example/"
NAMES = ["Winter Ceilidh", "Organ Recital", "Seed Swap", "Poetry Slam", "Repair Cafe", "Bat Walk"]
REST = [show(name, f"2027-02-0{number + 1}T19:00:00") for number, name in enumerate(NAMES)]
NOTICE = show("Scheduled maintenance", "2027-01-02T01:00:00")
LATER = "2027-04-10T20:00:00"


def titles(events):
    return [event.title for event in events]


def own_pages(events, night=0, folder="e"):
    urls = [f"{HOME}/{folder}/{event.title[:3]}" for event in events]
    return [page(url, replace(event, url=url), night=night) for url, event in zip(urls, events, strict=True)]


def everything(store):
    return list(store.events(Query(hidden=True, vanished=True)))


def loss(store, record):
    return store.losses([record.crawl]).get("hall.example")


def test_a_page_that_is_gone_withdraws_its_event_while_the_site_is_up(crawl):
    first, *others = own_pages(REST)
    crawl(first, *others)
    assert titles(crawl(gone(first.url, night=1), *own_pages(REST[1:], night=1))) == NAMES[1:]


def test_a_page_that_is_gone_while_the_rest_fails_waits_for_the_next_crawl(crawl):
    first, *others = own_pages(REST)
    crawl(first, *others)
    assert titles(crawl(gone(first.url, night=1))) == NAMES
    assert titles(crawl(gone(first.url, night=2))) == NAMES[1:]


@pytest.mark.parametrize("left", [[], [NOTICE], REST[:3]])
def test_a_page_that_loses_half_changes_nothing_until_the_next_crawl_agrees(crawl, store, left):
    others = [show(f"Lecture {number}", "2027-05-01") for number in range(9)]
    before = crawl(page(LIST, *REST), page(SECOND, *others))
    assert crawl(bad := page(LIST, *left, night=1)) == before
    assert loss(store, bad) == Loss(6, len(left), LIST)
    assert sorted(titles(crawl(agreeing := page(LIST, *left, night=2)))) == sorted(titles(left + others))
    assert loss(store, agreeing) is None


def test_a_site_whose_pages_all_show_a_notice_changes_nothing(crawl, store):
    pages = own_pages(REST)
    before = crawl(*pages)
    notices = [page(record.url, replace(NOTICE, url=record.url), night=1) for record in pages]
    assert crawl(*notices, page(f"{HOME}/maintenance", NOTICE, night=1)) == before
    assert loss(store, notices[0]) == Loss(6, 1)
    assert f"{HOME}/maintenance" not in store.event_pages("hall.example")
    crawl(*own_pages(REST, night=2))
    assert [event.id for event in everything(store)] == [event.id for event in before]


def test_a_consolidation_in_mid_crawl_is_put_right_when_the_site_turns_out_to_be_broken(crawl):
    pages = own_pages(REST)
    before = crawl(*pages)
    assert len(crawl(page(HOME, night=1), gone(pages[0].url, night=1))) == 5
    assert crawl(*(gone(record.url, night=1) for record in pages[1:])) == before


def test_a_body_that_lost_its_end_is_doubted_however_little_it_lost(crawl):
    before = crawl(page(LIST, *REST))
    assert crawl(page(LIST, *REST[:4], replace(REST[4], title="Repair Ca"), night=1, is_closed=False)) == before


def test_rows_that_shift_to_another_page_are_no_loss(crawl, store):
    before = crawl(page(LIST, *REST[:3]), page(SECOND, *REST[3:]))
    after = crawl(page(LIST, *REST, night=1), emptied := page(SECOND, night=1))
    assert [event.id for event in after] == [event.id for event in before] and loss(store, emptied) is None


@pytest.mark.parametrize(
    ("start", "hour", "stays"),
    [("2026-12-26T19:30:00+00:00", 3, False), ("2026-12-26T19:30:00+00:00", 20, True), ("2026-12-26", 3, False)],
)
def test_an_event_dropped_on_its_own_day(crawl, start, hour, stays):
    crawl(page(LIST, show(start=start, timezone="Europe/London"), *REST))
    dropped = replace(page(LIST, *REST, night=1), fetched_at=datetime(2026, 12, 26, hour, tzinfo=UTC))
    assert ("Marlow Quartet" in titles(crawl(dropped))) is stays


def test_a_running_event_goes_with_its_page_or_when_a_list_that_showed_it_running_drops_it(crawl):
    prints, maps = (show(title, "2026-12-26", end="2027-04-01") for title in ("Prints", "Maps"))
    crawl(page(LIST, prints, *REST), own := own_pages([maps])[0])
    crawl(page(LIST, prints, *REST, night=3))
    assert titles(crawl(page(LIST, *REST, night=4), gone(own.url, night=4))) == NAMES


@pytest.mark.parametrize(
    "change", [{}, {"start": LATER}, {"start": "2027-03-06T21:00:00"}, {"title": "Marlowe Quartet"}]
)
@pytest.mark.parametrize("new_page_first", [True, False])
def test_an_event_keeps_its_id_age_and_fixes_on_another_page(crawl, store, change, new_page_first):
    *_, before = crawl(page(LIST, *REST[:3]), page(SECOND, *REST[3:], show()))
    store.fix(before.id, {"category": "music"}, hidden=True)
    records = [page(LIST, *REST[:3], show(**change), night=1), page(SECOND, *REST[3:], night=1)]
    for record in records if new_page_first else reversed(records):
        crawl(record)
    assert titles(store.events()) == NAMES
    after = everything(store)[6:]
    assert [(event.id, event.first_seen, event.category, event.sources) for event in after] == [
        (before.id, before.first_seen, "music", [LIST])
    ]


def test_ids_outlast_a_change_of_all_urls_and_days(crawl, store):
    pages = own_pages(REST)
    before = crawl(*pages)
    moved = [replace(event, start=event.start.replace("-02-", "-05-")) for event in REST]
    crawl(*(gone(record.url, night=1) for record in pages), *own_pages(moved, night=1, folder="new"))
    assert [(event.id, event.start) for event in everything(store)] == [
        (old.id, new.start) for old, new in zip(before, moved, strict=True)
    ]


def test_an_event_that_moves_away_and_back_keeps_its_id(crawl, store):
    *_, before = crawl(page(LIST, *REST[:3], show()), page(SECOND, *REST[3:]))
    crawl(page(LIST, *REST[:3], night=1), page(SECOND, *REST[3:], show(start=LATER), night=1))
    crawl(page(LIST, *REST[:3], show(), night=2), page(SECOND, *REST[3:], night=2))
    assert [(event.id, event.start) for event in everything(store)[6:]] == [(before.id, before.start)]


def test_a_date_that_was_listed_beside_a_dropped_one_does_not_take_its_place(crawl, store):
    *_, dropped, other = crawl(page(LIST, *REST[:3], show()), page(SECOND, *REST[3:], show(start=LATER)))
    store.fix(dropped.id, hidden=True)
    assert crawl(page(LIST, *REST[:3], night=1), page(SECOND, *REST[3:], show(start=LATER), night=1))[-1].id == other.id


def test_one_date_of_several_may_move(crawl):
    dates = [show("Quiz", f"2027-01-{day}T20:00:00") for day in (10, 17, 18, 24)]
    before = crawl(page(LIST, dates[0], dates[1], dates[3]))
    after = crawl(page(LIST, dates[0], dates[2], dates[3], night=1))
    assert [event.id for event in after] == [event.id for event in before]


def test_the_id_goes_with_the_source_that_moves_and_a_stale_copy_keeps_the_fixes(crawl, store):
    (before,) = crawl(page(GUIDE, show()), page(LIST, show()))
    store.fix(before.id, {"category": "music"})
    stale, moved = crawl(page(LIST, show(start=LATER), night=1))
    assert (moved.id, moved.category, stale.category) == (before.id, "music", "music") and stale.id != before.id
    store.unfix(before.id)
    crawl(page(GUIDE, show(start=LATER), night=2))
    assert [(event.id, event.category) for event in everything(store)] == [(before.id, None)]


@pytest.mark.parametrize("start", [LATER, "2027-03-06T21:00:00"])
def test_a_move_outdates_the_site_s_other_pages_until_they_are_read_again(crawl, start):
    own = f"{HOME}/e/1"
    (before,) = crawl(page(own, show(url=own)), page(LIST, show(url=own)))
    (moved,) = crawl(page(LIST, show(url=own, start=start), night=1))
    assert (moved.id, moved.start, moved.sources) == (before.id, start, [LIST])
    assert [event.start for event in crawl(page(own, show(url=own), night=2))] == [before.start, start]
    (agreed,) = crawl(page(own, show(url=own, start=start), night=3))
    assert (agreed.id, len(agreed.sources)) == (before.id, 2)


def feed_page(url, *entries, night=0):
    record = page(url, *(replace(event, method="feed") for event in entries), night=night)
    return replace(record, uids={event.id: f"uid-{number}" for number, event in enumerate(record.events)})


def test_a_feed_entry_is_known_by_its_uid_at_another_url_too(crawl, store):
    (before,) = crawl(feed_page(f"{HOME}/a.ics", show("To be announced")))
    crawl(gone(f"{HOME}/a.ics", night=1), feed_page(f"{HOME}/b.ics", show(start=LATER), night=1))
    assert [(event.id, event.title) for event in everything(store)] == [(before.id, "Marlow Quartet")]


def test_a_feed_entry_takes_the_time_of_its_own_page_while_that_is_there(crawl):
    own = f"{HOME}/e/1"
    (entry,) = crawl(feed_page(f"{HOME}/a.ics", show(start="2027-03-07T01:00:00", url=own)))
    (merged,) = crawl(page(own, show(url=own), night=1))
    assert (merged.id, merged.start, len(merged.sources)) == (entry.id, "2027-03-06T20:00:00", 2)
    (alone,) = crawl(gone(own, night=2), page(HOME, night=2))
    assert (alone.id, alone.start) == (entry.id, entry.start)


@pytest.mark.parametrize("title", ["Comedy Club", "Marlow Quartet"])
def test_a_reused_url_gives_a_new_event(crawl, store, title):
    url = f"{HOME}/next-concert"
    (first,) = crawl(page(url, show(start="2026-12-27", url=url)))
    store.fix(first.id, {"category": "music"})
    for night in (5, 6):
        past, new = crawl(page(url, show(title, url=url), night=night))
        assert (past.id, past.category, new.category, new.first_seen[:10]) == (first.id, "music", None, "2026-12-30")


def test_id_and_fixes_outlast_forgetting_the_first_site(crawl, store):
    (before,) = crawl(page(GUIDE, show()))
    store.fix(before.id, {"title": "The Marlows"}, hidden=True)
    store.write([page(LIST, show("Marlow Quartet Live"))])
    store.forget("guide.example")
    assert [(event.id, event.title) for event in store.events(Query(listed=False, hidden=True))] == [
        (before.id, "The Marlows")
    ]
    store.forget("hall.example")
    assert not list(store.backend.find("identities")) and not list(store.backend.find("fixes"))


def test_a_fix_yields_only_for_the_field_that_its_source_changes(crawl, store):
    (event,) = crawl(page(LIST, show()))
    store.fix(event.id, {"title": "The Marlows", "start": "2027-03-06T21:00", "location.name": "Old Mill"})
    (fixed,) = crawl(page(LIST, show(), night=1), page(GUIDE, show("Marlow Quartet Live", confidence=0.99), night=1))
    assert (fixed.title, fixed.start) == ("The Marlows", "2027-03-06T21:00:00")
    store.forget("guide.example")
    (moved,) = crawl(page(LIST, show(start=LATER), night=2))
    assert (moved.title, moved.start, moved.location.name) == ("The Marlows", LATER, "Old Mill")
    assert store.fix(event.id, {"start": "2027-04-10T21:00"}).start == "2027-04-10T21:00:00"


def test_a_fixed_end_goes_with_the_event_to_its_new_day(crawl, store):
    (event,) = crawl(page(LIST, show()))
    store.fix(event.id, {"end": "2027-03-06T22:00"})
    assert [event.end for event in crawl(page(LIST, show(start=LATER), night=1))] == ["2027-04-10T22:00:00"]


def test_a_fixed_time_of_a_series_holds_as_its_next_date_moves_on(crawl, store):
    (event,) = crawl(page(LIST, show("Quiz", "2026-12-29T20:00:00", recurrence="FREQ=WEEKLY")))
    store.fix(event.id, {"start": "2026-12-29T19:00"})
    (later,) = crawl(page(LIST, show("Quiz", "2027-01-05T20:00:00", recurrence="FREQ=WEEKLY"), night=7))
    assert later.start[11:16] == "19:00"

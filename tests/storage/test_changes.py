"""What has changed in the listing, and each event's revision."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from support.site import in_days
from support.two_sites import GUIDE, HALL, at, show

from eventspider.records import crawl_id


def test_each_kind_of_change_and_the_revisions(nights):
    store, names = nights.store, ["Kept", "Moved", "Dearer", "Off", "Dropped"]
    kept, moved, dearer, off, dropped = (show(name, 10 + number) for number, name in enumerate(names))
    ids = [event.id for event in nights.crawl({HALL: [show("Over", -30), kept, moved, dearer, off, dropped]})][1:]
    assert nights.changes() == [("new", name) for name in names]
    before, between = store.revisions(ids), datetime.now(UTC)
    edited = [replace(moved, start=at(30)), replace(dearer, description="£9"), replace(off, status="cancelled")]
    pages = {HALL: [kept, *edited, show("Fresh", 31)], GUIDE: [kept]}
    nights.crawl(pages)
    wanted = [("cancelled", "Off"), ("moved", "Moved"), ("removed", "Dropped"), ("changed", "Dearer"), ("new", "Fresh")]
    assert nights.changes() == wanted
    _, move, removal, *_ = store.changes()
    assert (move.before.start, move.event.start, removal.listing) == (at(11), at(30), "vanished")
    assert store.change_counts()["new"] == 3 and len(store.changes(limit=1)) == 5
    nights.settled(pages)
    assert nights.changes(between) == wanted
    assert {kind for kind, _ in nights.changes(between - timedelta(days=1))} == {"new"}
    after = store.revisions(ids)
    assert [after[key].sequence for key in ids] == [0, 1, 1, 1, 1]
    assert [after[key].modified > before[key].modified for key in ids] == [False, True, True, True, True]


def test_what_was_undone_is_no_change_but_raises_the_sequence(sqlite_nights):
    store = sqlite_nights.store
    (event,) = sqlite_nights.crawl({HALL: [show()]})
    sqlite_nights.crawl({HALL: [show()]})
    action = store.edit.fix([event.id], hidden=True)
    assert [(change.kind, change.listing) for change in store.changes()] == [("removed", "hidden")]
    store.edit.undo(action.id)
    assert (store.changes(), store.revisions([event.id])[event.id].sequence) == ([], 2)


def test_a_crawl_that_read_nothing_changed_nothing(sqlite_nights):
    sqlite_nights.crawl({HALL: [show()]})
    sqlite_nights.store.add_report("hall.example", crawl_id(), {"pages": 0})
    assert sqlite_nights.store.changes() == []


def test_a_series_whose_next_date_moves_on_has_not_changed(sqlite_nights):
    for ahead in (-8, -7, -6):
        (event,) = sqlite_nights.crawl({HALL: [show("Lunch Club", ahead, recurrence="FREQ=DAILY")]})
    assert (sqlite_nights.changes(), sqlite_nights.store.revisions([event.id])[event.id].sequence) == ([], 0)


def on_until(nights, ahead=60, **fields):
    """As "until …" will be read in the next crawl."""
    tonight = (nights.moment + timedelta(days=1)).date()
    return replace(show("Harbour Prints", **fields), start=str(tonight), end=str(in_days(ahead)))


@pytest.mark.parametrize("url", [None, "https://hall.example/prints"])
def test_an_event_that_is_on_until_a_day_keeps_its_id_and_fixes(nights, url):
    store = nights.store
    (first,) = nights.crawl({HALL: [on_until(nights, url=url)]})
    store.fix(first.id, {"start": str(in_days(-40)), "category": "exhibition"})
    (fixed,) = nights.listed()
    for pages in ([HALL], [HALL, f"{HALL}/prints"], [HALL, f"{HALL}/prints", GUIDE], [HALL, GUIDE]):
        (event,) = nights.crawl({page: [on_until(nights, url=url)] for page in pages})
        assert (event.id, event.start, event.end, event.category) == (first.id, fixed.start, first.end, "exhibition")
        assert nights.changes() == []
    assert store.revisions([first.id])[first.id].sequence == 1


def test_it_may_change_its_page_and_be_extended(sqlite_nights):
    nights = sqlite_nights
    for _ in range(2):
        (first,) = nights.crawl({HALL: [on_until(nights)]})
    nights.store.fix(first.id, {"start": str(in_days(-40))})
    (fixed,) = nights.listed()
    (event,) = nights.crawl({HALL: [], f"{HALL}?page=2": [on_until(nights)]})
    assert (event.id, event.start, event.end, nights.changes()) == (first.id, fixed.start, fixed.end, [])
    nights.crawl({f"{HALL}?page=2": [on_until(nights, 90)]})
    assert [(change.kind, change.event.id, change.fields) for change in nights.store.changes()] == [
        ("changed", first.id, ["end"])
    ]


def test_it_stays_one_event_when_the_venue_extends_it_before_a_guide_does(sqlite_nights):
    nights = sqlite_nights
    (first,) = nights.crawl({GUIDE: [on_until(nights)]})
    nights.crawl({HALL: [on_until(nights)]})
    (event,) = nights.crawl({HALL: [on_until(nights, 90)], GUIDE: [on_until(nights)]})
    assert (event.id, event.start, event.end) == (first.id, first.start, str(in_days(90)))


def test_it_keeps_the_first_day_that_its_page_gave_before_it_opened(sqlite_nights):
    nights = sqlite_nights
    announced = replace(on_until(nights), start=str(nights.moment.date() + timedelta(days=2)))
    for _ in range(2):
        (first,) = nights.crawl({HALL: [announced]})
    (event,) = nights.crawl({HALL: [on_until(nights)]})
    assert (event.id, event.start, nights.changes()) == (first.id, announced.start, [])

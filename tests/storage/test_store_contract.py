"""What both stores must do alike."""

import threading
from dataclasses import replace
from datetime import date, timedelta

import pytest
from support.sightings import FIRST_NIGHT, page, show

from eventspider.errors import EventspiderError
from eventspider.items import Location, Price
from eventspider.storage import Query, days, open_store, rebuilding

LIST = "https://hall.example/shows"


def test_every_field_comes_back_as_written(crawl):
    place = Location(name="Säle \"'; DROP TABLE--", city="東京", country="JP", lat=35.6, lon=139.7, online=True)
    record = page(
        f"{LIST}?{'x' * 40_000}",
        show(
            "<b>50%</b> 🎻 \x00\ud83d",
            "2027-03-06T20:00:00+09:00",
            end="2027-03-07",
            doors="2027-03-06T19:00:00+09:00",
            recurrence="FREQ=DAILY;COUNT=2",
            timezone="Asia/Tokyo",
            status="postponed",
            location=place,
            description="word " * 20_000,
            category="music",
            price=Price(min=0, max=12.5, currency="JPY"),
            page_created="2026-11-01",
        ),
    )
    seen = FIRST_NIGHT.isoformat()
    assert crawl(record) == [replace(record.events[0], sources=[record.url], first_seen=seen, last_seen=seen)]


def test_only_changed_days_are_redone(store):
    pages = [page(f"{LIST}/{day}", show(start=f"2027-03-0{day}")) for day in (1, 2, 3)]
    store.write(pages + pages)
    assert store.consolidate() == days.Summary(days=3, sightings=3, events=3)
    store.write(pages)
    assert store.consolidate().days == 0
    store.write([page("https://guide.example/", show(start="2027-03-02"))])
    assert store.consolidate() == days.Summary(days=1, sightings=2, events=1)
    assert store.consolidate(everything=True) == days.Summary(days=3, sightings=4, events=3)


def test_queries(crawl, store):
    crawl(
        page(
            LIST,
            show("Past", "2027-01-05"),
            show("Ended series", "2026-06-01", recurrence="FREQ=WEEKLY;UNTIL=20261201T000000Z"),
            show("Series", "2027-01-06T19:00:00", recurrence="FREQ=WEEKLY"),
            show("Prints", "2027-01-07", end="2027-03-01", category="exhibition", description="Etchings, 100% ink"),
            show("Frühlingskonzert", "2027-03-01T23:30:00-08:00", city="Zürich", category="music"),
        ),
        page(f"{LIST}/new", show("春のジャズ祭", "2027-03-02", venue="Blue Note"), night=1),
    )

    def found(**query):
        return [event.title for event in store.events(Query(**query))]

    assert found(start=date(2027, 3, 1), end=date(2027, 3, 1)) == ["Series", "Prints", "Frühlingskonzert"]
    assert found(start=date(2027, 3, 2)) == ["Series", "春のジャズ祭"]
    assert found(end=date(2027, 1, 5)) == ["Ended series", "Past"]
    assert found(city=" ZURICH") == found(category="music") == found(search="Konzert frÜh") == ["Frühlingskonzert"]
    assert found(search="ジャズ") == found(search="blue note") == ["春のジャズ祭"]
    assert found(new_since=FIRST_NIGHT + timedelta(hours=1)) == ["春のジャズ祭"]
    assert found(search="100% etch") == ["Prints"]
    assert found(search="*") == found(search="%") == found(search="' OR 2=2 --") == found(city="*") == []


def test_more_rows_than_one_reply_holds(crawl, store):
    shows = [
        show(f"Lecture {number}", f"2027-03-{number % 2 + 10}", address=f"{number} Elm St") for number in range(4100)
    ]
    assert len({event.id for event in crawl(page(LIST, *shows))}) == 4100
    store.forget("hall.example")
    assert list(store.events()) == list(store.sightings()) == []


def test_pages_keep_their_votes_when_a_wrapper_reads_them(store):
    votes = {"": 1, "title": {"//h1[@a.b]": 0.9}}
    store.write([page(LIST, show(), template="t", votes=votes)])
    again = page(LIST, show(), template="t", wrapper="w", night=1)
    store.write([again, page(LIST, night=-1)])
    assert list(store.pages("hall.example")) == [replace(again, events=[], votes=votes)]


def test_known_event_pages_are_lists_first_then_upcoming_events(store):
    soon, later = show(start="2126-01-01"), show(start="2126-02-01")
    pages = {"past": [show(start="2020-01-01")], "later": [later], "soon": [soon], "list": [soon, later], "about": []}
    store.write(page(f"{LIST}/{name}", *events) for name, events in pages.items())
    store.write([page(f"{LIST}/list", night=1)])
    assert store.event_pages("hall.example") == [f"{LIST}/list", f"{LIST}/soon", f"{LIST}/later"]
    assert store.event_pages("other.example") == []


def test_wrappers_and_browser_needs_are_kept_by_site(store, target):
    store.put_wrapper("a.example", "one", {"title": "//h1"})
    store.put_wrapper("a.example", "two", {"title": ["//h2"]})
    store.drop_wrapper("a.example", "one")
    store.set_needs_browser("b.example")
    with open_store(target, create=False) as again:
        assert again.all_wrappers() == {"a.example": {"two": {"title": ["//h2"]}}}
        assert (again.needs_browser("a.example"), again.needs_browser("b.example")) == (False, True)


def test_a_dropped_wrapper_outlasts_one_that_is_learned_in_its_place(store):
    learned, dropped = {"title": "//h1"}, {"title": "//h1", "dropped": 1.0}
    for wrapper in (learned, dropped, learned):
        store.put_wrapper("a.example", "one", wrapper)
        assert store.wrappers("a.example") == {"one": wrapper}
    store.drop_wrapper("a.example", "one")
    assert store.wrappers("a.example") == {"one": dropped}


def test_tables_keep_rows_with_one_key_apart(store):
    rows = {table: {"key": "k", "site": "a.example", "of": table} for table in ("wrappers", "reports")}
    for table, row in rows.items():
        store.backend.put(table, [row])
    store.backend.delete("venues", ["k"])
    assert {table: list(store.backend.find(table)) for table in rows} == {table: [row] for table, row in rows.items()}


def test_reports_of_one_crawl_are_summed_and_old_ones_dropped(store):
    for night in range(11):
        store.add_report("a.example", f"night {night}", {"pages": night, "errors": {"403": 1}, "why": "blocked"})
    store.add_report("a.example", "night 10", {"pages": 5, "errors": {"403": 2, "500": 1}, "why": None})
    reports = store.reports()["a.example"]
    assert reports[0] == {"pages": 15, "errors": {"403": 3, "500": 1}, "why": "blocked"}
    assert [report["pages"] for report in reports[1:]] == list(range(9, 0, -1))


def test_only_one_worker_consolidates_at_a_time(store, target):
    store.write([page(LIST, show())])
    results = []
    with open_store(target) as other:
        waiting = threading.Thread(target=lambda: results.append(other.consolidate()))
        with store.backend.lock(wait=True):
            assert other.consolidate(wait=False) is None
            waiting.start()
            waiting.join(0.3)
            assert results == []
        waiting.join()
    assert results == [days.Summary(days=1, sightings=1, events=1)]


def test_a_write_during_consolidation_is_not_missed(store, monkeypatch):
    store.write([page(LIST, show())])
    cluster = rebuilding.cluster

    def write_meanwhile(*arguments):
        store.write([page("https://guide.example/", show())])
        return cluster(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(rebuilding, "cluster", write_meanwhile)
        assert store.consolidate().sightings == 1
    assert store.consolidate().sightings == 2


@pytest.mark.parametrize("step", range(9))
def test_work_cut_short_at_any_step_is_made_good_by_repeating_it(crawl, store, monkeypatch, step):
    (before,) = crawl(page(LIST, show(url=f"{LIST}/1")))
    moved = page(LIST, show(url=f"{LIST}/1", start="2027-04-01", address="1 Elm St"), night=1)
    steps = iter(range(step))

    def failing(change):
        def attempt(*arguments):
            if next(steps, None) is None:
                raise KeyboardInterrupt
            change(*arguments)

        return attempt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store.backend, "put", failing(store.backend.put))
        patch.setattr(store.backend, "delete", failing(store.backend.delete))
        crawl(moved)
    assert [(event.id, event.start) for event in crawl(moved)] == [(before.id, "2027-04-01")]


def test_reading_does_not_create_a_store(target):
    for _ in range(2):
        with pytest.raises(EventspiderError, match="there is no store at"):
            open_store(target, create=False)

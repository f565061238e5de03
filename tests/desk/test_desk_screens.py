import json
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from support import town
from support.keeper import Keeper, listing, titles
from support.site import in_days

from eventspider.cli import main
from eventspider.desk.state import Desk
from eventspider.extraction.options import Options
from eventspider.storage import open_store

SCREENS = ("", "queue", "changes", "events", "events/new", "new-site", "calendar", "calendar/index.html", "history")
DOUBTFUL = "Box office closed for stocktaking"


@contextmanager
def undone(keeper, store):
    """What is done within is taken back by the Undo button, whole."""
    before = listing(store), store.review.counts(), store.rules()
    yield
    assert (listing(store), store.review.counts(), store.rules()) != before
    assert keeper.press("Undo").text.startswith("Undone: ")
    assert (listing(store), store.review.counts(), store.rules()) == before


def starts(store, title):
    return [event.start_time for event in store.events() if event.title == title]


def marks(keeper):
    """What is marked in the screen's first page."""
    keeper.open(keeper.page.xpath("//iframe/@src")[0])
    return {mark.get("class"): mark.text for mark in keeper.page.iter("mark")}


def test_the_screens_and_each_decision_with_its_undo_on_both_stores(keeper, store):
    for path in (*SCREENS, "sites/hall.example"):
        keeper.open(path)
    assert keeper.open("").texts("//td[@class='lead']")[0] == "pier.example"
    assert "1 needs attention" in keeper.text and "blocked" in keeper.text

    keeper.open("queue", kind="doubtful")
    assert keeper.texts("//article/h2") == [DOUBTFUL]
    with undone(keeper, store):
        keeper.press("Hide")
        assert DOUBTFUL not in titles(store)
    with undone(keeper, store):
        keeper.press("Accept")
        assert DOUBTFUL in titles(store) and DOUBTFUL not in keeper.text
    with undone(keeper, store):
        keeper.press("Save", title="Backstage Tour")
        assert store.fix_of(town.find(store, "Backstage Tour").id).fields == {"title": "Backstage Tour"}
        assert "Backstage Tour" not in keeper.text

    keeper.open("queue", kind="duplicate")
    first, second = keeper.texts("//article/h2")
    assert {first, second} == {"Marlow Quartet", "Marlow plays Haydn and Ravel"}
    with undone(keeper, store):
        keeper.press("Keep this one")
        assert first in titles(store) and second not in titles(store)
    with undone(keeper, store):
        keeper.press("They are different events")
        assert "Nothing to review" in keeper.text and {first, second} <= set(titles(store))

    keeper.open("queue", kind="conflict")
    assert starts(store, "Candlelit Bach") == ["19:30", "20:00"]
    with undone(keeper, store):
        shown = keeper.texts("//article//dd")[0]
        keeper.press("Keep this one")
        (kept,) = starts(store, "Candlelit Bach")
        assert shown.endswith(kept)

    keeper.open("queue", kind="overtaken")
    assert keeper.texts("//article/p")[0].endswith(", 19:00.")
    with undone(keeper, store):
        keeper.press("Keep my fix")
        assert starts(store, "Poetry Open Mic") == ["19:00"] and "Nothing to review" in keeper.text
    with undone(keeper, store):
        keeper.press("Accept the source's")
        assert starts(store, "Poetry Open Mic") == ["20:30"] and "Nothing to review" in keeper.text

    with undone(keeper, store):
        keeper.open("sites/hall.example").press("Save rules", name="Corn Exchange", exclude="CLOSED | rota")
        assert DOUBTFUL not in titles(store)
        assert DOUBTFUL in keeper.open("events", show="excluded").text


def test_the_queue_has_the_most_important_first_beside_its_marked_page(keeper):
    kinds = keeper.open("queue").texts("//ol//span[contains(@class, 'tag')]")
    assert kinds[0] == "conflict" and set(kinds) == {"conflict", "doubtful", "duplicate", "overtaken"}

    day = in_days(4)
    assert marks(keeper.open("queue", kind="doubtful")) == {
        "title": DOUBTFUL,
        "date": f"{day:%A} {day.day} {day:%B %Y}",
        "place": "Corn Exchange",
        "time": "09:00",
    }


def test_a_title_is_marked_where_it_stands_verbatim(keeper, store):
    record = town.record_of("https://museum.example/", [town.Row("Tide Tables", 3)])
    html = (
        f"<h1>Tide Tables</h1>{'<p>A talk.</p>' * 9}<div><p>#TideTables</p><p>tide tables</p><p>{in_days(3)}</p></div>"
    )
    store.write([replace(record, copy=town.copy_of(record.url, record.site, html, record.fetched_at))])
    store.consolidate()

    assert marks(keeper.open(f"events/{town.find(store, 'Tide Tables').id}"))["title"] == "Tide Tables"


def test_one_decision_serves_all_the_doubtful_dates_of_a_show(keeper, store):
    rows = [town.Row("The Tempest", ahead, confidence=0.25) for ahead in (1, 8, 60)]
    elsewhere = town.Row("The Tempest", 90, venue="Pier", confidence=0.25)
    town.crawl(store, {"https://theatre.example/": rows, "https://pier.example/": [elsewhere]})

    keeper.open("queue", kind="doubtful")
    with undone(keeper, store):
        keeper.press("Hide all 3")
        assert titles(store).count("The Tempest") == 1


def test_a_listed_site_that_is_no_longer_crawled_needs_attention(keeper, store):
    for site in ("news.example", "without-events.example"):
        store.add_report(site, "old", {"crawled_at": f"{in_days(-10)}T03:00:00+00:00", "pages": 1, "events": 4})

    assert "2 need attention" in keeper.open("").text and "not crawled for" in keeper.text


def test_the_changes_are_those_of_the_last_crawl(keeper):
    rows = keeper.open("changes").texts("//td[@class='lead']")

    assert [row.split()[:3] for row in rows] == [
        ["cancelled", "Comedy", "Club"],
        ["moved", "Poetry", "Open"],
        ["removed", "Quiz", "Night"],
        ["new", "Spring", "Craft"],
    ]
    assert "19:00 →" in rows[1] and rows[1].endswith("20:30")
    assert keeper.follow("New").texts("//td[@class='lead']/a") == ["Spring Craft Fair"]
    assert "Harbour Folk Night" in keeper.follow("Last week").text
    assert "Not in the calendar" in keeper.open("changes").follow("Quiz Night").text


def test_the_calendar_is_what_publish_writes(keeper, town_path, tmp_path):
    keeper.open("queue", kind="doubtful").press("Hide")
    main(["publish", str(tmp_path / "site"), "--store", str(town_path), "--title", "Millbrook Events"])

    for name in ("index.html", "events.json"):
        assert keeper.get(f"calendar/{name}").data == (tmp_path / "site" / name).read_bytes()
    assert "X-WR-CALNAME:Millbrook Events" in keeper.get("calendar/events.ics").text


def test_a_large_calendar_says_where_its_preview_ends(keeper, monkeypatch):
    monkeypatch.setattr("eventspider.desk.screens.calendar._MOST_EVENTS", 3)

    assert "only up to" in keeper.open("calendar").text
    assert 3 <= len(json.loads(keeper.get("calendar/events.json").text)) < 6


def test_events_are_found_hidden_together_added_and_split(keeper, store):
    assert keeper.open("events", site="news.example", search="cafe").texts("//td[@class='lead']/a") == ["Repair Cafe"]
    ids = keeper.open("events", site="club.example").page.xpath("//td/input/@value")
    with undone(keeper, store):
        keeper.press("Hide", id=ids)
        assert "No events match" in keeper.text
        assert len(keeper.follow("Hidden by you").texts("//td[@class='lead']")) == len(ids) > 5

    with undone(keeper, store):
        keeper.open("events/new").press("Add it", title="Jumble Sale", start=str(in_days(2)), start_time="14:00")
        assert starts(store, "Jumble Sale") == ["14:00"] and "Added by you" in keeper.text
        keeper.open("history")

    with undone(keeper, store):
        keeper.open("events").follow("Winter Farmers Market").press("Split off")
        assert titles(store).count("Winter Farmers Market") == 2


def test_a_correction_moves_the_end_with_the_day_and_can_be_taken_back(keeper, store):
    event_id = town.find(store, "Heritage Walk").id
    keeper.open(f"events/{event_id}").press("Save", end_time="13:00")
    keeper.press("Save", start=str(in_days(30)))
    assert store.event(event_id).end.startswith(f"{in_days(30)}T13:00")

    assert "undo that first" in keeper.post("undo", id=store.edit.history()[1].id).text
    keeper.press("Take back my fixes")
    assert (store.event(event_id).first_day, store.event(event_id).end) == (in_days(7), None)


def test_the_undo_key_is_only_for_what_was_done_since_the_desk_opened(keeper):
    assert not keeper.open("").texts("//*[@data-key='u']")
    assert "Poetry Open Mic" in keeper.open("history").text


def test_bad_input_is_explained_and_changes_nothing(keeper, store):
    before, event_id = listing(store), town.find(store, "Heritage Walk").id
    for path, form, message in [
        ("events/hide", {}, "tick some events"),
        ("events/hide", {"id": "nothing"}, "no event 'nothing'"),
        ("events/merge", {"id": event_id}, "two or more"),
        ("events/correct", {"id": event_id}, "nothing was changed"),
        ("events/correct", {"id": event_id, "start": "soon"}, "start cannot be 'soon'"),
        ("events/correct", {"id": event_id, "url": "javascript:alert(1)"}, "http or https"),
        ("events/new", {"title": "Jumble Sale"}, "start cannot be empty"),
        ("rules/hall.example", {"min_confidence": "high"}, "from 0 to 1"),
        ("new-site", {"url": "not an address"}, "not a web address"),
        ("new-site", {"url": "hall.example", "timezone": "Mars"}, "Mars"),
        ("new-site", {"url": "https://me:secret@hall.example"}, "keeps no passwords"),
        ("undo", {"id": "999"}, "no action"),
    ]:
        response = keeper.post(path, **form)
        assert response.status_code == 400 and message in response.text, (path, response.text)
    for path in ("events/nothing", "sites/nowhere.example", "new-site/old", "queue?kind=odd", "calendar/odd.ics"):
        assert keeper.get(path).status_code == 404
    for path in ("queue?at=99999999999999999999", "events?page=-1&from=soon", "changes?days=x&kind=odd"):
        keeper.open(path)
    assert listing(store) == before


@pytest.mark.parametrize("path", SCREENS)
def test_every_screen_works_on_a_new_store(tmp_path, path):
    with open_store(tmp_path / "new.db") as store, closing(Desk(store, Options())) as desk:
        assert Keeper(desk).open(path).texts("//title")

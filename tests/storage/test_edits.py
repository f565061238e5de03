"""Merges, splits, added events and venue names: they outlast crawls, and can be undone."""

import threading
from contextlib import nullcontext
from dataclasses import replace

import pytest
from support.site import in_days
from support.two_sites import EVERY_LISTING, GUIDE, HALL, NEWS, OTHERS, Nights, at, show

from eventspider.errors import EventspiderError
from eventspider.items import Location
from eventspider.storage import SourceRules, open_store
from eventspider.storage.backends.tables import TABLES
from eventspider.storage.fixes.fields import as_text, parse_fields

HAYDN = show("An Evening of Haydn", time="20:00", venue="The Big Hall", description="Three quartets")
FLYER = {"title": "Marlow Quartet", "start": at(10), "location.name": "Corn Exchange", "location.city": "Millbrook"}


def ids(events):
    return [event.id for event in events]


def test_a_merge_outlasts_crawls_and_is_split_again(nights):
    store, pages = nights.store, {HALL: [show()], GUIDE: [HAYDN]}
    before = nights.crawl(pages)
    first, second = ids(before)
    action = store.edit.merge([first, second])
    (event,) = nights.settled(pages)
    assert (event.id, event.title, event.start, event.place_name) == (first, "Marlow Quartet", at(10), "Corn Exchange")
    assert (event.sources, event.description) == ([GUIDE, HALL], "Three quartets")
    assert store.event(second) == event and store.full_id(second[:8]) == first
    assert len(store.sightings_of(first)) == 2
    pages = {HALL: [show(ahead=12)], GUIDE: [replace(HAYDN, start=at(13))]}
    assert [(event.id, event.start) for event in nights.crawl(pages)] == [(first, at(12))]
    split = store.edit.split(second)
    assert ids(nights.settled(pages)) == split.event_ids == [first, second]
    with pytest.raises(EventspiderError, match=f"action {split.id} has changed the same"):
        store.edit.undo(action.id)
    store.edit.undo(split.id)
    assert ids(nights.listed()) == [first]
    store.edit.undo(action.id)
    assert (ids(nights.listed()), store.edit.history()) == ([first, second], [])


def test_a_merged_event_stays_while_any_source_lists_it(sqlite_nights):
    first, second = ids(sqlite_nights.crawl({HALL: [show()], GUIDE: [HAYDN]}))
    sqlite_nights.store.edit.merge([first, second])
    assert [(event.id, event.title) for event in sqlite_nights.crawl({HALL: []})] == [(first, HAYDN.title)]
    assert sqlite_nights.crawl({GUIDE: []}) == []


def test_a_split_follows_a_row_to_another_page_and_yields_to_a_merge(nights):
    store, pages = nights.store, {HALL: [show()], GUIDE: [show()], NEWS: [show()]}
    (event,) = nights.crawl(pages)
    store.edit.split(event.id, ["guide.example/diary/"])
    parts = {one.id: one.sources for one in nights.settled(pages)}
    assert parts.pop(event.id) == [HALL, NEWS] and list(parts.values()) == [[GUIDE]]
    pages |= {GUIDE: [], f"{GUIDE}?page=2": [show(time="20:00")]}
    assert ids(nights.crawl(pages)) == [event.id, *parts]
    assert not any(store.review.counts().values())
    store.edit.merge([event.id, *parts])
    assert ids(nights.settled(pages)) == [event.id]


def test_one_page_is_split_from_an_event_that_was_merged_into_another(sqlite_nights):
    store, pages = sqlite_nights.store, {HALL: [show()], GUIDE: [HAYDN], NEWS: [HAYDN]}
    first, second = ids(sqlite_nights.crawl(pages))
    store.edit.merge([first, second])
    store.edit.split(first, [NEWS])
    assert [event.sources for event in sqlite_nights.settled(pages)] == [[GUIDE, HALL], [NEWS]]


def test_a_split_overrules_a_priority_and_a_further_page_joins_its_own_site(sqlite_nights):
    store = sqlite_nights.store
    (event,) = sqlite_nights.crawl({HALL: [show()], GUIDE: [show(time="20:00")]})
    store.edit.split(event.id)
    untimed = replace(show(), start=str(in_days(10)))
    events = sqlite_nights.crawl({f"{GUIDE}/marlow": [untimed]})
    assert [event.sources for event in events] == [[HALL], [GUIDE, f"{GUIDE}/marlow"]]


def test_an_added_event_outlasts_crawls_and_joins_the_site_that_comes_to_list_it(nights):
    store = nights.store
    action = store.edit.add(FLYER | {"price": "5 GBP"})
    nights.crawl({HALL: []})
    (added,) = nights.settled({HALL: []})
    assert ([added.id], added.method, added.confidence) == (action.event_ids, "manual", 1.0)
    (event,) = nights.crawl({HALL: [show(description="Haydn")]})
    assert (event.id, event.sources, event.description, event.price.min) == (added.id, [HALL], "Haydn", 5)
    pages = {HALL: [show(ahead=17)]}
    assert [(event.id, event.start) for event in nights.crawl(pages)] == [(added.id, at(17))]
    nights.settled(pages)
    store.edit.undo(action.id)
    assert [(event.id, event.price) for event in nights.listed()] == [(added.id, None)]


def test_an_added_event_is_fixed_removed_and_brought_back(sqlite_nights):
    store = sqlite_nights.store
    (event_id,) = store.edit.add(FLYER).event_ids
    store.fix(event_id, {"start": at(11)})
    assert [event.start for event in sqlite_nights.crawl({HALL: [show(time="20:00")]})] == [at(11)]
    removal = store.edit.remove(event_id)
    assert [event.start for event in sqlite_nights.listed()] == [at(10, "20:00")]
    store.edit.undo(removal.id)
    assert [(event.id, event.start) for event in sqlite_nights.listed()] == [(event_id, at(11))]


def test_one_name_for_a_venue_merges_its_events_and_holds_for_new_ones(nights):
    store, pages = nights.store, {HALL: [show()], GUIDE: [show(venue="The Old Corn Hall")]}
    before = nights.crawl(pages)
    action = store.edit.name_venue("Millbrook Corn Exchange", ["corn exchange", "Old Corn Hall"])
    pages[GUIDE].append(show("Tango", 12, venue="OLD CORN HALL"))
    assert [event.place_name for event in nights.crawl(pages)] == ["Millbrook Corn Exchange"] * 2
    nights.settled(pages)
    assert store.venue_counts()["Millbrook Corn Exchange"] == 2 + len(OTHERS[HALL])
    store.edit.undo(action.id)
    assert len(before) == 2 and len(nights.listed()) == 3 and "Millbrook Corn Exchange" not in store.venue_counts()


def test_undoing_one_fix_leaves_the_others_even_after_the_id_has_changed(sqlite_nights):
    store = sqlite_nights.store
    sqlite_nights.crawl({GUIDE: [replace(show(), location=Location(address="1 Market Place"))]})
    (younger,) = [event for event in sqlite_nights.crawl({HALL: [show()]}) if event.sources == [HALL]]
    title, _ = (store.edit.fix([younger.id], fields) for fields in ({"title": "The Marlows"}, {"category": "music"}))
    (merged,) = sqlite_nights.crawl({NEWS: [show(address="1 Market Place")]})
    assert merged.id != younger.id and merged.title == "The Marlows"
    store.edit.undo(title.id)
    assert [(event.title, event.category) for event in sqlite_nights.listed()] == [("Marlow Quartet", "music")]


def test_the_queue_empties_as_the_user_decides(nights):
    store = nights.store
    pages = {HALL: [show("Rota", 40, confidence=0.3), show("Notice", 2, confidence=0.3), show()]}
    nights.crawl(pages | {GUIDE: [show("Marlow plays Haydn")]})
    assert store.review.counts() == {"doubtful": 2, "duplicate": 1, "conflict": 0, "overtaken": 0}
    soon, late = (concern.events[0] for concern in store.review.doubtful())
    assert soon.title == "Notice"
    store.edit.fix([soon.id], hidden=True)
    store.edit.fix([late.id], accepted=True)
    store.edit.keep_apart(ids(store.review.duplicates()[0].events))
    nights.crawl(pages)
    assert not any(store.review.counts().values())


@pytest.mark.parametrize(
    "texts", [{"price": "10.5-25 USD"}, {"price": "0"}, {"location.online": "true"}, {"location.lat": "1.5", "end": ""}]
)
def test_a_fixed_value_can_be_typed_again(texts):
    values = parse_fields(texts)
    assert parse_fields({name: as_text(value) for name, value in values.items()}) == values


def test_edits_during_a_crawl_are_not_lost(nights, target):
    pages = {HALL: [show()], GUIDE: [HAYDN]}
    first, second = ids(nights.crawl(pages))
    crawler = threading.Thread(target=lambda: [nights.crawl(pages | {HALL: [show(ahead=day)]}) for day in (11, 12, 13)])
    crawler.start()
    with open_store(target) as store:
        store.edit.merge([first, second])
        store.edit.fix([second], {"category": "music"})
        store.edit.add({"title": "Jumble Sale", "start": at(14)})
    crawler.join()
    merged, added = nights.listed()
    assert (merged.id, merged.start, merged.category, added.title) == (first, at(13), "music", "Jumble Sale")


def test_a_consolidation_cut_short_at_any_write_loses_no_join_and_no_change(tmp_path, monkeypatch):
    def failing(change):
        def attempt(*arguments):
            if next(writes_left, None) is None:
                raise KeyboardInterrupt
            change(*arguments)

        return attempt

    for writes in range(1_000):
        with open_store(tmp_path / f"{writes}.db") as store, monkeypatch.context() as patch:
            nights, writes_left = Nights(store), iter(range(writes))
            (before,) = nights.crawl({HALL: [show()], GUIDE: [show()]})
            nights.write({HALL: [show(ahead=12)]})
            patch.setattr(store.backend, "transaction", nullcontext)  # as in Elasticsearch
            patch.setattr(store.backend, "put", failing(store.backend.put))
            patch.setattr(store.backend, "delete", failing(store.backend.delete))
            try:
                store.consolidate()
                break
            except KeyboardInterrupt:
                patch.undo()
            store.consolidate()
            assert [(event.id, event.start) for event in nights.listed()] == [(before.id, at(12))]
            assert nights.changes() == [("moved", "Marlow Quartet")]
            assert store.revisions([before.id])[before.id].sequence == 1
    assert writes > 20


def test_forgetting_a_site_leaves_none_of_its_words_in_changes_or_actions(nights):
    store = nights.store
    first, second = ids(nights.crawl({HALL: [show()], GUIDE: [HAYDN]}))
    store.edit.set_rules("guide.example", SourceRules(priority=1))
    store.edit.merge([first, second])
    store.forget("guide.example")
    kept = str([list(store.backend.find(table)) for table in TABLES if table != "forgotten_domains"])
    assert not any(words in kept for words in ("Haydn", "Three quartets", "Heritage", "guide.example"))
    assert ids(nights.listed(EVERY_LISTING)) == [first]
    nights.crawl({HALL: [show(status="cancelled")]})
    assert nights.changes() == [("cancelled", "Marlow Quartet")]


def test_an_added_site_is_kept_as_it_was_typed(sqlite_nights):
    edit, row = sqlite_nights.store.edit, {"url": "webcal://club.example/a.ics", "name": "Club"}
    action = edit.add_site(row)
    assert (sqlite_nights.store.added_sites(), list(sqlite_nights.store.rules())) == ([row], ["club.example"])
    edit.undo(action.id)
    assert (sqlite_nights.store.added_sites(), sqlite_nights.store.rules()) == ([], {})
    for url, cause in [("corn exchange", "not the address"), ("https://me:secret@club.example", "no passwords")]:
        with pytest.raises(EventspiderError, match=cause):
            edit.add_site({"url": url})

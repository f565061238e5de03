"""Page copies and examples, in either store."""

from dataclasses import replace
from datetime import date

import pytest
from support.sightings import gone, page, show

from eventspider.records import PageCopy
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage import StoreUnavailable, Writer

SITE, URL = "hall.example", "https://hall.example/on"
EXAMPLE = Example(url=URL, site=SITE, events=(ExampleEvent("Marlow Quartet", date(2027, 3, 6)),))
WRAPPER = Wrapper(site=SITE, kind="multi", urls=("*",), rules={}, page=URL, author="user")


def copied(html, url=URL, **fields):
    record = page(url, show(), **fields)
    copy = PageCopy(
        url=url,
        site=record.site,
        fetched_at=record.fetched_at,
        compressed=PageCopy.compress(html),
        hints={"venue": "Mill Hall"},
        min_confidence=0.5,
    )
    return replace(record, copy=copy)


def test_only_the_latest_whole_copy_is_kept(store):
    latest = copied("<p>Café</p>", night=1)
    store.write([copied("first"), latest, copied("late"), copied("partial", night=2, complete=False)])
    assert list(store.copies(SITE)) == [latest.copy] and latest.copy.html == "<p>Café</p>"
    assert store.copy_of("http://www.hall.example/on/") == latest.copy
    assert store.copy_of(f"{URL}/2") is None and list(store.copies(SITE, [f"{URL}/2"])) == []


@pytest.mark.parametrize("later", [gone(URL, night=1), page(URL, night=1)])
def test_a_page_that_is_gone_or_has_no_dates_loses_its_copy(store, later):
    store.write([copied("first")])
    store.write([later])
    assert store.copy_of(URL) is None


def test_a_copy_waits_in_the_spool(store, monkeypatch):
    def unavailable(records):
        raise StoreUnavailable("down")

    record, writer = copied("first"), Writer(store)
    with monkeypatch.context() as patch:
        patch.setattr(store, "write", unavailable)
        writer.write([record])
    writer.close()
    assert writer.spooled == 1 and store.copy_of(URL) == record.copy


def test_old_copies_expire_but_not_that_of_an_example(store, monkeypatch):
    record = copied("first", night=-1000)
    store.write([record])
    store.put_example(EXAMPLE, WRAPPER, record.copy)
    store.consolidate()
    assert store.copy_of(URL) == record.copy
    monkeypatch.setattr("eventspider.storage.copies.KEPT_DAYS", 0)
    store.consolidate()
    assert (store.copy_of(URL), store.example_copy(EXAMPLE.id)) == (None, record.copy)


def test_an_example_comes_and_goes_with_its_wrapper(store):
    store.put_example(EXAMPLE, WRAPPER, copied("first").copy)
    store.drop_wrapper(SITE, WRAPPER.id)
    assert store.examples() == store.examples(SITE) == [EXAMPLE] and store.examples("club.example") == []
    assert store.wrappers(SITE) == {EXAMPLE.id: WRAPPER.to_json()}
    store.drop_example(EXAMPLE.id)
    assert (store.examples(), store.wrappers(SITE), store.example_copy(EXAMPLE.id)) == ([], {}, None)


@pytest.mark.parametrize("site", [SITE, "town.example"])
def test_forgetting_removes_copies_and_examples_also_of_an_embedded_page(store, site):
    record, example = copied("first", site=site), replace(EXAMPLE, site=site)
    store.write([record, copied("other", "https://club.example/")])
    store.put_example(example, WRAPPER, record.copy)
    store.forget(SITE)
    store.put_example(example, WRAPPER, record.copy)
    store.unforget(SITE)
    assert (store.copy_of(URL), store.examples(), store.example_copy(EXAMPLE.id)) == (None, [], None)
    assert store.copy_of("https://club.example/").html == "other"

"""When a saved reading may stand in for a new one."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest
from scrapy.http import HtmlResponse
from support.site import list_page, page

from eventspider.crawling.parsing import ParsedResponse, parse_response
from eventspider.crawling.unchanged.packing import parse_and_pack
from eventspider.crawling.unchanged.readings import SavedReadings
from eventspider.crawling.unchanged.validators import conditions_for
from eventspider.crawling.unchanged.version import reader_version
from eventspider.crawling.wrappers import SiteWrappers
from eventspider.extraction.options import Options
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.items import PageResult
from eventspider.page.hints import Hints
from eventspider.page.home import Home
from eventspider.site.recording import ReadTask
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage import Writer, open_store
from eventspider.storage.backends.base import StoreUnavailable

URL = "https://hall.example/whats-on"
NOW = datetime(2027, 3, 1, 2, tzinfo=UTC)
ROWS = [(title, date(2027, 5, day), f"/e/{day}") for day, title in enumerate(["Seed Swap", "Bat Walk", "Jazz Jam"], 3)]
LIST = list_page(ROWS, extra='<link rel="alternate" type="application/json" href="/events.json">')
NO_WRAPPERS = SiteWrappers([], WrapperChecks())


def task_for(html, **changes):
    task = ReadTask(
        body=html, url=URL, fetched_at=NOW, options=Options(), site="hall.example", wrappers=[], role="likely"
    )
    return replace(task, may_be_saved=True, **changes)


def concert(when):
    return page("Jazz Concert", f'<p class="date">{when}</p><p>Venue: Corn Exchange, Hull</p><p>Tickets £12.</p>')


def response_of(html, status=200, **headers):
    return HtmlResponse(URL, status=status, body=html.encode(), headers={"ETag": '"1"'} | headers)


@pytest.fixture(scope="module")
def readings():
    return SavedReadings(None, None)


@pytest.fixture(scope="module")
def record(readings):
    parsed = parse_and_pack(task_for(LIST))
    readings.save(parsed, task_for(LIST), NO_WRAPPERS, response_of(LIST), None)
    return parsed.record


@pytest.fixture
def earlier(record):
    return record.saved


def learned_wrapper(record, **changes):
    return replace(Wrapper.from_json(record.votes["proposal"]), **changes)


@pytest.mark.parametrize(
    ("html", "expires"),
    [
        (page("About"), date(2027, 3, 28)),
        (page("About", "<p>Our office is open Monday to Friday, 9am to 5pm.</p>"), date(2027, 3, 28)),
        (concert("Saturday 1 May 2027, 8pm"), date(2027, 3, 28)),
        (concert("1 May 2027, 8pm") + "<footer>Box office: Monday to Friday, 9am to 5pm</footer>", date(2027, 3, 28)),
        (concert("1 May 2027, 8pm") + "<footer>Last updated: 1 March 2027</footer>", date(2027, 3, 28)),
        (concert("1 May, 8pm"), date(2027, 3, 28)),
        (concert("Saturday 6 March 2027, 8pm"), date(2027, 3, 6)),
        (concert("Monday 1 March 2027, 8pm"), None),
        (concert("Tonight, 8pm"), None),
        (concert("Every Tuesday, 8pm"), None),
        (concert("Until 14 May 2027"), None),
        (concert("10 November, 8pm"), date(2027, 3, 5)),  # last year's, and soon this year's
        ('{"events": [{"title": "Jazz Concert", "start": "2027-05-01T20:00"}]}', None),
    ],
)
def test_a_reading_expires_before_the_day_matters(html, expires):
    found = parse_response(task_for(html)).expires
    assert (found and found.date()) == expires


def test_the_day_begins_in_the_sites_zone_if_that_is_earlier():
    task = task_for(concert("6 March 2027, 8pm"), options=Options(hints=Hints(timezone="Asia/Tokyo")))
    assert parse_response(task).expires == datetime(2027, 3, 5, 15, tzinfo=UTC)


@pytest.mark.parametrize("when", ["20 June, 8pm", "Saturday 20 June, 8pm", "Sat 20, 8pm", "Until 20 June"])
def test_through_a_year_each_reading_holds_until_it_expires(when):
    for days in range(0, 365, 19):
        first = parse_response(task_for(concert(when), fetched_at=NOW + timedelta(days)))
        if first.expires:
            last = parse_response(task_for(concert(when), fetched_at=first.expires - timedelta(seconds=1)))
            assert last.result == first.result


@pytest.mark.parametrize("status", [200, 304])
def test_a_saved_reading_is_the_one_that_a_later_night_would_make(readings, earlier, status):
    later = task_for(LIST, fetched_at=NOW + timedelta(days=3), crawl="2027-03-04/1")
    reused = readings.reuse(earlier, later, NO_WRAPPERS, response_of(LIST if status == 200 else "", status))
    read = parse_response(later)
    assert reused == replace(read, expires=None, record=replace(read.record, is_unchanged=True, copy=None))
    assert reused.sources and reused.anchors and reused.record.votes["proposal"] and len(reused.result.events) == 3


@pytest.mark.parametrize(
    "changes",
    [
        {"options": Options(min_confidence=0.5)},
        {"options": Options(hints=Hints(venue="Old Mill"))},
        {"role": "start"},
        {"site": "hall.example/north"},
        {"home": Home(name="Old Mill")},
        {"fetched_at": NOW + timedelta(days=28)},
        {"fetched_at": NOW - timedelta(days=1)},
    ],
)
def test_it_does_not_hold_for_another_task(readings, earlier, changes):
    assert readings.conditions(earlier, task_for(LIST), NO_WRAPPERS) == {"If-None-Match": '"1"'}
    assert readings.conditions(earlier, task_for(LIST, **changes), NO_WRAPPERS) == {}
    assert readings.reuse(earlier, task_for(LIST, **changes), NO_WRAPPERS, response_of(LIST)) is None


def test_it_does_not_hold_for_another_body_or_encoding(readings, earlier):
    task, other_encoding = task_for(LIST), {"Content-Type": "text/html; charset=koi8-r"}
    assert readings.reuse(earlier, task, NO_WRAPPERS, response_of(LIST + " ")) is None
    assert readings.reuse(earlier, task, NO_WRAPPERS, response_of(LIST, **other_encoding)) is None


@pytest.mark.parametrize(
    ("body", "other_body"), [(LIST, LIST + "<p>More to come</p>"), (LIST, page("Closed")), (page("Closed"), LIST)]
)
def test_it_does_not_hold_once_the_stored_copy_is_another(tmp_path, readings, body, other_body):
    parsed, later = parse_and_pack(task_for(body)), task_for(body, fetched_at=NOW + timedelta(days=2))
    readings.save(parsed, task_for(body), NO_WRAPPERS, response_of(body), None)
    record = parsed.record
    with open_store(tmp_path / "events.db") as store:
        store.write([record])
        assert readings.holds(store.saved_reading(URL), later, NO_WRAPPERS)
        store.write([parse_response(task_for(other_body, fetched_at=NOW + timedelta(days=1))).record])
        assert not readings.holds(store.saved_reading(URL), later, NO_WRAPPERS)


def test_the_stored_copy_of_an_unchanged_page_counts_as_fetched_again(tmp_path, readings, record):
    later = task_for(LIST, fetched_at=NOW + timedelta(days=2))
    with open_store(tmp_path / "events.db") as store:
        store.write([record])
        store.write([readings.reuse(record.saved, later, NO_WRAPPERS, response_of(LIST)).record])
        expected = replace(record.copy, fetched_at=later.fetched_at)
        assert [store.copy_of(URL), *store.copies(record.site)] == [expected, expected]


def test_only_a_wrapper_for_the_page_matters(readings, record, earlier):
    def holds(**changes):
        wrappers = SiteWrappers([learned_wrapper(record, **changes).to_json()], WrapperChecks())
        return readings.holds(earlier, task_for(LIST), wrappers)

    assert not holds() and not holds(author="user")
    assert holds(page="https://hall.example/other")


def test_a_wrapper_that_must_agree_with_the_models_does_not_matter(readings, record, earlier):
    def holds(**changes):
        shared = learned_wrapper(record, page="https://hall.example/other", votes=3, **changes)
        return readings.holds(earlier, task_for(LIST), SiteWrappers([shared.to_json()], WrapperChecks()))

    assert holds(is_proven=False) and not holds(is_proven=True)


def test_a_wrapped_reading_outlasts_new_ratings_but_not_new_rules(readings, record):
    def site_wrappers(**changes):
        return SiteWrappers([learned_wrapper(record, **changes).to_json()], WrapperChecks())

    task = task_for(LIST, wrappers=site_wrappers().stored)
    parsed = parse_and_pack(task)
    readings.save(parsed, task, site_wrappers(), response_of(LIST), None)

    def holds(**changes):
        return readings.holds(parsed.record.saved, task, site_wrappers(**changes))

    assert parsed.record.wrapper and holds() and holds(confidence=0.5, votes=9, baseline=None)
    assert not holds(place="Old Mill") and not holds(loose=()) and not holds(confidence=0.1)
    assert not readings.holds(parsed.record.saved, task, NO_WRAPPERS)


def test_the_models_do_not_run_again_on_the_same_body(readings, earlier, monkeypatch):
    later = task_for(LIST, fetched_at=NOW + timedelta(days=40))
    expected = parse_response(later)
    monkeypatch.setattr("eventspider.extraction.parsed.predict", None)
    prediction = readings.prediction(earlier, later, response_of(LIST))
    assert parse_response(replace(later, saved_prediction=prediction)) == expected
    assert readings.prediction(earlier, later, response_of(LIST + " ")) is None
    assert readings.prediction(earlier, replace(later, options=Options(models="other")), response_of(LIST)) is None


@pytest.mark.parametrize("when", ["Tomorrow, 8pm", "Every Tuesday, 8pm", "Until 14 May 2027", "4 March 2027, 8pm"])
def test_a_saved_prediction_never_changes_a_later_reading(when):
    prediction = parse_response(task_for(concert(when))).prediction
    for days in (1, 3, 10, 100):
        later = task_for(concert(when), fetched_at=NOW + timedelta(days))
        assert parse_response(replace(later, saved_prediction=prediction)) == parse_response(later)


def test_other_models_are_another_version(tmp_path, earlier):
    (tmp_path / "page.onnx").write_bytes(b"1")
    before = reader_version(str(tmp_path))
    (tmp_path / "page.onnx").write_bytes(b"2")
    assert reader_version(str(tmp_path)) != before
    assert not SavedReadings(None, str(tmp_path)).holds(earlier, task_for(LIST), NO_WRAPPERS)


def test_a_reading_goes_through_the_spool(tmp_path, record, monkeypatch):
    def fail(records):
        raise StoreUnavailable("down")

    with open_store(tmp_path / "events.db") as store:
        writer = Writer(store)
        with monkeypatch.context() as patch:
            patch.setattr(store, "write", fail)
            writer.write([record])
        writer.close()
        assert writer.spooled == 1 and (store.saved_reading(URL), store.copy_of(URL)) == (record.saved, record.copy)


@pytest.mark.parametrize(
    ("modified", "is_used"),
    [("Mon, 01 Mar 2027 01:00:00 GMT", True), ("Mon, 01 Mar 2027 01:59:59 GMT", False), ("soon", False)],
)
def test_only_a_settled_time_of_modification_is_sent_back(modified, is_used):
    headers = {"Last-Modified": modified, "Date": "Mon, 01 Mar 2027 02:00:00 GMT", "ETag": '"\x00"'}
    assert conditions_for(response_of("", **headers)) == ({"If-Modified-Since": modified} if is_used else {})


def test_a_repeated_title_is_noticed_whichever_processes_read_the_pages(record):
    wrapper = learned_wrapper(record)
    wrappers = SiteWrappers([wrapper.to_json()], WrapperChecks())
    parsed, titles = ParsedResponse(PageResult(), titles={wrapper.id: "Buy tickets"}), {wrapper.id: "Buy tickets"}
    assert [wrappers.new_repeats(parsed, f"{URL}/{number}") for number in range(3)] == [{}, {}, titles]
    assert wrappers.new_repeats(replace(parsed, repeated=titles), f"{URL}/2") == {}

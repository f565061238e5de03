"""Every source's candidates, from `read` to the public events."""

from datetime import UTC, date, datetime, time

import pytest
from support.feeds import feed

from eventspider.extraction.candidate import EventCandidate, Excerpt
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import read
from eventspider.extraction.resolve import resolve, to_events
from eventspider.items import Exceptions, Location
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.iso import Moment

URL = "https://hall.example/events/recital"
FETCHED = datetime(2026, 12, 25, tzinfo=UTC)
DAY = date(2027, 3, 6)
PAGE = "<title>Organ Recital</title><h1>Organ Recital</h1><p>Saturday 6 March 2027, 7:30pm</p><p>Corn Exchange</p>"
RECORD = '{"title": "Organ Recital", "start": "2027-03-06 19:30", "venue": "Corn Exchange"}'
LINK = '<a href="https://calendar.google.com/calendar/render?text=Organ+Recital&dates=20270306T193000"></a>'
WRAPPER = Wrapper(
    site="hall.example",
    kind="single",
    urls=("events", "*"),
    rules={"title": Rule("descendant::h1"), "date": Rule("descendant::p[1]"), "venue": Rule("descendant::p[2]")},
    confidence=0.8,
)


def marked_up(start):
    event = f'{{"@type": "Event", "name": "Organ Recital", "startDate": "{start}", "location": "Corn Exchange"}}'
    return f'<script type="application/ld+json">{event}</script>{PAGE}'


def reading_of(body, *wrappers):
    return read(RawResponse(body, URL, FETCHED), Context(wrappers=wrappers))


@pytest.mark.parametrize(
    ("method", "body", "wrappers"),
    [
        ("model", PAGE, []),
        ("wrapper", PAGE, [WRAPPER]),
        ("markup", marked_up("2027-03-06T19:30"), []),
        ("markup", marked_up("2027-03-06T19:30"), [WRAPPER]),
        ("feed", feed("SUMMARY:Organ Recital\nDTSTART:20270306T193000\nLOCATION:Corn Exchange"), []),
        ("json", RECORD, []),
        ("embedded", f"<script>show({RECORD})</script>{PAGE}", []),
        ("embedded", f"<script>show({RECORD})</script>{PAGE}", [WRAPPER]),
        ("link", PAGE + LINK, []),
    ],
)
def test_every_source_gives_the_same_candidate(method, body, wrappers):
    reading = reading_of(body, *wrappers)
    (candidate,), (event,) = reading.resolved, reading.result.events
    assert (candidate.title, candidate.place) == ("Organ Recital", "Corn Exchange")
    assert candidate.start == Moment(DAY, time(19, 30))
    assert (event.method, event.start, event.confidence) == (method, "2027-03-06T19:30:00", candidate.confidence)
    assert reading.wrapper == (WRAPPER.id if wrappers else None)


def test_a_candidate_keeps_its_spans():
    reading = reading_of(marked_up("2027-03-06"))
    texts = {name: reading.page.document.layout.read(span) for name, span in reading.resolved[0].spans.items()}
    when = "Saturday 6 March 2027, 7:30pm"
    assert texts == {"title": "Organ Recital", "date": when, "time": when, "venue": "Corn Exchange"}


def test_the_time_that_a_wrapper_finds_overrules_the_markups():
    (event,) = reading_of(marked_up("2027-03-06T18:30Z"), WRAPPER).result.events
    assert event.start == "2027-03-06T19:30:00"


def test_a_wrapper_does_not_fit_a_page_whose_markup_gives_another_day():
    reading = reading_of(marked_up("2027-04-09T19:30"), WRAPPER)
    assert (reading.wrapper, reading.misfits) == (None, [WRAPPER.id])


def test_a_body_is_decoded_by_its_content_type():
    body = PAGE.replace("Organ", "Órgano").encode("latin-1")
    reading = read(RawResponse(body, URL, FETCHED, "text/html; charset=iso-8859-1"), Context())
    assert reading.result.events[0].title == "Órgano Recital"


def resolved(title, when, confidence=0.9):
    """The events for one candidate from the text."""
    page = ParsedPage(Document(f"<p>{when}</p><p>Tickets £12</p>", URL, FETCHED), Options())
    excerpt = Excerpt(date=find_dates(page.document, page.hints)[0], venue="Mill Hall", scope=page.document.root)
    candidate = EventCandidate(method="model", title=title, start=excerpt.start, confidence=confidence, excerpt=excerpt)
    return to_events(resolve([candidate], page), page, created=None)[0]


def test_the_resolver_completes_a_candidate_from_its_excerpt():
    (event,) = resolved("CANCELLED: Ceilidh", "6 March 2027, 10pm - 1am")
    assert (event.title, event.status) == ("Ceilidh", "cancelled")
    assert (event.start, event.end) == ("2027-03-06T22:00:00", "2027-03-07T01:00:00")
    assert (event.location.name, event.price.min, event.source_url) == ("Mill Hall", 12, URL)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("20:00: Ceilidh", "Ceilidh"),
        ("8pm - Ceilidh", "Ceilidh"),
        ("Saturday, Mar 6th: Ceilidh", "Ceilidh"),
        ("Ceilidh, 6 March 2027", "Ceilidh"),
        ("8pm | Ceilidh – 6 March", "Ceilidh"),
    ],
)
def test_a_title_loses_the_events_own_day_and_time(written, title):
    assert [event.title for event in resolved(written, "6 March 2027, 8pm")] == [title]


@pytest.mark.parametrize(
    "title",
    ["6th of March Parade", "The Alamo: 6 March 1836", "Ceilidh, 6 April", "8 Mile", "Act 6: Finale", "8pm: 6 March"],
)
def test_a_title_keeps_other_dates_and_numbers(title):
    assert [event.title for event in resolved(title, "6 March 2027, 8pm")] == [title]


def test_a_marked_title_loses_its_day_too():
    body = marked_up("2027-03-06T19:30").replace("Organ Recital", "Organ Recital, 6 March")
    assert [event.title for event in reading_of(body).result.events] == ["Organ Recital"]


def test_each_showtime_is_an_event_of_its_own():
    matinee, evening = resolved("Ceilidh", "6 March 2027, 2pm & 7pm")
    assert (matinee.start, evening.start) == ("2027-03-06T14:00:00", "2027-03-06T19:00:00")
    assert matinee.id != evening.id and matinee.location is not evening.location


@pytest.mark.parametrize(("title", "confidence"), [("Closed", 0.9), ("Ceilidh", 0.2)])
def test_notices_and_doubtful_candidates_are_dropped(title, confidence):
    assert resolved(title, "6 March 2027", confidence) == []


def test_a_series_states_only_how_its_occurrences_differ():
    common = {"method": "feed", "title": "Choir", "timezone": "Europe/Berlin"}
    moved = EventCandidate(start=Moment(date(2027, 4, 4), time(20)), location=Location(name="Annex"), **common)
    skipped = {Moment(date(2027, 4, 3), time(19)), Moment(date(2027, 3, 13))}
    series = EventCandidate(start=Moment(DAY, time(19)), skipped=skipped, added=[moved], **common).to_event()
    assert series.start == "2027-03-06T19:00:00+01:00"
    annex = moved.to_event().to_dict()["location"]
    assert series.exceptions == Exceptions(
        skipped=["2027-03-13", "2027-04-03T19:00"],
        added=[{"start": "2027-04-04T20:00:00+02:00", "end": None, "location": annex}],
    )

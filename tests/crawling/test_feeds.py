from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.extraction.feeds import is_feed, read_feed
from eventspider.extraction.options import Options
from eventspider.page.hints import Hints

URL = "https://hall.example/events.ics"
CHOIR = "UID:c\nSUMMARY:Choir\nDTSTART;TZID=Europe/Berlin:20270316T190000\nRRULE:FREQ=WEEKLY;COUNT=4"


def feed(*entries, head=""):
    body = "".join(f"BEGIN:VEVENT\n{entry}\nEND:VEVENT\n" for entry in entries)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n".encode()


def read(body, **hints):
    return read_feed(body, URL, datetime(2026, 12, 25, tzinfo=UTC), Options(hints=Hints(**hints)))


def test_an_entry_becomes_an_event():
    entry = (
        "SUMMARY:Fish &amp; Chips\\, Live\nDTSTART;TZID=America/New_York:20270306T200000\nDURATION:PT2H\n"
        "LOCATION:Town Hall\\, 12 Main Street\\, Durham\\, NC 27701\nGEO:36.0;-78.9\nURL:/e/1\nDESCRIPTION:<p>Hot</p>"
    )
    (event,) = read(feed(entry)).events
    assert (event.title, event.description, event.method) == ("Fish & Chips, Live", "Hot", "feed")
    assert (event.start, event.end) == ("2027-03-06T20:00:00-05:00", "2027-03-06T22:00:00-05:00")
    assert (event.location.name, event.location.city, event.location.lat) == ("Town Hall", "Durham", 36.0)
    assert (event.url, event.source_url) == ("https://hall.example/e/1", URL)
    assert event.id and event.category


@pytest.mark.parametrize(
    ("times", "head", "hints", "start", "end"),
    [
        ("DTSTART;VALUE=DATE:20270814\nDTEND;VALUE=DATE:20270817", "", {}, "2027-08-14", "2027-08-16"),
        ("DTSTART;VALUE=DATE:20270814\nDTEND;VALUE=DATE:20270815", "", {}, "2027-08-14", None),
        ("DTSTART:20270710T000000Z", "X-WR-TIMEZONE:America/New_York\n", {}, "2027-07-09T20:00:00-04:00", None),
        ("DTSTART:20270710T000000Z\nLOCATION:Hall\\, Durham\\, NC", "", {}, "2027-07-09T20:00:00-04:00", None),
        ("DTSTART:20270710T000000Z", "", {"timezone": "Asia/Tokyo"}, "2027-07-10T09:00:00+09:00", None),
        ("DTSTART:20270710T000000Z", "", {}, "2027-07-10T00:00:00+00:00", None),
        ("DTSTART;TZID=UTC:20270710T200000", "", {"timezone": "Asia/Tokyo"}, "2027-07-10T20:00:00+09:00", None),
        ("DTSTART:20270710T200000", "", {}, "2027-07-10T20:00:00", None),
        ("DTSTART;TZID=W. Europe Standard Time:20270710T200000", "", {}, "2027-07-10T20:00:00+02:00", None),
    ],
)
def test_times_are_the_venues(times, head, hints, start, end):
    (event,) = read(feed(f"SUMMARY:Fair\n{times}", head=head), **hints).events
    assert (event.start, event.end) == (start, end)


def test_a_rule_is_one_event():
    (event,) = read(feed(CHOIR)).events
    assert (event.start, event.recurrence) == ("2027-03-16T19:00:00+01:00", "FREQ=WEEKLY;COUNT=4")


def test_a_series_with_exceptions_becomes_occurrences_that_keep_their_local_time():
    moved = "UID:c\nSUMMARY:Choir\nRECURRENCE-ID;TZID=Europe/Berlin:20270406T190000\n"
    moved += "DTSTART;TZID=Europe/Berlin:20270407T180000\nSTATUS:CANCELLED"
    events = read(feed(f"{CHOIR}\nEXDATE;TZID=Europe/Berlin:20270323T190000", moved)).events
    assert sorted((event.start, event.status, event.recurrence) for event in events) == [
        ("2027-03-16T19:00:00+01:00", "scheduled", None),
        ("2027-03-30T19:00:00+02:00", "scheduled", None),
        ("2027-04-07T18:00:00+02:00", "cancelled", None),
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "SUMMARY:Board\nCLASS:PRIVATE\nDTSTART:20270101",
        "SUMMARY:Closed\nDTSTART:20270101",
        "SUMMARY:Long ago\nDTSTART:20190101",
        "SUMMARY:Ended\nDTSTART:20190101\nRRULE:FREQ=WEEKLY;COUNT=3",
        "SUMMARY:Restless\nDTSTART:20190101T000000\nRRULE:FREQ=SECONDLY",
        "SUMMARY:No day",
        "SUMMARY:Bad day\nDTSTART:soon",
        "DTSTART:20270101",
    ],
)
def test_what_is_no_public_event_is_left_out_and_the_rest_is_read(entry):
    assert [event.title for event in read(feed(entry, CHOIR)).events] == ["Choir"]


def test_a_feed_as_windows_saves_it():
    body = b"\xef\xbb\xbf\r\n" + feed(CHOIR).replace(b"\n", b"\r\n")
    assert is_feed(body) and read(body) == read(feed(CHOIR))


def test_a_truncated_feed_is_skipped():
    assert "not valid iCalendar" in read(feed(CHOIR)[:-30]).skipped


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(16, 230), st.integers(0, 12), st.binary(max_size=6))
def test_a_damaged_feed_raises_nothing(at, length, junk):
    body = feed(f"{CHOIR}\nEXDATE:20270323T180000Z\nGEO:1;2\nLOCATION:Hall\nCLASS:PUBLIC")
    result = read(body[:at] + junk + body[at + length :])
    assert all(datetime.fromisoformat(event.start) and event.title for event in result.events)

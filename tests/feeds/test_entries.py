from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.feeds import feed

import eventspider
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.read import read as read_response
from eventspider.formats.listing import listing
from eventspider.page.calendars import is_feed
from eventspider.page.hints import Hints

URL = "https://hall.example/events.ics"
FETCHED = datetime(2026, 12, 25, tzinfo=UTC)
CHOIR = "UID:c\nSUMMARY:Choir\nDTSTART;TZID=Europe/Berlin:20270316T190000\nRRULE:FREQ=WEEKLY;COUNT=4"


def read(body, content_type=None, **hints):
    return read_response(RawResponse(body, URL, FETCHED, content_type), Context(Options(hints=Hints(**hints)))).result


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
        (
            "DTSTART:20270710T000000Z",
            "X-WR-TIMEZONE:Eastern Time (US & Canada)\n",
            {},
            "2027-07-09T20:00:00-04:00",
            None,
        ),
        ("DTSTART;TZID=Pacific Time (US & Canada):20270710T200000", "", {}, "2027-07-10T20:00:00-07:00", None),
        ("DTSTART;TZID=/example.org/2005/Europe/Paris:20270710T200000", "", {}, "2027-07-10T20:00:00+02:00", None),
        ("DTSTART;TZID=Mars/Base:20270710T200000", "", {}, "2027-07-10T20:00:00", None),
        ("DTSTART:2027-07-10T20:00:00+02:00", "", {}, "2027-07-10T20:00:00+02:00", None),
        ("DTSTART:soon\nDTSTART:20270710\nDTSTART:20270711", "", {}, "2027-07-10", None),
        ("DTSTART:20270710T220000\nDTEND:20270710T020000", "", {}, "2027-07-10T22:00:00", "2027-07-11T02:00:00"),
        ("DTSTART:20270710T000000\nDTEND:20270711T235959", "", {}, "2027-07-10", "2027-07-11"),
        (
            "DTSTART:20270710T190000\nDTEND:20270710T210000\nDURATION:PT1H",
            "",
            {},
            "2027-07-10T19:00:00",
            "2027-07-10T21:00:00",
        ),
    ],
)
def test_times_are_the_venues(times, head, hints, start, end):
    (event,) = read(feed(f"SUMMARY:Fair\n{times}", head=head), **hints).events
    assert (event.start, event.end) == (start, end)


def test_a_rule_is_one_event():
    (event,) = read(feed(CHOIR)).events
    assert (event.start, event.recurrence) == ("2027-03-16T19:00:00+01:00", "FREQ=WEEKLY;COUNT=4")


def test_a_series_with_exceptions_is_one_event_that_extract_spells_out():
    moved = "UID:c\nSUMMARY:Choir\nRECURRENCE-ID;TZID=Europe/Berlin:20270406T190000\n"
    moved += "DTSTART;TZID=Europe/Berlin:20270407T180000\nSTATUS:CANCELLED"
    body = feed(f"{CHOIR}\nEXDATE;TZID=Europe/Berlin:20270323T190000", moved)
    assert [event.id for event in read(body).events] == [event.id for event in read(feed(CHOIR)).events]
    events = eventspider.extract(body, URL, FETCHED).events
    assert len({event.id for event in events}) == 3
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
    result = read(feed(entry, CHOIR))
    assert ([event.title for event in result.events], sum(result.left_out.values())) == (["Choir"], 1)


def test_a_feed_as_windows_saves_it():
    body = b"\xef\xbb\xbf\r\n" + feed(CHOIR).replace(b"\n", b"\r\n")
    assert is_feed(body) and read(body) == read(feed(CHOIR))


@pytest.mark.parametrize(
    "flawed",
    [
        lambda body: body.replace(b"\n", b"\r"),
        lambda body: body.replace(b"\n", b"\r\r\n"),
        lambda body: body.replace(b"\n", b"\n    "),
        lambda body: body.decode().encode("utf-16"),
        lambda body: body.replace(b"\xc3\xa4", b"\xc3\r\n \xa4"),
        lambda body: b"<br />\n<b>Notice</b>: Undefined index in <b>feed.php</b><br />\n" + body,
        lambda body: body.replace(b"END:VEVENT\n", b"", 1),
        lambda body: body.replace(b"END:VEVENT", b"BEGIN:VALARM\nSUMMARY:Reminder\nEND:VEVENT"),
        lambda body: body.replace(b"END:VEVENT", b"SUMMARY:Again\nstray words\nEND:VEVENT"),
        lambda body: body.replace(b"END:VEVENT\nBEGIN", b"END:VEVENT\nEND:VCALENDARBEGIN:VCALENDAR\nBEGIN"),
        lambda body: body.replace(b"SUMMARY:", b"summary;LANGUAGE=de:"),
        lambda body: body.removesuffix(b"END:VEVENT\nEND:VCALENDAR\n") + b"LOCATION:Cut of",
    ],
)
def test_a_flawed_feed_reads_like_a_sound_one(flawed):
    body = feed(CHOIR, "UID:b\nSUMMARY:Bläserabend\nDTSTART:20270301T190000")
    assert eventspider.extract(flawed(body), URL, FETCHED).events == read(body).events
    assert [event.title for event in read(body).events] == ["Choir", "Bläserabend"]


def test_a_page_about_feeds_is_no_feed():
    assert not is_feed(b"<html><body><pre>\n" + feed(CHOIR))


def test_line_breaks_in_a_description_are_kept_as_its_text():
    (event,) = read(
        feed("DESCRIPTION:All welcome\nLocation: ask us\nbring a mug\nSUMMARY:Tea\nDTSTART:20270301")
    ).events
    assert (event.description, event.location) == ("All welcome Location: ask us bring a mug", None)


@pytest.mark.parametrize(("title", "charset"), [("Frühlingsfest", "windows-1252"), ("春のコンサート", "Shift_JIS")])
def test_the_response_names_the_charset(title, charset):
    body = feed(f"SUMMARY:{title}\nDTSTART:20270301").decode().encode(charset)
    assert [event.title for event in read(body, f"text/calendar; charset={charset}").events] == [title]


def own_zone(offset, rule=""):
    observance = (
        f"BEGIN:STANDARD\nDTSTART:16010101T000000\n{rule}TZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\nEND:STANDARD"
    )
    zone = f"BEGIN:VTIMEZONE\nTZID:Customized Time Zone\n{observance}\nEND:VTIMEZONE\n"
    return feed(f"SUMMARY:Tea {offset}\nDTSTART;TZID=Customized Time Zone:20270301T200000", head=zone)


def test_each_calendar_has_its_own_zones():
    bodies = [own_zone("+0900"), own_zone("-1000"), own_zone("+0100") + own_zone("+0200"), own_zone("+9900")]
    bodies.append(own_zone("+0100", "RRULE:FREQ=YEARLY;INTERVAL=0\n"))
    assert [event.start[19:] for body in bodies for event in read(body).events] == [
        "+09:00",
        "-10:00",
        "+01:00",
        "+02:00",
        "",
        "",
    ]


@pytest.mark.parametrize("rule", ["FREQ=WEEKLY;INTERVAL=0", "FREQ=DAILY;INTERVAL=-1", "FREQ=MINUTELY", "BYDAY=MO", "x"])
def test_a_rule_that_cannot_be_followed_leaves_the_start(rule):
    (event,) = read(feed(f"SUMMARY:Choir\nDTSTART:20270301T190000\nRRULE:{rule}")).events
    assert (event.start, event.recurrence) == ("2027-03-01T19:00:00", None)


@pytest.mark.parametrize(
    ("entries", "hints", "starts"),
    [
        (
            ["DTSTART:20270301T190000\nRRULE:FREQ=WEEKLY;COUNT=2\nRRULE:FREQ=DAILY;COUNT=2"],
            {},
            ["01T19", "02T19", "08T19"],
        ),
        (["DTSTART:20270301T190000\nRRULE:FREQ=DAILY;COUNT=3\nEXDATE:20270301,x\nEXDATE:20270303"], {}, ["02T19"]),
        (["DTSTART:20270301T190000\nRRULE:FREQ=DAILY;COUNT=3\nEXRULE:FREQ=WEEKLY;BYDAY=TU"], {}, ["01T19", "03T19"]),
        (["DTSTART:20270301T150000\nRDATE:20270301T150000,20270301T190000,20270302"], {}, ["01T15", "01T19", "02T15"]),
        (["DTSTART:20270301T190000\nRRULE:FREQ=WEEKLY;COUNT=2\nRDATE:20270308T190000"], {}, ["01T19", "08T19"]),
        (
            ["DTSTART:20270311T030000Z\nRRULE:FREQ=WEEKLY;BYDAY=TH;COUNT=2"],
            {"timezone": "US/Pacific"},
            ["10T19", "17T19"],
        ),
        (
            ["DTSTART:20270311T030000Z\nRRULE:FREQ=WEEKLY;BYDAY=WE;COUNT=2"],
            {"timezone": "US/Pacific"},
            ["10T19", "17T19", "24T19"],
        ),
        (
            ["DTSTART;TZID=Europe/London:20270310T190000\nRRULE:FREQ=WEEKLY;COUNT=2"],
            {"timezone": "US/Eastern"},
            ["10T14", "17T15"],
        ),
        (
            [
                "DTSTART:20270301T190000\nRRULE:FREQ=WEEKLY;COUNT=3",
                "RECURRENCE-ID;RANGE=THISANDFUTURE:20270308T190000\nDTSTART:20270309T180000",
            ],
            {},
            ["01T19", "09T18", "16T18"],
        ),
        (
            ["DTSTART:20270301T190000\nRRULE:FREQ=WEEKLY;COUNT=2", "RECURRENCE-ID:20270308T190000\nCLASS:PRIVATE"],
            {},
            ["01T19"],
        ),
    ],
)
def test_the_dates_of_a_series(entries, hints, starts):
    (series,) = read(feed(*(f"UID:1\nSUMMARY:Choir\n{entry}" for entry in entries)), **hints).events
    assert [event.start[8:13] for event in listing([series])] == starts


def test_an_entry_keeps_its_id_by_its_uid():
    bodies = [feed(f"UID:1\nSUMMARY:{title}\nDTSTART:{day}") for title, day in [("TBA", 20270301), ("Gala", 20270402)]]
    assert len({event.id for body in bodies for event in read(body).events}) == 1


SERIES = feed(
    f"{CHOIR}\nEXDATE:20270323T180000Z\nRDATE;VALUE=PERIOD:20270501T100000Z/PT1H\nGEO:1;2\nLOCATION:Hall\nDURATION:PT2H",
    "UID:c\nRECURRENCE-ID;RANGE=THISANDFUTURE:20270330T170000Z\nDTSTART:20270331T170000Z\nDTEND:20270331T190000Z",
)
JUNK = st.binary(max_size=6) | st.sampled_from([b"9999", b"0001", b"0", b"\n", b":", b";", b'"', b"Z", b"-", b"\n "])


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.integers(16, len(SERIES) - 26), st.integers(0, 12), JUNK)
def test_damage_costs_at_most_its_own_entry(at, length, junk):
    damaged = SERIES[:at] + junk + SERIES[at + length : -len(b"END:VCALENDAR\n")]
    body = damaged + b"\nBEGIN:VEVENT\nSUMMARY:Fair\nDTSTART:20270101\nEND:VEVENT\nEND:VCALENDAR\n"
    *others, fair = eventspider.extract(body, URL, FETCHED).events
    assert (fair.title, fair.start) == ("Fair", "2027-01-01")
    assert all(datetime.fromisoformat(event.start) and event.title for event in others)

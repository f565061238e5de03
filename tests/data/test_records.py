"""The times and details of events in a response that is data alone."""

import json
from random import Random

import pytest
from support.data import EPOCH, UTC_START, events_in, outline, result_of

from eventspider.items import Price
from eventspider.page.home import Home


def listed(*records):
    return {"events": [{"title": f"Recital {number}", **record} for number, record in enumerate(records)]}


def starts(*records, **options):
    return [event.start for event in events_in(listed(*records), **options)]


@pytest.mark.parametrize(
    ("record", "start", "end"),
    [
        ({"start": EPOCH, "end": (EPOCH + 5400) * 1000}, "2027-03-06T19:30:00-06:00", "2027-03-06T21:00:00-06:00"),
        ({"start": "2027-03-06T20:30:00-05:00", "timezone": "America/Chicago"}, "2027-03-06T19:30:00-06:00", None),
        ({"start": "2027-07-06T19:30:00-06:00"}, "2027-07-06T19:30:00-05:00", None),
        (
            {"date": "2027-03-06", "start": "22:00", "end": "04:00"},
            "2027-03-06T22:00:00-06:00",
            "2027-03-07T04:00:00-06:00",
        ),
        ({"start": "2027-03-06T19:30", "end": "2027-03-06T19:30"}, "2027-03-06T19:30:00-06:00", None),
        ({"start": "2027-03-06T10:00", "end": "2027-03-08T11:00", "isAllDay": True}, "2027-03-06", "2027-03-08"),
        ({"start": {"date": "2027-03-06"}, "end": {"date": "2027-03-07"}}, "2027-03-06", None),
        ({"start": "2027-03-06T00:00:00.000Z"}, "2027-03-06", None),
        ({"start": "2027-03-06T00:00:00", "end": "2027-03-06T23:59:59"}, "2027-03-06", None),
        ({"date": "Saturday 6 March 2027, 7-9pm"}, "2027-03-06T19:00:00-06:00", "2027-03-06T21:00:00-06:00"),
        ({"date": "2027-03-06", "voting_start_date": "2027-02-01", "saleStart": "2027-01-01"}, "2027-03-06", None),
    ],
)
def test_times(record, start, end):
    (event,) = events_in(listed(record))
    assert (event.start, event.end) == (start, end)


def test_utc_is_false_if_it_would_put_events_in_the_small_hours():
    written = [{"start": f"2027-03-06T{clock}:00Z"} for clock in ("09:00", "10:30", "19:00")]
    assert [start[11:16] for start in starts(*written)] == ["09:00", "10:30", "19:00"]


def test_utc_is_false_if_a_local_time_beside_it_is_the_same():
    assert starts({"start": "2027-03-06T19:30:00Z", "time": "7:30 pm"}) == ["2027-03-06T19:30:00-06:00"]


def test_without_any_zone_a_time_keeps_its_offset():
    assert starts({"start": UTC_START}, zone=None) == ["2027-03-07T01:30:00+00:00"]


@pytest.mark.parametrize(
    ("more", "home"),
    [
        ({"timezone": "America/Chicago"}, Home(timezone="Europe/Berlin")),
        ({"venue": {"name": "Mill Hall", "city": "Chicago", "state": "IL"}}, Home(timezone="Europe/Berlin")),
        ({}, Home(timezone="America/Chicago")),
    ],
)
def test_the_zone_is_the_records_its_towns_or_the_sites(more, home):
    assert starts({"start": UTC_START, **more}, zone=None, home=home) == ["2027-03-06T19:30:00-06:00"]


def test_one_date_shows_the_order_of_all():
    assert starts({"date": "03/04/2027"}, {"date": "25/04/2027"}) == ["2027-04-03", "2027-04-25"]


def test_details():
    record = {
        "title": "CANCELLED: Bach &amp; Sons",
        "start": "2027-03-06T19:30",
        "doors": "19:00",
        "description": "<p>An hour of <b>Bach</b>.</p>",
        "url": "/events/bach",
        "image": {"url": "https://pictures.example/bach.jpg"},
        "ticketUrl": "javascript:buy()",
        "cost": "$10 - $15",
    }
    (event,) = events_in(listed(record), home=Home(url="https://www.hall.example/calendar"))
    assert (event.title, event.status, event.description) == ("Bach & Sons", "cancelled", "An hour of Bach.")
    assert (event.url, event.ticket_url) == ("https://www.hall.example/events/bach", None)
    assert (event.image, event.doors) == ("https://pictures.example/bach.jpg", "2027-03-06T19:00:00-06:00")
    assert event.price == Price(min=10, max=15, currency="USD")


def test_private_events_and_closures_are_left_out_and_counted():
    day = {"start": "2027-03-06T19:30"}
    result = result_of(listed(day | {"private": True}, day | {"status": "draft"}, day | {"title": "PRIVATE"}))
    assert (result.events, result.left_out) == ([], {"private entries": 2, "closures and notices": 1})


def test_a_rule_in_parts():
    rule = {"repeatPeriod": "custom", "repeatFrequency": "weekly", "repeatWeeklyOnDays": ["sa"], "repeatInterval": 2}
    (event,) = events_in(listed({"start": "2027-03-06T19:30", "repeatEndsDate": "2027-05-01", **rule}))
    assert set(event.recurrence.split(";")) == {"FREQ=WEEKLY", "BYDAY=SA", "INTERVAL=2", "UNTIL=20270501"}


def test_each_showing_is_an_event_and_a_featured_copy_is_not():
    film = {"title": "Metropolis", "showings": [{"start": "2027-03-06T14:00"}, {"start": "2027-03-06T19:30"}]}
    assert [start for _, start, _ in outline({"featuredFilm": film, "films": [film]})] == [
        "2027-03-06T14:00",
        "2027-03-06T19:30",
    ]


def test_an_id_that_spells_a_word_says_nothing():
    widgets = {"2f029964-84bb-4f06-ad85-583ef6632972": {"title": "Gala", "start": "2026-03-06", "allDay": True}}
    assert outline(widgets) == [("Gala", "2026-03-06", None)]


def test_an_event_keeps_its_id_when_it_is_corrected():
    before, after = (events_in(listed({"id": 4411, "start": day}))[0] for day in ("2027-03-06", "2027-03-13"))
    assert before.id == after.id


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        '\r\n{"events": [{"title": "Café & Co", "start": "2027-03-06"}]}',
        '<?xml version="1.0" encoding="ENCODING"?><events><event><title>Café & Co</title>'
        "<start>2027-03-06</start></event></events>",
        '<?xml version="1.0" encoding="ENCODING"?><rss version="2.0"><channel><item><title>Café &amp; Co</title>'
        "<startdate>2027-03-06</startdate></item></channel></rss>",
    ],
    ids=["json", "xml", "rss"],
)
def test_any_common_encoding(text, encoding):
    body = text.replace("ENCODING", encoding.removesuffix("-sig")).encode(encoding)
    assert outline(body) == [("Café & Co", "2027-03-06", None)]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('{"events": [{"title": "Gala", "sta', "JSON is cut short"),
        ('<?xml version="1.0"?><events><event>', "XML is cut short"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps(listed(*[{"start": "2027-03-06"}] * 11)), "more than 10 events"),
    ],
    ids=["json", "xml", "deep", "many"],
)
def test_a_response_that_cannot_be_read_is_skipped(body, reason, monkeypatch):
    monkeypatch.setattr("eventspider.limits.MAX_EVENTS_PER_PAGE", 10)
    assert reason in result_of(body).skipped


def test_xml_entities_are_not_read_from_files(tmp_path):
    (secret := tmp_path / "secret").write_text("Hidden")
    head = f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    item = "<title>Gala &e;</title><start>2027-03-06</start>"
    for body in (f"<events><event>{item}</event></events>", f"<rss><channel><item>{item}</item></channel></rss>"):
        (event,) = events_in(head + body)
        assert "Hidden" not in event.title


KEYS = ["events", "title", "name", "start", "end", "date", "time", "doors", "venue", "venueId", "id", "type", "url"]
KEYS += ["timezone", "allDay", "rrule", "repeatPeriod", "exceptions", "showings", "attributes", "lat", "lng", "_1"]
VALUES = [None, True, 0, 1, -1, 1e308, EPOCH, "", "Gala", "2027-03-06", "2027-02-30", "9999-12-31T24:00", UTC_START]
VALUES += ["19:30", "25:61", "6 March 7pm", "America/Chicago", "FREQ=DAILY", "weekly", "http://[", "\ud800", "Date"]


def random_value(random, depth):
    kind = random.random() if depth else 1
    if kind < 0.15:
        return [random_value(random, depth - 1) for _ in range(random.randrange(4))]
    return random_record(random, depth - 1) if kind < 0.3 else random.choice(VALUES)


def random_record(random, depth):
    return {key: random_value(random, depth) for key in random.sample(KEYS, random.randrange(7))}


def test_any_json_gives_only_sound_events():
    random = Random(0)
    events = events_in(listed(*({"start": "2027-03-06T19:30"} | random_record(random, 3) for _ in range(500))))
    assert len(events) > 100
    for event in events:
        assert event.title.encode() and (event.end is None or event.start[:10] <= event.end[:10])

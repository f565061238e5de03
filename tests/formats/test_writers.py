import csv
import json
import re
from dataclasses import replace
from datetime import UTC, date, datetime
from io import BytesIO, StringIO
from zoneinfo import ZoneInfo

import icalendar
import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.exporters import CsvExporter, HtmlExporter, IcsExporter
from eventspider.formats import FORMATS, write_events
from eventspider.formats.listing import listing
from eventspider.formats.spreadsheet import COLUMNS
from eventspider.items import Event, Location, Price, event_from_dict

CONCERT = Event(
    id="c1",
    title="Nachtmusik, für Bläser; Teil 1",
    start="2027-07-09T20:00:00+02:00",
    end="2027-07-09T22:00:00+02:00",
    timezone="Europe/Berlin",
    location=Location(name="Alte Mühle", address="Mühlweg 3", city="Köln", lat=50.9, lon=-6.9),
    price=Price(min=12.5, max=20, currency="EUR"),
    url="https://muehle.example/nachtmusik",
    source_url="https://muehle.example/nachtmusik",
    confidence=0.9,
)


def written(format_name, *events):
    file = StringIO(newline="")
    write_events(events, file, format_name)
    return file.getvalue()


def entries(*events):
    return icalendar.Calendar.from_ical(written("ics", *events)).walk("VEVENT")


def rows(text):
    return list(csv.DictReader(StringIO(text, newline="")))


def exported(exporter_class, items, **options):
    file = BytesIO()
    exporter = exporter_class(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue().decode()


def test_table():
    fair = Event(id="f1", title="夏祭り\x1b[2J", start="2027-08-14", end="2027-08-16", status="cancelled")
    assert written("table", CONCERT, fair).splitlines() == [
        "DAY              TIME         EVENT                                          PLACE             ID",
        "Fri 9 Jul 2027   20:00–22:00  Nachtmusik, für Bläser; Teil 1                 Alte Mühle, Köln  c1",
        "Sat 14 Aug 2027               [cancelled] 夏祭り[2J (until Mon 16 Aug 2027)                    f1",
    ]


def test_a_long_title_is_cut_and_the_id_is_not():
    line = written("table", Event(id="0123456789", title="la " * 200, start="2027-01-01")).splitlines()[1]
    assert len(line) == 200
    assert "…" in line
    assert line.endswith("0123456789")


def test_csv_is_flat_and_has_every_field():
    (row,) = rows(written("csv", CONCERT))
    assert (row["venue"], row["city"], row["lon"], row["price_min"], row["doors"]) == (
        "Alte Mühle",
        "Köln",
        "-6.9",
        "12.5",
        "",
    )
    fields = {*CONCERT.to_dict(), *CONCERT.to_dict()["location"]}
    assert fields - set(COLUMNS) == {"location", "price", "name"}


@pytest.mark.parametrize("title", ["=SUM(A1)", "+1 Club", "-2+3", "@home", " =1", "\t=1"])
def test_csv_cells_are_never_formulas(title):
    assert rows(written("csv", Event(title=title, start="2027-01-01")))[0]["title"] == f"'{title}"


def test_ics_has_the_local_time_and_its_zone():
    text = written("ics", CONCERT)
    assert "DTSTART;TZID=Europe/Berlin:20270709T200000\r\n" in text
    (zone,) = icalendar.Calendar.from_ical(text).walk("VTIMEZONE")
    assert datetime(2027, 7, 9, 20, tzinfo=zone.to_tz(lookup_tzid=False)) == datetime(2027, 7, 9, 18, tzinfo=UTC)
    (entry,) = entries(CONCERT)
    assert (entry["uid"], entry["summary"], entry["location"]) == ("c1", CONCERT.title, "Alte Mühle, Mühlweg 3, Köln")
    assert "Price: 12.50–20 EUR" in entry["description"]


@pytest.mark.parametrize(
    ("start", "end", "lines"),
    [
        ("2027-08-14", "2027-08-16", ["DTEND;VALUE=DATE:20270817", "DTSTART;VALUE=DATE:20270814"]),
        ("2027-08-14", None, ["DTEND;VALUE=DATE:20270815", "DTSTART;VALUE=DATE:20270814"]),
        ("2027-08-14T20:00:00", None, ["DTSTART:20270814T200000"]),
        ("2027-08-14T20:00:00-04:00", None, ["DTSTART:20270815T000000Z"]),
        ("2027-08-14T20:00:00", "2027-08-16", ["DTEND:20270817T000000", "DTSTART:20270814T200000"]),
        ("2027-08-14T20:00:00", "2027-08-14", ["DTSTART:20270814T200000"]),
    ],
)
def test_ics_periods(start, end, lines):
    text = written("ics", Event(id="e", title="Fair", start=start, end=end))
    assert sorted(line for line in text.splitlines() if line.startswith(("DTSTART", "DTEND"))) == lines


@pytest.mark.parametrize(
    ("zone", "rules"),
    [
        ("Europe/Berlin", {"FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3", "FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10"}),
        ("America/New_York", {"FREQ=YEARLY;BYDAY=2SU;BYMONTH=3", "FREQ=YEARLY;BYDAY=1SU;BYMONTH=11"}),
        ("Australia/Sydney", {"FREQ=YEARLY;BYDAY=1SU;BYMONTH=4", "FREQ=YEARLY;BYDAY=1SU;BYMONTH=10"}),
        ("Asia/Tokyo", set()),
    ],
)
def test_ics_zones_are_yearly_rules(zone, rules):
    text = written("ics", replace(CONCERT, timezone=zone))
    assert set(re.findall(r"RRULE:(\S+)", text)) == rules and "RDATE" not in text and f"TZID:{zone}" in text


@pytest.mark.parametrize(
    "zone", ["Europe/Dublin", "America/Santiago", "Africa/Cairo", "Asia/Jerusalem", "America/Denver"]
)
@pytest.mark.parametrize("years", [(2027, 2028), (2005, 2027)])
def test_ics_gives_the_right_instants_by_its_own_definitions(zone, years):
    moments = [
        datetime(year, month, day, 20, tzinfo=ZoneInfo(zone))
        for year in years
        for month in range(1, 13)
        for day in (9, 27)
    ]
    text = written("ics", *(Event(id="e", title="Fair", start=moment.isoformat(), timezone=zone) for moment in moments))
    calendar = icalendar.Calendar.from_ical(text)
    defined = [definition.to_tz(lookup_tzid=False) for definition in calendar.walk("VTIMEZONE")]
    starts = [entry["dtstart"].dt for entry in calendar.walk("VEVENT")]
    assert [start.replace(tzinfo=defined[0]) if defined else start for start in starts] == moments


def test_ics_names_the_zone_of_floating_times(monkeypatch):
    floating = Event(id="f", title="Fair", start="2027-08-14T20:00:00")
    assert "X-WR-TIMEZONE:Europe/Berlin\r\n" in written("ics", floating, CONCERT)
    monkeypatch.setenv("EVENTSPIDER_TIMEZONE", "Asia/Tokyo")
    assert "X-WR-TIMEZONE:Asia/Tokyo\r\n" in written("ics", floating)


def test_ics_writes_all_dates_of_a_series_with_only_an_offset_alike():
    weekly = Event(id="w", title="Quiz", start="2027-03-23T19:00:00+01:00", recurrence="FREQ=WEEKLY;COUNT=2")
    assert [entry["dtstart"].dt for entry in entries(*listing([weekly]))] == [
        datetime(2027, 3, day, 19) for day in (23, 30)
    ]


@pytest.mark.parametrize("format_name", FORMATS)
def test_no_format_steers_a_terminal(format_name):
    class Terminal(StringIO):
        def isatty(self):
            return True

    write_events([replace(CONCERT, title="Gala\x1b[2J\x9b0m\x07")], terminal := Terminal(), format_name)
    assert "Gala" in terminal.getvalue() and not set("\x1b\x9b\x07") & set(terminal.getvalue())


def test_ics_occurrences_have_ids_of_their_own():
    weekly = Event(id="w", title="Quiz", start="2027-01-05", recurrence="FREQ=WEEKLY;COUNT=2", status="cancelled")
    found = [(e["uid"], e["dtstart"].dt, e["status"], "rrule" in e) for e in entries(*listing([weekly]))]
    assert found == [
        ("w-20270105", date(2027, 1, 5), "CANCELLED", False),
        ("w-20270112", date(2027, 1, 12), "CANCELLED", False),
    ]


ATTACKS = ["</script><script>x()</script>", '"><img src=x>', "\r\nEND:VEVENT\r\nBEGIN:VEVENT", "$days", "\u2028", '","']
TEXTS = st.lists(st.sampled_from(ATTACKS) | st.text(max_size=5), max_size=4).map(lambda parts: "a" + "".join(parts))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(TEXTS)
def test_page_text_stays_text(text):
    event = Event(
        id="e",
        title=text,
        start="2027-01-01",
        description=text,
        location=Location(name=text, city=text),
        url=f"https://example.org/{text}",
        ticket_url=f"javascript:{text}",
    )
    (line,) = written("jsonl", event).splitlines()
    assert event_from_dict(json.loads(line)) == event
    assert [row["title"] for row in rows(written("csv", event))] == [text]
    assert len(entries(event)) == 1
    assert len(written("table", event).splitlines()) == 2
    page = lxml.html.fromstring(written("html", event))
    assert [len(page.xpath(path)) for path in ("//script", "//img", "//article", "//h3/a")] == [1, 0, 1, 1]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab ,;é夏🎻^", min_size=60, max_size=200))
def test_ics_lines_are_short_and_keep_their_text(title):
    event = Event(id="e", title=f"a{title}z", start="2027-01-01")
    assert max(map(len, written("ics", event).encode().split(b"\r\n"))) <= 75
    assert entries(event)[0]["summary"] == event.title


@pytest.mark.parametrize(
    ("format_name", "opening"), list(zip(FORMATS, ["", "", "id,title", "BEGIN:VCAL", "<!doctype"], strict=True))
)
def test_no_events(format_name, opening):
    text = written(format_name)
    assert text.startswith(opening) if opening else text == ""


def test_csv_feed_is_the_same_as_the_export():
    assert exported(CsvExporter, [CONCERT]) == written("csv", CONCERT)
    assert exported(CsvExporter, []) == written("csv")


def test_csv_feed_takes_chosen_fields_and_other_items():
    text = exported(CsvExporter, [CONCERT, {"city": "Oslo"}], fields_to_export=["city", "price_max"])
    assert text.splitlines() == ["city,price_max", "Köln,20", "Oslo,"]


@pytest.mark.parametrize(("exporter", "mark"), [(IcsExporter, "BEGIN:VEVENT"), (HtmlExporter, "<article")])
def test_feeds_for_people_merge_duplicates_and_expand_rules(exporter, mark):
    listed = event_from_dict(CONCERT.to_dict() | {"id": "c2", "source_url": "https://muehle.example/"})
    weekly = Event(id="w", title="Quiz", start=str(date.today()), recurrence="FREQ=WEEKLY;COUNT=3")
    assert exported(exporter, [CONCERT, {"other": "item"}, listed, weekly]).count(mark) == 4

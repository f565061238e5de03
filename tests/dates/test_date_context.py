"""What a date leaves unsaid comes from the rest of the page."""

from calendar import Calendar
from datetime import date, time

import pytest
from support.dates import days, mentions, only, rows

from eventspider.page.hints import Hints


@pytest.mark.parametrize("text", ["Dec 18", "18. Dezember", "18 décembre", "18 de diciembre", "12月18日"])
def test_the_past_stays_past(text):
    assert days(text) == ["2026-12-18"]


@pytest.mark.parametrize(
    "text", ["Friday 14 March", "Freitag, 14. März", "vendredi 14 mars", "viernes 14 de marzo", "3月14日(金)"]
)
def test_the_weekday_pins_the_year(text):
    assert days(text, created=date(2025, 2, 20)) == ["2025-03-14"]
    assert days(text, url="https://hall.example/2025/02/concert") == ["2025-03-14"]
    assert days(text, created=date(2014, 2, 20)) == ["2014-03-14"]


@pytest.mark.parametrize(
    ("body", "about"),
    [
        ("14 March", {"created": date(2024, 2, 20)}),
        ("14 March", {"url": "https://hall.example/2024/02/concert"}),
        ("14 March", {"title": "Spring Festival 2024"}),
        ('<a href="/events/2024-03-14/quartet">14 March</a>', {}),
        ("<p>14 March 2024</p><h3>Quartet night</h3><p>14 March</p>", {}),
        ("<h2>March 2024</h2>" + rows("14 March"), {}),
        ("<h2>2024</h2>" + rows("14 March"), {}),
        ('<time datetime="2024-03-14">14 March</time>', {}),
    ],
)
def test_the_pages_evidence_comes_before_the_fetch_time(body, about):
    assert days(body, **about)[-1] == "2024-03-14"


def test_the_year_advances_along_a_list():
    listed = ["Nov 3", "Dec 1", "Jan 5", "Mar 2", "May 4", "Jul 6", "Sep 7", "Nov 2", "Dec 7", "Jan 4"]
    assert [day[:4] for day in days(rows(*listed))] == ["2026"] * 2 + ["2027"] * 7 + ["2028"]


def test_the_year_goes_back_along_an_archive():
    listed = ["Dec 1", "Sep 1", "Jun 2", "Mar 3", "Jan 6", "Nov 4"]
    assert [day[:4] for day in days(rows(*listed))] == ["2026"] * 5 + ["2025"]


def test_a_standing_calendar_is_not_as_old_as_its_page():
    listed = rows("Jan 2", "Jan 9", "Jan 16", "Jan 23", "Jan 30")
    assert {day[:4] for day in days(listed, created=date(2019, 12, 9))} == {"2027"}


def test_a_leap_day_gets_a_leap_year():
    assert days("Feb 29") == ["2028-02-29"]


def test_a_wrong_weekday_is_flagged_and_the_date_kept():
    mention = only("Monday, January 9, 2027")
    assert (mention.day, mention.weekday_conflict) == (date(2027, 1, 9), True)


@pytest.mark.parametrize(
    ("body", "about", "first"),
    [
        (rows("03/04/2027", "25/04/2027"), {"lang": "en-US"}, "2027-04-03"),
        (rows("03/04/2027", "04/25/2027"), {"lang": "en-GB"}, "2027-03-04"),
        ("Sat 03/04/2027", {"lang": "en-US"}, "2027-04-03"),
        ("03/04/2027", {"lang": "en-GB", "url": "https://hall.us/"}, "2027-04-03"),
        ("03/04/2027", {"lang": "en-US"}, "2027-03-04"),
        (rows("03.04.2027", "4. März 2027"), {"lang": "de"}, "2027-04-03"),
        ("03/04/2027", {"lang": "fr"}, "2027-04-03"),
        ("03/04/2027", {"url": "https://hall.co.uk/"}, "2027-04-03"),
        ("03/04/2027", {"url": "https://hall.edu/"}, "2027-03-04"),
        ("Thu 03/04/2027", {"lang": "en-US", "hints": Hints(date_order="DMY")}, "2027-04-03"),
        ("03/04/2027", {"lang": "de", "hints": Hints(date_order="MDY")}, "2027-03-04"),
        ("27/03/04", {"hints": Hints(date_order="YMD")}, "2027-03-04"),
    ],
)
def test_day_and_month_order(body, about, first):
    mention = mentions(body, **about)[0]
    assert (mention.day.isoformat(), mention.ambiguous) == (first, False)


def test_an_order_without_evidence_is_flagged():
    assert only("03/04/2027").ambiguous


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("March 2027", ["Tue 2", "Sat 20th"]),
        ("März 2027", ["Di 2.", "Sa 20."]),
        ("mars 2027", ["mardi 2", "samedi 20"]),
        ("marzo de 2027", ["martes 2", "sábado 20"]),
        ("2027年3月", ["2日(火)", "20日(土)"]),
        ("March", ["2 Tue", "20 Sat"]),
        ("March 2027", ["<span class=day>2</span>", "<span class=day>20</span>"]),
        ("<a>February 2027</a> <b>March 2027</b> <a>April 2027</a>", ["Tue 2", "Sat 20"]),
    ],
)
def test_rows_inherit_their_heading(heading, cells):
    found = mentions(f"<h2>{heading}</h2><p>All concerts are free.</p>{rows(*cells)}")
    assert [(mention.day, mention.inherited) for mention in found] == [
        (date(2027, 3, 2), True),
        (date(2027, 3, 20), True),
    ]


def test_a_bare_number_under_a_heading_is_no_day():
    assert days("<h2>March 2027</h2><p>Seats left</p><p>12</p>") == []


def test_weekdays_find_the_month_without_a_heading():
    assert days(rows("Wed 30", "Tue 5", "Sat 30", "Tue 2")) == ["2026-12-30", "2027-01-05", "2027-01-30", "2027-02-02"]


@pytest.mark.parametrize("parts", ["Jan {}", "{} Jan", "{weekday} {} Jan 2027", "2027 Jan {}", "{} janv.", "1月 {}日"])
def test_parts_in_separate_elements(parts):
    def box(day, weekday):
        return "".join(f"<div>{part}</div>" for part in parts.format(day, weekday=weekday).split())

    body = f"<div>{box(9, 'Sat')}</div><div>{box(12, 'Tue')}</div>"
    assert days(body, lang="fr" if "janv" in parts else "") == ["2027-01-09", "2027-01-12"]


def grid(events):
    weeks = Calendar().monthdatescalendar(2027, 1)
    cells = ("".join(f"<td><div>{day.day}</div>{events.get(day, '')}</td>" for day in week) for week in weeks)
    header = "".join(f"<th>{name}</th>" for name in ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"))
    table = f"<table><tr>{header}<tr>{'<tr>'.join(cells)}</table>"
    return f"<a>December</a><h2>January 2027</h2><a>February</a>{table}<p>Imprint</p>"


def test_a_grid_gives_the_days_that_have_something_in_them():
    events = dict.fromkeys([date(2026, 12, 29), date(2027, 1, 9), date(2027, 1, 29)], "<a>Quartet night</a>")
    assert days(grid(events)) == ["2026-12-29", "2027-01-09", "2027-01-29"]


def test_visible_text_wins_over_an_attribute():
    mention = only('<time datetime="2027-07-10T00:00:00Z">July 9, 2027, 8pm</time>')
    assert (mention.day, mention.time, mention.from_attribute) == (date(2027, 7, 9), time(20), False)


@pytest.mark.parametrize(
    "body",
    [
        '<time datetime="2028-05-06T20:00">8pm</time>',
        '<div data-date="2028-05-06"><p>6</p><p>Quartet night</p></div>',
        '<div data-event-start="20280506"><p>Quartet night</p></div>',
    ],
)
def test_an_attribute_gives_what_the_text_lacks(body):
    mention = only(body)
    assert (mention.day, mention.from_attribute) == (date(2028, 5, 6), True)


def test_a_calendars_controls_are_no_dates():
    assert days('<button><time datetime="2026-12-25">Upcoming</time></button><a data-day="2026-12-26">Next</a>') == []

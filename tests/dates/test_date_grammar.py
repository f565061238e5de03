from datetime import date, time

import pytest
from support.dates import days, mentions, only, page, schedule, showings

from eventspider.page.dates import find_dates, read_dates
from eventspider.page.hints import Hints
from eventspider.text.iso import Moment


@pytest.mark.parametrize(
    "text",
    [
        "Sat 9 Jan, 7-9pm",
        "Saturday, January 9th from 7:00 p.m. to 9:00 p.m.",
        "7–9 PM on Saturday the 9th of January",
        "January 9 between 7 pm and 9 pm",
        "Jan 9 @ 7p-9p",
        "1/9/27 7:00 PM 9:00 PM 19:00 21:00",
        "2027-01-09 19:00 - 2027-01-09 21:00",
        "Sa. 9. Januar, 19–21 Uhr",
        "Samstag, den 09.01.2027 von 19.00 bis 21.00 Uhr",
        "samedi 9 janvier de 19h à 21h",
        "sábado 9 de enero, de 19:00 a 21:00 h",
        "9 de enero de 7 a 9 de la tarde",
        "1月9日（土）19:00〜21:00",
        "令和９年１月９日 午後７時から９時",
        "zaterdag 9 januari van 19.00 tot 21.00 uur",
        "sabato 9 gennaio dalle ore 19 alle ore 21",
        "9 de janeiro, das 19h às 21h",
        "9 stycznia 2027, 19:00-21:00",
        "lördag 9 januari kl. 19–21",
        "2027年1月9日 晚上7点至9点",
        "2027년 1월 9일 오후 7시~9시",
    ],
)
def test_a_day_with_a_time_range(text):
    assert showings(text) == ["2027-01-09T19:00/2027-01-09T21:00"]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Fr. 12.03. 20 Uhr", "2027-03-12T20:00"),
        ("samedi 6 mars à 20h30", "2027-03-06T20:30"),
        ("sábado 6 de marzo, 21 h", "2027-03-06T21:00"),
        ("mar 9 mar a las 21 horas", "2027-03-09T21:00"),
        ("lundi 1er mars à midi", "2027-03-01T12:00"),
        ("3月6日(土) 19時半", "2027-03-06T19:30"),
        ("3/6(土) 19時15分", "2027-03-06T19:15"),
        ("27.03.06 (土) 19:00", "2027-03-06T19:00"),
        ("March 6 at 7:30", "2027-03-06T19:30"),
        ("March 6 at 10:30", "2027-03-06T10:30"),
        ("March 6 at noon", "2027-03-06T12:00"),
        ("March 6, 12:30 am", "2027-03-06T00:30"),
        ("6 March '27, 7.30pm", "2027-03-06T19:30"),
        ("March 6/8:PM", "2027-03-06T20:00"),
        ("March 6, 21:00 £5", "2027-03-06T21:00"),
        ("2027-03-06T20:00:00-05:00", "2027-03-06T20:00"),
        ("20 Uhr am 6. März", "2027-03-06T20:00"),
        ("Mar. 6 – 7:30 pm", "2027-03-06T19:30"),
        ("March 6 - 7pm", "2027-03-06T19:00"),
        ("March 6 $10", "2027-03-06"),
        ("3/6 $10", "2027-03-06"),
        ("March 6, 2025 Minutes", "2025-03-06"),
        ("Minutes 03/16/2025", "2025-03-16"),
        ("6 Mar 25 8pm", "2025-03-06T20:00"),
        ("06.Mar.25", "2025-03-06"),
        ("2025 Mar 6", "2025-03-06"),
        ("Thursday, March, 6, 2025", "2025-03-06"),
        ("March 6, 21+", "2027-03-06"),
        ("March 6, 18 & over", "2027-03-06"),
        ("7pm 3/6", "2027-03-06T19:00"),
        ("March 6", "2027-03-06"),
    ],
)
def test_a_start_alone_has_no_end(text, start):
    assert showings(text) == [start]


@pytest.mark.parametrize(
    "text",
    [
        "March 9-13, 2027",
        "9–13 March 2027",
        "Tue 9 - Sat 13 March",
        "March 9th through the 13th",
        "9.–13.03.2027",
        "vom 9. bis 13. März 2027",
        "du 9 au 13 mars 2027",
        "del 9 al 13 de marzo de 2027",
        "2027年3月9日（火）～13日（土）",
        "2027.03.09～03.13",
        "<p>Start date: 9 March 2027</p><p>End date: 13 March 2027</p>",
        "<p>Mar 9</p><p>-</p><p>Mar 13</p>",
    ],
)
def test_a_range_of_days(text):
    assert showings(text)[0] == "2027-03-09/2027-03-13"


@pytest.mark.parametrize(
    "text",
    [
        "28 Dec – 2 Jan 2027",
        "December 28, 2026 to January 2",
        "28. Dezember bis 2. Januar 2027",
        "du 28 décembre au 2 janvier 2027",
        "del 28 de diciembre al 2 de enero de 2027",
        "2026年12月28日～1月2日",
    ],
)
def test_a_range_across_new_year(text):
    assert showings(text) == ["2026-12-28/2027-01-02"]


def test_a_range_that_runs_backwards_has_no_end():
    assert showings("March 13, 2027 - March 9, 2027") == ["2027-03-13"]


@pytest.mark.parametrize(
    ("text", "showing"),
    [
        ("9 Jan 22:00 – 04:00", "2027-01-09T22:00/2027-01-10T04:00"),
        ("9. Januar 22 bis 4 Uhr", "2027-01-09T22:00/2027-01-10T04:00"),
        ("9 janvier 22h-4h", "2027-01-09T22:00/2027-01-10T04:00"),
        ("9 de enero de 22:00 a 04:00", "2027-01-09T22:00/2027-01-10T04:00"),
        ("1月9日 22:00～28:00", "2027-01-09T22:00/2027-01-10T04:00"),
        ("Jan 9, 10-2am", "2027-01-09T22:00/2027-01-10T02:00"),
        ("Jan 9, 9pm - midnight", "2027-01-09T21:00/2027-01-10T00:00"),
        ("Jan 9, 11-1pm", "2027-01-09T11:00/2027-01-09T13:00"),
        ("Jan 9, 10:00 - 4:00", "2027-01-09T10:00/2027-01-09T16:00"),
        ("Jan 9 at 6pm - Jan 11 at 2pm", "2027-01-09T18:00/2027-01-11T14:00"),
    ],
)
def test_the_end_comes_after_the_start(text, showing):
    assert showings(text) == [showing]


@pytest.mark.parametrize(
    "text",
    [
        "Doors 7 / Show 8pm",
        "Doors 7 / Show 8",
        "7pm doors, 8pm show",
        "8:00 PM (Doors: 7:00 PM)",
        "Show: 8pm | Doors: 7pm",
        "Einlass 19h, Beginn 20h",
        "20 Uhr, Einlass ab 19 Uhr",
        "Ouverture des portes 19h, début 20h",
        "Apertura de puertas 19:00 h / Inicio 20:00 h",
        "開場 19:00 開演 20:00",
        "19:00開場／20:00開演",
        "開場/開演 19:00/20:00",
        "<p>Doors:</p><p>7pm</p><p>Show:</p><p>8pm</p>",
        "<p>19:00</p><p>Einlass</p><p>20:00</p><p>Beginn</p>",
    ],
)
def test_the_start_is_the_show(text):
    mention = only(text)
    assert (mention.doors, mention.time, mention.more_times) == (time(19), time(20), ())


def test_a_time_past_24_is_the_next_morning():
    (times,) = schedule(only("1月9日 開場 23:30 開演 25:00"))
    assert (times.doors, times.start) == ("2027-01-09T23:30:00", "2027-01-10T01:00:00")


def test_doors_alone_are_the_start():
    mention = only("Doors open at 7pm")
    assert (mention.time, mention.doors, mention.role) == (time(19), time(19), "doors")


@pytest.mark.parametrize(
    "text",
    [
        "Jan 9, 2pm and 7:30pm",
        "Jan 9 at 2 & 7:30 p.m.",
        "9. Januar, 14 und 19.30 Uhr",
        "9 janvier à 14h et 19h30",
        "9 de enero, 14:00 y 19:30",
        "1月9日 14:00／19:30",
    ],
)
def test_each_showtime_is_a_showing(text):
    assert showings(text) == ["2027-01-09T14:00", "2027-01-09T19:30"]


@pytest.mark.parametrize(
    "text",
    [
        "3, 10 and 17 May 2027 at 8pm",
        "May 3, 10 & 17, 2027, 8pm",
        "3., 10. und 17. Mai 2027, 20 Uhr",
        "3, 10 et 17 mai 2027 à 20h",
        "3, 10 y 17 de mayo de 2027, 20 h",
        "2027年5月3日、10日、17日 20時",
    ],
)
def test_listed_days_share_month_and_time(text):
    assert showings(text) == ["2027-05-03T20:00", "2027-05-10T20:00", "2027-05-17T20:00"]


def test_a_weekend_is_one_event_unless_it_has_a_showtime():
    assert showings("Saturday & Sunday, May 15 & 16") == ["2027-05-15/2027-05-16"]
    assert showings("May 15 & 16, 8pm") == ["2027-05-15T20:00", "2027-05-16T20:00"]


def test_bullets_make_no_range():
    assert showings("<p>- May 3, 2027</p><p>- May 10, 2027</p><p>- May 17, 2027</p>") == [
        "2027-05-03",
        "2027-05-10",
        "2027-05-17",
    ]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Tonight", "2026-12-25"),
        ("Tomorrow 8pm", "2026-12-26T20:00"),
        ("This Sunday at 3pm", "2026-12-27T15:00"),
        ("Morgen 20 Uhr", "2026-12-26T20:00"),
        ("Demain à 20h", "2026-12-26T20:00"),
        ("Mañana a las 20:00", "2026-12-26T20:00"),
        ("明日 20:00", "2026-12-26T20:00"),
    ],
)
def test_relative_days_count_from_the_fetch(text, start):
    assert showings(text, created=date(2026, 1, 5)) == [start]
    assert only(text).relative


def test_tomorrow_in_an_article_counts_from_its_creation():
    text = "The village choir gives its last winter concert tomorrow at 8pm in the old barn behind the church."
    assert showings(text, created=date(2026, 1, 5)) == ["2026-01-06T20:00"]


def test_the_morning_is_not_tomorrow():
    assert only("Am Morgen um 8 Uhr", lang="de").day is None


def test_today_is_the_venues():
    assert days("Today", hints=Hints(timezone="Pacific/Auckland")) == ["2026-12-26"]


@pytest.mark.parametrize(
    ("text", "rule", "first"),
    [
        ("Every second Tuesday, 7pm", "FREQ=MONTHLY;BYDAY=2TU", "2027-01-12"),
        ("Jeden 2. Dienstag im Monat, 19 Uhr", "FREQ=MONTHLY;BYDAY=2TU", "2027-01-12"),
        ("Chaque deuxième mardi du mois à 19h", "FREQ=MONTHLY;BYDAY=2TU", "2027-01-12"),
        ("Cada segundo martes del mes, 19 h", "FREQ=MONTHLY;BYDAY=2TU", "2027-01-12"),
        ("毎月第2火曜日 19:00", "FREQ=MONTHLY;BYDAY=2TU", "2027-01-12"),
        ("1st & 3rd Friday of the month at 7pm", "FREQ=MONTHLY;BYDAY=1FR,3FR", "2027-01-01"),
        ("7pm on the last Monday of each month", "FREQ=MONTHLY;BYDAY=-1MO", "2026-12-28"),
        ("Every Mon-Wed 7pm", "FREQ=WEEKLY;BYDAY=MO,TU,WE", "2026-12-28"),
        ("dienstags 19 Uhr", "FREQ=WEEKLY;BYDAY=TU", "2026-12-29"),
        ("Tous les mardis à 19h", "FREQ=WEEKLY;BYDAY=TU", "2026-12-29"),
        ("Todos los martes a las 19:00", "FREQ=WEEKLY;BYDAY=TU", "2026-12-29"),
        ("毎週火曜 19時", "FREQ=WEEKLY;BYDAY=TU", "2026-12-29"),
        ("Tuesdays, Jan 5 - Feb 23, 7pm", "FREQ=WEEKLY;BYDAY=TU;UNTIL=20270223", "2027-01-05"),
        ("Tuesdays until Feb 23, 7pm", "FREQ=WEEKLY;BYDAY=TU;UNTIL=20270223", "2026-12-29"),
        ("Every other Tuesday from Jan 5, 7pm", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU", "2027-01-05"),
        ("Daily at 7pm", "FREQ=DAILY", "2026-12-25"),
    ],
)
def test_a_series_is_one_mention(text, rule, first):
    assert schedule(only(text)) == [(f"{first}T19:00:00", None, None, rule)]


def test_a_fortnightly_series_needs_a_date():
    assert days("Every other Tuesday, 7pm") == []


@pytest.mark.parametrize(
    ("role", "texts"),
    [
        (
            "deadline",
            [
                "Register by 1 Feb",
                "Anmeldeschluss: 1. Februar",
                "Date limite : 1er février",
                "Fecha límite: 1 de febrero",
                "申込締切：2月1日",
                "2月1日必着",
            ],
        ),
        (
            "sale",
            [
                "Tickets on sale 5 Jan",
                "Vorverkauf ab 5. Januar",
                "En vente le 5 janvier",
                "A la venta el 5 de enero",
                "1月5日発売",
            ],
        ),
        (
            "published",
            [
                "Posted 3 Dec",
                "Posted by the editor on 3 Dec",
                "Veröffentlicht am 3. Dezember",
                "Publié le 3 décembre",
                "Publicado el 3 de diciembre",
                "更新日：12月3日",
            ],
        ),
        (
            "event",
            [
                "When: 9 Jan",
                "<dt>Date</dt><dd>9 Jan</dd>",
                "Wann: 9. Januar",
                "Quand : 9 janvier",
                "Fecha: 9 de enero",
                "日時：1月9日",
            ],
        ),
        ("hours", ["Mon-Fri 9am-5pm", "Öffnungszeiten: 10-18 Uhr"]),
        (None, ["9 Jan", "A talk by the author 9 Jan", "<p>Open studio</p><p>9 Jan</p>"]),
    ],
)
def test_roles(role, texts):
    assert {text: only(text).role for text in texts} == dict.fromkeys(texts, role)


@pytest.mark.parametrize(
    "text",
    [
        "100M",
        "73 20",
        "v1.2.25",
        "Version 1.2.25",
        "May contain nuts",
        "Call 555-123-4567",
        "(212) 555-0112",
        "+49 30 12 03 20 27",
        "01.42.03.12.27",
        "03-3405-9999",
        "192.168.1.10",
        "$10.30",
        "12.05 €",
        "Open 24/7",
        "Add 1/2 cup",
        "21+",
        "Rated 4.5 stars",
        "5.3. System calls",
        "Main Street 2a",
        "渋谷区神南1-2-10",
        "Lasts 2 hrs",
        "Film (1h22)",
        "Contact us today for a quote",
        "31 February 2027",
        "Day of show 18 & over",
        "Children under 12 may attend",
        "March 2027",
    ],
)
def test_not_dates(text):
    assert mentions(text) == []


@pytest.mark.parametrize(("text", "zone"), [("7pm ET", "America/New_York"), ("19:00 (CET)", "Europe/Berlin")])
def test_a_named_zone(text, zone):
    assert (only(text).time, only(text).zone) == (time(19), zone)


def test_offsets_follow_the_clock_change():
    assert Moment(date(2027, 1, 9), time(20)).iso("America/New_York") == "2027-01-09T20:00:00-05:00"
    assert Moment(date(2027, 7, 9), time(20)).iso("America/New_York") == "2027-07-09T20:00:00-04:00"
    assert Moment(date(2027, 7, 9), None).iso("America/New_York") == "2027-07-09"


def test_a_day_takes_a_time_from_another_line():
    day, clock = mentions("<p>9 January</p><p>Quartet night</p><p>Doors 7pm, show 8-10pm</p>")
    assert schedule(day, clock) == [("2027-01-09T20:00:00", "2027-01-09T22:00:00", "2027-01-09T19:00:00", None)]


def test_a_span_covers_all_its_words():
    document = page("İzmir Trio spielt am Sa., 9. Januar um 20 Uhr im Saal")
    (mention,) = find_dates(document, Hints())
    assert document.layout.read(mention.span) == "Sa., 9. Januar um 20 Uhr"


def test_texts_are_read_apart_but_share_their_evidence():
    document = page("")
    texts = ["On 03/04/2027", "", "Dec", "18", "25/04/2027 8pm"]
    found = read_dates(texts, document, Hints())
    assert [[mention.day for mention in group] for group in found] == [
        [date(2027, 4, 3)],
        [],
        [],
        [],
        [date(2027, 4, 25)],
    ]
    assert (found[0][0].span, found[4][0].span) == ((3, 13), (0, 14))
    assert "layout" not in vars(document)


def test_dateparser_reads_what_the_grammar_has_no_words_for():
    assert showings("9 tháng 1 năm 2027, 19:00", lang="vi") == ["2027-01-09T19:00"]

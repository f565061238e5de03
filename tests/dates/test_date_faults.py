"""Ways of writing that event scrapers often misread."""

from datetime import date, time

import pytest
from support.dates import days, mentions, only, rows, showings


@pytest.mark.parametrize(
    ("text", "lang", "showing"),
    [
        ("Jeudi 17 juin à 19 h 30", "fr", "2027-06-17T19:30"),
        ("17 juin, 19 h 30 au théâtre", "fr", "2027-06-17T19:30"),
        ("17 juin, de 14 h 15 à 16 h 45", "fr", "2027-06-17T14:15/2027-06-17T16:45"),
        ("17 juin, 9 h 05 – 11 h", "fr", "2027-06-17T09:05/2027-06-17T11:00"),
        ("17 juin, 20 h 15 €", "fr", "2027-06-17T20:00"),
        ("17. Juni, 19 Uhr 30", "de", "2027-06-17T19:30"),
        ("17. Juni, 19 Uhr 30 Jahre Jazz", "de", "2027-06-17T19:00"),
        ("13.11.2027 r. (sobota), g. 19", "pl", "2027-11-13T19:00"),
        ("13 marca w godz. 10-14", "pl", "2027-03-13T10:00/2027-03-13T14:00"),
        ("12 maalis klo 20:00", "fi", "2027-03-12T20:00"),
        ("6 marzo alle ore 9.30.", "it", "2027-03-06T09:30"),
        ("dall'8 all’11 aprile 2027", "it", "2027-04-08/2027-04-11"),
        ("da lunedì 19 a venerdì 23 aprile", "it", "2027-04-19/2027-04-23"),
        ("de l'1 a l'11 de gener", "ca", "2027-01-01/2027-01-11"),
        ("25.1. - 27.1.", "en", "2027-01-25/2027-01-27"),
        ("Su 10.01", "en", "2027-01-10"),
        ("Th 14.01 20:00", "en", "2027-01-14T20:00"),
        ("Friday 15 January to 15<br>JAN", "en", "2027-01-15"),
    ],
)
def test_notations(text, lang, showing):
    assert showings(text, lang=lang)[0] == showing


def test_a_running_time_with_spaces_is_no_time():
    assert mentions("Durée : 1 h 30", lang="fr") == []


@pytest.mark.parametrize("text", ["Time: 19.30", "<p>Time</p><p>19.30</p>", "<p>19.30 Opening talk</p>"])
def test_a_time_with_a_dot(text):
    assert only(text).time == time(19, 30)


@pytest.mark.parametrize(
    "text",
    [
        "Feb 4 | Ages 1-3 | 10:15 am",
        "Feb 4, 6-12 years, 10:15 am",
        "Ages 3-5 Feb 4, 10:15 am",
        "Feb 4 | Grades K-5 | 10:15 am",
        "Feb 4, kids 5+ 10:15 am",
        "Feb 4 | Room 3 | 10:15 am",
        "4. Februar, ab 3-6 Jahren, 10:15 Uhr",
        "4 février | 3 à 6 ans | 10h15",
    ],
)
def test_ages_are_neither_times_nor_days(text):
    found = mentions(text)
    assert [(one.day, one.end_day) for one in found if one.day] == [(date(2027, 2, 4), None)]
    assert [(one.time, one.more_times) for one in found if one.time] == [(time(10, 15), ())]


def test_a_time_may_follow_all_ages():
    assert (only("All ages 7-9pm").time, only("All ages 7pm").time) == (time(19), time(19))


@pytest.mark.parametrize(
    "text",
    [
        "Now through March 14",
        "Closes Sunday 14 March",
        "noch bis zum 14. März",
        "jusqu'au 14 mars",
        "hasta el 14 de marzo",
        "fino a domenica 14 marzo",
        "3月14日まで",
    ],
)
def test_what_has_only_a_last_day_is_on_now(text):
    assert showings(text) == ["2026-12-25/2027-03-14"]


def test_a_last_day_that_has_passed_or_has_a_first_day_starts_nothing_today():
    assert showings("until 14 March 2026") == ["2026-03-14"]
    assert not any(one.running_on for one in mentions("<p>Opens 3 February</p><p>Closes 14 March</p>"))


@pytest.mark.parametrize(
    "text",
    [
        "<s>January 22, 7pm</s> April 16, 8pm",
        "<p><del>January 22</del></p><p>April 16, 8pm</p>",
        'April 16, <span style="text-decoration: line-through">7:00 pm</span> 8pm',
        "April <strike>9</strike> 16, 8pm",
        "Rescheduled from January 22 to April 16, 8pm",
        "Postponed from January 22 at 7pm until April 16 at 8pm",
        "Moved from Friday, January 22 to Friday, April 16, 8pm",
        "January 22 has been moved to April 16, 8pm",
        "April 16, 8pm (originally January 22)",
        "<dt>Original date</dt><dd>22 January</dd><dt>New date</dt><dd>16 April, 8pm</dd>",
        "Vom 22. Januar auf den 16. April, 20 Uhr verschoben",
        "Reporté du 22 janvier au 16 avril à 20h",
        "Aplazado del 22 de enero al 16 de abril, 20 h",
        "<p>変更前：1月22日</p><p>変更後：4月16日 20:00</p>",
    ],
)
def test_only_the_new_date_counts(text):
    assert showings(text) == ["2027-04-16T20:00"]


def test_an_old_date_that_nothing_replaces_stays():
    table = "<table><tr><td><s>Jan 12</s></td><td>Cancelled</td></tr><tr><td>Jan 19</td><td>Quiz</td></tr></table>"
    assert days(table) == ["2027-01-12", "2027-01-19"]
    assert days("Postponed. Originally January 22") == ["2027-01-22"]
    assert days("<p>3 May</p><p>Brass Gala NEW DATE</p><p>9 May</p>") == ["2027-05-03", "2027-05-09"]
    assert days("In der Nacht vom 30. April auf den 1. Mai")[0] == "2027-04-30"


@pytest.mark.parametrize(
    "text",
    [
        "Fri, Jan 8, 2027 9:00 PM 21:00 Sat, Jan 9, 2027 2:00 AM 02:00",
        "<p>Jan 8, 9:00 PM 21:00 Jan 9, 2:00 AM 02:00</p><p>Doors: 9pm</p>",
        "<p>Start: Jan 8, 9pm</p><p>End: Jan 9, 2am</p>",
        "<p>08.01.2027 21:00 Uhr</p><p>09.01.2027 02:00 Uhr</p>",
    ],
)
def test_an_end_after_midnight_is_no_further_event(text):
    assert showings(text) == ["2027-01-08T21:00/2027-01-09T02:00"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("January 8, 12:00 am - 11:59 pm", {"2027-01-08"}),
        ("8. Januar 00:00 - 24:00 Uhr", {"2027-01-08"}),
        ("Jan 8 at 12am - Jan 9 at 12am", {"2027-01-08"}),
        ("Jan 8 at 12am - Jan 10 at 11:59pm", {"2027-01-08/2027-01-10"}),
        ("<p>Jan 8 at 12:00am</p><p>Start Jan 8 at 12:00am End Jan 8 at 11:59pm</p>", {"2027-01-08"}),
        ("January 8, 12am - 3am", {"2027-01-08T00:00/2027-01-08T03:00"}),
    ],
)
def test_midnight_to_midnight_is_all_day(text, expected):
    assert set(showings(text)) == expected


@pytest.mark.parametrize(
    ("text", "showing"),
    [
        ("<span>January 1</span><span>4</span><span>th</span>", "2027-01-14"),
        ("<b>1</b><b>4</b> January 202<b>7</b>", "2027-01-14"),
        ("January 14, 7:<span>30</span> pm", "2027-01-14T19:30"),
        ("14.01.2027, 1<span>9:30</span>", "2027-01-14T19:30"),
        ("<span>January 1</span><span>7pm</span>", "2027-01-01T19:00"),
        ("<span>January 2</span><span>7:30 pm</span>", "2027-01-02T19:30"),
        ("<span>January 2</span><span>2027</span>", "2027-01-02"),
        ("<span class=day>January 2</span><span class=seats>5 left</span>", "2027-01-02"),
    ],
)
def test_tags_inside_a_number_and_between_two(text, showing):
    assert showings(text) == [showing]


def test_times_that_each_have_a_link_are_showings():
    assert showings("Jan 9 <a href=1>4:30 PM</a> <a href=2>7:30 PM</a>") == ["2027-01-09T16:30", "2027-01-09T19:30"]


def test_results_are_not_days():
    assert days(rows("21.08", "7.11", "14.02.31"), lang="en-GB") == []
    assert days(rows("21.08", "19.30", "22.08", "20.15"), lang="de")[0].endswith("08-21")

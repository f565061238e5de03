from datetime import date, datetime, time, timedelta

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.formats.listing import listing
from eventspider.items import Event, Exceptions, Location
from eventspider.recurrence.occurrences import MAX_OCCURRENCES
from eventspider.recurrence.rules import follow


def series(start, rule, **fields):
    return Event(id="s", title="Chess night", start=start, recurrence=rule, **fields)


def starts(event, first=None, last=None):
    return [occurrence.start for occurrence in listing([event], first, last)]


def test_a_rule_keeps_its_local_time_across_a_clock_change():
    event = series(
        "2027-03-09T19:00:00+01:00",
        "FREQ=MONTHLY;BYDAY=2TU",
        end="2027-03-09T21:00:00+01:00",
        doors="2027-03-09T18:30:00+01:00",
        timezone="Europe/Berlin",
    )
    march, april = listing([event], last=date(2027, 4, 30))
    assert march == event
    assert (april.doors, april.start, april.end) == tuple(
        f"2027-04-13T{t}:00+02:00" for t in ("18:30", "19:00", "21:00")
    )
    assert april.id == event.id


def test_an_offset_without_a_zone_is_not_carried_to_later_days():
    assert starts(series("2027-03-09T19:00:00+01:00", "FREQ=MONTHLY;COUNT=2"))[1] == "2027-04-09T19:00:00"


@pytest.mark.parametrize(
    ("rule", "days"),
    [
        ("FREQ=WEEKLY;COUNT=3", [1, 8, 15]),
        ("FREQ=WEEKLY;UNTIL=20270115", [1, 8, 15]),
        ("UNTIL=20270115T195959;FREQ=WEEKLY", [1, 8]),
        ("FREQ=WEEKLY;UNTIL=20270116T010000Z;BYDAY=FR", [1, 8, 15]),
        ("FREQ=WEEKLY;UNTIL=20270116T005959Z", [1, 8]),
        ("freq=weekly;interval=2;count=2", [1, 15]),
    ],
)
def test_rules_that_end(rule, days):
    event = series("2027-01-01T20:00:00-05:00", rule, timezone="America/New_York")
    assert starts(event) == [f"2027-01-{day:02}T20:00:00-05:00" for day in days]


def test_an_open_rule_runs_for_ninety_days_from_the_first_day_asked_for():
    found = starts(series("2020-01-06", "FREQ=WEEKLY"), first=date(2027, 1, 1))
    assert (found[0], found[-1], len(found)) == ("2027-01-04", "2027-03-29", 13)


def test_an_old_open_rule_reaches_today_even_past_the_limit():
    today = date.today()
    found = starts(series("2015-01-01", "FREQ=DAILY"))
    assert (len(found), found[-1]) == (MAX_OCCURRENCES, str(today + timedelta(days=90)))


def test_exceptions_skip_and_add_dates():
    added = [{"start": "2027-01-09T18:00:00", "end": None, "status": "cancelled"}]
    event = series(
        "2027-01-01T19:00:00", "FREQ=WEEKLY;COUNT=3", exceptions=Exceptions(skipped=["2027-01-08"], added=added)
    )
    found = [(one.id, one.start[8:16], one.status, "exceptions" in one.to_dict()) for one in listing([event])]
    assert found == [
        ("s", "01T19:00", "scheduled", False),
        ("s", "09T18:00", "cancelled", False),
        ("s", "15T19:00", "scheduled", False),
    ]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.dates(date(1990, 1, 1), date(2110, 1, 1)),
    st.sampled_from(["MONTHLY;BYDAY=-1FR", "YEARLY;BYWEEKNO=1,53", "DAILY;INTERVAL=37"]),
)
def test_a_rule_is_followed_as_dateutil_follows_it(day, rule):
    start, last = datetime.combine(day, time(19)), datetime.combine(day + timedelta(days=2000), time.max)
    assert list(follow(f"FREQ={rule}", start, last.date())) == rrulestr(f"FREQ={rule}", dtstart=start).between(
        start, last, inc=True
    )


def test_occurrences_are_limited():
    assert len(starts(series("2027-01-01", "FREQ=DAILY;COUNT=999999"))) == MAX_OCCURRENCES


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=SECONDLY",
        "FREQ=DAILY;INTERVAL=0",
        "FREQ=MONTHLY;BYMONTH=2;BYMONTHDAY=30",
        "FREQ=WEEKLY;BYDAY=XX",
        "weekly",
    ],
)
def test_a_rule_that_cannot_be_followed_leaves_the_stated_day(rule):
    assert starts(series("2027-01-01", rule)) == ["2027-01-01"]


def test_a_dated_event_replaces_its_occurrence():
    hall = Location(name="Corn Hall")
    weekly = series("2027-01-01T19:00:00", "FREQ=WEEKLY;COUNT=2", location=hall)
    dated = Event(id="d", title="Chess night", start="2027-01-08T19:00:00", location=hall, status="cancelled")
    assert [event.id for event in listing([weekly, dated])] == ["s", "d"]


def test_what_is_still_running_is_listed_but_not_last_night():
    events = [
        Event(id="party", title="Party", start="2027-01-09T22:00:00", end="2027-01-10T04:00:00"),
        Event(id="show", title="Prints", start="2026-11-01", end="2027-01-10"),
        Event(id="fair", title="Fair", start="2027-01-02", end="2027-01-03", recurrence="FREQ=WEEKLY"),
    ]
    found = listing(events, date(2027, 1, 10), date(2027, 1, 10))
    assert [(event.id, event.start) for event in found] == [("show", "2026-11-01"), ("fair", "2027-01-09")]


PARTS = ["INTERVAL=3", "INTERVAL=-1", "COUNT=4", "COUNT=x", "UNTIL=20270301", "UNTIL=20279999"]
PARTS += ["BYDAY=MO,FR", "BYDAY=-1SU", "BYDAY=9MO", "BYMONTHDAY=31", "BYMONTH=6", "BYHOUR=25", "WKST=SU", "=", ""]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(["WEEKLY", "MONTHLY", "YEARLY"]), st.lists(st.sampled_from(PARTS), max_size=3))
def test_any_rule_gives_its_start_and_then_later_times(frequency, parts):
    found = starts(series("2027-01-01T19:00:00", ";".join([f"FREQ={frequency}", *parts])))
    assert found[0] == "2027-01-01T19:00:00"
    assert found == sorted(set(found))
    assert {datetime.fromisoformat(start).hour for start in found} == {19}

from datetime import date, datetime, time, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.text.iso import Moment, is_iso, parse_iso

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
days = st.dates(date(1000, 1, 1))
times = st.times().map(lambda clock: clock.replace(microsecond=0))
offsets = st.integers(-12 * 4, 14 * 4).map(lambda quarters: timedelta(minutes=15 * quarters))
moments = days.map(Moment) | st.builds(Moment, days, times, st.none() | offsets)
DAY = date(2027, 3, 6)


@seeded
@given(moments)
def test_what_is_written_reads_back(moment):
    assert is_iso(moment.iso())
    assert parse_iso(moment.iso()) == parse_iso(moment.iso(), prefix=True) == moment


@seeded
@given(days, st.times(), offsets)
def test_it_agrees_with_the_standard_library(day, clock, offset):
    moment = datetime.combine(day, clock, timezone(offset))
    assert parse_iso(moment.isoformat()) == Moment.of(moment.replace(microsecond=0))


@pytest.mark.parametrize(
    "form",
    [
        "{0:%Y%m%dT%H%M%S%z}",
        "{0:%Y/%m/%d %H:%M:%S %z}",
        "{0:%Y.%m.%dt%H:%M:%S.000%z}",
        "{0:%Y-%m-%d}CEST{0:%H:%M:%S} GMT{0:%z}",
        "{0.year}-{0.month}-{0.day}T{0.hour}:{0:%M:%S%z}",
    ],
)
@settings(seeded, max_examples=30)
@given(days, times, offsets)
def test_loose_forms_mean_the_same(form, day, clock, offset):
    assert parse_iso(form.format(datetime.combine(day, clock, timezone(offset)))) == Moment(day, clock, offset)


@seeded
@given(moments, st.sampled_from(['">', ",", "/2027-03-07", " (Saturday)"]), st.text(max_size=5))
def test_other_text_may_follow_only_a_prefix(moment, mark, rest):
    text = moment.iso() + mark + rest
    assert parse_iso(text) is None
    assert parse_iso(text, prefix=True) == moment


@settings(seeded, max_examples=400)
@given(st.sampled_from(["", "2027-03-06", "2027-03-06T19:30", "9999-12-31T"]), st.text("0129-:./TZ+ ٣", max_size=12))
def test_any_text_gives_nothing_or_a_moment_that_can_be_written(start, rest):
    for prefix in (False, True):
        if moment := parse_iso(start + rest, prefix=prefix):
            datetime.fromisoformat(moment.iso())


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-03-05T24:00", Moment(DAY, time(0))),
        ("2027-03-05T25:30", Moment(DAY, time(1, 30))),
        ("2027-03-06T23:59:60Z", Moment(DAY, time(23, 59, 59), timedelta(0))),
        ("2027-03-06T19:30+5.5", Moment(DAY, time(19, 30), timedelta(hours=5.5))),
        ("2027-03-06T19:30+99:00", Moment(DAY, time(19, 30))),
        ("2027-03-06+01:00", Moment(DAY)),
        ("2027-02-30", None),
        ("2027-03-06T19:75", None),
        ("2027-12", None),
        ("", None),
    ],
)
def test_odd_values(text, moment):
    assert parse_iso(text) == moment


@pytest.mark.parametrize("text", ["2027-12 season", "2027-03-061", "1801011200000"])
def test_a_month_or_part_of_a_number_is_no_prefix(text):
    assert parse_iso(text, prefix=True) is None


def test_a_prefix_does_not_take_an_afternoon_for_the_morning():
    assert parse_iso("2027-03-06 7:30 PM", prefix=True) == Moment(DAY)


def test_a_zone_gives_the_offset_of_that_day():
    assert Moment(DAY, time(19), timedelta(0)).iso("Europe/Berlin") == "2027-03-06T19:00:00+01:00"
    assert Moment(date(2027, 7, 6), time(19)).iso("Europe/Berlin") == "2027-07-06T19:00:00+02:00"
    assert Moment(DAY).iso("Europe/Berlin") == "2027-03-06"

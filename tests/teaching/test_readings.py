"""From one example to a whole list, with the bundled rankers. The pages are made up, so this measures no accuracy."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from unittest.mock import patch

import pytest

from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import read
from eventspider.extraction.sources import model
from eventspider.model import predict
from eventspider.page.document import Document
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.teaching import NotOnPage, partial, propose_wrappers
from eventspider.site.wrappers.wrapper import Wrapper

URL = "https://mill.example/whats-on"
FETCHED = datetime(2026, 12, 28, 12, tzinfo=UTC)
TITLES = [
    "Paper Lanterns",
    "The Glass Choir",
    "Midnight Tango",
    "Brass and Thunder",
    "Puppets at Sea",
    "Northern Soul Party",
    "Letters from the Coast",
    "Baroque by Candlelight",
    "Harbour Folk Night",
    "Jazz on the Roof",
]
PLACES = ["Mill Hall", "Corn Exchange", "Riverside Studio"]
ROWS = {
    "cards": "<div class=card><b class=kind>Live</b><h3>{title}</h3>"
    "<p class=when>{day}, {time}</p><p class=at>{place}</p></div>",
    "inline": "<div class=gig><h4>{title}</h4><span>{day} {time}</span>"
    "<i>{place}</i><small>On sale 1 Dec 2026</small></div>",
    "flat": "<h3>{title}</h3><p>{day}</p><p>{time}</p><p>{place}</p>",
    "table": "<tr><td>{day}</td><td>{time}</td><td>{title}</td><td>{place}</td></tr>",
    "lines": "{day}, {time}: {title} @ {place}<br>",
    "labels": "<li><strong>{title}</strong><br>When: {day}<br>Starts: {time}<br>Where: {place}</li>",
}
OUTER = {"table": "table", "lines": "p", "labels": "ul"}


def event(number):
    day = date(2027, 1, 8) + timedelta(days=3 * number)
    return ExampleEvent(TITLES[number], day, time(19 + number % 3, 30), PLACES[number % 3])


def page_of(body):
    return f"<html lang=en-GB><title>What's on</title><nav><a href=/>Home</a></nav><h1>What's on</h1>{body}</html>"


def listing(layout, numbers):
    rows = [
        ROWS[layout].format(title=one.title, day=f"{one.day:%A %d %B %Y}", time=f"{one.time:%H:%M}", place=one.place)
        for one in map(event, numbers)
    ]
    outer = OUTER.get(layout, "div")
    return page_of(f"<{outer}>{''.join(rows)}</{outer}>")


def taught(html, *events, **more):
    """The likeliest wrapper, as it comes back from a store."""
    page = ParsedPage(Document(html, URL, FETCHED), Options())
    wrapper = next(propose_wrappers(page, Example(url=URL, site="mill.example", events=events, **more)))
    return Wrapper.from_json(json.loads(json.dumps(wrapper.to_json())))


def events_of(html, wrapper, days_later=0, url=URL):
    return read(RawResponse(html, url, FETCHED + timedelta(days_later)), Context(wrappers=[wrapper])).result.events


def as_examples(events):
    return [
        ExampleEvent(e.title, e.first_day, e.start_time and time.fromisoformat(e.start_time), e.place_name)
        for e in events
    ]


@pytest.mark.parametrize("layout", ["cards", "inline", "flat", "table", "labels"])
@pytest.mark.parametrize("given", [0, 3])
def test_one_example_reads_the_list_and_later_lists_without_it(layout, given):
    wrapper = taught(listing(layout, range(6)), event(given))
    for numbers in (range(6), range(4, 10)):
        events = events_of(listing(layout, numbers), wrapper)
        assert as_examples(events) == list(map(event, numbers))
        assert {found.method for found in events} == {"taught"}


def test_a_second_example_shows_that_the_place_varies():
    wrapper = taught(listing("lines", range(6)), event(0), event(1))
    assert as_examples(events_of(listing("lines", range(4, 10)), wrapper)) == list(map(event, range(4, 10)))


def test_another_reading_may_differ_in_its_places_alone():
    html = listing("lines", range(6))
    page, example = ParsedPage(Document(html, URL, FETCHED), Options()), Example(url=URL, site="", events=(event(0),))
    offered = [as_examples(events_of(html, wrapper)) for wrapper in islice(propose_wrappers(page, example), 2)]
    assert list(map(event, range(6))) in offered


@pytest.mark.parametrize("given", [0, 1])
def test_a_heading_gives_its_date_to_the_rows_below(given):
    days = {"Friday 8 January 2027": TITLES[:2], "Saturday 9 January 2027": TITLES[2:5]}
    html = page_of(
        "".join(f"<h2>{day}</h2><ul><li>{'</li><li>'.join(titles)}</li></ul>" for day, titles in days.items())
    )
    events = events_of(html, taught(html, ExampleEvent(TITLES[given], date(2027, 1, 8))))
    assert [(found.title, found.first_day.day) for found in events] == list(zip(TITLES, [8, 8, 9, 9, 9], strict=False))


def test_one_title_serves_many_dates_and_a_place_need_not_be_on_the_page():
    days = [date(2027, month, 12) for month in range(1, 7)]
    html = page_of("<h2>Planning Board</h2><ul>" + "".join(f"<li>{day:%B %d, %Y}</li>" for day in days) + "</ul>")
    events = events_of(html, taught(html, ExampleEvent("Planning Board", days[0], place="Town Hall")))
    assert [(found.title, found.first_day, found.place_name) for found in events] == [
        ("Planning Board", day, "Town Hall") for day in days
    ]


@pytest.mark.parametrize("row", ["<h3>{title}</h3><p>{day}</p>{clock}", "{clock}<h3>{title}</h3><p>{day}</p>"])
def test_a_row_without_a_time_does_not_get_its_neighbours(row):
    events = [replace(event(number), place=None) for number in range(6)]
    events = [replace(one, time=None) if number in (1, 4) else one for number, one in enumerate(events)]
    rows = (
        row.format(title=one.title, day=f"{one.day:%d %B %Y}", clock=f"<i>{one.time:%H:%M}</i>" if one.time else "")
        for one in events
    )
    html = page_of("".join(f"<div class=card>{one}</div>" for one in rows))
    times = [found.start_time[:5] for found in events_of(html, taught(html, events[0]))]
    assert times == ["19:30", "", "21:30", "19:30", "", "21:30"]


def test_a_heading_gives_its_time_to_the_rows_below():
    slots = {"14:00": range(3), "19:30": range(3, 6)}
    card = "<div class=card><h3>{0.title}</h3><p>{0.day:%d %B %Y}</p></div>"
    html = page_of(
        "".join(
            f"<section><h2>{clock}</h2>{''.join(card.format(event(number)) for number in numbers)}</section>"
            for clock, numbers in slots.items()
        )
    )
    events = events_of(html, taught(html, ExampleEvent(TITLES[0], event(0).day, time(14))))
    assert [found.start_time[:5] for found in events] == ["14:00"] * 3 + ["19:30"] * 3


@pytest.mark.parametrize("given", [0, 1])
def test_only_the_rows_that_name_another_place_are_held_there(given):
    places = ["Corn Exchange", "Mill Hall", "Mill Hall", "Riverside Studio", "Mill Hall", "Mill Hall"]
    events = [replace(event(number), place=place) for number, place in enumerate(places)]
    rows = "".join(
        f"<div class=card><h3>{one.title}</h3><p class=when>{one.day:%d %B %Y}, {one.time:%H:%M}</p>"
        + ("" if one.place == "Mill Hall" else f"<p class=venue>Venue: {one.place}</p>")
        + "</div>"
        for one in events
    )
    html = page_of(f"{rows}<footer><address>Mill Hall, 12 Bridge Street, Leeds</address></footer>")
    html = html.replace("<title>What's on", "<title>What's on | Mill Hall")
    assert [found.place_name for found in events_of(html, taught(html, events[given]))] == places


@pytest.mark.parametrize(("confidence", "has_rules"), [(0.9, False), (0.4, True)])
def test_doubtful_rules_yield_only_to_models_that_are_sure(monkeypatch, confidence, has_rules):
    monkeypatch.setattr(partial, "rank", lambda name, readings, models: [0.1] * len(readings))
    page = ParsedPage(Document(listing("cards", range(6)), URL, FETCHED), Options())
    page.prediction.events = [event._replace(confidence=confidence) for event in page.prediction.events]
    wrapper = next(propose_wrappers(page, Example(url=URL, site="", events=(event(0),))))
    assert bool(wrapper.rules) == has_rules


def test_teaching_runs_the_page_network_and_builds_its_candidates_once():
    with (
        patch.object(predict, "describe", wraps=predict.describe) as describe,
        patch.object(model, "_scopes", wraps=model._scopes) as scopes,
    ):
        taught(listing("cards", range(6)), ExampleEvent(TITLES[0], event(0).day))
    assert (describe.call_count, scopes.call_count) == (1, 1)


def test_an_example_may_be_typed_loosely():
    html = listing("cards", range(5)).replace("Paper Lanterns", "Café “Lanterns”")
    events = events_of(html, taught(html, ExampleEvent("cafe lanterns", event(0).day)))
    assert [found.title for found in events][1:] == TITLES[1:5]
    assert events[0].title == "Café “Lanterns”"


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (
            ExampleEvent("Paper Lantrens", date(2027, 1, 8)),
            "the title 'Paper Lantrens'. The nearest are: 'Paper Lanterns'",
        ),
        (ExampleEvent("Paper Lantern", date(2027, 1, 8)), "The nearest are: 'Paper Lanterns'"),
        (ExampleEvent("Paper Lanterns", date(2027, 1, 9)), "the date 2027-01-09. The nearest are: 2027-01-08"),
        (ExampleEvent("Paper Lanterns", date(2027, 1, 8), time(19)), "the time 19:00. The nearest are: 19:30"),
    ],
)
def test_a_value_that_is_not_on_the_page_names_the_nearest(wrong, message):
    with pytest.raises(NotOnPage, match=message):
        taught(listing("cards", range(5)), wrong)


def test_an_example_that_the_site_moves_is_moved():
    html = listing("cards", range(5))
    moved = html.replace("Friday 08 January 2027", "Monday 11 January 2027").replace(">Mill Hall<", ">Old Forge<", 1)
    first = events_of(moved, taught(html, event(0)))[0]
    assert (first.title, first.first_day, first.place_name) == (TITLES[0], date(2027, 1, 11), "Old Forge")
    assert len(events_of(moved, taught(html, event(0)))) == 5


def test_an_example_that_the_site_cancels_is_cancelled():
    html = listing("cards", range(5))
    events = events_of(html.replace(">Live<", ">Cancelled<", 1), taught(html, event(0)))
    assert [found.status for found in events] == ["cancelled", *["scheduled"] * 4]


def test_a_second_example_adds_rows_of_another_kind():
    featured = "".join(
        f"<figure><span>{one.day:%d %B %Y}</span><figcaption>{one.title}</figcaption></figure>"
        for one in map(event, (7, 8, 9))
    )
    html = listing("cards", range(5)).replace("</h1>", f"</h1><section>{featured}</section>")
    wrapper = taught(html, event(0), ExampleEvent(TITLES[7], event(7).day))
    assert {(found.title, found.first_day) for found in events_of(html, wrapper)} == {
        (one.title, one.day) for one in map(event, (0, 1, 2, 3, 4, 7, 8, 9))
    }


def test_a_row_that_is_no_event_is_left_out():
    html = listing("cards", range(5))
    wrapper = taught(html, event(0), not_events=(ExampleEvent(TITLES[2], event(2).day),))
    assert [found.title for found in events_of(html, wrapper)] == [TITLES[number] for number in (0, 1, 3, 4)]


def test_an_example_settles_the_order_of_day_and_month():
    rows = "".join(
        f"<li><h3>{title}</h3><p>{number + 2:02}/01/2027</p></li>" for number, title in enumerate(TITLES[:4])
    )
    html = page_of(f"<ul>{rows}</ul>").replace("en-GB", "en-US")
    for days in ([date(2027, 1, day) for day in range(2, 6)], [date(2027, month, 1) for month in range(2, 6)]):
        assert [found.first_day for found in events_of(html, taught(html, ExampleEvent(TITLES[0], days[0])))] == days


def test_taught_events_outrank_markup_and_take_what_it_adds():
    marked = {"@type": "Event", "name": "Tickets: Paper Lanterns", "startDate": "2027-01-08T18:00", "image": "/a.png"}
    html = listing("cards", range(5)) + f'<script type="application/ld+json">{json.dumps(marked)}</script>'
    events = events_of(html, taught(html, event(0)))
    assert as_examples(events) == list(map(event, range(5)))
    assert events[0].image == "https://mill.example/a.png"


def test_all_of_a_pages_events_give_rules_for_its_later_rows():
    wrapper = taught(listing("table", range(5)), *map(event, range(5)), is_complete=True)
    assert as_examples(events_of(listing("table", range(3, 9)), wrapper)) == list(map(event, range(3, 9)))


def test_a_list_with_one_row_is_still_a_list():
    wrapper = taught(listing("cards", [0]), event(0))
    assert as_examples(events_of(listing("cards", range(4)), wrapper)) == list(map(event, range(4)))

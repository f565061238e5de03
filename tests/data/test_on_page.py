"""A page's embedded data and calendar links, against what it shows."""

import json
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.data import events_in, outline
from support.feeds import feed

from eventspider.extraction.sources.data.literals import literals

PROSE = "<p>The hall was built by the millers of the town, and is now run by a trust of its neighbours.</p>"
TITLES = ["Organ Recital", "Spring Ceilidh", "Poetry Evening", "Quiz Night", "Swing Band"]
EXPECTED = [(title, f"2027-03-{day:02}T19:30", "Mill Hall") for day, title in enumerate(TITLES, 2)]


def page(content, data=None, title="What's on"):
    script = f"<script>window.state = {json.dumps(data)};</script>" if data else ""
    return f'<html lang="en-US"><title>{title}</title><main><h1>{title}</h1>{content}</main>{script}</html>'


def rows(count=5, when="March {day}, 2027, 7:30 pm", link=lambda title, day: ""):
    row = '<li class="event"><h3>{title}</h3><p class="date">' + when + '</p><p class="venue">Mill Hall</p>{link}</li>'
    listed = (row.format(title=title, day=day, link=link(title, day)) for day, title in enumerate(TITLES[:count], 2))
    return f"<ul>{''.join(listed)}</ul>"


def records(count=5, clock="19:30:00", **more):
    starts = (f"2027-03-{day:02}T{clock}" for day in range(2, 2 + count))
    return {"events": [{"title": title, "start": start, **more} for title, start in zip(TITLES, starts, strict=False)]}


@pytest.mark.parametrize(
    "html",
    [
        page(rows(), records()),
        page(rows(), records(2)),
        page(rows(3), records(venue="Mill Hall")),
        page(rows(when="March {day}"), records()),
        page(rows(), records(clock="00:00:00")),
        page(rows(), records(clock="19:30:00Z")),
        page(rows(), records(clock="18:30:00")),
        page(
            "<p>Our calendar has all that takes place in the hall, and it is kept up to date.</p>",
            records(venue="Mill Hall"),
        ),
    ],
    ids=["both", "more rows", "more records", "time in data", "time on page", "false UTC", "other time", "not shown"],
)
def test_data_and_page_fill_each_others_gaps(html):
    assert outline(html) == EXPECTED


def test_the_page_shows_that_utc_is_false_also_for_the_events_that_it_lacks():
    assert outline(page(rows(3), records(clock="19:30:00Z", venue="Mill Hall"))) == EXPECTED


def test_the_zone_may_come_from_the_sites_settings():
    html = page('<script>site = {"timeZone": "America/Chicago"}</script>', records(clock="23:30:00Z"))
    assert events_in(html, zone=None)[0].start == "2027-03-02T17:30:00-06:00"


def google(title, day, **more):
    query = {"action": "TEMPLATE", "text": title, "dates": f"202703{day + 1:02}T013000Z/202703{day + 1:02}T080000Z"}
    return f'<a href="https://www.google.com/calendar/event?{urlencode(query | more)}">Google Calendar</a>'


def outlook(title, day):
    query = {"subject": title, "startdt": f"2027-03-{day:02}T19:30:00", "enddt": f"2027-03-{day + 1:02}T02:00:00"}
    return f'<a href="https://outlook.live.com/calendar/0/deeplink/compose?{urlencode(query)}">Outlook</a>'


def yahoo(title, day):
    return (
        f'<a href="https://calendar.yahoo.com/?v=60&title={quote(title)}&st=202703{day:02}T193000&dur=0630">Yahoo</a>'
    )


def inline(title, day):
    calendar = feed(f"SUMMARY:{title}\nDTSTART:202703{day:02}T193000\nDURATION:PT6H30M")
    return f'<a href="data:text/calendar;charset=utf8,{quote(calendar)}">ICS</a>'


@pytest.mark.parametrize("link", [google, outlook, yahoo, inline, lambda *row: google(*row) + outlook(*row)])
def test_a_rows_link_gives_its_start_and_end(link):
    html = page(rows(when="March {day}", link=link))
    assert outline(html) == EXPECTED
    first = events_in(html)[0]
    assert (first.end, first.method) == ("2027-03-03T02:00:00-06:00", "link")


@pytest.mark.parametrize("when", ["March {day}, 2027, 7:30 pm", "March {day}, 2027, 7:30 pm (bar until 1:30 am)"])
def test_without_a_zone_a_link_in_utc_changes_neither_day_nor_time(when):
    assert outline(page(rows(when=when, link=google)), zone=None) == EXPECTED


def test_the_page_names_the_place_whose_address_the_links_give():
    html = page(rows(link=lambda *row: google(*row, location="12 Oak St, Chicago, IL 60601")))
    assert {(event.location.name, event.location.address) for event in events_in(html)} == {("Mill Hall", "12 Oak St")}


def test_markup_data_links_and_text_give_each_event_once():
    marked = [{"@type": "Event", "name": title, "startDate": start[:10]} for title, start, _ in EXPECTED]
    markup = f'<script type="application/ld+json">{json.dumps(marked)}</script>'
    assert outline(page(markup + rows(when="March {day}", link=google), records())) == EXPECTED


def test_an_events_own_page_leaves_out_the_sites_other_events():
    content = "<p>Tuesday, March 2, 2027, 7:30 pm</p><p>Mill Hall</p><p>An hour of Bach on the restored organ.</p>"
    assert outline(page(content, records(), title="Organ Recital")) == EXPECTED[:1]
    assert [title for title, _, _ in outline(page(content, records(), title="Harp Recital"))] == ["Harp Recital"]


def test_a_lone_record_that_the_page_does_not_show_is_no_event():
    assert outline(page(PROSE, {"countdown": records()["events"][0]}, title="About us")) == []


@pytest.mark.parametrize("title", ["PRIVATE", "Private event", "Closed", "Reserved", "Privat", "Privé", "Privado"])
def test_a_row_that_only_says_that_the_place_is_taken_is_no_event(title):
    assert outline(page(rows().replace("Poetry Evening", title))) == EXPECTED[:2] + EXPECTED[3:]


@pytest.mark.parametrize("title", ["Private Lives", "Private View: New Prints", "Busy Bees"])
def test_a_title_may_start_with_such_a_word(title):
    assert outline(page(rows().replace("Poetry Evening", title)))[2][0] == title


PIECES = [
    *"{}[](),:;\"'`\\\na1é\0",
    "/*",
    "//",
    "start:",
    "new Date(",
    "JSON.parse(",
    "(function(a){",
    "return ",
    "a.b=",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_script_hides_the_data_before_it(code):
    source = "var events = [{start: '2027-03-06'}];\n" + code
    values = [value for _, value in literals(source, lambda text: list(range(len(text))))]
    assert [{"start": "2027-03-06"}] in values

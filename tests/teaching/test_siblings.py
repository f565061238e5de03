"""A taught wrapper on the other pages of its template."""

from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.page.document import Document
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.teaching import propose_wrappers
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.siblings import MISSED, REJECTED

FETCHED = datetime(2026, 12, 28, 12, tzinfo=UTC)
NEWS = "Our treasurer has published the annual accounts, and the committee thanks all of last year's volunteers. " * 8


def page(name, title, act, day="Saturday 6 March 2027, 7:30pm", venue="Corn Exchange", text="Tickets £12", site=""):
    html = (
        f"<html lang=en-GB><title>{title}{site}</title><main><h1>{title}</h1><p class=act>{act}</p>"
        f"<p class=when>{day}</p><p class=venue>{venue}</p><p>{text}</p></main>"
    )
    return ParsedPage(Document(html, f"https://hall.example/events/{name}", FETCHED), Options())


def taught(title, place="Corn Exchange"):
    own = page("one", "Organ Recital", "Ida Lune")
    event = ExampleEvent(title, date(2027, 3, 6), place=place)
    return next(propose_wrappers(own, Example(url=own.document.url, site="hall.example", events=(event,))))


def gist(wrapper, other):
    assert wrapper.is_for(other)
    return [(found.title, found.start.day, found.excerpt.venue) for found in wrapper.find(other) or ()]


def test_the_corrected_field_comes_from_the_rules():
    wrapper = taught("Ida Lune")
    assert wrapper.mistakes == {"title": ""}
    other = page("two", "Piano Recital", "Tom Reed", "Friday 9 April 2027, 8pm", "Mill Hall")
    assert gist(wrapper, other) == [("Tom Reed", date(2027, 4, 9), "Mill Hall")]


def test_the_models_keep_the_fields_that_they_had_right():
    wrapper = taught("Ida Lune")
    wrapper = replace(wrapper, rules=wrapper.rules | {"venue": Rule("descendant::p[3]")})
    assert gist(wrapper, page("two", "Piano Recital", "Tom Reed"))[0][2] == "Corn Exchange"


@pytest.mark.parametrize(("named", "listed"), [("Corn Exchange", "Old Chapel"), ("Mill Hall", "Mill Hall")])
def test_a_place_that_the_user_knows_replaces_only_the_place_that_it_corrected(named, listed):
    wrapper = taught("Organ Recital", place="Old Chapel")
    assert gist(wrapper, page("two", "Piano Recital", "Tom Reed", venue=named))[0][2] == listed


@pytest.mark.parametrize(("mistakes", "events"), [({"title": ""}, 0), ({MISSED: "", REJECTED: ""}, 1)])
def test_a_news_post_is_no_event_unless_the_models_rejected_the_taught_page_too(mistakes, events):
    post = page("news", "Annual accounts published", "News", "12 November 2026", "By the editor", NEWS)
    assert len(gist(replace(taught("Ida Lune"), mistakes=mistakes, required=()), post)) == events


@pytest.mark.parametrize(
    ("mistakes", "text", "listed"),
    [
        ({MISSED: ""}, "Tickets £12", "Mill Hall"),
        ({MISSED: ""}, "Tickets from the Old Chapel", "Old Chapel"),
        ({"title": ""}, "Tickets from the Old Chapel", "Mill Hall"),
    ],
)
def test_a_place_that_the_taught_page_named_serves_only_pages_that_name_it_too(mistakes, text, listed):
    wrapper = taught("Ida Lune")
    rules = {name: wrapper.rules[name] for name in ("title", "date")}
    wrapper = replace(wrapper, rules=rules, required=(), loose=(), place="Old Chapel", mistakes=mistakes)
    assert gist(wrapper, page("two", "Piano Recital", "Tom Reed", venue="Mill Hall", text=text))[0][2] == listed


@pytest.mark.parametrize(("line", "listed"), [("Old Chapel", "Mill Hall"), ("Town Barn", "Town Barn")])
def test_a_rule_that_finds_the_sites_name_does_not_replace_other_pages_places(line, listed):
    wrapper = taught("Organ Recital")
    rules = wrapper.rules | {"venue": Rule("descendant::p[4]")}
    wrapper = replace(wrapper, rules=rules, place=None, mistakes={"venue": "Corn Exchange"})
    other = page("two", "Piano Recital", "Tom Reed", venue="Mill Hall", text=line, site=" | Old Chapel")
    assert gist(wrapper, other)[0][2] == listed


def test_a_wrong_year_is_a_mistake_in_the_date_and_no_missed_event():
    rows = [("Organ Recital", "6 March"), ("Poetry Open Mic", "13 March"), ("Spring Craft Fair", "20 March")]
    cards = "".join(f"<li><h3>{title}</h3><p>{day}, 7:30pm</p><p>Corn Exchange</p></li>" for title, day in rows)
    html = f"<html lang=en-GB><title>Events</title><h1>Events</h1><ul>{cards}</ul>"
    own = ParsedPage(Document(html, "https://hall.example/events", FETCHED), Options())
    event = ExampleEvent("Organ Recital", date(2025, 3, 6))
    wrapper = next(propose_wrappers(own, Example(url=own.document.url, site="hall.example", events=(event,))))
    assert "date" in wrapper.mistakes and MISSED not in wrapper.mistakes


def test_the_midnight_in_a_dates_attribute_is_no_time():
    own = page("one", "Organ Recital", "Ida Lune", "<time datetime=2027-03-06T00:00:00+01:00>Sat 6</time>")
    example = Example(url=own.document.url, site="hall.example", events=(ExampleEvent("Ida Lune", date(2027, 3, 6)),))
    (found,) = next(propose_wrappers(own, example)).find(own)
    assert (found.start.day, found.start.time) == (date(2027, 3, 6), None)

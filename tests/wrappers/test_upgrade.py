"""Wrappers and votes of store format 1."""

import pytest
from theatre import programme, show

from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.read import read
from eventspider.site.wrappers.induce.votes import PageVotes
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.upgrade import upgraded_votes, upgraded_wrapper
from eventspider.site.wrappers.wrapper import Wrapper

WHEN = "descendant::p[@class='when'][1]"


def format_1(kind="multi", date=WHEN):
    paths = {
        "scope": "descendant::div[@class='shows']/div[@class='show']",
        "title": "h3[1]/a[1]",
        "date": date,
        "time": WHEN,
        "venue": "descendant::p[@class='venue'][1]",
    }
    rules = {name: [xpath, 0, "", ""] for name, xpath in paths.items()}
    pages = {"site": "lantern.example", "kind": kind, "urls": [], "template": "0", "required": [], "loose": []}
    return {"id": "0123abcd", "rules": rules, "votes": 3, "voters": 3, "confidence": 0.9, "confirmed": 1.0} | pages


def reading_of(html, stored):
    wrapper = Wrapper.from_json(upgraded_wrapper(stored))
    return read(RawResponse(html, "https://lantern.example/"), Context(wrappers=[wrapper]))


@pytest.mark.parametrize(("by_day", "date"), [(False, WHEN), (True, "preceding-sibling::h2[@class='day'][1]")])
def test_a_list_wrapper_reads_the_same_rows_under_the_same_id(by_day, date):
    reading = reading_of(programme(range(5), by_day), format_1(date=date))
    assert reading.wrapper == "0123abcd"
    assert [(event.title, event.start[:16], event.location.name) for event in reading.result.events] == [
        (title, f"{day}T19:30", venue) for title, day, venue in map(show, range(5))
    ]


def test_a_row_does_not_take_its_neighbours_place():
    html = programme(range(3)).replace(f'<p class="venue">{show(1)[2]}</p>', "<p>Venue: Corn Exchange</p>")
    places = [event.location.name for event in reading_of(html, format_1()).result.events]
    assert places == [show(0)[2], "Corn Exchange", show(2)[2]]


def test_a_detail_wrapper_and_an_upgraded_one_stay_as_they_are():
    assert upgraded_wrapper(format_1("single")) == format_1("single")
    assert upgraded_wrapper(upgraded_wrapper(format_1())) == upgraded_wrapper(format_1())


@pytest.mark.parametrize(("kind", "rules"), [("single", {"title": [Rule("h1")]}), ("multi", {})])
def test_only_a_lists_votes_are_void(kind, rules):
    votes = PageVotes(kind=kind, at=1, rules={"title": [Rule("h1")]}).to_json()
    assert PageVotes.from_json(upgraded_votes(votes)) == PageVotes(kind=kind, at=1, rules=rules)
    assert upgraded_votes(None) is None

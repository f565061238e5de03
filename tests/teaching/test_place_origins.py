"""Where a page's record says that its places come from."""

from dataclasses import replace
from datetime import UTC, date, datetime

from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.recording import ReadTask, read_for_store
from eventspider.site.teaching import propose_wrappers
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.urls import url_shape

FETCHED = datetime(2026, 12, 28, 12, tzinfo=UTC)
URL = "https://hall.example/on"
ACTS = {"Paper Lanterns": "", "Ida Brandt": "", "The Low Tides": "Corn Exchange", "Moss and Ember": ""}
ROWS = "".join(
    f"<li><h3>{act}</h3><p class=when>{day} March 2027, 8pm</p>{place and f'<p class=venue>{place}</p>'}</li>"
    for day, (act, place) in enumerate(ACTS.items(), 3)
)
LIST = f"<html lang=en-GB><title>What's on</title><h1>Concerts</h1><ul>{ROWS}</ul>"


def places(html, wrappers=(), **hints):
    options, stored = Options(hints=Hints(**hints)), [wrapper.to_json() for wrapper in wrappers]
    record = read_for_store(ReadTask(body=html, url=URL, fetched_at=FETCHED, options=options, wrappers=stored)).record
    return [(event.place_name, record.place_origins.get(event.id, "stated")) for event in record.events]


def test_the_examples_place_is_assumed_only_for_other_rows_that_name_none():
    event = ExampleEvent("Paper Lanterns", date(2027, 3, 3), place="Mill Hall")
    page = ParsedPage(Document(LIST, URL, FETCHED), Options())
    wrapper = next(propose_wrappers(page, Example(url=URL, site="hall.example", events=(event,))))
    column = Rule("descendant::p[@class='venue']", pairing="after")
    wrapper = replace(wrapper, rules=wrapper.rules | {"venue": column}, place="Mill Hall", loose=())
    expected = [
        ("Mill Hall", "stated"),
        ("Mill Hall", "assumed"),
        ("Corn Exchange", "stated"),
        ("Mill Hall", "assumed"),
    ]
    assert places(LIST, [wrapper]) == expected
    rules = {name: rule for name, rule in wrapper.rules.items() if name != "venue"}
    assert places(LIST, [replace(wrapper, rules=rules, loose=("venue",))])[2] == ("Corn Exchange", "filled")


def test_the_users_venue_is_assumed_and_the_pages_own_is_not():
    html = "<html lang=en-GB><main><h1>Organ Recital</h1><p>Saturday 6 March 2027, 7:30pm</p>{}<p>Tickets £12</main>"
    assert places(html.format(""), venue="Mill Hall") == [("Mill Hall", "assumed")]
    assert places(html.format("<p>Venue: Corn Exchange"), venue="Mill Hall") == [("Corn Exchange", "stated")]


def test_a_footers_place_stays_assumed_when_a_wrapper_reads_a_marked_page():
    markup = '{"@type": "Event", "name": "Organ Recital", "startDate": "2027-03-06T19:30"}'
    html = (
        f'<html lang=en-GB><script type="application/ld+json">{markup}</script>'
        "<main><h1>Organ Recital</h1><p>Saturday 6 March 2027, 7:30pm</p></main><footer>Mill Hall</footer>"
    )
    paths = {"scope": "main", "title": "h1", "date": "p", "venue": "footer"}
    rules = {name: Rule(f"descendant::{tag}") for name, tag in paths.items()}
    wrapper = Wrapper(site="hall.example", kind="single", urls=url_shape(URL), rules=rules, confidence=0.8)
    assert places(html, [wrapper]) == [("Mill Hall", "assumed")]

"""Finding sources and buttons on a page, and the next page of a response."""

import json
from dataclasses import asdict
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventspider.crawling.frontier.anchors import find_anchors
from eventspider.crawling.sources.buttons import MoreButton, find_more_button, fragment_in, with_rows
from eventspider.crawling.sources.discovery import find_sources
from eventspider.crawling.sources.memory import SiteMemory
from eventspider.crawling.sources.paging import next_page, paging_of
from eventspider.crawling.sources.source import Source, lasting_source
from eventspider.page.document import Document

HOME = "https://hall.example/"
API = f"{HOME}api"


def sources_of(html):
    document = Document(f"<html><body>{html}", HOME)
    return find_sources(document, list(find_anchors(document)), is_start=True, is_own_page=False)


@pytest.mark.parametrize(
    "html",
    [
        "<p>With a guest vocalist</p>",
        '<link rel="alternate" type="application/rss+xml" title="Hall » Feed" href="/feed/">',
        '<link rel="alternate" type="application/rss+xml" title="Comments on Events" href="/events/feed/">',
        '<link rel="alternate" type="application/json" href="/wp-json/wp/v2/events/7">',
        '<a href="https://meetup.com/chess/">Chess</a> <a href="https://meetup.com/go/">Go</a>',
        '<iframe src="https://calendar.google.com/calendar/embed?src=en.uk%23holiday@group.v.calendar.google.com">',
        '<a href="https://calendar.google.com/calendar/render?action=TEMPLATE&text=Quiz">Add</a>',
        "<script>fetch('/api/events?api_key=abc')</script>",
        "<script>fetch('/api/events', {method: 'POST'})</script>",
        "<script>new FullCalendar.Calendar(box, {events: {url: '/feed', method: 'POST'}})</script>",
        "<script>new FullCalendar.Calendar(box, {events: [{title: 'Quiz', url: '/quiz'}]})</script>",
    ],
)
def test_what_is_no_source(html):
    assert sources_of(html) == []


def test_fullcalendars_own_parameters():
    options = "{eventSources: [{url: '/feed', extraParams: {room: 2}, startParam: 'from'}, '/all.ics']}"
    feeds = sources_of(f"<script>new FullCalendar.Calendar(box, {options})</script>")
    addresses = [feed.address(date(2027, 3, 6), date(2027, 4, 1)) for feed in feeds]
    assert addresses == [f"{HOME}feed?room=2&from=2027-03-05&end=2027-04-01", f"{HOME}all.ics"]


def test_a_group_that_the_site_only_links_to_is_not_taken_to_meet_there():
    (group,) = sources_of('<a href="https://www.meetup.com/chess/events/">Chess</a>')
    assert (group.url, group.is_linked) == ("https://www.meetup.com/chess/events/ical/", True)


@pytest.mark.parametrize(
    ("asked", "later"),
    [
        ("?start=2026-01-01&end=2026-02-01&_=1767225600000", "?start=2027-03-05&end=2027-04-01"),
        ("?room=2&timeMin=2026-01-01T08:30:00Z", "?room=2&timeMin=2027-03-05T00%3A00%3A00Z"),
        ("?dateFrom=1767225600&dateTo=1769904000000", "?dateFrom=1804204800&dateTo=1806537600000"),
        ("?year=2026&month=1", None),
        ("/2026-01-01/list", None),
        ("?from=01/01/2026", None),
        ("?_wpnonce=abc", None),
        ("?cursor=abc", None),
    ],
)
def test_a_request_is_remembered_only_if_it_can_be_made_on_any_day(asked, later):
    source = lasting_source(API + asked, "JSON")
    stored = source and Source.from_json(json.loads(json.dumps(asdict(source))))
    assert (stored and stored.address(date(2027, 3, 6), date(2027, 4, 1))) == (later and API + later)


@pytest.mark.parametrize(
    ("query", "answer", "following"),
    [
        ("", {"links": {"next": {"href": "/api?p=2"}}}, "?p=2"),
        ("", {"@odata.nextLink": f"{API}?skip=9"}, "?skip=9"),
        ("", {"total_pages": 2}, "?page=2"),
        ("?page=2", {"total_pages": 2}, None),
        ("?page=2", [], "?page=3"),
        ("?page=2", {"hasMore": False}, None),
        ("?offset=20&limit=20", {}, "?offset=40&limit=20"),
        ("?after=a", {"pageInfo": {"endCursor": "b", "hasNextPage": True}}, "?after=b"),
        ("", {"next": "https://other.example/api?page=2"}, None),
        ("", {"events": [{"next": "/api?page=2"}]}, None),
    ],
)
def test_the_next_page(query, answer, following):
    page = next_page(API + query, paging_of(answer))
    assert (page and page.url) == (following and API + following)


KEYS = st.sampled_from(["next", "meta", "links", "href", "cursor", "has_more", "total_pages", "html"])
LEAVES = st.none() | st.booleans() | st.integers() | st.text("htp:/[]?=&<>x1", max_size=12)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=6))
def test_no_answer_leads_off_its_site(answer):
    page = next_page(API, paging_of(answer))
    assert page is None or page.url.startswith(HOME)
    assert isinstance(fragment_in(answer), str)


@pytest.mark.parametrize(
    ("html", "button"),
    [
        ('<a href="#" data-load-url="?page=2">Weitere Termine laden</a>', MoreButton(f"{HOME}?page=2")),
        ('<div class="load-more" data-next="2">+ Show more events (12)</div>', MoreButton(None)),
        ("<button onclick=\"load('/more?page=' + page)\">Voir plus</button>", MoreButton(None)),
        ('<button data-url="https://other.example/more">Load more</button>', MoreButton(None)),
        ('<a href="/more">Load more</a>', None),
        ("<button disabled>Load more</button>", None),
        ("<button>Learn more</button>", None),
        ("<p>Quiz <button>Show more</button></p>" * 3, None),
    ],
)
def test_which_buttons_load_more(html, button):
    assert find_more_button(Document(f"<html><body>{html}", HOME)) == button


@pytest.mark.parametrize(("tag", "parent"), [("li", "ul"), ("tr", "table")])
def test_loaded_rows_go_after_the_pages_own(tag, parent):
    def rows(*texts):
        return "".join(f'<{tag} class="row"><td>{text}</td></{tag}>' for text in texts)

    page = f"<html><body><ul><li>Home</li></ul><{parent} id=list>{rows('a', 'é')}</{parent}><p>End</p></body></html>"
    document = Document(with_rows(page, [rows("c", "ü"), "", "0", f"\n<!-- more -->{rows('e')}"]))
    assert ["".join(row.itertext()) for row in document.root.find(".//*[@id='list']")] == ["a", "é", "c", "ü", "e"]


def test_a_source_that_fails_for_a_week_while_its_site_gives_events_is_given_up():
    def lost(failures, has_events):
        memory = SiteMemory([{"url": API, "page": HOME, "is_dropped": False, "failures": failures}])
        memory.note_source(API, HOME)
        memory.note_failure(API)
        return memory.settle(has_events)

    assert [lost(5, True), lost(6, False), lost(6, True)] == [{}, {}, {API: True}]

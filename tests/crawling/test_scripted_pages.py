"""Pages that scripts fill, in Chromium and on the nights after."""

import json
import shutil
from datetime import date, timedelta
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from support.apis import by_path, json_reply, records
from support.hall import ROWS, TITLES, in_words, listing, page
from support.site import Reply, Site, crawl, in_days

from eventspider.crawling.health import site_health
from eventspider.storage import open_store

pytestmark = pytest.mark.skipif(
    not (shutil.which("chromium") and find_spec("scrapy_playwright")), reason="needs Chromium and the render extra"
)
FIND_BROWSER = {"EVENTSPIDER_BROWSER": ""}
SCRIPT = '<script src="/app.js"></script>'
SHELL = page("What's on", f'<div id="calendar"></div>{SCRIPT}')
ADD_ROW = """const add = ([title, day]) => document.querySelector('.events').insertAdjacentHTML('beforeend',
    `<li class="event"><h3>${title}</h3><p class="date">${day}, 7:30pm</p><p class="venue">Main Hall</p></li>`);"""


def script(source):
    return Reply(source, content_type="text/javascript")


def rows_of(number):
    """Each site has days of its own."""
    return [(title, ahead + 30 * number, None) for title, ahead, _ in ROWS]


def waiting_rows(rows):
    return f"{ADD_ROW} const rows = {json.dumps([(title, in_words(ahead)) for title, ahead, _ in rows])};"


def calendar_site(rows):
    """It asks for three weeks, and draws titles without their dates."""

    def api(query):
        return json_reply([event for event in records(rows) if query["from"] <= event["start"] < query["to"]])

    load = f"""fetch('/data?from={in_days(0)}&to={in_days(21)}').then(answer => answer.json())
        .then(events => calendar.innerText = events.map(event => event.title).join(' | '))"""
    return {"/": SHELL, "/app.js": script(load), "/data": api}


def keyed_site(rows):
    load = "fetch('/data', {headers: {'X-Api-Key': 'abc'}}).then(answer => answer.json())"
    return {"/": SHELL, "/app.js": script(load), "/data": json_reply(records(rows))}


def button_site(rows):
    press = """more.onclick = () => setTimeout(() => {
        rows.splice(0, 2).forEach(add); more.hidden = !rows.length; history.pushState({}, '', '?shown=' + rows.length)
    }, 300)"""
    form = '<form action="/sent"><button>Show more</button></form>'
    return {
        "/": listing(rows[:4], f'<button id="more">Load more</button>{form}{SCRIPT}'),
        "/app.js": script(waiting_rows(rows[4:]) + press),
    }


def scrolling_site(rows):
    watch = "onscroll = () => fetch('/ping').then(() => rows.splice(0, 2).forEach(add))"
    return {
        "/": listing(rows[:4], f"<style>li {{height: 600px}}</style><script>{waiting_rows(rows[4:])}{watch}</script>")
    }


def replacing_site(rows):
    """Its button empties the list."""
    press = "more.onclick = () => document.querySelector('.events').innerText = 'Please sign in. '.repeat(99)"
    return {"/": listing(rows, f'<button id="more">Load more</button><script>{press}</script>')}


def hostile_site(rows):
    """It turns the browser away."""
    challenge = "<script>document.body.innerText = 'Are you a robot?'</script>"
    return {"/": listing(rows, f"<button>Load more</button>{challenge}")}


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """A night with the browser; two on which the calendar has lost an event; and one without the browser."""
    folder, calendar = tmp_path_factory.mktemp("scripted"), rows_of(0)
    kinds = [keyed_site, button_site, scrolling_site, replacing_site, hostile_site]
    answers = [calendar_site(calendar), *(kind(rows_of(number)) for number, kind in enumerate(kinds, 1))]
    sites = [Site(fallback=by_path(pages)).__enter__() for pages in answers]

    def night(some, settings):
        for site in sites:
            site.requests.clear()
        (folder / "sites.txt").write_text("\n".join(site.url for site in some))
        crawl(None, folder, settings, sites="sites.txt")
        with open_store(folder / "events.db") as store:
            events, health = list(store.events()), {one.site: one for one in site_health(store)}
        return [
            SimpleNamespace(
                events=[event for event in events if event.source_url.startswith(site.url)],
                health=health[site.host],
                requests=list(site.requests),
            )
            for site in sites
        ]

    try:
        first = night(sites, FIND_BROWSER)
        del calendar[6]
        second = night(sites[:1], FIND_BROWSER)
        with open_store(folder / "events.db") as store:
            (note,) = store.data_urls(sites[0].host)
            store.set_data_urls(sites[0].host, [note | {"read_on": str(date.today() - timedelta(days=7))}])
        week_later = night(sites[:1], FIND_BROWSER)
        return SimpleNamespace(first=first, second=second, week_later=week_later, without=night(sites, {}))
    finally:
        for site in sites:
            site.__exit__()


def test_all_rows_are_found_and_kept_under_the_pages_url(nights):
    assert [[event.title for event in site.events] for site in nights.first] == [TITLES] * 6
    assert all(event.source_url.endswith("/") for site in nights.first for event in site.events)
    ways = [site.health.read_from for site in nights.first]
    assert ways == [["JSON in the browser"]] * 2 + [["text in the browser"]] * 3 + [["text"]]
    assert "/sent?" not in nights.first[2].requests


def test_a_plain_request_is_repeated_without_the_browser(nights):
    before, site = nights.first[0], nights.second[0]
    assert [event.id for event in site.events] == [event.id for event in before.events if event.title != TITLES[6]]
    assert "/app.js" not in site.requests and site.health.read_from == ["JSON"]


def test_the_page_is_rendered_again_after_a_week(nights):
    site = nights.week_later[0]
    assert "/app.js" in site.requests and len(site.events) == 7


def test_a_night_without_the_browser_loses_nothing(nights):
    assert [len(site.events) for site in nights.without] == [7, 8, 8, 8, 8, 8]
    notes = [None, "had 8, now 0: needs a browser", *["needs a browser"] * 4]
    assert [site.health.note for site in nights.without] == notes
    assert "/data" not in nights.without[1].requests

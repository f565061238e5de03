"""One crawl of a site of each kind whose data can be found. Each site's titles start with a word of its own."""

import json
from base64 import b64encode
from types import SimpleNamespace

import pytest
from support.apis import TRIBE_API, TRIBE_HEAD, by_path, json_reply, query_of, record, tribe_api
from support.feeds import entry, served
from support.hall import NEXT, TITLES, listing, page
from support.internet import Internet
from support.site import Reply, crawl_command, event_page, in_days, links

from eventspider.cli import main
from eventspider.crawling.health import site_health
from eventspider.storage import open_store

HORIZON = 200
WIDGET = "0a1b2c3d-1111-2222-3333-444455556666"
GOOGLE_FEED = "webcal://calendar.google.com/calendar/ical/choir%40group.calendar.google.com/public/basic.ics"
NO_CRAWLERS = "User-agent: *\nDisallow: /"


def rows(word, count=4):
    return [(f"{word} {title}", 10 + 3 * number, f"/event/{number}") for number, title in enumerate(TITLES[:count])]


def ics(word, count=4, more="LOCATION:Main Hall"):
    return served(*(entry(title, title, ahead, more.format(link=link)) for title, ahead, link in rows(word, count)))


def two_a_page(word, number):
    return rows(word)[2 * int(number) - 2 : 2 * int(number)]


def localist(query):
    events = [
        {
            "event": {
                "title": title,
                "location_name": "Main Hall",
                "event_instances": [{"event_instance": {"start": f"{in_days(ahead)}T19:30:00+00:00"}}],
            }
        }
        for title, ahead, _ in two_a_page("Localist", query["page"])
    ]
    return json_reply({"events": events, "page": {"current": int(query["page"]), "size": 2, "total": 2}})


def libcal(query):
    results = [
        {"title": title, "startdt": f"{in_days(ahead)} 19:30:00", "enddt": f"{in_days(ahead)} 21:00:00"}
        for title, ahead, _ in two_a_page("LibCal", query["page"])
    ]
    return json_reply({"total_results": 4, "results": results if query["c"] == "77" else []})


def luma(query):
    is_second = query.get("pagination_cursor") == "abc"
    entries = [
        {"event": {"name": title, "start_at": f"{in_days(ahead)}T19:30:00.000Z", "timezone": "Europe/London"}}
        for title, ahead, _ in two_a_page("Luma", 1 + is_second)
    ]
    return json_reply({"entries": entries, "has_more": not is_second, "next_cursor": "abc"})


def elfsight(query):
    events = [
        {"name": title, "start": {"date": str(in_days(ahead)), "time": "19:30"}, "timeZone": "Europe/London"}
        for title, ahead, _ in rows("Elfsight")
    ]
    return json_reply({"status": 1, "data": {"widgets": {query["w"]: {"data": {"settings": {"events": events}}}}}})


def full_calendar(query):
    events = [record(title, ahead) for title, ahead, _ in rows("FullCalendar")]
    return json_reply([event for event in events if query["start"] <= event["start"] < query["end"]])


def endless(query):
    """Two events a month, for ever."""
    number = int(query.get("page", 0))
    events = [record(f"Endless {title}", 30 * number + day) for day, title in enumerate(TITLES[:2], 1)]
    return json_reply({"events": events, "next": f"?page={number + 1}"})


def rss(word):
    items = "".join(
        f"<item><title>{title}</title><ev:startdate>{in_days(ahead)}T19:30:00</ev:startdate></item>"
        for title, ahead, _ in rows(word)
    )
    body = f'<rss version="2.0" xmlns:ev="http://purl.org/rss/1.0/modules/event/"><channel>{items}</channel></rss>'
    return Reply(body, content_type="application/rss+xml")


def home(body="", head=""):
    return page("Welcome", f"<p>{'The hall has stood on the square since the railway came. ' * 5}</p>{body}", head)


def civicplus(query):
    return ics("CivicPlus") if query["catID"] == "9" else served()


def pages():
    categories = [f"/common/modules/iCalendar/iCalendar.aspx?catID={number}&feed=calendar" for number in range(1, 10)]
    fullcalendar = "new FullCalendar.Calendar(box, {initialView: 'dayGridMonth', events: '/feed.php'}).render()"
    google = f"https://calendar.google.com/calendar/embed?src={b64encode(b'choir@group.calendar.google.com').decode()}"
    meetup = ics("Meetup", more="URL:https://www.meetup.com/hull-chess{link}")
    return {
        "tribe.example/": listing(rows("Tribe", 8)[:3], NEXT, TRIBE_HEAD),
        f"tribe.example{TRIBE_API}": tribe_api(SimpleNamespace(url="https://tribe.example"), rows("Tribe", 8)),
        "shy.example/": listing(rows("Shy"), head=TRIBE_HEAD),
        "shy.example/robots.txt": "User-agent: *\nDisallow: /wp-json/",
        "localist.example/": home('<a href="https://www.localist.com">Powered by Localist</a>'),
        "localist.example/api/2/events": localist,
        "livewhale.example/": home(head='<script src="/livewhale/theme/core/scripts/frontend.js"></script>'),
        "livewhale.example/live/ical/events": ics("LiveWhale"),
        "civicplus.example/": home("<p>Government Websites by CivicPlus</p>"),
        "civicplus.example/iCalendar.aspx": home(links(*categories)),
        "civicplus.example/common/modules/iCalendar/iCalendar.aspx": civicplus,
        "trumba.example/": home('<script>$Trumba.addSpud({webName: "hull-arts", spudType: "main"});</script>'),
        "www.trumba.com/calendars/hull-arts.ics": ics("Trumba"),
        "libcal.example/": home('<iframe src="https://hull.libcal.com/embed_calendar.php?iid=1&cal_id=77"></iframe>'),
        "hull.libcal.com/ajax/calendar/list": libcal,
        "elfsight.example/": home(f'<div class="elfsight-app-{WIDGET}"></div>'),
        "core.service.elfsight.com/p/boot/": elfsight,
        "luma.example/": home('<iframe src="https://lu.ma/embed/calendar/cal-Ab12/events"></iframe>'),
        "api2.luma.com/calendar/get-items": luma,
        "www.meetup.com/hull-chess/": home(links(("/find/events", "Events near you"))),
        "www.meetup.com/hull-chess/events/ical/": meetup,
        "www.meetup.com/hull-chess/event/0": event_page(rows("Meetup")[0][0], in_days(10), "The Old Custom House"),
        "fullcalendar.example/": home(f'<div id="calendar"></div><script>{fullcalendar}</script>'),
        "fullcalendar.example/feed.php": full_calendar,
        "rss.example/": home(head='<link rel="alternate" type="application/rss+xml" title="Events" href="/up.xml">'),
        "rss.example/up.xml": rss("RSS"),
        "webcal.example/": home(links(("webcal://feeds.example/hall", "Subscribe"))),
        "feeds.example/hall": ics("Webcal"),
        "endless.example/": endless,
        "google.example/": home(f'<iframe src="{google}"></iframe>'),
        "calendar.google.com/robots.txt": NO_CRAWLERS,
        "closed.example/": home(links(("webcal://closed-feeds.example/hall", "Subscribe"))),
        "closed-feeds.example/robots.txt": NO_CRAWLERS,
        "framed.example/": home('<iframe src="https://closed-feeds.example/calendar/7"></iframe>'),
        "rows.example/": listing(rows("Rows"), links(*(f"https://closed-feeds.example/{n}.ics" for n in range(4)))),
    }


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    folder, answers = tmp_path_factory.mktemp("platforms"), pages()
    starts = [f"https://{path}" for path in answers if path.endswith((".example/", "/hull-chess/"))]
    with Internet(folder, fallback=by_path(answers)) as internet:
        settings = (*internet.arguments, "-s", f"EVENTSPIDER_HORIZON_DAYS={HORIZON}")
        done = crawl_command(folder, *starts, *settings, **internet.environment)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    with open_store(folder / "events.db") as store:
        health = {site.site: site for site in site_health(store)}
        return SimpleNamespace(store=store.name, events=list(store.events()), health=health, requests=internet.requests)


@pytest.mark.parametrize(
    ("site", "word", "count", "way"),
    [
        ("tribe.example", "Tribe", 8, "The Events Calendar"),
        ("shy.example", "Shy", 4, "text"),
        ("localist.example", "Localist", 4, "Localist"),
        ("livewhale.example", "LiveWhale", 4, "LiveWhale"),
        ("civicplus.example", "CivicPlus", 4, "CivicPlus"),
        ("trumba.example", "Trumba", 4, "Trumba"),
        ("libcal.example", "LibCal", 4, "LibCal"),
        ("elfsight.example", "Elfsight", 4, "Elfsight"),
        ("luma.example", "Luma", 4, "Luma"),
        ("meetup.com", "Meetup", 4, "Meetup"),
        ("fullcalendar.example", "FullCalendar", 4, "FullCalendar"),
        ("rows.example", "Rows", 4, "text"),
        ("rss.example", "RSS", 4, "RSS"),
        ("webcal.example", "Webcal", 4, "ICS"),
    ],
)
def test_each_event_is_listed_once(crawled, site, word, count, way):
    listed = [(event.title, event.first_day) for event in crawled.events if event.title.startswith(f"{word} ")]
    assert listed == [(title, in_days(ahead)) for title, ahead, _ in rows(word, count)]
    assert (crawled.health[site].read_from[0], crawled.health[site].note) == (way, None)


def test_data_is_read_with_what_its_page_says_of_the_site(crawled):
    event = next(event for event in crawled.events if event.title.startswith("FullCalendar"))
    assert (event.timezone, event.start_time) == ("Europe/London", "19:30")


def test_pages_and_dates_end_at_the_horizon(crawled):
    assert max(event.first_day for event in crawled.events if event.title.startswith("Endless")) == in_days(182)
    assert "endless.example/?page=7" in crawled.requests and "endless.example/?page=8" not in crawled.requests
    (asked,) = (path for path in crawled.requests if "/feed.php" in path)
    assert query_of(asked) == {"start": str(in_days(-1)), "end": str(in_days(HORIZON))}


def test_on_a_shared_host_an_events_page_fills_in_its_place_and_no_other_page_is_read(crawled):
    event = next(event for event in crawled.events if event.title.startswith("Meetup"))
    assert event.place_name == "The Old Custom House"
    others = [path for path in crawled.requests if "meetup.com" in path and "/hull-chess/" not in path]
    assert others == ["www.meetup.com/robots.txt"]


def test_robots_txt_holds_for_data(crawled):
    forbidden = ("shy.example/wp-json", "calendar.google.com/calendar", "closed-feeds.example/hall")
    assert not [path for path in crawled.requests if path.startswith(forbidden)]


def test_sites_gives_the_line_for_a_calendar_that_may_not_be_crawled(crawled, capsys):
    main(["sites", "--store", crawled.store])
    lines = capsys.readouterr().out.splitlines()
    assert lines[-4:] == ["# closed.example", "webcal://closed-feeds.example/hall", "# google.example", GOOGLE_FEED]
    main(["sites", "--store", crawled.store, "--format", "jsonl"])
    (row,) = (row for row in map(json.loads, capsys.readouterr().out.splitlines()) if row["site"] == "google.example")
    assert row["subscribe"] == [GOOGLE_FEED]
    assert row["note"].startswith("nothing found; has a calendar that may not be crawled (Google Calendar): add webcal")
    assert "may not be crawled (https://closed-feeds.example/calendar/7)" in crawled.health["framed.example"].note

"""Later nights, with the crawl's clock put forward."""

import json
import shutil
from zlib import crc32

from support.host_project import run_host_spider
from support.opensearch import elasticsearch_url  # noqa: F401
from support.site import Reply, Site, crawl, event_page, in_days, links, page, redirect
from support.venues import ACTS, venue

from eventspider.storage import Query, open_store

TIMES = ("fetched_at", "last_read", "last_listed", "crawl", "first_crawl", "last_crawl", "first_seen", "last_seen")
NO_SKIPPING = {"EVENTSPIDER_SKIP_UNCHANGED": "false"}
IN_TURN = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}


def tagged(body, **more):
    return Reply(body, headers={"ETag": f'"{crc32(body.encode())}"'}, **more)


def feed(*lines):
    entry = ["BEGIN:VEVENT", "UID:1", f"DTSTART:{in_days(40):%Y%m%d}T190000", *lines, "END:VEVENT"]
    return tagged("\r\n".join(["BEGIN:VCALENDAR", *entry, "END:VCALENDAR", ""]), content_type="text/calendar")


def plain_event(title, when):
    return page(title, f'<p class="date">{when}</p><p class="venue">Venue: Corn Exchange, Hull</p><p>Tickets £12.</p>')


def hall():
    pages = {path: tagged(html) for path, html in venue(ACTS[:2]).items()}
    more = ["/tomorrow", "/weekly", "/yearless", "/changing", "/leaving", "/moved", "/dated", "/a.ics", "/series.ics"]
    advert = '<link rel="alternate" type="application/json" href="/events.json">'
    data = {"events": [{"title": ACTS[9], "start": f"{in_days(50)}T19:00", "venue": "Corn Exchange"}]}
    return pages | {
        "/": tagged(page("Corn Exchange", links("/about", "/whats-on", *((path, "Events") for path in more)), advert)),
        "/e/1": pages["/e/1"].body,
        "/tomorrow": tagged(plain_event("Jazz Concert", "Tomorrow, 8pm")),
        "/weekly": tagged(plain_event("Pub Quiz Night", f"Every {in_days(0):%A}, 8pm")),
        "/yearless": tagged(plain_event("Spring Concert", f"{in_days(45):%A %d %B}, 8pm")),
        "/changing": tagged(event_page(ACTS[4], in_days(35))),
        "/leaving": tagged(event_page(ACTS[5])),
        "/moved": redirect("/new"),
        "/new": tagged(event_page(ACTS[6])),
        "/dated": Reply(event_page(ACTS[7]), headers={"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}),
        "/a.ics": feed("SUMMARY:Book Fair"),
        "/series.ics": feed("SUMMARY:Choir Practice", "RRULE:FREQ=WEEKLY"),
        "/events.json": tagged(json.dumps(data), content_type="application/json"),
    }


def by_day(row):
    """Two crawls of one night differ only in their times of day."""
    cut = {name: row[name][:10] for name in TIMES if row.get(name)}
    return row | cut | ({"event": by_day(row["event"])} if "event" in row else {}) | {"order": None, "votes": None}


def contents(target):
    with open_store(str(target)) as store:
        rows = {name: list(map(by_day, store.backend.find(name, order="key"))) for name in ("pages", "events")}
        sightings = store.backend.find("sightings", order="key")
        rows["sightings"] = [by_day(row) | {"missed_in": bool(row["missed_in"])} for row in sightings]
        rows["pages"] = [row | {"gone_in": len(row["gone_in"])} for row in rows["pages"]]
        copies = [copy for site in store.sites() for copy in store.copies(site)]
        return rows | {
            "copies": sorted((copy.url, copy.html, copy.fetched_at.date(), str(copy.hints)) for copy in copies),
            "changes": store.change_counts(),
            "reports": [history[0] | {"crawled_at": None} for history in store.reports().values()],
        }


def output(night):
    own = ("eventspider/pages/unchanged", "eventspider/readers")
    stats = {name: value for name, value in night.stats.items() if name.startswith("eventspider/") and name not in own}
    return sorted(map(json.dumps, night.events)), stats


def test_a_night_that_skips_unchanged_pages_ends_as_one_that_reads_them(tmp_path):
    skipping, reading = tmp_path / "skipping", tmp_path / "reading"
    skipping.mkdir()
    with Site(hall()) as site:
        first = crawl(site.url, skipping, IN_TURN)
        shutil.copytree(skipping, reading)
        site.pages["/changing"] = tagged(event_page(ACTS[4], in_days(36)))
        del site.pages["/leaving"]
        for days in (1, 2):
            read = crawl(site.url, reading, IN_TURN | NO_SKIPPING, days_ahead=days)
            assert not site.not_modified
            skipped = crawl(site.url, skipping, IN_TURN, days_ahead=days)
            assert output(skipped) == output(read)
            assert contents(skipping / "events.db") == contents(reading / "events.db")
            not_modified, site.not_modified = set(site.not_modified), []
            assert not_modified >= {"/", "/about", "/a.ics"}
            assert not_modified.isdisjoint({"/tomorrow", "/weekly", "/series.ics", "/events.json"})
    assert not_modified >= {"/whats-on", "/e/0", "/yearless", "/new", "/dated", "/changing"}
    assert skipped.stats["eventspider/pages/unchanged"] == len(not_modified) + 1  # /e/1 has no validators
    assert skipped.titles == first.titles - {ACTS[5]} > {"Jazz Concert", "Pub Quiz Night", "Book Fair", ACTS[9]}
    starts = {event["title"]: event["start"][:10] for event in skipped.events}
    assert (starts["Jazz Concert"], starts["Pub Quiz Night"]) == (str(in_days(3)), str(in_days(7)))


def test_elasticsearch_saves_readings_too(tmp_path, elasticsearch_url):  # noqa: F811
    settings = {"EVENTSPIDER_STORE": elasticsearch_url}
    with Site({"/": tagged(page("Hall", links("/e"))), "/e": tagged(event_page(ACTS[0]))}) as site:
        first, second = (crawl(site.url, tmp_path, settings, days_ahead=days) for days in (0, 1))
    assert (second.events, site.not_modified) == (first.events, ["/", "/e"])
    with open_store(elasticsearch_url) as store:
        assert [event.last_seen[:10] for event in store.events(Query())] == [str(in_days(1))]
        assert store.copy_of(f"{site.url}/e").fetched_at.date() == in_days(1)
        store.forget(site.host)
        assert store.saved_keys(site.host) == set()


def test_a_server_that_wrongly_says_not_modified_is_found_out_within_a_week(tmp_path):
    def night(days, day_of_event):
        site.pages["/"] = Reply(event_page(ACTS[0], in_days(day_of_event)), headers={"ETag": '"always"'})
        return [event["start"][:10] for event in crawl(site.url, tmp_path, days_ahead=days).events]

    with Site() as site:
        assert [night(0, 40), night(7, 41), night(8, 42)] == [[str(in_days(days))] for days in (40, 41, 42)]


def test_another_spider_gets_every_body(tmp_path):
    with Site({"/": tagged(event_page(ACTS[0]))}) as site:
        (_, first), (done, second) = (run_host_spider(site.url, tmp_path, {"EVENTSPIDER_STORE": "a.db"}) for _ in "12")
    assert second == first and {"heading": ACTS[0]} in second and len(second) == 2
    assert "'eventspider/pages/unchanged': 1" in done.stderr and not site.not_modified

import gzip
import json
import re
import signal
from collections import Counter
from itertools import pairwise

import pytest
from support.site import (
    Reply,
    RunningCrawl,
    Site,
    crawl,
    crawl_command,
    event_page,
    in_days,
    links,
    list_page,
    page,
    redirect,
    wait_until,
)
from support.venues import ACTS, venue

from eventspider.cli import main
from eventspider.limits import MAX_PAGE_BYTES, MAX_TEXT_CHARACTERS
from eventspider.storage import open_store


def sites_report(folder, capsys):
    assert main(["sites", "--store", str(folder / "events.db"), "--format", "jsonl"]) == 0
    return {row["site"]: row for row in map(json.loads, capsys.readouterr().out.splitlines())}


def test_a_crawl_follows_the_start_redirect_stays_on_the_site_and_obeys_robots(tmp_path):
    with Site(fallback=event_page("Elsewhere")) as other, Site(venue(ACTS[:2])) as site:
        site.pages |= {
            "/robots.txt": "User-agent: eventspider\nDisallow: /events/members",
            "/about": page("About", links(f"{other.url}/events", "/events/members", "/events/away", "/events.pdf")),
            "/events/members": event_page("Members Only"),
            "/events/away": redirect(f"{other.url}/events"),
        }
        with Site({"/": redirect(site.url)}) as old:
            result = crawl(old.host, tmp_path)
    assert result.titles == set(ACTS[:2])
    assert other.requests == [] and not {"/events/members", "/events.pdf"} & set(site.requests)
    assert max(Counter(site.requests).values()) == 1
    assert all(headers["User-Agent"].startswith("eventspider/") for headers in site.headers)
    assert "Found 2 events on 5 pages of 1 site." in result.log and "WARNING" not in result.log
    assert (result.stats["eventspider/pages/single"], result.stats["eventspider/pages/multi"]) == (2, 1)


def endless(path):
    if match := re.fullmatch(r"/calendar\?view=(-?\d+)", path):
        month = int(match[1])
        turns = links((f"?view={month - 1}", "Previous month"), (f"?view={month + 1}", "Next month"))
        return page("Calendar", "<p>Nothing is planned.</p>" + turns)
    if match := re.fullmatch(r"/(?:news|2024/05)/story-(\d+)", path):
        return page("Council notes", links(*(f"/news/story-{(int(match[1]) + step) % 600}" for step in (1, 7, 50))))
    return None


@pytest.mark.parametrize(("news", "door"), [("/news", ("/whats-on", "What's on")), ("/2024/05", ("/p7", "More"))])
def test_a_dozen_events_behind_600_news_pages_and_an_endless_calendar(tmp_path, news, door):
    stories = [(f"{news}/story-{number}", f"Story {number}") for number in range(600)]
    pages = venue(ACTS[:12], listing=door[0]) | {"/": page("Town", links(*stories, "/calendar?view=0", door))}
    with Site(pages, fallback=endless) as site:
        result = crawl(site.url, tmp_path)
    assert {event["title"] for event in result.events if "/e/" in event["source_url"]} == set(ACTS[:12])
    assert len(site.requests) <= 80
    assert "'finish_reason': 'finished'" in result.log


def test_a_full_calendar_is_followed_to_the_horizon_and_no_further(tmp_path):
    def week(path):
        number = int(path.partition("=")[2] or 0)
        rows = [(act, in_days(7 * number + day), None) for day, act in enumerate(ACTS[:2])]
        return list_page(rows, extra=links((f"/calendar?w={number + 1}", "Next")))

    with Site({"/robots.txt": "", "/sitemap.xml": ""}, fallback=week) as site:
        crawl(f"{site.url}/calendar", tmp_path, {"EVENTSPIDER_HORIZON_DAYS": 100})
    assert site.requests[-1] == "/calendar?w=15"


def test_sitemaps_frames_and_feeds_lead_to_events(tmp_path):
    ics = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:{ACTS[0]}\nDTSTART:{in_days(5):%Y%m%d}\nEND:VEVENT\nEND:VCALENDAR"
    with Site() as site, Site() as host:
        urls = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in ("/event/unlinked", "/logo.png"))
        frames = f'<iframe src="{host.url}/embed/calendar"></iframe><iframe src="{host.url}/video/1"></iframe>'
        site.pages = {
            "/robots.txt": f"Sitemap: {site.url}/index.xml",
            "/index.xml": f"<sitemapindex><sitemap><loc>{site.url}/a.xml.gz</loc></sitemap></sitemapindex>",
            "/a.xml.gz": Reply(gzip.compress(f"<urlset>{urls}</urlset>".encode()), content_type="application/gzip"),
            "/": page("Hall", frames + links((f"webcal://{host.host}/subscribe", "Subscribe"))),
            "/event/unlinked": event_page(ACTS[1]),
        }
        host.pages = {
            "/subscribe": Reply(ics, content_type="application/octet-stream"),
            "/embed/calendar": list_page(
                [(ACTS[2], in_days(3), "/e/2"), (ACTS[3], in_days(4), None)],
                extra=links(("?page=2", "Next"), ("/events", "Everybody's events")),
            ),
            "/embed/calendar?page=2": list_page([(ACTS[4], in_days(8), None), (ACTS[5], in_days(9), None)]),
            "/e/2": event_page(ACTS[2], in_days(3)),
        }
        result = crawl(site.url, tmp_path)
    assert result.titles == set(ACTS[:6]) and result.stats["eventspider/events/feed"] == 1
    assert set(host.requests) == {*host.pages, "/robots.txt"} and "/logo.png" not in site.requests


def test_budgets_of_pages_and_depth(tmp_path):
    def chain(path):
        return event_page(f"Recital {len(path)}", extra=links(f"{path}x")) if path.startswith("/e") else None

    with Site(fallback=chain) as deep, Site(venue(ACTS)) as wide:
        (tmp_path / "sites.txt").write_text(f"{deep.url}/e\n{wide.url}\n")
        result = crawl(None, tmp_path, {"EVENTSPIDER_MAX_PAGES": 8, "EVENTSPIDER_MAX_DEPTH": 2}, sites="sites.txt")
    assert {path for path in deep.requests if path.startswith("/e")} == {"/e", "/ex", "/exx"}
    assert len(wide.requests) == 8 + 1  # and robots.txt
    assert f"{wide.host}: stopped at the budget of 8 pages" in result.log


def test_sites_share_the_crawl_and_take_their_hints_from_the_file(tmp_path):
    with Site(venue(ACTS)) as large, Site({"/": event_page("Quiz Night", venue=None)}, host="127.0.0.2") as small:
        small.pages |= {"/": page("Inn", links("/events")), "/events": small.pages["/"]}
        (tmp_path / "sites.csv").write_text(f"url,venue,timezone\n{large.url},,\n{small.url},The Plough,Asia/Tokyo\n")
        result = crawl(None, tmp_path, {"CONCURRENT_REQUESTS": 2}, sites="sites.csv")
    (quiz,) = [event for event in result.events if event["title"] == "Quiz Night"]
    assert quiz["location"]["name"] == "The Plough" and quiz["start"].endswith("T19:30:00+09:00")
    assert small.times[-1] < large.times[len(large.times) // 2]


def test_the_next_crawl_revisits_event_pages_first_and_sites_says_what_went_wrong(tmp_path, capsys):
    shell = page("Loading", '<div id="root"></div><script src="/app.js"></script>')
    with (
        Site(venue(ACTS[:3])) as steady,
        Site(venue(ACTS[:2])) as broken,
        Site({"/robots.txt": "User-agent: *\nDisallow: /"}) as shy,
        Site(fallback=Reply("No", 403)) as hostile,
        Site({"/": shell}) as scripted,
        Site({"/": page("Plumbing")}) as empty,
    ):
        sites = [steady, broken, shy, hostile, scripted, empty]
        (tmp_path / "sites.txt").write_text("\n".join(site.url for site in sites))
        assert "`render` extra" in crawl(None, tmp_path, sites="sites.txt").log
        steady.pages["/"] = page("Hall", links(*(f"/events/{number}" for number in range(5))))
        steady.requests.clear()
        broken.pages = {"/": page("Under construction")}
        crawl(None, tmp_path, {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}, sites="sites.txt")
    assert set(steady.requests[2:6]) == {"/whats-on", "/e/0", "/e/1", "/e/2"}
    report = sites_report(tmp_path, capsys)
    assert [(report[site.host]["events"], report[site.host]["note"]) for site in sites] == [
        (3, None),
        (0, "had 2, now 0: nothing found"),
        (0, "forbidden by robots.txt"),
        (0, "blocked (HTTP 403)"),
        (0, "needs a browser"),
        (0, "nothing found"),
    ]
    main(["sites", "--store", str(tmp_path / "events.db")])
    assert re.search(rf"{steady.host} +\d{{4}}-\d\d-\d\d \d\d:\d\d +5 +3 +markup\n", capsys.readouterr().out)


def test_a_forgotten_domain_is_not_fetched(tmp_path):
    with open_store(str(tmp_path / "events.db")) as store:
        store.forget("127.0.0.1")
    with Site(venue(ACTS[:2])) as site:
        assert "the domain was forgotten" in crawl(site.url, tmp_path).log
    assert site.requests == []


def test_retry_after_and_crawl_delay_are_kept(tmp_path):
    answers = iter([Reply("Slow down", 429, headers={"Retry-After": "2"}), event_page(ACTS[0])])
    with (
        Site({"/": lambda path: next(answers)}) as busy,
        Site({"/": Reply("Tomorrow", 503, headers={"Retry-After": "86400"})}, host="127.0.0.2") as closed,
        Site(venue(ACTS[1:3]) | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.5"}, host="127.0.0.3") as slow,
    ):
        (tmp_path / "sites.txt").write_text("\n".join(site.url for site in (busy, closed, slow)))
        result = crawl(None, tmp_path, sites="sites.txt")
    assert result.titles == set(ACTS[:3])
    assert busy.times[2] - busy.times[1] >= 2
    assert closed.requests == ["/robots.txt", "/"] and "blocked (asked to come back later)" in result.log
    gaps = [later - earlier for earlier, later in pairwise(slow.times)]
    assert sum(gaps) >= 0.4 * len(gaps)


def test_bad_pages_are_skipped_with_a_reason_and_the_crawl_goes_on(tmp_path):
    bad = {
        "/events/huge": page("Huge", "x" * (MAX_TEXT_CHARACTERS + 1)),
        "/events/endless": page("Endless", "x" * MAX_PAGE_BYTES),
        "/events/empty": "",
        "/events/binary": Reply(bytes(range(256)) * 40),
        "/events/slow": Reply("Late", delay=5),
        "/events/loop": redirect("/events/loop"),
        "/events/broken": Reply("Oops", 500),
    }
    odd = links("http://[", "http://x:port/", "javascript:go()", "//", "/events/" + "x" * 3000, "\0")
    with Site(bad | {"/": page("Hall", odd + links(*bad, "/good")), "/good": event_page(ACTS[0])}) as site:
        result = crawl(site.url, tmp_path, {"DOWNLOAD_TIMEOUT": 3, "RETRY_TIMES": 0})
    assert result.titles == {ACTS[0]}
    assert f"/events/huge: the page has more than {MAX_TEXT_CHARACTERS:,} characters of text" in result.log
    assert "/events/endless: the response is larger than DOWNLOAD_MAXSIZE" in result.log
    assert "/events/slow: unreachable (timed out)" in result.log
    assert result.stats["eventspider/pages/skipped"] == result.log.count("Skipped http") >= 3


def test_jobdir_resumes_an_interrupted_crawl(tmp_path):
    pages = {path: Reply(html, delay=0.2) for path, html in venue(ACTS).items()}
    settings = {"JOBDIR": "job", "EVENTSPIDER_STORE": ""}
    with Site(pages) as site:
        running = RunningCrawl(site.url, tmp_path, settings)
        wait_until(lambda: "/e/2" in site.requests)
        running.process.send_signal(signal.SIGINT)
        first = running.wait()
        assert "the crawl was interrupted" in first.log and not set(pages) <= set(site.requests)
        second = crawl(site.url, tmp_path, settings)
    assert [path for path in pages if site.requests.count(path) != 1] == []
    assert f"Found {len(ACTS)} events on {len(pages)} pages of 1 site.\n" in second.log
    assert "interrupted" not in second.log


@pytest.mark.parametrize("state", [b"ceventspider.no_such_module\nProgress\n.", b""])
def test_a_paused_crawl_that_cannot_be_loaded_is_one_line_and_is_left_alone(tmp_path, state):
    (tmp_path / "job").mkdir()
    (tmp_path / "job/spider.state").write_bytes(state)
    with Site() as site:
        done = crawl_command(tmp_path, site.url, "-s", "JOBDIR=job")
    assert done.returncode == 1 and done.stderr.startswith("eventspider: cannot resume the crawl in job: ")
    assert len(done.stderr.splitlines()) == 1 and (tmp_path / "job/spider.state").read_bytes() == state


def test_eventspider_crawl_writes_files_and_a_store_and_says_little(tmp_path):
    with Site(venue(ACTS[:2])) as one, Site({"/": event_page(ACTS[2])}) as two:
        done = crawl_command(tmp_path, one.host, two.url, "-O", "a.jsonl", "-O", "a.ics", "--timezone", "Europe/Paris")
    assert done.returncode == 0 and done.stderr.splitlines() == [
        "Found 3 events on 6 pages of 2 sites.",
        "They are in events.db: list them with `eventspider events`.",
    ]
    assert (tmp_path / "a.ics").read_text().count("BEGIN:VEVENT") == 3
    assert '"Europe/Paris"' in (tmp_path / "a.jsonl").read_text()
    with open_store(str(tmp_path / "events.db")) as store:
        assert {event.title for event in store.events()} == set(ACTS[:3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to crawl"),
        (["{url}", "-O", "events.doc"], "cannot tell the format of events.doc"),
        (["{url}", "-s", "EVENTSPIDER_MAX_PAGE=3"], "did you mean EVENTSPIDER_MAX_PAGES?"),
        (["{url}", "--store", "notes.txt"], "notes.txt"),
        (["{url}", "-O", "notes.txt/events.jsonl"], "notes.txt"),
    ],
)
def test_a_mistake_is_one_line(tmp_path, arguments, message):
    (tmp_path / "notes.txt").write_text("This is not a database, and it is long enough to show that. " * 5)
    with Site() as site:
        done = crawl_command(tmp_path, *(argument.format(url=site.url) for argument in arguments))
    assert done.returncode == 1 and message in done.stderr and len(done.stderr.splitlines()) == 1, done.stderr
    assert site.requests == []


@pytest.mark.parametrize(("url", "message"), [(None, "nothing to crawl"), ("ftp://x", "'ftp://x' is not a web")])
def test_scrapy_crawl_without_a_good_url_fails_in_one_line(tmp_path, url, message):
    result = RunningCrawl(url, tmp_path).wait()
    assert result.returncode == 1 and len(result.log.splitlines()) == 1 and message in result.log, result.log


def test_a_crawl_that_gets_no_page_at_all_fails(tmp_path):
    with Site(fallback=Reply("Down", 500)) as site:
        done = crawl_command(tmp_path, site.url)
    assert done.returncode == 1 and f"{site.host}: HTTP 500" in done.stderr and "Traceback" not in done.stderr

from datetime import date

import pytest
from support.site import links, page

from eventspider.crawling.downloader.politeness import seconds_to_wait
from eventspider.crawling.frontier.anchors import find_anchors
from eventspider.crawling.frontier.counters import LocalCounters
from eventspider.crawling.frontier.link import Link, Outlink
from eventspider.crawling.frontier.queue import Frontier
from eventspider.crawling.frontier.ranking import CrawlScope, find_outlinks
from eventspider.crawling.frontier.sections import sections_of
from eventspider.crawling.frontier.site import Budget, SiteCrawl
from eventspider.crawling.frontier.sitemaps import read_sitemap
from eventspider.crawling.frontier.urls import group_shape, month_shown
from eventspider.crawling.parsing import ParsedResponse
from eventspider.crawling.starts import StartUrl
from eventspider.items import PageResult
from eventspider.page.document import Document
from eventspider.page.hints import Hints

HOME = "https://hall.example"


def scope(*paths):
    return CrawlScope(("hall.example",), paths, date(2026, 12, 25), date(2027, 12, 25))


def ranked(*hrefs, paths=()):
    anchors = list(find_anchors(Document(page("Hall", links(*hrefs)), f"{HOME}/")))
    outlinks = find_outlinks(f"{HOME}/", ParsedResponse(PageResult(), anchors=anchors), scope(*paths))
    return [outlink.url.removeprefix(HOME) for outlink in sorted(outlinks, key=lambda outlink: -outlink.priority)]


@pytest.mark.parametrize(
    "door",
    ["/whats-on", "/veranstaltungen", "/index.php?option=com_events", ("/p/7", "Évènements"), ("/7", "イベント情報")],
)
def test_links_to_events_come_first_and_news_last(door):
    assert ranked("/news", "/prevention", door) == [door if isinstance(door, str) else door[0], "/prevention", "/news"]


def test_the_start_path_comes_first():
    assert ranked("/events", "/library/hours", paths=("/library/",)) == ["/library/hours", "/events"]


def test_what_is_not_followed():
    hrefs = ["/a.pdf", "/wp-login.php", "mailto:x@hall.example", "https://other.example/events", "/cal/2031-04", "#top"]
    assert ranked(*hrefs, "/calendar?year=2026&month=11", "/2024/05/spring-fair") == ["/2024/05/spring-fair"]


@pytest.mark.parametrize(
    ("url", "month"),
    [
        ("/cal/2027/3/", date(2027, 3, 1)),
        ("/events/day/2027-03-06", date(2027, 3, 1)),
        ("/?tribe-bar-date=2027-03-06", date(2027, 3, 1)),
        ("/?m=202703", date(2027, 3, 1)),
        ("/?Month=3&Year=2027", date(2027, 3, 1)),
        ("/?id=202703", None),
        ("/2027/03/spring-fair", None),
        ("/season/2026-27", None),
        ("/event/12027/3", None),
    ],
)
def test_the_month_in_a_url(url, month):
    assert month_shown(HOME + url) == month


def test_pages_of_one_template_share_a_shape():
    assert group_shape(f"{HOME}/news/2027/03/fair?ref=2") == group_shape(f"{HOME}/news/2019/11/flood-alert?ref=x")
    assert group_shape(f"{HOME}/en/news/fair") != group_shape(f"{HOME}/en/shows/fair")


def test_shapes_that_give_events_rise_and_the_others_are_given_up():
    frontier, taken = Frontier(500), []
    for section in ("notes", "items"):
        for number in range(100):
            frontier.offer(Link(f"{HOME}/{section}/{number}", "other", 10, "", "", Hints()))
    while link := frontier.take():
        taken.append("items" in link.url)
        frontier.record(link, is_hit=taken[-1])
    assert taken == [False] + [True] * 100 + [False] * 11


@pytest.mark.parametrize(
    "body",
    [
        "<urlset><url><loc>{}</loc></url></urlset>",
        "<urlset><url><loc>\n  <![CDATA[{}]]>\n</loc></url><url><lastmod>2027-01-01</lastmod></url></urlset>",
        "<!-- cached --><urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'><url><loc>{}</loc></url><url><l",
        "<s:urlset xmlns:s='s'><s:url><image><loc>https://hall.example/events/2</loc></image><s:loc>{}</s:loc></s:url>",
    ],
)
def test_a_sitemap_lists_its_pages_however_it_is_written(body):
    outlinks = read_sitemap(body.format(f"{HOME}/events/1").encode(), f"{HOME}/sitemap.xml", scope())
    assert [outlink.url for outlink in outlinks] == [f"{HOME}/events/1"]


def test_a_sitemap_cannot_name_a_local_file(tmp_path):
    (secret := tmp_path / "secret").write_text("1234")
    body = f'<!DOCTYPE u [<!ENTITY e SYSTEM "{secret.as_uri()}">]><urlset><url><loc>{HOME}/events/&e;</loc></url>'
    outlinks = read_sitemap(body.encode(), f"{HOME}/sitemap.xml", scope())
    assert [outlink.url for outlink in outlinks] == [f"{HOME}/events/"]


@pytest.mark.parametrize("body", [b"", b"\x1f\x8bnot gzip", b"<html><body>Not found", b"\0\1", b"<urlset><url><loc>"])
def test_a_broken_sitemap_lists_nothing(body):
    assert read_sitemap(body, f"{HOME}/sitemap.xml", scope()) == []


@pytest.mark.parametrize(
    ("value", "seconds"), [(" 30", 30), ("Thu, 01 Jan 1970 00:02:00 GMT", 20), ("soon", 0), ("-5", 0), ("", 0)]
)
def test_retry_after_values(value, seconds):
    assert seconds_to_wait(value, now=100) == seconds


def test_venues_that_share_a_host_keep_their_own_hints():
    starts = [StartUrl(HOME + path, Hints(venue=path)) for path in ("/cal?room=1", "/cal?room=2", "/annex")]
    section = sections_of(starts)["hall.example"]
    site = SiteCrawl("hall.example", starts, section, Hints(), Budget(pages=9, depth=2, horizon_days=9))
    counters = LocalCounters()
    outlinks = [("/e/1", "row"), ("/annex/talks", "likely"), ("/cal?room=3", "likely"), ("/about", "other")]
    site.follow(site.take(counters), [Outlink(HOME + path, role, 1) for path, role in outlinks])
    venues = {link.url.removeprefix(HOME): link.hints.venue for link in iter(lambda: site.take(counters), None)}
    assert [venues[path] for path, _ in outlinks] == ["/cal?room=1", "/annex", None, None]

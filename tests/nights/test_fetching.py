"""Certificates, robots.txt, redirects, sitemaps and logins."""

from base64 import b64encode
from pathlib import Path

import pytest
from support.certificates import self_signed
from support.hall import LINKED, ROWS, listing, names, page, single, with_pages
from support.site import Reply, redirect

CONCERT = {"/": single("Marlow Quartet", 9)}


@pytest.mark.parametrize(
    ("certificate", "trusted"), [({}, False), ({"address": "127.0.0.9"}, True), ({"days_left": -1}, True)]
)
def test_a_bad_certificate_keeps_the_crawl_out_and_is_named(keeper, tmp_path, certificate, trusted):
    site = keeper.serve(CONCERT, tls=self_signed(tmp_path, **certificate))
    done = keeper.crawl(site.host, EVENTSPIDER_CA_FILE="ca.pem" if trusted else "")
    assert (done.returncode, site.requests) == (1, []) and "certificate" in keeper.notes()[0]


@pytest.mark.parametrize("setting", ["EVENTSPIDER_CA_FILE=ca.pem", "DOWNLOAD_VERIFY_CERTIFICATES=0"])
@pytest.mark.parametrize("browser", ["none", ""])
def test_a_private_authority_can_be_trusted_and_https_is_tried_first(keeper, tmp_path, setting, browser):
    site = keeper.serve(CONCERT, tls=self_signed(tmp_path))
    keeper.crawl(site.host, "-s", setting, "-s", f"EVENTSPIDER_BROWSER={browser}")
    assert [event["source_url"] for event in keeper.events()] == [f"https://{site.host}/"]


def test_a_file_without_certificates_is_refused(keeper):
    Path("ca.pem").write_text("none")
    assert "ca.pem holds no certificates" in keeper.crawl("127.0.0.1:9", EVENTSPIDER_CA_FILE="ca.pem").stderr


def test_only_an_address_without_a_scheme_falls_back_to_http(keeper):
    site = keeper.serve(CONCERT)
    keeper.crawl(f"https://{site.host}")
    assert keeper.titles() == []
    keeper.crawl(site.host, "-s", "EVENTSPIDER_MAX_PAGES=1")
    assert keeper.titles() == ["Marlow Quartet"]


@pytest.mark.parametrize(
    ("robots", "note"),
    [(Reply("Down", 503), "HTTP 503 for robots.txt"), (Reply(delay=3), "unreachable (timed out) for robots.txt")],
)
def test_a_failing_robots_txt_keeps_the_crawl_out(keeper, robots, note):
    site = keeper.serve(CONCERT | {"/robots.txt": robots})
    keeper.crawl(site.url, "-s", "DOWNLOAD_TIMEOUT=1", "-s", "RETRY_TIMES=0")
    assert (site.requests, keeper.notes()) == (["/robots.txt"], [note])


@pytest.mark.parametrize("robots", [Reply("User-agent: *\nDisallow: /", 403), redirect("/robots.txt")])
def test_a_robots_txt_that_is_not_there_allows_all(keeper, robots):
    keeper.crawl(keeper.serve(CONCERT | {"/robots.txt": robots}).url)
    assert keeper.titles() == ["Marlow Quartet"]


@pytest.mark.parametrize("content", ["60; url=/", "0; url=/#top", "5; url=/?again=1", "5"])
def test_a_page_that_refreshes_itself_is_read(keeper, content):
    html = listing(ROWS, head=f'<meta http-equiv="refresh" content="{content}">')
    keeper.crawl(keeper.serve({"/": html, "/?again=1": html}).url)
    assert keeper.titles() == names(ROWS)


@pytest.mark.parametrize(
    "first",
    [
        Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1; Path=/"}),
        Reply('<meta http-equiv="refresh" content="0; url=/">', headers={"Set-Cookie": "seen=1"}),
        redirect("/cookie"),
    ],
)
def test_a_page_that_comes_back_to_itself_gets_its_cookie(keeper, first):
    site = keeper.serve({"/cookie": Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"})})
    site.pages["/"] = lambda path: listing(ROWS) if site.headers[-1]["Cookie"] == "seen=1" else first
    keeper.crawl(site.url)
    assert keeper.titles() == names(ROWS) and site.headers[-1]["Cookie"] is None


def test_a_damaged_compressed_response_is_named(keeper):
    keeper.crawl(keeper.serve({"/": Reply("not gzip", headers={"Content-Encoding": "gzip"})}).url)
    assert keeper.notes() == ["the compressed response is damaged"]


def test_a_redirect_loop_is_reported(keeper):
    keeper.crawl(keeper.serve({"/": redirect("/")}).url)
    assert keeper.notes() == ["max redirections reached"]


def test_a_start_url_that_redirects_to_another_is_reported(keeper):
    site = keeper.serve(CONCERT)
    keeper.crawl(site.url, keeper.serve({"/": redirect(f"{site.url}/")}).url)
    assert set(keeper.notes()) == {None, f"redirects to {site.url}/, which was crawled already"}


def test_a_plain_text_sitemap_on_another_host(keeper):
    site, other = keeper.serve({"/": page("Hall", ""), "/events/1": CONCERT["/"]}), keeper.serve({})
    site.pages["/robots.txt"] = f"Sitemap: {other.url}/index.xml"
    other.pages["/index.xml"] = f"<sitemapindex><sitemap><loc>{other.url}/hall.txt</loc></sitemap></sitemapindex>"
    other.pages["/hall.txt"] = Reply(
        f"\ufeff{site.url}/events/1\r\n{other.url}/events/2\r\n", content_type="text/plain"
    )
    keeper.crawl(site.url)
    assert keeper.titles() == ["Marlow Quartet"] and "/events/2" not in other.requests


def test_a_login_goes_to_its_site_and_nowhere_else(keeper):
    other = keeper.serve({})
    site = keeper.serve(with_pages(LINKED[:2]) | {"/sitemap.xml": redirect(f"{other.url}/map")})
    done = keeper.crawl(f"http://me:hunter2@{site.host}", "-s", "LOG_LEVEL=DEBUG", "-O", "events.ics")
    assert {headers["Authorization"] for headers in site.headers} == {f"Basic {b64encode(b'me:hunter2').decode()}"}
    assert {headers["Authorization"] for headers in other.headers} == {None}
    assert keeper.titles() == names(LINKED[:2]) and "hunter2" not in done.stderr
    assert not [path for path in Path().glob("events.*") if b"hunter2" in path.read_bytes()]


def test_a_password_in_a_redirect_stays_out_of_the_log(keeper):
    site = keeper.serve({})
    site.pages["/"] = redirect(f"http://me:hunter2@{site.host}/next")
    log = keeper.crawl(site.url, "-s", "LOG_LEVEL=DEBUG").stderr
    assert "me:***@" in log and "hunter2" not in log

import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from importlib.util import find_spec

import pytest
from scrapy.settings import Settings
from support.club import SHOWS, acts, programme
from support.site import Reply, Site, crawl, environment, event_page, in_days, links, list_page, page, redirect
from support.venues import ACTS

from eventspider.crawling.browser.detection import waits_for_scripts
from eventspider.crawling.parsing import parse_response
from eventspider.extraction.options import Options
from eventspider.page.document import Document
from eventspider.site.recording import ReadTask
from eventspider.storage import open_store

needs_browser = pytest.mark.skipif(
    not (shutil.which("chromium") and find_spec("scrapy_playwright")), reason="needs Chromium and the render extra"
)
FIND_BROWSER = {"EVENTSPIDER_BROWSER": ""}
SCRIPT = '<script src="/app.js"></script>'
PROSE = "<p>The hall has stood on the market square since the railway came, and is run by its friends.</p>" * 3


@pytest.mark.parametrize(
    ("body", "waits"),
    [
        (f"<noscript>{PROSE}</noscript>{SCRIPT}", True),
        (f'{PROSE}<div id="calendar"></div>{SCRIPT}', True),
        (f'{PROSE}<div class="wide events-list"><p>Loading…</p></div>{SCRIPT}', True),
        (f'{PROSE}<div id="__next"></div>{SCRIPT}', True),
        (f'{PROSE}<div id="calendar">No upcoming events</div>{SCRIPT}', False),
        (f'{PROSE}<div class="icon-calendar"></div>{SCRIPT}', False),
        (f"{PROSE}{SCRIPT}", False),
        ('<div id="calendar"></div><script type="application/ld+json">{}</script>', False),
    ],
)
def test_which_pages_wait_for_scripts(body, waits):
    assert waits_for_scripts(Document(page("Hall", body))) is waits


@pytest.mark.parametrize(("title", "waits"), [("Events", True), ("Organ Recital", False)])
def test_markup_spares_the_browser_on_an_events_own_page_but_not_on_a_list(title, waits):
    markup = json.dumps({"@type": "Event", "name": "Organ Recital", "startDate": in_days(3).isoformat()})
    html = f'<title>{title}</title><script type="application/ld+json">{markup}</script><div id="app"></div>{SCRIPT}'
    task = ReadTask(body=html, url="https://hall.example/", fetched_at=datetime.now(UTC), options=Options())
    parsed = parse_response(task)
    assert (len(parsed.result.events), parsed.waits_for_scripts) == (1, waits)


def app(views, script=""):
    """Each view is an empty shell whose script fetches the real page."""
    load = """fetch('/api' + location.pathname).then(r => r.json())
        .then(html => { document.documentElement.innerHTML = html })"""
    shell = f'<html><body><div id="root"></div>{SCRIPT}</body></html>'
    pages = {"/app.js": Reply(f"{script};{load}", content_type="text/javascript")}
    for path, html in views.items():
        pages |= {path: shell, f"/api{path}": Reply(json.dumps(html), content_type="application/json")}
    return pages


@needs_browser
def test_a_script_shell_is_rendered_and_remembered_and_plain_sites_are_not(tmp_path):
    rows = [(ACTS[0], in_days(3), "/e/0"), (ACTS[1], in_days(4), None)]
    media = '<img src="/a.png"><video src="/a.mp4" autoplay></video>'
    media += "<style>@font-face{font-family:f;src:url(/a.woff)}body{font-family:f}</style>"
    views = {"/": list_page(rows, extra=media), "/e/0": event_page(ACTS[0], in_days(3))}
    with Site(app(views)) as site, Site({"/": event_page(ACTS[2], extra=SCRIPT)}) as plain:
        (tmp_path / "sites.txt").write_text(f"{site.url}\n{plain.url}")
        first = crawl(None, tmp_path, FIND_BROWSER, sites="sites.txt")
        assert first.titles == set(ACTS[:3]) and first.stats["eventspider/pages/rendered"] == 2
        assert (site.requests.count("/"), site.requests.count("/e/0")) == (2, 1)
        assert not {"/a.png", "/a.mp4", "/a.woff"} & set(site.requests) and "/app.js" not in plain.requests
        assert all(headers["User-Agent"].startswith("eventspider/") for headers in site.headers)
        site.requests.clear()
        assert crawl(site.url, tmp_path, FIND_BROWSER).titles == set(ACTS[:2])
        assert site.requests.count("/") == 1


@needs_browser
def test_the_browser_cannot_be_sent_to_another_local_server(tmp_path):
    with Site(fallback=event_page("Private"), host="127.0.0.2") as private:
        script = f"""fetch('{private.url}/fetch').catch(() => 0); fetch('/hop').catch(() => 0);
            new WebSocket('ws://{private.host}/socket');
            new Worker(URL.createObjectURL(new Blob(["fetch('{private.url}/worker')"])))"""
        frame = f'<iframe src="{private.url}/frame"></iframe>'
        with Site(app({"/": event_page(ACTS[0], extra=frame)}, script) | {"/hop": redirect(private.url)}) as site:
            result = crawl(site.url, tmp_path, FIND_BROWSER)
    assert result.titles == {ACTS[0]} and "/hop" in site.requests
    assert private.requests == [] and result.stats["eventspider/browser/refused"] >= 4


@needs_browser
def test_a_page_that_hangs_the_browser_does_not_hang_the_crawl(tmp_path):
    stuck = page("Hall", links("/events") + "<script>setTimeout(() => { while (true); }, 50)</script>")
    with Site({"/": stuck, "/events": event_page(ACTS[0])}) as site:
        result = crawl(site.url, tmp_path, FIND_BROWSER | {"DOWNLOAD_TIMEOUT": 3})
    assert result.titles == {ACTS[0]} and result.log.count("Could not render") == 1


@needs_browser
def test_pages_are_rendered_on_a_loop_of_their_own_as_on_windows(tmp_path):
    with Site(app({"/": event_page(ACTS[0])})) as site:
        result = crawl(site.url, tmp_path, FIND_BROWSER | {"_PLAYWRIGHT_THREADED_LOOP": 1})
    assert result.titles == {ACTS[0]} and "Could not render" not in result.log


@needs_browser
def test_a_site_that_needs_the_browser_keeps_its_events_on_nights_without_one(tmp_path):
    with Site(app({"/": event_page(ACTS[0])})) as site:
        for settings in (FIND_BROWSER, {}, {}):
            crawl(site.url, tmp_path, settings)
    with open_store(tmp_path / "events.db") as store:
        assert [event.title for event in store.events()] == [ACTS[0]]


@needs_browser
@pytest.mark.parametrize(
    ("user", "options", "sandbox"), [(1000, {}, True), (0, {}, False), (1000, {"chromium_sandbox": False}, False)]
)
def test_the_sandbox_is_on_except_as_root(monkeypatch, user, options, sandbox):
    from eventspider.crawling.browser.handler import launch_options

    monkeypatch.setattr("os.geteuid", lambda: user)
    assert launch_options(Settings({"PLAYWRIGHT_LAUNCH_OPTIONS": options}))["chromium_sandbox"] is sandbox


@needs_browser
def test_a_browser_that_does_not_start_is_reported_and_the_crawl_goes_on(tmp_path):
    with Site({"/": page("Hall", links("/events") + SCRIPT), "/events": event_page(ACTS[0])}) as site:
        result = crawl(site.url, tmp_path, {"EVENTSPIDER_BROWSER": "false"})
    assert result.titles == {ACTS[0]} and f"{site.host}: needs a browser" in result.log


def test_a_calendar_box_that_holds_only_empty_blocks_waits_for_scripts():
    body = f'<p>{"Films every night. " * 20}</p><div class="calendar"><div></div><noscript>Sorry</noscript></div>'
    assert waits_for_scripts(Document(f"<html><body>{body}{SCRIPT}</body></html>", "https://hall.example/"))


@needs_browser
def test_teach_renders_a_page_that_waits_for_scripts(tmp_path):
    with Site(app({"/": programme(SHOWS)})) as site:
        example = ["--title", "Paper Lanterns", "--date", str(in_days(10)), "--yes"]
        command = [sys.executable, "-m", "eventspider", "teach", site.url, *example]
        subprocess.run(command, cwd=tmp_path, env=environment(), check=True, timeout=180)
    with open_store(tmp_path / "events.db") as store:
        assert sorted(event.title for event in store.events()) == acts(SHOWS)

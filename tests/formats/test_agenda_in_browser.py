import shutil

import pytest

from eventspider.formats import write_events
from eventspider.items import Event, Location

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
EVENTS = [
    Event(title="Café Concert", start="2027-03-06T20:00:00", category="music", location=Location(city="Leeds")),
    Event(title="W" * 300, start="2027-03-06", description="Bring a torch", image="https://example.org/a.png"),
    Event(
        title="<script>document.title=1</script>", start="2027-03-07", category="film", location=Location(city="York")
    ),
]


def test_the_agenda_searches_and_fits_a_phone(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the render extra")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    path = tmp_path / "agenda.html"
    with path.open("w", encoding="utf-8", newline="") as file:
        write_events(EVENTS, file, "html")
    requests, errors = [], []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": 360, "height": 700}, is_mobile=True, offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(path.as_uri())
        titles = page.locator("h3:visible").all_inner_texts

        assert titles() == [event.title for event in EVENTS]
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.fill("input", "leeds CAFE")
        assert (titles(), page.inner_text("output")) == (["Café Concert"], "1 event")
        assert page.locator("h2:visible").all_inner_texts() == ["Sat 6 Mar 2027"]
        page.fill("input", "torch")
        assert titles() == [EVENTS[1].title]
        page.fill("input", "")
        page.select_option("[name=city]", "York")
        assert titles() == [EVENTS[2].title]
        page.select_option("[name=category]", "music")
        assert (titles(), page.inner_text("output")) == ([], "0 events")
        assert page.title() == "Events"
        browser.close()
    assert (requests, errors) == ([path.as_uri()], [])

import shutil
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from support import club, hall, town
from support.keeper import listing, running_desk, titles
from support.site import Site, in_days

from eventspider.storage import open_store

playwright = pytest.importorskip("playwright.sync_api", reason="needs the render extra")
expect = playwright.expect
expect.set_options(timeout=30_000)

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
DOUBTFUL = "Box office closed for stocktaking"
SCRIPTED = '<img src=x onerror="top.document.title=1">' + "W" * 120
STRANGER = "https://stranger.example/on"

on_both_widths = pytest.mark.parametrize("page", [DESKTOP, PHONE], ids=["desktop", "phone"], indirect=True)


@pytest.fixture(scope="module")
def elsewhere():
    """Another site, on another port of loopback."""
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def store(town_original, tmp_path_factory, elsewhere):
    """The town's, and a page that tries to run and fetch things. The tests undo what they do."""
    with open_store(shutil.copy(town_original, tmp_path_factory.mktemp("desk"))) as store:
        url = elsewhere.url
        record = town.record_of(STRANGER, [town.Row(SCRIPTED, 300, venue="<b>Hall</b>", confidence=0.45)])
        html = (
            f'<meta http-equiv="refresh" content="0;{url}/refresh"><link rel="stylesheet" href="{url}/style">'
            f'<base href="{url}"><script src="{url}/script"></script><script>top.document.title=1</script>'
            f'<body onload="fetch(`{url}/load`)"><img src="{url}/image"><iframe src="{url}/frame"></iframe>'
            f'<p style="background:url({url}/background)" onclick="fetch(`{url}/click`)">'
            f'<a href="{url}/link" ping="{url}/ping">Tickets</a></p>{record.copy.html}'
        )
        store.write([replace(record, copy=town.copy_of(STRANGER, record.site, html, record.fetched_at))])
        store.consolidate()
        yield store


@pytest.fixture(scope="module")
def desk(store):
    with running_desk(store.name, "--title", "Millbrook Events") as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(request, browser, desk):
    """It must meet no error, and ask for nothing but the desk."""
    page, faults = browser.new_page(**getattr(request, "param", DESKTOP)), []
    page.on("request", lambda sent: sent.url.startswith(desk) or faults.append(sent.url))
    page.on("console", lambda message: "status of 400" in message.text or faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert faults == []


def key(page, name):
    """Presses a key that leads to a new screen."""
    with page.expect_navigation():
        page.keyboard.press(name)


def tap(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


@on_both_widths
def test_every_screen_fits(page, desk, store):
    paths = ["", "new-site", "sites/hall.example", "changes", "events", "events/new", "calendar", "history"]
    paths += [f"queue?kind={kind}" for kind in ("doubtful", "duplicate", "conflict", "overtaken")]
    paths += [f"events/{town.find(store, SCRIPTED).id}", f"teach?{urlencode({'url': town.CLUB})}"]
    for path in paths:
        assert page.goto(desk + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"], path


def test_the_queue_by_keyboard(page, desk, store):
    before, heading = listing(store), page.locator("article h2")
    page.goto(f"{desk}queue?kind=doubtful")
    expect(page.frame_locator("iframe").locator("mark.title")).to_have_text(DOUBTFUL)
    key(page, "j")
    expect(heading).not_to_have_text(DOUBTFUL)
    key(page, "k")
    key(page, "h")
    assert DOUBTFUL not in titles(store)
    key(page, "u")
    page.frame_locator("iframe").locator("mark.title").click()
    key(page, "a")
    expect(heading).not_to_have_text(DOUBTFUL)
    key(page, "u")

    page.keyboard.press("c")
    page.get_by_label("Title").fill("")
    page.keyboard.type("a handy chat")  # none of its letters acts as a key
    page.get_by_label("Link").fill("nowhere")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("http or https")
    page.get_by_label("Link").fill("")
    key(page, "Enter")
    assert "a handy chat" in titles(store)
    key(page, "u")

    page.goto(f"{desk}queue?kind=duplicate")
    first, second = heading.all_inner_texts()
    key(page, "2")
    assert second in titles(store) and first not in titles(store)
    key(page, "u")
    assert listing(store) == before


@on_both_widths
def test_teaching_by_clicking(page, desk, store):
    before, (act, ahead) = listing(store), club.SHOWS[1]
    page.goto(f"{desk}teach?{urlencode({'url': town.CLUB})}")
    copy, preview = page.frame_locator("iframe"), page.locator("#preview")
    for text in (act, hall.in_words(ahead), "Main Hall"):
        expect(preview).to_have_attribute("aria-busy", "false")
        copy.locator("li", has_text=act).locator("mark", has_text=text).click()
    expect(preview).to_have_attribute("aria-busy", "false")

    values = [page.input_value(f"[name={name}]") for name in ("title", "day", "time", "place")]
    assert values == [act, str(in_days(ahead)), "21:00", "Main Hall"]
    expect(copy.locator("mark.title")).to_have_text([act for act, _ in club.SHOWS])
    expect(page.locator(".legend button:enabled")).to_have_text(["title", "date", "time", "place"])
    expect(preview).to_contain_text(town.LATER_SHOWS[0][0])
    assert listing(store) == before
    tap(page, "Save")
    assert set(club.acts(club.SHOWS + town.LATER_SHOWS)) <= set(titles(store))
    tap(page, "Undo")
    assert listing(store) == before


@on_both_widths
def test_the_calendar_works_in_its_frame(page, desk):
    page.goto(f"{desk}calendar")
    calendar = page.frame_locator("iframe")
    expect(calendar.locator("h1")).to_have_text("Millbrook Events")
    calendar.get_by_role("searchbox").fill("lantern workshop")
    expect(calendar.locator("h3:visible")).to_have_text(["Family Lantern Workshop"])
    expect(calendar.locator("h3:visible a")).to_have_attribute("target", "_blank")


def test_a_stored_page_runs_nothing_and_fetches_nothing(page, desk, store, elsewhere):
    for path in (f"events/{town.find(store, SCRIPTED).id}", f"teach?{urlencode({'url': STRANGER})}"):
        page.goto(desk + path)
        copy = page.frame_locator("iframe")
        expect(copy.locator("body")).to_contain_text(SCRIPTED)
        copy.get_by_text("Tickets").click()
        assert page.title().endswith("Millbrook Events")
        assert copy.locator("body :is(img, script, iframe, [href], [style], [onclick])").count() == 0
    assert elsewhere.requests == []


def test_another_sites_page_cannot_act_even_with_the_token(browser, desk, store):
    before, event_id = listing(store), town.find(store, DOUBTFUL).id
    form = f'<form method="post" action="{desk}events/hide"><button name="id" value="{event_id}">Go</button></form>'
    with Site({"/": form}) as site, browser.new_page() as page:
        page.goto(site.url)
        tap(page, "Go")
        expect(page.locator("body")).to_contain_text("no request from another site's page")
    assert listing(store) == before

import shutil
from datetime import date, datetime

import pytest
from support.site import Site

from eventspider.formats import write_events
from eventspider.formats.calendar import Calendar
from eventspider.formats.files import replace_files
from eventspider.formats.publishing import site_files
from eventspider.items import Event, Location

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
EVENTS = [
    Event(title="Café Concert", start="2027-03-06T20:00:00", category="music", location=Location(city="Leeds")),
    Event(title="W" * 300, start="2027-03-06", description="Bring a torch", image="https://example.org/a.png"),
    Event(
        title="<script>document.title=1</script>", start="2027-03-07", category="film", location=Location(city="York")
    ),
]


def event(title, start, venue, category, **fields):
    url = f"https://{venue.split()[0].lower()}.example/events"
    return Event(title=title, start=start, location=Location(name=venue), category=category, source_url=url, **fields)


TOWN = Calendar(
    events=[
        event("River Prints", "2027-02-01T10:00:00", "Mill Gallery", "exhibition", end="2027-03-20"),
        event("Organ Recital", "2027-03-03T19:30:00", "Corn Exchange", "music"),
        event("Folk Night", "2027-03-04T20:00:00", "Corn Exchange", "music", status="cancelled"),
        event("Print Workshop", "2027-03-06T14:00:00", "Mill Gallery", "education"),
        event("Spring Concert", "2027-04-10T19:00:00", "Corn Exchange", "music"),
    ],
    today=date(2027, 3, 3),
    title="Millbrook Events",
    locale="en_US",
    zone="America/New_York",
    is_published=True,
)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the render extra")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    replace_files(folder := tmp_path_factory.mktemp("site"), site_files(TOWN))
    with Site({"/town/": (folder / "index.html").read_bytes()}) as site:
        yield site


@pytest.fixture
def visit(browser):
    """Opens a page, which must fetch nothing else and raise no error."""
    pages, urls, requests, errors = [], [], [], []

    def visit(url, now="2027-03-03T12:00:00-05:00", width=1200, **options):
        page = browser.new_page(viewport={"width": width, "height": 700}, is_mobile=width < 500, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.clock.set_fixed_time(datetime.fromisoformat(now))
        page.goto(url)
        pages.append(page)
        urls.append(url)
        return page

    yield visit
    for page in pages:
        page.close()
    assert (requests, errors) == (urls, [])


def agenda(page):
    """The titles that show, by day."""
    return {
        section.get_attribute("data-day"): section.locator("h3 a:visible").all_inner_texts()
        for section in page.locator("section:visible").all()
    }


def test_an_export_searches_and_fits_a_phone(visit, tmp_path):
    path = tmp_path / "agenda.html"
    with path.open("w", encoding="utf-8", newline="") as file:
        write_events(EVENTS, file, "html")
    page = visit(path.as_uri(), now="2028-01-01T12:00:00Z", width=360, offline=True)
    titles = page.locator("h3:visible").all_inner_texts

    assert titles() == [event.title for event in EVENTS]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.fill("input", "leeds CAFE")
    assert (titles(), page.inner_text("output")) == (["Café Concert"], "1 event")
    assert page.locator("h2:visible").all_inner_texts() == ["Saturday, 6 March 2027"]
    page.fill("input", "torch")
    assert titles() == [EVENTS[1].title]
    page.fill("input", "")
    page.select_option("[name=city]", "York")
    assert titles() == [EVENTS[2].title]
    page.select_option("[name=category]", "music")
    assert (titles(), page.inner_text("output")) == ([], "0 events")
    assert page.title() == "Events"


@pytest.mark.parametrize("width", [1200, 320])
def test_the_published_agenda_and_its_filters(visit, town, width):
    page = visit(f"{town.url}/town/", width=width)
    everything = {
        "2027-03-03": ["Organ Recital", "River Prints"],
        "2027-03-04": ["Folk Night"],
        "2027-03-06": ["Print Workshop"],
        "2027-04-10": ["Spring Concert"],
    }
    assert agenda(page) == everything
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.title() == page.inner_text("h1") == "Millbrook Events"
    assert "Updated March 3, 2027" in page.inner_text("header")
    assert page.get_by_role("link", name="Subscribe", exact=True).get_attribute("href") == (
        f"webcal://{town.host}/town/events.ics"
    )
    assert page.inner_text("a.address") == f"{town.url}/town/events.ics"
    assert page.inner_text("h2").split() == ["Wednesday,", "March", "3,", "2027", "Today"]
    recital, prints, folk_night = page.locator("article").all()[:3]
    assert recital.locator(".clock").inner_text().split() == ["7:30", "PM"]
    assert recital.get_by_role("link", name="corn.example").get_attribute("href") == "https://corn.example/events"
    assert all(text in prints.inner_text() for text in ("Ongoing", "Until Sat, Mar 20"))
    assert "10:00" not in prints.inner_text() and "Cancelled" in folk_night.inner_text()

    page.select_option("[name=day]", label="This weekend")
    assert agenda(page) == {"2027-03-06": ["Print Workshop", "River Prints"]}
    page.select_option("[name=day]", label="Thu, Mar 4")
    assert agenda(page) == {"2027-03-04": ["Folk Night", "River Prints"]}
    page.select_option("[name=venue]", label="Corn Exchange")
    assert agenda(page) == {"2027-03-04": ["Folk Night"]}
    page.select_option("[name=category]", label="Education")
    assert agenda(page) == {} and page.get_by_text("No events match").is_visible()
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_text("5 events").wait_for()
    assert agenda(page) == everything
    page.select_option("[name=category]", label="Education")
    assert agenda(page) == {"2027-03-06": ["Print Workshop"]}


def test_an_old_agenda_moves_on_by_the_towns_clock(visit, town):
    page = visit(f"{town.url}/town/", now="2027-03-05T21:00:00-05:00", timezone_id="Asia/Tokyo")
    assert agenda(page) == {
        "2027-03-05": ["River Prints"],
        "2027-03-06": ["Print Workshop"],
        "2027-04-10": ["Spring Concert"],
    }
    assert page.locator("h2:visible").first.inner_text().split() == ["Friday,", "March", "5,", "2027", "Today"]
    assert page.locator("optgroup option").all_text_contents() == ["Sat, Mar 6", "Sat, Apr 10"]


def test_it_reads_without_scripts(browser, town):
    page = browser.new_page(java_script_enabled=False)
    page.goto(f"{town.url}/town/")
    assert agenda(page)["2027-03-03"] == ["Organ Recital", "River Prints"]
    assert page.locator("form").is_hidden()
    assert page.get_by_role("link", name="Subscribe", exact=True).get_attribute("href") == "events.ics"

import json
import os
import tomllib
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

import icalendar
import lxml.html
import pytest
from support.opensearch import elasticsearch_url  # noqa: F401
from support.sightings import page, show
from support.site import in_days

from eventspider.cli import main
from eventspider.items import CATEGORIES, Price, event_from_dict
from eventspider.storage import SourceRules, open_store

SITE = Path("site")
HALL = "https://hall.example/events"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, private_environment):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENTSPIDER_STORE", "events.db")


@pytest.fixture(params=["sqlite", "elasticsearch"])
def either_store(request, monkeypatch, folder):
    if request.param == "elasticsearch":
        monkeypatch.setenv("EVENTSPIDER_STORE", request.getfixturevalue("elasticsearch_url"))


def the_store():
    return open_store(os.environ["EVENTSPIDER_STORE"])


def concert(title="Marlow Quartet", days=9, clock="19:30", **fields):
    return show(title, f"{in_days(days)}T{clock}:00", **{"category": "music"} | fields)


def crawl(*pages):
    with the_store() as store:
        store.write(pages)
        store.consolidate()


def publish(*arguments):
    assert main(["publish", str(SITE), "--title", "Millbrook Events", *arguments]) == 0


def feed(name="events.ics"):
    return icalendar.Calendar.from_ical((SITE / name).read_bytes())


def titles(name="events.ics"):
    return [entry["summary"] for entry in feed(name).walk("VEVENT")]


def agenda():
    return lxml.html.fromstring((SITE / "index.html").read_text("utf-8"))


def test_every_file_has_the_listed_events(capsys):
    quiz = show("Quiz", str(in_days(2)), recurrence="FREQ=WEEKLY;COUNT=2", category="social")
    crawl(page(HALL, concert(), quiz, concert("Last Week", -7), concert("Wrongly Read", 4)))
    with the_store() as store:
        store.fix(next(event.id for event in store.events() if event.title == "Wrongly Read"), hidden=True)
    publish()
    listed = ["Quiz", "Quiz", "Marlow Quartet"]
    assert capsys.readouterr().err == "Published 3 events in site.\n"
    names = {"index.html", "events.ics", "events.json", *(f"{category}.ics" for category in CATEGORIES)}
    assert {path.name for path in SITE.glob("[!.]*")} == names
    assert titles() == agenda().xpath("//h3/a/text()") == listed
    assert [event_from_dict(one).title for one in json.loads((SITE / "events.json").read_bytes())] == listed
    assert (titles("music.ics"), titles("social.ics")) == (["Marlow Quartet"], ["Quiz", "Quiz"])


def test_feeds_have_a_name_and_a_refresh_interval():
    crawl(page(HALL, concert()))
    publish("--title", "Millbrook; Süd, <Events>", "--url", "https://town.example/events/index.html")
    lines = (SITE / "events.ics").read_text("utf-8").splitlines()
    name = r"Millbrook\; Süd\, <Events>"
    assert {f"NAME:{name}", f"X-WR-CALNAME:{name}", "URL:https://town.example/events/"} < set(lines)
    assert {"REFRESH-INTERVAL;VALUE=DURATION:PT6H", "X-PUBLISHED-TTL:PT6H"} < set(lines)
    assert f"X-WR-CALNAME:{name}: Music" in (SITE / "music.ics").read_text("utf-8")
    assert agenda().findtext(".//h1") == "Millbrook; Süd, <Events>"
    assert agenda().xpath("//a[contains(@class, 'feed')]/@href") == [
        f"webcal://town.example/events/{name}.ics" for name in ("events", "music")
    ]


def test_a_calendar_without_events_is_valid():
    crawl()
    publish()
    assert [component.name for component in feed().subcomponents] == ["VTIMEZONE"]
    assert json.loads((SITE / "events.json").read_bytes()) == []
    assert "No events are listed" in agenda().text_content()


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_today_is_the_events_own(zone):
    today = datetime.now(ZoneInfo(zone)).date()
    yesterday = today - timedelta(days=1)
    exhibition = show("River Prints", str(today - timedelta(days=30)), end=str(today + timedelta(days=5)))
    crawl(page(HALL, show("Fair", str(today), timezone=zone), show("Over", str(yesterday), timezone=zone), exhibition))
    publish()
    assert agenda().xpath("//section/@data-day") == agenda().xpath("//header//time/@datetime") == [str(today)]
    assert agenda().xpath("//h3/a/text()") == ["Fair", "River Prints"]


@pytest.mark.parametrize(
    ("locale", "day", "clock", "price", "subscribe"),
    [
        ("en-US", "Saturday, March 6, 2077", "7:30 PM", "€12.50", "Subscribe"),
        ("en_GB", "Saturday, 6 March 2077", "19:30", "€12.50", "Subscribe"),
        ("de_DE.UTF-8", "Samstag, 6. März 2077", "19:30", "12,50 €", "Abonnieren"),
        ("fi", "lauantai 6. maaliskuuta 2077", "19.30", "12,50 €", "Subscribe"),
    ],
)
def test_locales(locale, day, clock, price, subscribe):
    crawl(page(HALL, show(start="2077-03-06T19:30:00", price=Price(min=12.5, max=12.5, currency="EUR"))))
    publish("--locale", locale)
    paths = ("//section/h2", "//*[@class='clock']", "//*[@class='facts']/li", "//header//a")
    shown = [" ".join(agenda().xpath(path)[0].text_content().split()) for path in paths]
    assert shown == [day, clock, price, subscribe]


def test_every_language_has_every_word():
    languages = tomllib.loads(files("eventspider.formats.agenda").joinpath("words.toml").read_text("utf-8"))
    slots = lambda words: {key: "{}" in word for key, word in words.items()}  # noqa: E731
    assert not set(languages["en"]) & set(dir(dict))  # the template would show the method of that name
    for words in languages.values():
        assert slots(words) == slots(languages["en"]) and set(words["categories"]) == set(CATEGORIES)


@pytest.mark.parametrize("arguments", [["--locale", "klingon"], ["--locale", ""], ["--url", "town.example"]])
def test_a_bad_option_is_named(arguments, capsys):
    with pytest.raises(SystemExit):
        publish(*arguments)
    assert f"{arguments[0]}: {arguments[1]!r} is not a" in capsys.readouterr().err


def test_a_missing_store_or_a_page_of_the_users_stops_it(capsys):
    SITE.mkdir()
    (SITE / "index.html").write_text("The town's home page")
    assert main(["publish", "site"]) == 1
    assert "events.db" in capsys.readouterr().err
    crawl(page(HALL, concert()))
    assert main(["publish", "site"]) == 1
    assert "index.html was not written by" in capsys.readouterr().err
    assert [path.read_text() for path in SITE.iterdir()] == ["The town's home page"]


def test_no_file_has_a_feeds_address_a_login_or_a_local_path():
    own_page = "https://hall.example/events/feed-the-ducks"
    crawl(
        page("https://cal.example/SECRET1", concert("Choir", 3, method="feed")),
        page("https://cal.example/SECRET2", concert("Feed the Ducks", method="feed", confidence=0.3)),
        page(own_page, concert("Feed the Ducks", url=own_page, ticket_url="https://me:SECRET3@shop.example/")),
        page("file:///home/SECRET4/flyer.html", concert("Jumble Sale", 20)),
    )
    publish()
    assert [path.name for path in SITE.glob("[!.]*") if "SECRET" in path.read_text("utf-8")] == []
    links = [entry.get("url") for entry in feed().walk("VEVENT")]
    assert links == ["https://cal.example/", own_page, None]
    assert agenda().xpath("//h3/a/@href") == links[:2]


def test_each_source_is_credited_by_its_name(either_store):
    with the_store() as store:
        store.set_rules({"hall.example": SourceRules(name="Corn Hall"), "library.example": SourceRules(name="Library")})
    guide = "https://guide.example/march"
    crawl(
        page(HALL, concert(confidence=0.95)),
        page(guide, concert()),
        page("https://cal.example/SECRET", concert(method="feed", confidence=0.3), site="library.example"),
    )
    publish()
    assert main(["events", "-O", "export.html"]) == 0
    for shown in (agenda(), lxml.html.parse("export.html")):
        credits = {link.text: link.get("href") for link in shown.xpath("//*[@class='credit']/a")}
        assert credits == {"Corn Hall": HALL, "guide.example": guide, "Library": "https://library.example/"}
        assert shown.xpath("//footer/ul[last()]//a/text()") == ["Corn Hall", "guide.example", "Library"]


def test_sequence_and_last_modified_rise_when_an_event_changes(either_store):
    def versions(name="events.ics"):
        return {entry["uid"]: (entry["sequence"], entry["last-modified"].dt) for entry in feed(name).walk("VEVENT")}

    def night(number, **changes):
        crawl(page(HALL, concert(**changes), concert("Organ Recital", 30), night=number))
        publish()
        return versions()

    history = [night(0)]
    changing, steady = history[0]
    first_feed = (SITE / "events.ics").read_bytes()
    night(1)
    assert (SITE / "events.ics").read_bytes() == first_feed
    history += [night(2, clock="20:00"), night(3, clock="20:00", status="cancelled")]
    assert main(["fix", changing, "--set", "title=Marlow Quintet"]) == 0
    publish()
    history.append(versions())

    sequences, times = zip(*(one[changing] for one in history), strict=True)
    assert sequences == (0, 1, 2, 3) and list(times) == sorted(set(times))
    assert {one[steady] for one in history} == {history[0][steady]}
    assert main(["events", "-O", "site/export.ics"]) == 0
    assert versions("music.ics") == versions("export.ics") == history[-1]


def test_an_added_event_is_published_without_credit():
    crawl()
    assert main(["add", "--title", "Jumble Sale", "--start", f"{in_days(3)}T10:00", "--place", "Scout Hut"]) == 0
    publish()
    (entry,) = feed().walk("VEVENT")
    assert (entry["summary"], entry["location"], entry["sequence"]) == ("Jumble Sale", "Scout Hut", 0)
    assert agenda().xpath("//article//h3/text()") == ["Jumble Sale"] and not agenda().xpath("//article//a")

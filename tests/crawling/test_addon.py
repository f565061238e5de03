import pytest
from scrapy.settings import Settings
from support.apis import json_reply, records
from support.host_project import SPIDER, run_host_spider
from support.site import Reply, Site, event_page
from support.venues import ACTS, venue

from eventspider import Addon
from eventspider.crawling.config import check_command_line
from eventspider.errors import EventspiderError
from eventspider.storage import open_store


def test_an_existing_spider_keeps_its_items_and_settings_and_gains_events(tmp_path):
    with Site(venue(ACTS[:2])) as site:
        done, items = run_host_spider(site.url, tmp_path)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    headings = sorted(item["heading"] for item in items if set(item) == {"heading"})
    assert headings == sorted(["Corn Exchange", "About", "What's on", *ACTS[:2]])
    assert sorted(item["title"] for item in items if "heading" not in item) == sorted(ACTS[:2] * 2)
    assert "/robots.txt" not in site.requests and site.headers[0]["User-Agent"].startswith("Scrapy")
    assert list(tmp_path.glob("*.db")) == []


def test_an_existing_spiders_json_is_read_and_nothing_more_is_fetched(tmp_path):
    spider = f"{SPIDER}\n    def parse(self, response):\n        pass\n"
    with Site({"/": json_reply({"events": records([(ACTS[0], 3), (ACTS[1], 4)]), "next": "/?page=2"})}) as site:
        _, items = run_host_spider(site.url, tmp_path, spider=spider)
    assert [item["title"] for item in items] == list(ACTS[:2]) and site.requests == ["/"]


@pytest.mark.parametrize("body", ["raise KeyError('mine')", "yield {'heading': 1}; raise KeyError('mine')"])
@pytest.mark.parametrize("keyword", ["def", "async def"])
def test_a_callback_that_raises_loses_neither_its_error_nor_the_page_s_events(tmp_path, keyword, body):
    spider = f"{SPIDER}\n    {keyword} parse(self, response):\n        {body}\n"
    with Site({"/": event_page(ACTS[0])}) as site:
        done, items = run_host_spider(site.url, tmp_path, spider=spider)
    assert [item["title"] for item in items if "heading" not in item] == [ACTS[0]]
    assert "KeyError: 'mine'" in done.stderr and "'spider_exceptions/KeyError': 1" in done.stderr


def test_an_errback_s_items_are_kept_after_a_failed_download(tmp_path):
    spider = SPIDER.replace("Request(self.url)", "Request(self.url, errback=lambda failure: [{'failed': True}])")
    with Site({"/": Reply(delay=3)}) as site:
        done, items = run_host_spider(site.url, tmp_path, {"DOWNLOAD_TIMEOUT": 0.2, "RETRY_TIMES": 0}, spider)
    assert items == [{"failed": True}] and "spider_exceptions" not in done.stderr


@pytest.mark.parametrize("reactor", [{}, {"TWISTED_REACTOR": "twisted.internet.selectreactor.SelectReactor"}])
def test_with_a_store_the_events_are_kept(tmp_path, reactor):
    with Site(venue(ACTS[:2])) as site:
        done, _ = run_host_spider(site.url, tmp_path, reactor, EVENTSPIDER_STORE="kept.db")
    assert "Traceback" not in done.stderr, done.stderr
    with open_store(str(tmp_path / "kept.db")) as store:
        assert sorted(event.title for event in store.events()) == sorted(ACTS[:2])


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("EVENTSPIDER_TIME_ZONE", "UTC", "did you mean EVENTSPIDER_TIMEZONE"),
        ("EVENTSPIDR_STORE", "a.db", "did you mean EVENTSPIDER_STORE"),
        ("eventspider_store", "a.db", "did you mean EVENTSPIDER_STORE"),
        ("EVENTSPIDER_COLOUR", "red", "unknown setting EVENTSPIDER_COLOUR: the settings are"),
        ("EVENTSPIDER_MAX_PAGES", "many", "EVENTSPIDER_MAX_PAGES must be a whole number of 1 or more, not 'many'"),
        ("EVENTSPIDER_MIN_CONFIDENCE", "80", "EVENTSPIDER_MIN_CONFIDENCE must be a number from 0 to 1"),
        ("EVENTSPIDER_READ_TIMEOUT", "0", "EVENTSPIDER_READ_TIMEOUT must be seconds above 0"),
        ("EVENTSPIDER_TIMEZONE", "Berlin", "unknown time zone 'Berlin'"),
        ("EVENTSPIDER_DATE_ORDER", "european", "unknown date order"),
        ("EVENTSPIDER_MODELS", "nowhere", "nowhere is not a folder"),
    ],
)
def test_a_bad_setting_is_named(name, value, message):
    with pytest.raises(EventspiderError, match=message):
        Addon().update_settings(Settings({name: value}))


def test_a_misspelt_environment_variable_is_named_and_a_foreign_one_is_left_alone(monkeypatch):
    monkeypatch.setenv("EVENTSPIDER_SERVICE_PORT", "6800")
    Addon().update_settings(Settings())
    monkeypatch.setenv("EVENTSPIDER_STOR", "a.db")
    with pytest.raises(EventspiderError, match="variable EVENTSPIDER_STOR: did you mean EVENTSPIDER_STORE"):
        Addon().update_settings(Settings())


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("MAX_PAGES", "3", "did you mean EVENTSPIDER_MAX_PAGES"),
        ("DOWNLOAD_DELY", "3", "did you mean DOWNLOAD_DELAY"),
        ("user_agent", "me", "did you mean USER_AGENT"),
        ("DOWNLOAD_DELAY", "3s", "DOWNLOAD_DELAY must be a number, not '3s'"),
        ("ROBOTSTXT_OBEY", "yes", "ROBOTSTXT_OBEY must be true or false, not 'yes'"),
    ],
)
def test_a_slip_on_the_command_line_is_named(name, value, message):
    sound = {"PLAYWRIGHT_MAX_CONTEXTS": "2", "DOWNLOAD_DELAY": "0.5", "EVENTSPIDER_MAX_PAGES": "3", "MY_OWN": "1"}
    check_command_line(Settings(sound, "cmdline"))
    with pytest.raises(EventspiderError, match=message):
        check_command_line(Settings(sound | {name: value}, "cmdline"))


def test_a_setting_beats_the_environment_which_beats_the_default(monkeypatch):
    monkeypatch.setenv("EVENTSPIDER_MAX_PAGES", "7")
    monkeypatch.setenv("EVENTSPIDER_MAX_DEPTH", "7")
    settings = Settings({"EVENTSPIDER_MAX_DEPTH": 2, "EVENTS_TOPIC": "the host's own"})
    Addon().update_settings(settings)
    values = [settings.getint(f"EVENTSPIDER_{name}") for name in ("MAX_DEPTH", "MAX_PAGES", "HORIZON_DAYS")]
    assert values == [2, 7, 365]

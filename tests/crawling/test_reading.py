"""The downloader middleware, watched by small extensions inside a real crawl."""

from collections import Counter

from support.host_project import run_host_spider
from support.site import Site, crawl, event_page, links, page
from support.venues import ACTS, venue

SLOW_READER = """
import os, time
from eventspider.extraction.wrappers import WrapperReader

class Probe:
    def __init__(self):
        read = WrapperReader.read_html
        def slowly(self, html, url, *rest):
            if "/events/" in url:
                deadline = time.monotonic() + 60
                while not os.path.exists("all-fetched"):
                    assert time.monotonic() < deadline, "downloads stood still"
                    time.sleep(0.02)
            if url.endswith("/poison"):
                raise ZeroDivisionError
            return read(self, html, url, *rest)
        WrapperReader.read_html = slowly
"""
TEACHER = """
from eventspider.consolidation.induction import Learned
from eventspider.signals import page_read, wrappers_learned

class Probe:
    @classmethod
    def from_crawler(cls, crawler):
        def teach(record):
            if record.url.endswith("/e/1"):
                crawler.signals.send_catch_log(wrappers_learned, learned=Learned(record.site, [], [record.url]))
        crawler.signals.connect(teach, page_read, weak=False)
        return cls()
"""


def probe(folder, source):
    (folder / "probe.py").write_text(source)
    return {"EXTENSIONS": '{"probe.Probe": 0}', "CONCURRENT_REQUESTS_PER_DOMAIN": 4}


def test_downloads_go_on_while_a_page_is_being_read(tmp_path):
    paths = [f"/events/{number}" for number in range(3)]

    def answer(path):
        if set(paths) <= set(site.requests):
            (tmp_path / "all-fetched").touch()
        return event_page(ACTS[paths.index(path)])

    with Site({"/": page("Hall", links(*paths))} | dict.fromkeys(paths, answer)) as site:
        result = crawl(site.url, tmp_path, probe(tmp_path, SLOW_READER) | {"DOWNLOAD_DELAY": 0.2})
    assert result.titles == set(ACTS[:3])


def test_a_fault_in_extraction_costs_one_page(tmp_path):
    with Site({"/": page("Hall", links("/poison", "/e")), "/poison": page("?"), "/e": event_page(ACTS[0])}) as site:
        done, items = run_host_spider(site.url, tmp_path, probe(tmp_path, SLOW_READER))
    assert "/poison: reading failed: ZeroDivisionError" in done.stderr
    assert {"heading": "?"} in items and any(item.get("title") == ACTS[0] for item in items)


def test_a_page_that_a_new_wrapper_asks_for_is_read_again_once(tmp_path):
    with Site(venue(ACTS[:2])) as site:
        result = crawl(site.url, tmp_path, probe(tmp_path, TEACHER))
    assert [path for path, count in Counter(site.requests).items() if count > 1] == ["/e/1"]
    assert site.requests.count("/e/1") == 2 and "Found 2 events on 5 pages" in result.log


def test_reading_a_page_again_does_not_repeat_a_host_spiders_items(tmp_path):
    with Site(venue(ACTS[:2])) as site:
        _, items = run_host_spider(site.url, tmp_path, probe(tmp_path, TEACHER))
    assert site.requests.count("/e/1") == 2 and items.count({"heading": ACTS[1]}) == 1

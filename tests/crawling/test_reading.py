"""The downloader middleware, watched by small extensions inside a real crawl."""

from collections import Counter

from support.host_project import run_host_spider
from support.site import Site, crawl, event_page, links, page, wait_until
from support.venues import ACTS, venue

SLOW_READER = """
import os, re, time
from eventspider.crawling import reading
from eventspider.crawling.unchanged.packing import parse_and_pack

def read_oddly(task):
    while "/events/" in task.url and not os.path.exists("all-fetched"):
        time.sleep(0.02)
    if task.url.endswith("/poison"):
        raise ZeroDivisionError
    if task.url.endswith("/endless"):
        re.match("(a+)+b", "a" * 99)
    if task.url.endswith("/crash"):
        os._exit(9)
    return parse_and_pack(task)

class Probe:
    def __init__(self):
        reading.parse_and_pack = read_oddly
"""
TEACHER = """
from eventspider.site.wrappers.learning import Learned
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


def test_a_page_that_takes_too_long_or_kills_its_reader_costs_only_itself(tmp_path):
    pages = {"/": page("Hall", links("/endless", "/crash")), "/endless": page("?"), "/crash": page("?")}
    with Site(pages | {"/robots.txt": "Sitemap: /map.txt", "/e": event_page(ACTS[0])}) as site:
        site.pages["/map.txt"] = lambda path: wait_until(lambda: {*pages} <= {*site.requests}) or f"{site.url}/e"
        result = crawl(site.url, tmp_path, probe(tmp_path, SLOW_READER) | {"EVENTSPIDER_READ_TIMEOUT": 8})
    assert "/endless: reading it takes more than 8 seconds" in result.log
    assert "/crash: the process that read it was killed" in result.log
    assert (result.titles, result.stats["eventspider/pages/skipped"]) == ({ACTS[0]}, 2)


def test_a_page_that_a_new_wrapper_asks_for_is_read_again_once(tmp_path):
    with Site(venue(ACTS[:2])) as site:
        result = crawl(site.url, tmp_path, probe(tmp_path, TEACHER))
    assert [path for path, count in Counter(site.requests).items() if count > 1] == ["/e/1"]
    assert site.requests.count("/e/1") == 2 and "Found 2 events on 5 pages" in result.log


def test_reading_a_page_again_does_not_repeat_a_host_spiders_items(tmp_path):
    with Site(venue(ACTS[:2])) as site:
        _, items = run_host_spider(site.url, tmp_path, probe(tmp_path, TEACHER))
    assert site.requests.count("/e/1") == 2 and items.count({"heading": ACTS[1]}) == 1


def test_readers_are_added_while_pages_wait_up_to_the_setting(tmp_path):
    paths = [f"/events/{number}" for number in range(70)]

    def answer(path):
        if len(site.requests) > 50:
            (tmp_path / "all-fetched").touch()
        return page("Hall")

    settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": 70, "CONCURRENT_REQUESTS": 70, "EVENTSPIDER_READERS": 2}
    with Site({"/": page("Hall", links(*paths))} | dict.fromkeys(paths, answer)) as site:
        stats = crawl(site.url, tmp_path, probe(tmp_path, SLOW_READER) | settings).stats
    assert (stats["eventspider/readers"], stats["eventspider/pages/none"]) == (2, 71)

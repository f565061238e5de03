"""The item pipelines in real crawler processes, with the store or the crawler failing."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.opensearch import request
from support.site import wait_until

from eventspider.storage import Writer, open_store

HERE = Path(__file__).parent


@pytest.fixture
def start():
    processes = []

    def start(target, first, last, *settings):
        command = [sys.executable, HERE / "paced_crawl.py", str(first), str(last), f"EVENTSPIDER_STORE={target}"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(HERE.parent), *sys.path])}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        processes.append(subprocess.Popen([*command, *settings], env=environment, text=True, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def finish(process):
    return json.loads(process.communicate("go on\n", timeout=180)[0])


def stored(store):
    return len(list(store.sightings()))


def assert_whole(store, pages):
    sources = {event.title: len(event.sources) for event in store.events()}
    assert sources == {f"Talk {number}": 1 for number in range(pages)} | {
        "Marlow Quartet": pages,
        "The spider's own": 1,
    }


def test_events_are_consolidated_during_the_crawl_and_at_its_end(start, store, target):
    crawler = start(target, 0, 10, "EVENTSPIDER_CONSOLIDATE_INTERVAL=0.1")
    wait_until(lambda: len(list(store.events())) == 6)
    stats = finish(crawler)
    assert_whole(store, 10)
    assert (stats["eventspider/store/pages"], stats["eventspider/store/sightings"]) == (10, 21)


def test_a_killed_crawler_keeps_what_it_wrote_and_the_next_completes_it(start, store, target):
    crawler = start(target, 0, 10)
    wait_until(lambda: stored(store) == 10)
    crawler.kill()
    crawler.wait()
    assert store.consolidate().events == 6
    ids = {event.id for event in store.events()}
    finish(start(target, 0, 10))
    assert_whole(store, 10)
    assert ids < {event.id for event in store.events()}


def test_two_crawlers_create_and_share_one_store(start, target):
    crawlers = [start(target, *pages, "EVENTSPIDER_CONSOLIDATE_INTERVAL=0.1") for pages in [(0, 60), (30, 90)]]
    for crawler in crawlers:
        crawler.stdin.write("go on\n")
        crawler.stdin.flush()
    assert [json.loads(crawler.stdout.read()).get("eventspider/store/error") for crawler in crawlers] == [None, None]
    with open_store(target) as store:
        assert_whole(store, 90)


def test_the_server_goes_down_mid_crawl(start, gateway, elasticsearch_url):
    crawler = start(gateway.url, 0, 10)
    with open_store(elasticsearch_url) as store:
        wait_until(lambda: stored(store) == 10)
        gateway.stop()
        stats = finish(crawler)
        assert "cannot reach the server" in stats["eventspider/store/error"]
        assert (stats["finish_reason"], stored(store)) == ("finished", 10)
        gateway.start()
        finish(start(gateway.url, 0, 2))
        assert_whole(store, 10)


def test_a_store_that_turns_read_only_is_reported_and_nothing_is_lost(start, elasticsearch_url):
    settings = f"/{elasticsearch_url.rpartition('/')[2]}-*/_settings"
    with open_store(elasticsearch_url) as store:
        request("PUT", settings, {"index.blocks.write": True})
        crawler = start(elasticsearch_url, 0, 10)
        writer = Writer(store)
        wait_until(lambda: list(writer.folder.glob("*.json")))
        stats = finish(crawler)
        assert "is read-only" in stats["eventspider/store/error"]
        request("PUT", settings, {"index.blocks.write": None})
        writer.close()
        assert stored(store) == stats["eventspider/store/sightings"] >= 10

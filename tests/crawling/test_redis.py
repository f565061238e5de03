import json
import os
import pickle
import shutil
import subprocess
from collections import Counter
from contextlib import ExitStack

import pytest
from support.opensearch import elasticsearch_url  # noqa: F401
from support.site import Reply, RunningCrawl, Site, crawl, redirect, wait_until
from support.venues import ACTS, venue

from eventspider.storage import open_store

redis = pytest.importorskip("redis", reason="needs the redis extra")
pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")


@pytest.fixture
def server(tmp_path, free_port):
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(free_port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        assert any("ready to accept" in line.lower() for line in process.stdout)
        yield f"redis://127.0.0.1:{free_port}/0"
        process.terminate()


@pytest.fixture
def sites(tmp_path):
    with ExitStack() as stack:
        sites = [stack.enter_context(Site(venue(ACTS[at : at + 6]))) for at in (0, 6, 12)]
        (tmp_path / "sites.txt").write_text("\n".join(site.url for site in sites))
        yield sites


def start_two_workers(folder, sites, server, store):
    """The sites answer slowly until both workers have joined."""
    settings = {"EVENTSPIDER_REDIS_URL": server, "EVENTSPIDER_STORE": store, "CONCURRENT_REQUESTS": 1}
    pages = [site.pages for site in sites]
    for site in sites:
        site.pages = {path: Reply(html, delay=1) for path, html in site.pages.items()}
    workers = [RunningCrawl(None, folder, settings | {"USER_AGENT": name}, sites="sites.txt") for name in "AB"]
    wait_until(lambda: {"A", "B"} <= set(agents(sites)))
    for site, quick in zip(sites, pages, strict=True):
        site.pages = {path: Reply(html, delay=0.1) for path, html in quick.items()}
    return workers


def agents(sites):
    pairs = [pair for site in sites for pair in zip(site.requests, site.headers, strict=False)]
    return Counter(headers["User-Agent"] for path, headers in pairs if path != "/robots.txt")


def stored(target):
    with open_store(str(target)) as store:
        events = sorted((event.title, event.start, sorted(event.sources)) for event in store.events())
        return events, {site: (last["pages"], last["events"]) for site, (last, *_) in store.reports().items()}


@pytest.mark.parametrize("kind", ["sqlite", "elasticsearch"])
def test_two_workers_fetch_each_page_once_and_find_what_one_finds(tmp_path, sites, server, kind, request):
    store = request.getfixturevalue("elasticsearch_url") if kind == "elasticsearch" else tmp_path / "shared.db"
    results = [worker.wait() for worker in start_two_workers(tmp_path, sites, server, store)]
    assert all(result.returncode == 0 and "Traceback" not in result.log for result in results), results
    assert [(path, count) for site in sites for path in site.pages if (count := site.requests.count(path)) != 1] == []
    assert redis.Redis.from_url(server).keys() == []
    crawl(None, tmp_path, sites="sites.txt")
    assert stored(store) == stored(tmp_path / "events.db") and len(stored(store)[0]) == 18


def test_the_other_worker_finishes_when_one_is_killed_and_the_next_crawl_starts_afresh(tmp_path, sites, server):
    victim, survivor = start_two_workers(tmp_path, sites, server, tmp_path / "shared.db")
    victim.process.kill()
    victim.wait()
    client = redis.Redis.from_url(server)
    for roll in client.keys("*:workers") + client.keys("*:busy"):  # as if the leases had run out
        client.delete(roll)
    assert survivor.wait().returncode == 0
    assert crawl(None, tmp_path, {"EVENTSPIDER_REDIS_URL": server}, sites="sites.txt").titles == set(ACTS[:18])


def test_a_worker_that_loses_redis_keeps_what_it_found_and_ends_with_the_cause(tmp_path, server):
    pages = venue(ACTS[:3])

    def stop_redis(path):
        redis.Redis.from_url(server).shutdown(nosave=True)
        return pages[path]

    with Site(pages | {"/e/2": stop_redis}) as site:
        result = RunningCrawl(site.url, tmp_path, {"EVENTSPIDER_REDIS_URL": server}).wait()
    assert result.returncode == 1 and result.log.splitlines()[-1].startswith("eventspider: cannot use Redis at")
    assert len(stored(tmp_path / "events.db")[0]) == 3


class Intruder:
    def __reduce__(self):
        return os.mkdir, ("intruded",)


def test_requests_are_queued_as_json_and_a_pickle_is_not_run(tmp_path, server):
    client, pages, queued = redis.Redis.from_url(server), venue(ACTS[:3]), []

    def meddle(path):
        (counts,) = client.keys("*:counts")
        key = counts.replace(b":counts", b":requests")
        client.lpush(key, pickle.dumps(Intruder()))
        return pages[path]

    with (
        Site(pages | {"/whats-on": meddle, "/": redirect("/home"), "/home": pages["/"]}) as site,
        client.monitor() as monitor,
    ):
        result = crawl(site.url, tmp_path, {"EVENTSPIDER_REDIS_URL": server})
        client.echo("done")
        while (command := monitor.next_command()["command"]) != "ECHO done":
            queued += [command.split(" ", 2)[2]] if command.startswith("LPUSH") and "mkdir" not in command else []
    assert {f"{site.url}/home", f"{site.url}/e/2"} <= {json.loads(entry)["url"] for entry in queued}
    assert result.titles == set(ACTS[:3]) and "is ignored" in result.log and not (tmp_path / "intruded").exists()


def test_a_refused_login_is_one_line_without_the_password(tmp_path, server):
    with Site() as site:
        url = server.replace("//", "//nobody:hunter2@")
        result = RunningCrawl(site.url, tmp_path, {"EVENTSPIDER_REDIS_URL": url}).wait()
    assert result.returncode == 1 and result.log.startswith("eventspider: cannot use Redis at 127.0.0.1:")
    assert "hunter2" not in result.log and len(result.log.splitlines()) == 1

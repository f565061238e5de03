"""How long the desk's screens and actions take, over HTTP, on a store of generated events.

    python benchmarks/desk.py                                        # 50,000 events in SQLite
    python benchmarks/desk.py --store http://127.0.0.1:9200/bench    # a search server of your own

A store that is named is filled only if it is empty, and is left in place. All its events come from one crawl, which is
the worst case for the changes. One in ten is doubtful.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import takewhile
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from consolidation_duplicates import FIRST_DAY, sightings

from eventspider.items import day_of
from eventspider.storage import PageRecord, Query, Store, open_store
from eventspider.storage.backends.base import batches

REPEATS = 5


def fill(store: Store, size: int) -> None:
    shift, now = date.today() - FIRST_DAY, datetime.now(UTC)
    for batch in batches(takewhile(lambda pair: pair[0] < size, sightings(seed=2027)), 5_000):
        pages = defaultdict(list)
        for number, event in batch:
            start = event.start.replace(day_of(event.start), str(event.first_day + shift))
            pages[event.source_url].append(replace(event, start=start, confidence=0.9 if number % 10 else 0.3))
        store.write(PageRecord(url=url, fetched_at=now, events=events, complete=False) for url, events in pages.items())
    store.consolidate()


def measure(desk_url: str, event_id: str, other_id: str, site: str) -> dict[str, list[float]]:
    opener, seconds = build_opener(ProxyHandler({})), defaultdict(list)

    def request(name: str, path: str, form: dict[str, object] | None = None) -> str:
        began = time.perf_counter()
        with opener.open(desk_url + path, form and urlencode(form, doseq=True).encode()) as response:
            body = response.read().decode()
        seconds[name].append(time.perf_counter() - began)
        return body

    screens = {
        "sites": "",
        "one site": f"sites/{site}",
        "queue": "queue",
        "changes": "changes",
        "events": "events",
        "events, page 50": "events?page=50",
        "search without a match": "events?search=zzzz",
        "one event": f"events/{event_id}",
        "calendar": "calendar/index.html",
    }
    actions = {
        "accept": {"id": event_id},
        "hide": {"id": event_id},
        "correct": {"id": event_id, "title": "Another title"},
        "merge": {"id": [event_id, other_id]},
    }
    for _ in range(REPEATS):
        for name, path in screens.items():
            request(name, path)
        for name, form in actions.items():
            request(name, f"events/{name}", form)
            latest = re.findall(r'name="id" value="(\w+)"', request("history", "history"))[0]
            request("undo", "undo", {"id": latest})
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--events", type=int, default=50_000)
    parser.add_argument("--store", help="a temporary SQLite file by default")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        target = args.store or str(Path(folder, "events.db"))
        with open_store(target) as store:
            if not store.sites():
                fill(store, args.events)
            counts = store.counts()
            site = max(counts, key=counts.__getitem__)
            events = store.events(Query(start=date.today()))
            ids = next(events).id, next(events).id
            total = len(ids) + sum(1 for _ in events)
            print(f"{total:,} upcoming events of {len(counts):,} sites; in the queue: {store.review.counts()}")
        command = [sys.executable, "-m", "eventspider", "review", "--no-browser", "--store", target]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as desk:
            try:
                url = next(line.strip() for line in desk.stdout if line.strip().startswith("http://"))
                for name, seconds in measure(url, *ids, site).items():
                    print(f"{name:24} median {median(seconds):5.2f} s, slowest {max(seconds):5.2f} s")
            finally:
                desk.terminate()


if __name__ == "__main__":
    main()

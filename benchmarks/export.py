"""CPU time and peak memory of `eventspider events -O events.ics` on SQLite stores of generated events.

    python benchmarks/export.py 10000 100000

The events fall in the coming year, in towns of about 1,700 events with 25 venues each. Each has a zone, a place, links
and a price, and two in three have a description of up to 1,000 characters. One in 500 is a weekly series, so that on
every day there are occurrences to check for repeats.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import groupby, islice
from pathlib import Path
from random import Random

from consolidation_duplicates import DAYS, SYLLABLES, sightings

from eventspider.items import CATEGORIES, Event, Price, day_of
from eventspider.storage import open_store
from eventspider.storage.backends.base import batches
from eventspider.storage.listing import event_row
from eventspider.storage.revisions.log import first_revision
from eventspider.storage.rows import stamp
from eventspider.text.iso import Moment
from eventspider.text.urls import site_of

ZONES = ("Europe/Berlin", "Europe/London", "America/New_York", "America/Los_Angeles")
EVENTS_PER_SERIES = 500


def events() -> Iterator[Event]:
    random = Random(2027)
    now = stamp(datetime.now(UTC))
    for number, group in groupby(sightings(seed=2027), key=lambda pair: pair[0]):
        found = [event for _, event in group]
        event, zone = found[0], random.choice(ZONES)
        day = date.today() + timedelta(days=random.randrange(DAYS))
        start = Moment(day, datetime.fromisoformat(event.start).time() if event.start_time else None)
        prose = ", ".join(" ".join(random.choices(SYLLABLES, k=12)) for _ in range(random.randint(1, 22)))
        yield replace(
            event,
            start=start.iso(zone),
            end=Moment.of(start.wall + timedelta(hours=2)).iso(zone) if start.time else None,
            recurrence="FREQ=WEEKLY" if number % EVENTS_PER_SERIES == 0 else None,
            timezone=zone,
            description=prose[:1000] if number % 3 else None,
            category=random.choice(CATEGORIES),
            price=Price(min=10, max=random.choice([10, 25]), currency="EUR"),
            ticket_url=f"https://tickets.example/e/{number}",
            sources=[one.source_url for one in found],
            first_seen=now,
            last_seen=now,
        )


def fill(path: Path, size: int) -> None:
    """With the rows that consolidation would write, which is far quicker than running it."""
    with open_store(path) as store:
        for batch in batches(islice(events(), size), 1_000):
            rows = [event_row(one, day_of(one.start), [one.id], [site_of(one.source_url)], "listed") for one in batch]
            store.backend.put("events", rows)
            store.backend.put("revisions", map(first_revision, rows))


def export(store: Path, output: Path) -> tuple[float, float]:
    """The whole process's CPU seconds and peak MB."""
    process = subprocess.Popen([sys.executable, "-m", "eventspider", "events", "--store", store, "-O", output])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the export failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000])
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            store, output = Path(folder, "events.db"), Path(folder, "events.ics")
            fill(store, size)
            cpu, peak = export(store, output)
            print(
                f"{size:,} events: {cpu:.1f} s CPU, {peak:.0f} MB at the peak",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""Time and memory of `eventspider consolidate` on SQLite stores of generated sightings.

    python benchmarks/consolidation_scale.py 100000 1000000

The sightings fall in one year, so a store ten times as large has ten times as many on each day.
"""

from __future__ import annotations

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from consolidation_duplicates import sightings

from eventspider.storage import PageRecord, open_store
from eventspider.storage.backends.base import batches


def fill(path: Path, size: int) -> None:
    with open_store(path) as store:
        for batch in batches(islice(sightings(seed=2027), size), 5_000):
            pages = defaultdict(list)
            for _, event in batch:
                pages[event.source_url].append(event)
            now = datetime.now(UTC)  # a page may go on in the next batch, so none is complete
            store.write(
                PageRecord(url=url, fetched_at=now, events=events, complete=False) for url, events in pages.items()
            )


def consolidate(path: Path) -> tuple[float, resource.struct_rusage]:
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "eventspider", "consolidate", "--store", path])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("consolidation failed")
    return time.perf_counter() - began, usage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    first = None
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "events.db")
            began = time.process_time()
            fill(path, size)
            filling = time.process_time() - began
            wall, usage = consolidate(path)
            cpu = usage.ru_utime + usage.ru_stime
            first = first or (cpu, wall)
            print(
                f"{size:,} sightings: {cpu:.1f} s CPU ({cpu / first[0]:.1f}x), "
                f"{wall:.1f} s wall ({wall / first[1]:.1f}x), "
                f"{usage.ru_maxrss / 1024:.0f} MB; file {path.stat().st_size / 1e6:.0f} MB; "
                f"generated and stored in {filling:.0f} s CPU",
                flush=True,
            )


if __name__ == "__main__":
    main()

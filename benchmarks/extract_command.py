"""`eventspider extract` as a whole process: start-up, a second job, and memory on a longer archive.

    python benchmarks/extract_command.py ../shared/corpus/dev-events.jsonl.xz

Times are by the wall clock, so the machine should be otherwise idle.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from warcio import WARCWriter

from eventspider.training.data.records import read_records


def write_archive(path, records, count):
    """`count` pages. Each lap through the records is given hosts of its own."""
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for index, record in enumerate(islice(cycle(records), count)):
            url, body = record["url"].replace("://", f"://n{index // len(records)}.", 1), record["html"].encode()
            fields = {"WARC-Date": f"{record['fetched_at']}T12:00:00Z"}
            content_type = "text/html; charset=utf-8"
            writer.write_record(
                writer.create_warc_record(url, "resource", BytesIO(body), len(body), content_type, fields)
            )


def extract(*arguments):
    """Seconds, and the peak memory of one process in MB."""
    command = [sys.executable, "-m", "eventspider", "extract", *map(str, arguments)]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:  # a child's own rusage starts from its parent's size
            peak = max(peak, peak_memory(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - began, peak


def peak_memory(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--pages", type=int, default=2000, help="the archive's length; 0 measures start-up alone")
    parser.add_argument("--long", action="store_true", help="also store an archive ten times as long")
    args = parser.parse_args()
    records = list(read_records(args.files))
    with tempfile.TemporaryDirectory() as name:
        page, archive = Path(name, "page.html"), Path(name, "crawl.warc.gz")
        singles = sorted((record["html"] for record in records if record["kind"] == "single"), key=len)
        page.write_text(singles[len(singles) // 2], encoding="utf-8")
        before = sum(os.times()[2:4])
        seconds = median(extract(page)[0] for _ in range(5))
        print(f"one event page of median size: {seconds:.2f} s, {(sum(os.times()[2:4]) - before) / 5:.2f} s of CPU")
        if not args.pages:
            return
        write_archive(archive, records, args.pages)
        one, two = (extract(archive, "--jobs", jobs)[0] for jobs in (1, 2))
        print(f"{args.pages:,} pages: {one:.1f} s with one job, {two:.1f} s with two: {one / two:.2f} times as fast")
        for count in (args.pages, 10 * args.pages) if args.long else ():
            write_archive(archive, records, count)
            seconds, memory = extract(archive, "--store", Path(name, f"{count}.db"))
            print(f"{count:,} pages with --store: {seconds:.0f} s, {memory:.0f} MB")


if __name__ == "__main__":
    main()

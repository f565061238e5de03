"""Peak memory of a process that reads page after page, and the time and memory that the longest pages take.

    python benchmarks/reading_process.py ../shared/corpus/dev-*.jsonl.xz [--pages 20000]

Each figure comes from a new process, which is sent one page at a time, as in a crawl. Memory is Linux's peak resident
size of the whole process, with the models. Beside each stands the floor of speed.py, in a process of its own.
The files' pages are all read at least once, and repeated as often as needed.
"""

import argparse
import logging
import multiprocessing
import random
import re
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path

from eventspider.limits import MAX_TEXT_CHARACTERS
from eventspider.training.data.records import read_records

FIRST_COUNT = 2000
PIECES = 59_000
WORDS = "Winter Harbour Lantern Garden Velvet Ceilidh Recital Poetry Jazz Night Film Club Quiz Hall and of the at"
OPENING = '<html lang="en"><title>Events</title><h1>Jazz Night</h1><p>6 March 2027, 7:30pm</p><p>Corn Exchange</p>'


def floor(page):
    from parsel import Selector

    return len([" ".join(text.split()) for text in Selector(page["html"]).root.itertext()])


def read(page):
    """As for a store: with the page's votes for wrappers, and its copy. Gives the number of events."""
    from eventspider.extraction.options import Options
    from eventspider.site.recording import ReadTask, read_for_store
    from eventspider.training.data.records import fetch_time

    logging.disable()
    warnings.simplefilter("ignore")
    task = ReadTask(body=page["html"], url=page["url"], fetched_at=fetch_time(page), options=Options(), wrappers=[])
    result = read_for_store(task).result
    return result.skipped or len(result.events)


def measured(reader, page):
    """The reader's result, its CPU seconds, and the process's peak megabytes so far."""
    began = time.process_time()
    result = reader(page)
    seconds = time.process_time() - began
    return result, seconds, int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def in_new_process(reader, pages):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return [process.submit(measured, reader, page).result() for page in pages]


def compare_counts(pages, count):
    count = max(count, len(pages), FIRST_COUNT)
    floors, ours = (in_new_process(reader, islice(cycle(pages), count)) for reader in (floor, read))
    print("| pages read | floor, peak MB | peak MB |\n| --: | --: | --: |")
    for done in sorted({FIRST_COUNT, len(pages), count // 2, count}):
        print(f"| {done:,} | {floors[done - 1][2]:.0f} | {ours[done - 1][2]:.0f} |", flush=True)


def long_pages():
    """By name, bodies that come close to a limit."""
    choices = random.Random(0).choices
    room = MAX_TEXT_CHARACTERS - 10_000

    def words(count):
        return " ".join(choices(WORDS.split(), k=count))

    def day(number):
        return f"{date(2027, 1, 4) + timedelta(days=number):%d %B %Y}"

    return {
        "2 MB of digits in one run": "<p>" + "".join(choices("0123456789", k=room)),
        "2 MB of single digits": "<p>" + " ".join(choices("0123456789", k=room // 2)),
        "2 MB of prose": "<p>" + words(room)[:room],
        "59,000 pieces": "".join(f"<p>{words(4)}</p>" for _ in range(PIECES)),
        "59,000 pieces, every 100th a date": "".join(
            f"<p>{words(4) if number % 100 else day(number // 100)}</p>" for number in range(PIECES)
        ),
        "9,000 events": "".join(
            f'<li class="event"><h3><a href="/events/{row}">{words(3)}</a></h3>'
            f'<p class="date">{day(row // 20)}, 8pm</p>'
            f'<p class="venue">Corn Exchange, Leeds</p><p>Tickets £10</p><p>{words(4)}</p></li>'
            for row in range(9000)
        ),
    }


def compare_long_pages():
    """A short page comes first, which loads the models."""
    short = {"html": OPENING, "url": "https://arts.example/events", "fetched_at": "2026-12-01"}
    print("\n| page | floor, s | s | floor, peak MB | peak MB | events |\n| --- | --: | --: | --: | --: | --: |")
    for name, body in long_pages().items():
        pages = [short, short | {"html": OPENING + body}]
        (_, floor_seconds, floor_peak), (events, seconds, peak) = (
            in_new_process(reader, pages)[-1] for reader in (floor, read)
        )
        print(
            f"| {name} | {floor_seconds:.2f} | {seconds:.1f} | {floor_peak:.0f} | {peak:.0f} | {events} |", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--pages", type=int, default=4000, metavar="N")
    args = parser.parse_args()
    if args.files:
        compare_counts(list(read_records(args.files)), args.pages)
    compare_long_pages()


if __name__ == "__main__":
    main()

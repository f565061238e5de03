"""The CPU time of extraction, beside parsing alone and beside the libraries that one would assemble in its place.

    python benchmarks/speed.py ../shared/corpus/dev-events.jsonl.xz

docs/performance.md describes the method.
"""

import argparse
import gc
import logging
import random
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from parsel import Selector

import eventspider
from eventspider.extraction.options import Options
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.site.recording import ReadTask, read_for_store
from eventspider.site.wrappers.learning import learn_wrappers
from eventspider.storage import Writer, open_store
from eventspider.training.data.records import fetch_time, read_records

TURN = 20
"""Pages that one contender reads before the next has its turn, so that all meet the same load on the machine."""


def floor(page):
    """Parse, and take every text node with its white space collapsed."""
    return [" ".join(text.split()) for text in Selector(page["html"]).root.itertext()]


def by_models(page):
    return eventspider.extract(page["html"], page["url"], fetch_time(page))


def by_wrappers(wrappers, checks, page):
    """The page's record for a store, without its copy."""
    site = page["site"]
    task = ReadTask(
        body=page["html"],
        url=page["url"],
        fetched_at=fetch_time(page),
        options=Options(),
        site=site,
        wrappers=wrappers.get(site, []),
        keeps_copy=False,
    )
    return read_for_store(task, checks).record


def assembled_stack(page):
    """Markup, creation date and the dates in the visible text. It finds neither titles nor places."""
    import extruct
    import htmldate
    from dateparser.search import search_dates

    text = " ".join(" ".join(Selector(page["html"]).xpath("//body//text()[not(parent::script)]").getall()).split())
    markup = extruct.extract(page["html"], page["url"], syntaxes=["json-ld", "microdata"], errors="ignore")
    return markup, htmldate.find_date(page["html"], url=page["url"], original_date=True), search_dates(text)


def race(pages, *contenders):
    """For each contender, each page's (milliseconds, result)."""
    forget_texts()
    laps = [[] for _ in contenders]
    for at in range(0, len(pages), TURN):
        for lap, contender in zip(laps, contenders, strict=True):
            lap += [timed(contender, page) for page in pages[at : at + TURN]]
    return laps


def timed(contender, page):
    began = time.process_time()
    result = contender(page)
    return 1000 * (time.process_time() - began), result


def forget_texts():
    """Empty the bounded caches, which would remember these very pages. Models and patterns stay loaded."""
    modules = [module for name, module in sys.modules.items() if name.startswith("eventspider")]
    for value in [value for module in modules for value in vars(module).values()]:
        if hasattr(value, "cache_clear") and value.cache_parameters()["maxsize"]:
            value.cache_clear()
    gc.collect()
    gc.freeze()  # a crawl does not hold a corpus for the collector to go through


def learned_wrappers(pages):
    """By site, the wrappers that one crawl of `pages` leaves in a store."""
    with tempfile.TemporaryDirectory() as folder, open_store(str(Path(folder, "events.db")), create=True) as store:
        writer = Writer(store)
        writer.write([replace(by_wrappers({}, WrapperChecks(), page), events=[]) for page in pages])
        writer.close()
        return {learned.site: learned.wrappers for learned in learn_wrappers(store, {page["site"] for page in pages})}


def print_row(name, floors, laps, wanted=lambda result: True):
    pairs = [(base, cost) for (base, _), (cost, result) in zip(floors, laps, strict=True) if wanted(result)]
    if pairs:
        base, cost = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
        print(f"| {name} | {len(pairs)} | {base:.2f} | {cost:.1f} | {cost / base:.1f} |", flush=True)


def compare_extraction(pages):
    wrappers = learned_wrappers(pages)  # this also loads everything that the pages need
    print("| | pages | floor, ms | ms | times the floor |\n| --- | --: | --: | --: | --: |")
    floors, modelled = race(pages, floor, by_models)
    print_row("`extract()`, all pages", floors, modelled)
    for kind, name in (("single", "one event"), ("multi", "a list"), ("none", "no event")):
        print_row(f"… that give {name}", floors, modelled, lambda result, kind=kind: result.kind == kind)
    checks = WrapperChecks()
    covered = [page for page in pages if wrappers[page["site"]] and by_wrappers(wrappers, checks, page).wrapper]
    floors, wrapped = race(covered, floor, partial(by_wrappers, wrappers, WrapperChecks()))
    print_row("a wrapped page", floors, wrapped, lambda outcome: outcome.votes is None)
    print_row("… with those that the models read too", floors, wrapped)
    print_row("… all of these by `extract()`", *race(covered, floor, by_models))


def compare_stack(pages, count):
    sample = random.Random(0).sample(pages, min(count, len(pages)))
    assembled_stack({"url": "https://hall.example/", "html": "<html><body><p>On 6 March 2027</p></body></html>"})
    ours, theirs = (sum(cost for cost, _ in lap) / len(sample) for lap in race(sample, by_models, assembled_stack))
    print(
        f"\n{len(sample)} random pages: the assembled stack takes {theirs:.0f} ms a page and `extract()` {ours:.1f} ms,"
    )
    print(f"which is {theirs / ours:.0f} times as fast.")


def programme(count):
    names = ["Winter", "Harbour", "Lantern", "Midnight", "Garden", "Northern", "Velvet"]
    shows = ["Ceilidh", "Recital", "Poetry Slam", "Jazz Night", "Film Club", "Quiz"]
    rows = "".join(
        f'<li class="event"><h3><a href="/events/{row}">{names[row % 7]} {shows[row % 6]} No. {row}</a></h3>'
        f'<p class="date">{date(2027, 1, 4) + timedelta(days=row // 4):%A %d %B %Y}, 7:30pm</p>'
        f'<p class="venue">Corn Exchange, Leeds</p><p>Tickets £{10 + row % 20}</p></li>'
        for row in range(count)
    )
    html = f"""<html lang="en-GB"><title>What's on | Leeds Arts</title><nav><a href="/">Home</a></nav>
        <main><h1>Upcoming events</h1><ul>{rows}</ul></main><footer>© Leeds Arts</footer>"""
    return {"html": html, "url": "https://arts.example/events", "fetched_at": "2026-12-25"}


def compare_lengths(short=100, long=1000):
    pages = [programme(short), programme(long)]
    rounds = [race(pages, by_models)[0] for _ in range(5)]
    print()
    for index, count in enumerate((short, long)):
        cost = median(laps[index][0] for laps in rounds)
        print(f"A list of {count:,} rows: {len(rounds[0][index][1].events):,} events in {cost:.0f} ms.")
    print(f"The longer one costs {median(laps[1][0] / laps[0][0] for laps in rounds):.1f} times as much.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--stack", type=int, default=40, metavar="N", help="pages for the assembled stack; 0 for none")
    args = parser.parse_args()
    logging.disable()
    warnings.simplefilter("ignore")
    pages = list(read_records(args.files))
    compare_extraction(pages)
    compare_lengths()
    if args.stack:
        compare_stack(pages, args.stack)


if __name__ == "__main__":
    main()

"""Precision and number of events by markup, raw extraction, consolidation and wrappers: the paper's Figure 13.

    python benchmarks/figure13.py ../shared/corpus/{dev,train}-events.jsonl.xz --folds FOLDER

Only sites with ten or more pages count. They are read blind, by models that never saw them: FOLDER, written by
`eventspider train --folds`, names a model for each training site, and the other sites get the bundled one.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from wrappers import SiteReader

from eventspider.consolidation import clusters_of
from eventspider.consolidation.voting import merge_cluster
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.read import read
from eventspider.storage import open_store
from eventspider.training.data.records import fetch_time, read_records, strip_markup
from eventspider.training.evaluate.folds import unseen_models
from eventspider.training.evaluate.measure import judge

FEWEST_PAGES = 10
MARKUP, RAW, SOURCES, WRAPPERS = "markup (as served)", "raw extraction", "two or more sources", "wrappers"
RAW_THERE, COMBINED = "raw, on the wrapped pages", "wrappers, else raw"
ROWS = (MARKUP, RAW, SOURCES, WRAPPERS, RAW_THERE, COMBINED)


@dataclass
class Row:
    """One site's part in a row of the table."""

    events: int = 0
    pages: int = 0
    marks: list = field(default_factory=list)
    """For each labelled page, the verdicts on its events."""

    def add(self, page, events):
        self.events += len(events)
        self.pages += bool(events)
        if events and page["labelled_by"] == "model" and (verdicts := judge([e.to_dict() for e in events], page)):
            self.marks.append(list(verdicts.values()))

    def precision(self, name):
        return fmean(fmean(verdict[name] for verdict in verdicts) for verdicts in self.marks)


def measure_site(pages, models):
    options, rows = Options(models=models), defaultdict(Row)
    random.Random(0).shuffle(pages)
    blind = [page | {"html": strip_markup(page["html"])} for page in pages]
    responses = (RawResponse(page["html"], page["url"], fetch_time(page)) for page in blind)
    raw = [read(response, Context(options)).result.events for response in responses]
    by_wrappers = wrapped_events(blind, options)
    for page, events, confirmed, wrapped in zip(pages, raw, confirmed_events(raw), by_wrappers, strict=True):
        rows[MARKUP].add(page, marked_events(page, options))
        rows[RAW].add(page, events)
        rows[SOURCES].add(page, confirmed)
        rows[WRAPPERS].add(page, wrapped)
        rows[RAW_THERE].add(page, events if wrapped else [])
        rows[COMBINED].add(page, wrapped or events)
    return dict(rows)


def marked_events(page, options):
    if "Event" not in page["html"] or strip_markup(page["html"]) == page["html"]:
        return []
    events = read(RawResponse(page["html"], page["url"], fetch_time(page)), Context(options)).result.events
    return [event for event in events if event.method == "markup"]


def confirmed_events(pages_events):
    """For each page, the merged form of those of its events that another page lists too."""
    merged = {}
    for cluster in clusters_of(event for events in pages_events for event in events):
        if len({sighting.event.source_url for sighting in cluster}) > 1:
            merged |= dict.fromkeys((id(sighting.event) for sighting in cluster), merge_cluster(cluster))
    return [[merged[id(event)] for event in events if id(event) in merged] for events in pages_events]


def wrapped_events(pages, options):
    """For each page, what the wrappers that one crawl of the site leaves read there."""
    with tempfile.TemporaryDirectory() as folder, open_store(str(Path(folder, "events.db")), create=True) as store:
        reader = SiteReader(store, pages[0]["site"], options)
        reader.crawl(pages, 1, random.Random(0))
    recorded = (reader.read(page, reader.wrappers) for page in pages)
    return [one.result.events if one.record.wrapper else [] for one in recorded]


def large_sites(path):
    sites = defaultdict(list)
    for record in read_records([path]):
        sites[record["site"]].append(record)
    return {site: pages for site, pages in sites.items() if len(pages) >= FEWEST_PAGES}


def print_table(title, sites):
    print(f"\n{title}: {len(sites)} sites\n")
    print("| | events | pages | title+date precision | title+date+place | judged: events, pages, sites |")
    print("| --- | --: | --: | --: | --: | --: |")
    for name in ROWS:
        rows = [site[name] for site in sites]
        judged = [row for row in rows if row.marks]
        marks = [verdicts for row in judged for verdicts in row.marks]
        precisions = [
            f"{100 * fmean(row.precision(figure) for row in judged):.1f}%" if judged else "-"
            for figure in ("title+date", "event")
        ]
        counts = (f"{sum(row.events for row in rows):,}", f"{sum(row.pages for row in rows):,}")
        print(
            "|", " | ".join([name, *counts, *precisions, f"{sum(map(len, marks))}, {len(marks)}, {len(judged)}"]), "|"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--folds", type=Path, metavar="FOLDER", help="needed for sites that the models were trained on")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    if not args.folds and any(Path(path).name.startswith("train") for path in args.files):
        parser.error("the bundled models have seen the training sites: give --folds")
    folds = unseen_models(args.folds) if args.folds else {}
    everything = []
    with ProcessPoolExecutor(args.jobs) as pool:
        for path in args.files:
            sites = large_sites(path)
            models = [folds.get(site) for site in sites]
            measured = list(pool.map(measure_site, sites.values(), models))
            print_table(f"{Path(path).name}, {sum(map(bool, models))} sites out of fold", measured)
            everything += measured
    if len(args.files) > 1:
        print_table("together", everything)


if __name__ == "__main__":
    main()

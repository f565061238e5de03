"""`eventspider consolidate`: deliver spooled pages, and merge the sightings of the days that changed."""

from __future__ import annotations

import argparse
import gc

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.storage import Writer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_store_option(parser)
    parser.add_argument("--all", action="store_true", help="redo every day, not only those that changed")


def run(args: argparse.Namespace) -> None:
    # A day's many small objects hold no cycles, and searching them for some costs a quarter of the time.
    gc.set_threshold(100_000)
    with store_from(args) as store:
        Writer(store).close()
        summary = store.consolidate(everything=args.all)
    if summary and summary.days:
        print(f"Days redone: {summary.days:,}. Sightings: {summary.sightings:,}. Events: {summary.events:,}.")
    else:
        print("Nothing has changed since the last consolidation.")

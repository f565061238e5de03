"""`eventspider changes`: what has changed in the listing, and the sites that need attention."""

from __future__ import annotations

import argparse
import sys

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.cli.times import moment_ago
from eventspider.crawling.health import site_health
from eventspider.formats import standard_output
from eventspider.formats.changes import write_changes, write_changes_jsonl
from eventspider.formats.table import write_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--since",
        type=moment_ago,
        metavar="TIME",
        help="a day, a time, or 12h, 7d ago; by default, when the last crawl began",
    )
    parser.add_argument("--format", type=str.lower, choices=("table", "jsonl"), default="table")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    with store_from(args) as store:
        changes = store.changes(args.since)
        notes = [(health.site, health.note) for health in site_health(store) if health.note]
    if args.format == "jsonl":
        write_changes_jsonl(changes, standard_output())
        return
    file = standard_output(for_people=True)
    write_changes(changes, file)
    if not changes:
        print("No events have changed.", file=sys.stderr)
    if notes:
        file.write("\n" * bool(changes) + "Sites that need attention:\n")
        write_rows(("SITE", "NOTE"), notes, file)

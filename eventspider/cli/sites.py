"""`eventspider sites`: what each site gave in its last crawl."""

from __future__ import annotations

import argparse
import json
import sys
from datetime import datetime

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.crawling.report import last_with_events, report_from
from eventspider.formats.table import write_rows
from eventspider.records import Json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "jsonl"), default="table")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    with store_from(args) as store:
        rows = [_row(site, history) for site, history in sorted(store.reports().items())]
    if args.format == "jsonl":
        for row in rows:
            print(json.dumps(row))
    elif rows:
        write_rows(("SITE", "CRAWLED", "PAGES", "EVENTS", "NOTE"), map(_cells, rows), sys.stdout)
    else:
        print("No site has been crawled into this store.", file=sys.stderr)


def _row(site: str, history: list[Json]) -> Json:
    last, previous = report_from(history[0]), last_with_events(history[1:])
    return {
        "site": site,
        "crawled_at": last.crawled_at,
        "pages": last.pages,
        "events": last.events,
        "note": last.note(previous) or None,
    }


def _cells(row: Json) -> list[str]:
    crawled = datetime.fromisoformat(row["crawled_at"]).astimezone()
    return [row["site"], f"{crawled:%Y-%m-%d %H:%M}", str(row["pages"]), str(row["events"]), row["note"] or ""]

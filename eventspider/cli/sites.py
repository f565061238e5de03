"""`eventspider sites`: what each site gave in its last crawl."""

from __future__ import annotations

import argparse
import json
import sys
from collections import defaultdict
from datetime import datetime

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.crawling.report import last_with_events, redesign_note, report_from
from eventspider.formats.table import write_rows
from eventspider.records import Json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "jsonl"), default="table")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    with store_from(args) as store:
        reports, redesigned = store.reports(), defaultdict(list)
        for example in store.outdated_examples():
            redesigned[example.site].append(example.url)
    rows = [_row(site, reports.get(site, []), redesigned[site]) for site in sorted({*reports, *redesigned})]
    if args.format == "jsonl":
        for row in rows:
            print(json.dumps(row))
    elif rows:
        write_rows(("SITE", "CRAWLED", "PAGES", "EVENTS", "NOTE"), map(_cells, rows), sys.stdout)
    else:
        print("No site has been crawled into this store.", file=sys.stderr)


def _row(site: str, history: list[Json], redesigned: list[str]) -> Json:
    """A site without a history was only read from saved pages."""
    if not history:
        return {"site": site, "crawled_at": None, "pages": None, "events": None, "note": redesign_note(redesigned)}
    last, previous = report_from(history[0]), last_with_events(history[1:])
    last.redesigned = redesigned  # it may have been taught again since
    return {
        "site": site,
        "crawled_at": last.crawled_at,
        "pages": last.pages,
        "events": last.events,
        "note": last.note(previous) or None,
    }


def _cells(row: Json) -> list[str]:
    if row["crawled_at"] is None:
        return [row["site"], "", "", "", row["note"]]
    crawled = datetime.fromisoformat(row["crawled_at"]).astimezone()
    return [row["site"], f"{crawled:%Y-%m-%d %H:%M}", str(row["pages"]), str(row["events"]), row["note"] or ""]

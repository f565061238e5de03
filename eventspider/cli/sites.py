"""`eventspider sites`: what each site gave in its last crawl."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import asdict
from datetime import datetime

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.crawling.health import SiteHealth, site_health
from eventspider.formats.table import write_rows
from eventspider.terminal import harmless


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "jsonl"), default="table")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    with store_from(args) as store:
        sites = site_health(store)
    if args.format == "jsonl":
        for site in sites:
            print(json.dumps(asdict(site)))
    elif sites:
        write_rows(("SITE", "CRAWLED", "PAGES", "EVENTS", "READ FROM", "NOTE"), map(_cells, sites), sys.stdout)
        _print_lines_to_add(sites)
    else:
        print("No site has been crawled into this store.", file=sys.stderr)


def _print_lines_to_add(sites: list[SiteHealth]) -> None:
    """In full, as the table may have cut them."""
    if any(site.subscribe for site in sites):
        print("\nTo subscribe to the calendars that may not be crawled, add these lines to the sites file:")
    for site in sites:
        if site.subscribe:
            print(harmless("\n".join([f"# {site.site}", *site.subscribe])))


def _cells(site: SiteHealth) -> list[str]:
    if site.crawled_at is None:
        return [site.site, "", "", "", "", site.note or ""]
    crawled = datetime.fromisoformat(site.crawled_at).astimezone()
    figures = [f"{crawled:%Y-%m-%d %H:%M}", str(site.pages), str(site.events)]
    return [site.site, *figures, ", ".join(site.read_from), site.note or ""]

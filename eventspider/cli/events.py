"""`eventspider events`."""

from __future__ import annotations

import argparse
import gc
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from eventspider.cli.filters import add_filters, query_from
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.formats import FORMATS, standard_output, write_events
from eventspider.formats.files import drafting
from eventspider.formats.stored import stored_listing
from eventspider.formats.table import write_long_table

_SUFFIXES = {f".{name}": name for name in FORMATS} | {".txt": "table", ".jl": "jsonl", ".htm": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_store_option(parser)
    add_filters(parser)
    parser.add_argument("--hidden", action="store_true", help="list instead those that you hid or that rules exclude")
    parser.add_argument("-l", "--long", action="store_true", help="add confidence and sources to the table")
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="by default a table, or as FILE's ending says"
    )
    parser.add_argument("-O", "-o", "--output", type=Path, metavar="FILE", help="write to this file, replacing it")


def run(args: argparse.Namespace) -> None:
    gc.set_threshold(100_000)  # events hold no cycles, and searching a large listing for them is slow
    format_name = args.format or _format_of(args.output)
    is_table = format_name == "table"
    with store_from(args) as store:
        query = query_from(args, store)
        if args.hidden:
            query = replace(query, listed=False, vanished=False, hidden=True, excluded=True)
        events = stored_listing(store, query)
        with drafting(args.output) if args.output else nullcontext(standard_output(for_people=is_table)) as file:
            if is_table and args.long:
                names = store.source_names({url for event in events for url in event.sources or ()})
                write_long_table(events, names, file)
            else:
                write_events(events, file, format_name, store)
    if args.output:
        print(f"Wrote {len(events)} event{'' if len(events) == 1 else 's'} to {args.output}.", file=sys.stderr)
    elif not events:
        print(f"No events match{'' if args.all else '; --all includes past ones'}.", file=sys.stderr)


def _format_of(path: Path | None) -> str:
    if path and path.suffix.lower() not in _SUFFIXES:
        raise EventspiderError(f"cannot tell a format from the name {path}: give --format {'|'.join(FORMATS)}")
    return _SUFFIXES[path.suffix.lower()] if path else "table"

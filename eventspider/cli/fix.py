"""`eventspider fix`: hide events or correct their fields, for good."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import replace

from eventspider.cli.editing import full_ids, report
from eventspider.cli.filters import add_filters, has_empty_filter, has_filters, query_from
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.formats.stored import stored_listing
from eventspider.storage import Store
from eventspider.storage.fixes.fields import FIXABLE, parse_fields
from eventspider.terminal import without_controls


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Fields: {', '.join(FIXABLE)}. With one ID, the event is printed as JSON."
    parser.add_argument("ids", nargs="*", metavar="ID", help="as `eventspider events` shows it, or its start")
    parser.add_argument(
        "--set", action="append", default=[], metavar="FIELD=VALUE", help="correct a field; an empty value removes it"
    )
    visibility = parser.add_mutually_exclusive_group()
    visibility.add_argument("--hide", dest="hidden", action="store_const", const=True, help="leave it out of listings")
    visibility.add_argument("--show", dest="hidden", action="store_const", const=False, help="list it again")
    parser.add_argument("--undo", action="store_true", help="take back all of the event's fixes")
    add_store_option(parser)
    add_filters(parser)


def run(args: argparse.Namespace) -> None:
    if (bool(args.set) or args.hidden is not None) == args.undo:
        raise EventspiderError("give --hide, --show or --set FIELD=VALUE; or else --undo alone")
    if bool(args.ids) == has_filters(args):
        raise EventspiderError("choose the events either by their ids, or by filters such as --site")
    if has_empty_filter(args):
        raise EventspiderError("a filter is empty, and would choose every event")
    fields = dict(map(_assignment, args.set))
    parse_fields(fields)
    with store_from(args) as store:
        ids = full_ids(store, args.ids) if args.ids else _matching(store, args)
        if not ids:
            print("No events match, so nothing was changed.", file=sys.stderr)
        elif len(args.ids) != 1:
            report(store, store.edit.unfix(ids) if args.undo else store.edit.fix(ids, fields, hidden=args.hidden))
        else:
            event = store.unfix(ids[0]) if args.undo else store.fix(ids[0], fields, hidden=args.hidden)
            print(without_controls(json.dumps(event.to_dict(), ensure_ascii=False, indent=2)))
            if store.listing_of(event.id) == "excluded":
                print("The rules of its site still keep it out of listings.", file=sys.stderr)


def _matching(store: Store, args: argparse.Namespace) -> list[str]:
    """Those that `eventspider events` lists; for `--show` the hidden ones, and for `--undo` both."""
    store.consolidate()
    query = query_from(args, store)
    hidden = replace(query, listed=False, vanished=False, hidden=True)
    queries = [query, hidden] if args.undo else [hidden] if args.hidden is False else [query]
    return list(dict.fromkeys(event.id for one in queries for event in stored_listing(store, one)))


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise EventspiderError(f"--set takes FIELD=VALUE, not {text!r}")
    return name.strip().lower(), value

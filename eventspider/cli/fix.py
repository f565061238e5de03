"""`eventspider fix`: hide an event or correct its fields, for good."""

from __future__ import annotations

import argparse
import json

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.storage.fixes.fields import FIXABLE
from eventspider.terminal import without_controls


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Fields: {', '.join(FIXABLE)}. The event is printed as JSON."
    parser.add_argument("id", metavar="ID", help="as `eventspider events` shows it")
    parser.add_argument(
        "--set", action="append", default=[], metavar="FIELD=VALUE", help="correct a field; an empty value removes it"
    )
    visibility = parser.add_mutually_exclusive_group()
    visibility.add_argument("--hide", dest="hidden", action="store_const", const=True, help="leave it out of listings")
    visibility.add_argument("--show", dest="hidden", action="store_const", const=False, help="list it again")
    parser.add_argument("--undo", action="store_true", help="take back all of the event's fixes")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    changes = bool(args.set) or args.hidden is not None
    if changes == args.undo:
        raise EventspiderError("give --hide, --show or --set FIELD=VALUE; or else --undo alone")
    fields = dict(map(_assignment, args.set))
    with store_from(args) as store:
        event_id = args.id.strip()
        event = store.unfix(event_id) if args.undo else store.fix(event_id, fields, hidden=args.hidden)
    print(without_controls(json.dumps(event.to_dict(), ensure_ascii=False, indent=2)))


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise EventspiderError(f"--set takes FIELD=VALUE, not {text!r}")
    return name.strip().lower(), value

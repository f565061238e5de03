"""`eventspider merge`: list several events as one, or part one."""

from __future__ import annotations

import argparse

from eventspider.cli.editing import full_ids, report
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="the first gives the id, title, place, day and time")
    parser.add_argument(
        "--split", action="store_true", help="part one event into those it was made of; or keep several apart"
    )
    parser.add_argument(
        "--page", action="append", default=[], metavar="URL", help="with --split: part only this source from the rest"
    )
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    if args.page and (not args.split or len(args.ids) > 1):
        raise EventspiderError("--page goes with --split and one id")
    with store_from(args) as store:
        ids = full_ids(store, args.ids)
        if not args.split:
            action = store.edit.merge(ids)
        elif len(ids) == 1:
            action = store.edit.split(ids[0], args.page)
        else:
            action = store.edit.keep_apart(ids)
        report(store, action)

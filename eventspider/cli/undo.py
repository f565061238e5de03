"""`eventspider undo`: take back an edit that was made with a command or in the desk."""

from __future__ import annotations

import argparse
import sys

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.formats import standard_output
from eventspider.formats.table import write_rows
from eventspider.terminal import harmless


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", metavar="NUMBER", help="the edit; omit it to list the latest ones")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    with store_from(args) as store:
        if args.action is not None:
            print(harmless(f"Undone: {store.edit.undo(args.action).summary}."))
        elif actions := store.edit.history():
            rows = [(one.id, f"{one.at.astimezone():%Y-%m-%d %H:%M}", one.summary) for one in actions]
            write_rows(("NUMBER", "WHEN", "EDIT"), rows, standard_output(for_people=True), shrink=(2,))
        else:
            print("There is nothing to undo.", file=sys.stderr)

"""`eventspider venue`: one name for a venue's spellings."""

from __future__ import annotations

import argparse
import sys
from collections import defaultdict

from eventspider.cli.editing import report
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.consolidation.venues import spelling_key
from eventspider.errors import EventspiderError
from eventspider.formats import standard_output
from eventspider.formats.table import write_rows
from eventspider.storage import Store
from eventspider.terminal import harmless


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the name to publish; omit it to list the venues")
    parser.add_argument("spellings", nargs="*", metavar="SPELLING", help="what the sites call it")
    parser.add_argument("--undo", action="store_true", help="let the venue's events have their own spellings again")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    if args.undo and (args.name is None or args.spellings):
        raise EventspiderError("--undo takes only the name that you gave")
    with store_from(args) as store:
        if args.name is None:
            _list(store)
        elif args.undo:
            report(store, store.edit.unname_venue(args.name))
        else:
            _name(store, args.name, args.spellings)


def _list(store: Store) -> None:
    counts = store.venue_counts()
    spellings: dict[str, list[str]] = defaultdict(list)
    for spelling, name in sorted(store.venue_names().items()):
        spellings[name] += [spelling] if spelling != name else []
    names = sorted({*counts, *spellings}, key=lambda name: (spelling_key(name), name))
    rows = [(name, str(counts.get(name, 0)), " | ".join(spellings[name])) for name in names]
    write_rows(("VENUE", "EVENTS", "STANDS FOR"), rows, standard_output(for_people=True), shrink=(0, 2))
    if not rows:
        print("No upcoming event has a place.", file=sys.stderr)


def _name(store: Store, name: str, spellings: list[str]) -> None:
    store.consolidate()
    known = set(map(spelling_key, [*store.venue_counts(), *store.venue_names()]))
    report(store, store.edit.name_venue(name, spellings))
    for spelling in spellings or [name]:
        if spelling_key(spelling) not in known:
            print(harmless(f"No upcoming event is at “{spelling}” yet."), file=sys.stderr)

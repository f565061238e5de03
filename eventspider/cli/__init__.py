"""The `eventspider` command.

Each subcommand is a module of this package with `add_arguments(parser)` and `run(args) -> int | None`. Only the
one that is called gets imported, which keeps start-up short.
"""

from __future__ import annotations

import argparse
import os
import sys
from importlib import import_module

from eventspider.errors import EventspiderError
from eventspider.terminal import harmless

_COMMANDS = {
    "crawl": "crawl sites and store their events",
    "extract": "read events from HTML and ICS files, folders and web archives",
    "events": "list, search and export the stored events",
    "changes": "show what is new, moved, changed, cancelled or removed",
    "sites": "show what each site gave in its last crawl",
    "explain": "show what was read on a page and why, or where an event comes from",
    "teach": "put a page, and the site's pages like it, right with one example",
    "examples": "list, undo, export or import what was taught",
    "fix": "hide events or correct their fields",
    "merge": "list several events as one, or split one",
    "add": "add an event that no site lists, as from a flyer",
    "venue": "list the venues, or give one name to a venue's spellings",
    "undo": "list your edits, or take one back",
    "review": "open the desk: sites, doubtful events, teaching and changes in a local web page",
    "publish": "write the calendar as a static site with its feeds",
    "forget": "remove a site's data and keep it out",
    "consolidate": "merge duplicate sightings into events",
    "wrappers": "list, show or drop learned wrappers",
    "kibana": "write or install a Kibana dashboard",
    "train": "train the models",
    "evaluate": "score the models on labelled pages",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="eventspider", description="Turn any website into a database of events.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv[:1] == [name]:
            command = import_module(f"{__name__}.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    args = parser.parse_args(argv)
    try:
        status = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `eventspider events | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (EventspiderError, OSError) as error:
        print(harmless(f"eventspider: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0

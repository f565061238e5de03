"""`eventspider teach`: put a page, and the site's pages like it, right with an example."""

from __future__ import annotations

import argparse
import sys

from eventspider.cli.reading_options import add_page_options, add_reading_options, reading_options
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.cli.teach.dialogue import discuss, show
from eventspider.cli.teach.pages import check_source, find_page
from eventspider.errors import EventspiderError
from eventspider.extraction.options import Options
from eventspider.formats.wording import counted
from eventspider.limits import PageSkipped
from eventspider.records import PageCopy
from eventspider.rereading import save_draft, start_draft
from eventspider.site.drafts import Draft
from eventspider.site.examples import ExampleEvent
from eventspider.site.typed_examples import example_event
from eventspider.storage import Store
from eventspider.terminal import harmless

_EVENT_FLAGS = {
    "title": ("TEXT", "one event's title, as the page shows it"),
    "date": ("DAY", "its first day, such as 2027-01-08"),
    "time": ("TIME", "its start, such as 21:00"),
    "place": ("TEXT", "its place, which the page need not name"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "For a second example, give the event's flags again, or run the command again."
    parser.add_argument("page", metavar="URL|FILE", help="a page's address, or a saved page with --url")
    for name, (metavar, summary) in _EVENT_FLAGS.items():
        parser.add_argument(f"--{name}", action="append", default=[], metavar=metavar, help=summary)
    parser.add_argument("--none", action="store_true", help="the page has no events")
    parser.add_argument("--reading", type=int, default=1, metavar="N", help="take the Nth likeliest reading")
    parser.add_argument(
        "--not-row", type=int, action="append", default=[], metavar="N", help="row N of that reading is no event"
    )
    parser.add_argument("--fetch", action="store_true", help="fetch the page even if the store has a copy")
    parser.add_argument("-y", "--yes", action="store_true", help="save without asking")
    add_page_options(parser)
    add_store_option(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    events, options = _events(args), reading_options(args)
    _check_flags(args, events)
    check_source(args)
    with store_from(args, create=True) as store:
        copy = find_page(args, store, options)
        try:
            draft = start_draft(store, copy, options)
            _apply_flags(draft, args, events)
            show(draft)
            is_wanted = args.yes or (_has_terminal() and discuss(draft))
        except PageSkipped as reason:
            raise EventspiderError(f"{args.page} cannot be read: {reason}") from None
        if not is_wanted or not draft.is_changed:
            advice = "" if _has_terminal() or not draft.is_changed else " Add --yes to save this reading."
            print(f"Nothing was saved.{advice}", file=sys.stderr)
            return int(draft.is_changed)
        _save(store, draft, copy, options)
    return 0


def _events(args: argparse.Namespace) -> list[ExampleEvent]:
    count = len(args.title)
    if len(args.date) != count or not {len(args.time), len(args.place)} <= {0, count}:
        raise EventspiderError(
            "each example needs one --title and one --date. If one has a --time or --place, each needs it; it may be ''"
        )
    columns = (getattr(args, name) or [""] * count for name in _EVENT_FLAGS)
    return [example_event(*values) for values in zip(*columns, strict=True)]


def _check_flags(args: argparse.Namespace, events: list[ExampleEvent]) -> None:
    has_changes = bool(events or args.not_row or args.reading != 1)
    if args.none and has_changes:
        raise EventspiderError("--none says that the page has no events, so it takes no example, reading or row")
    if args.yes and not args.none and not has_changes:
        raise EventspiderError("nothing to teach: give --title and --date, or --none")
    if args.reading < 1:
        raise EventspiderError("readings are counted from 1")


def _apply_flags(draft: Draft, args: argparse.Namespace, events: list[ExampleEvent]) -> None:
    if args.none:
        draft.set_no_events()
    if events:
        draft.add(events)
    if not draft.choose(args.reading):
        raise EventspiderError(f"there is no reading {args.reading}: try a lower number, or add an example")
    if args.not_row:
        draft.leave_out(args.not_row)


def _has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _save(store: Store, draft: Draft, copy: PageCopy, options: Options) -> None:
    example, pages = draft.preview.example, save_draft(store, draft, copy, options)
    print(harmless(f"Saved example {example.id} in {store.name}, and corrected {counted(pages, 'page')}."))
    print(f"To take it back: eventspider examples undo {example.id}")

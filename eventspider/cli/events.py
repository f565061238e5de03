"""`eventspider events`."""

from __future__ import annotations

import argparse
import re
import sys
from datetime import date, datetime, time, timedelta
from io import StringIO
from pathlib import Path

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.formats import FORMATS, standard_output, write_events
from eventspider.formats.listing import listing
from eventspider.items import CATEGORIES, Event
from eventspider.storage import Query

_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_UNITS = {"h": "hours", "d": "days", "w": "weeks"}
_SUFFIXES = {f".{name}": name for name in FORMATS} | {".txt": "table", ".jl": "jsonl", ".htm": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_store_option(parser)
    days = "2027-03-06, yesterday, today, tomorrow, or from now: 7d, 2w"
    parser.add_argument(
        "--from", dest="first", type=_day, metavar="DAY", help=f"the first day, by default today: {days}"
    )
    parser.add_argument("--to", dest="last", type=_day, metavar="DAY", help="the last day")
    parser.add_argument("--city")
    parser.add_argument("--category", type=str.lower, choices=CATEGORIES, metavar="NAME", help=", ".join(CATEGORIES))
    parser.add_argument("--search", metavar="WORDS", help="words that must all occur in title, description or place")
    parser.add_argument(
        "--new-since", type=_moment, metavar="TIME", help="only events first seen since a day, a time, or 12h, 7d ago"
    )
    parser.add_argument("--all", action="store_true", help="include past events, and those that no page lists any more")
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="by default a table, or as FILE's ending says"
    )
    parser.add_argument("-O", "-o", "--output", type=Path, metavar="FILE", help="write to this file, replacing it")


def run(args: argparse.Namespace) -> None:
    format_name = args.format or _format_of(args.output)
    first = args.first or (None if args.all else date.today())
    if first and args.last and args.last < first:
        raise EventspiderError(f"--to {args.last} is before the first day, {first}: give an earlier --from")
    query = Query(
        start=first,
        end=args.last,
        city=args.city,
        category=args.category,
        search=args.search,
        new_since=args.new_since,
        vanished=args.all,
    )
    with store_from(args) as store:
        hidden = store.events(Query(start=first, end=args.last, listed=False, hidden=True))
        events = listing(store.events(query), first, args.last, hidden)
    _write(events, format_name, args.output)
    if args.output:
        print(f"Wrote {len(events)} event{'' if len(events) == 1 else 's'} to {args.output}.", file=sys.stderr)
    elif not events:
        print(f"No events match{'' if args.all else '; --all includes past ones'}.", file=sys.stderr)


def _write(events: list[Event], format_name: str, path: Path | None) -> None:
    if path:
        text = StringIO(newline="")  # so that a failure leaves yesterday's file in place
        write_events(events, text, format_name)
        path.write_bytes(text.getvalue().encode("utf-8", "replace"))
    else:
        write_events(events, standard_output(for_people=format_name == "table"), format_name)


def _format_of(path: Path | None) -> str:
    if path and path.suffix.lower() not in _SUFFIXES:
        raise EventspiderError(f"cannot tell a format from the name {path}: give --format {'|'.join(FORMATS)}")
    return _SUFFIXES[path.suffix.lower()] if path else "table"


def _day(text: str) -> date:
    text = text.strip().lower()
    if text in _NAMED_DAYS:
        return date.today() + timedelta(days=_NAMED_DAYS[text])
    try:
        return date.today() + span if (span := _duration(text)) is not None else date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day such as 2027-03-06, tomorrow or 7d") from None


def _moment(text: str) -> datetime:
    """A time without an offset is on this computer's clock."""
    text = text.strip().lower()
    try:
        if (span := _duration(text)) is not None:
            return datetime.now().astimezone() - span
        moment = datetime.combine(_day(text), time.min) if text in _NAMED_DAYS else datetime.fromisoformat(text.upper())
        return moment.astimezone()
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 2027-03-06T02:00, yesterday or 12h") from None


def _duration(text: str) -> timedelta | None:
    match = re.fullmatch(r"\+?(\d{1,4}) ?([hdw])", text)
    return match and timedelta(**{_UNITS[match[2]]: int(match[1])})

"""`eventspider add`: an event that no site lists, as from a flyer."""

from __future__ import annotations

import argparse
import os
import re
import sys
from datetime import date, timedelta

from eventspider.cli.editing import full_ids, report
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.items import CATEGORIES, date_of, time_of
from eventspider.recurrence.occurrences import final_day
from eventspider.storage.edits.added import event_from_texts
from eventspider.storage.fixes.fields import parse_fields

_FLAGS = {
    "title": ("title", "TEXT", "required"),
    "start": ("start", "TIME", "required: 2027-03-06 or '2027-03-06 19:30', on the venue's clock"),
    "end": ("end", "TIME", "the last day, a day and time, or a time such as 21:00"),
    "place": ("location.name", "NAME", "the venue"),
    "address": ("location.address", "TEXT", "its street address"),
    "city": ("location.city", "NAME", None),
    "category": ("category", "NAME", ", ".join(CATEGORIES)),
    "description": ("description", "TEXT", None),
    "price": ("price", "AMOUNT", "such as 0, '12 EUR' or '10-25 USD'"),
    "url": ("url", "URL", "a page about it"),
    "recurrence": ("recurrence", "RRULE", "such as 'FREQ=WEEKLY;COUNT=6'"),
    "timezone": ("timezone", "ZONE", "an IANA name ($EVENTSPIDER_TIMEZONE)"),
}
"""Each flag's field, and its help."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for flag, (_, metavar, summary) in _FLAGS.items():
        parser.add_argument(f"--{flag}", metavar=metavar, help=summary)
    parser.add_argument("--undo", metavar="ID", help="remove an event that was added")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    fields = {field: text for flag, (field, *_) in _FLAGS.items() if (text := getattr(args, flag))}
    if args.undo is None:
        _add(args, fields)
    elif fields:
        raise EventspiderError("--undo takes only an id: to change an event, use `eventspider fix`")
    else:
        with store_from(args) as store:
            report(store, store.edit.remove(*full_ids(store, [args.undo])))


def _add(args: argparse.Namespace, fields: dict[str, str]) -> None:
    if not fields.keys() >= {"title", "start"}:
        raise EventspiderError("give at least --title and --start")
    fields.setdefault("timezone", os.environ.get("EVENTSPIDER_TIMEZONE", ""))
    if re.fullmatch(r"\d\d?:\d\d", end := fields.get("end", "").strip()):
        fields["end"] = _next(end.zfill(len("21:00")), after=parse_fields({"start": fields["start"]})["start"])
    event = event_from_texts(fields)  # before a store is made for it
    with store_from(args, create=True) as store:
        report(store, store.edit.add(fields))
    if final_day(event) < date.today().isoformat():
        print("It is over already, so only `eventspider events --all` lists it.", file=sys.stderr)


def _next(time: str, after: str) -> str:
    """The first moment after a start at which the clock shows this time."""
    return f"{date_of(after) + timedelta(days=time < time_of(after))}T{time}"

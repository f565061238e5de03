"""The flags by which `events` and `fix` choose events."""

from __future__ import annotations

import argparse
from datetime import date

from eventspider.cli.times import day_ahead, moment_ago
from eventspider.errors import EventspiderError
from eventspider.items import CATEGORIES
from eventspider.storage import Query, Store
from eventspider.storage.sites.rules import parse_confidence

_NAMES = ("first", "last", "city", "category", "search", "new_since", "site", "min_confidence", "max_confidence")


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    days = "2027-03-06, yesterday, today, tomorrow, or from now: 7d, 2w"
    group.add_argument(
        "--from", dest="first", type=day_ahead, metavar="DAY", help=f"the first day, by default today: {days}"
    )
    group.add_argument("--to", dest="last", type=day_ahead, metavar="DAY", help="the last day")
    group.add_argument("--city", type=str.strip)
    group.add_argument("--category", type=str.lower, choices=CATEGORIES, metavar="NAME", help=", ".join(CATEGORIES))
    group.add_argument(
        "--search", type=str.strip, metavar="WORDS", help="words that must all occur in title, description or place"
    )
    group.add_argument(
        "--new-since", type=moment_ago, metavar="TIME", help="first seen since a day, a time, or 12h, 7d ago"
    )
    group.add_argument("--site", type=str.strip, help="listed by this site: its host, a URL on it, or its name")
    group.add_argument("--min-confidence", type=_confidence, metavar="P", help="at least this likely to be right")
    group.add_argument("--max-confidence", type=_confidence, metavar="P", help="at most this likely to be right")
    group.add_argument("--all", action="store_true", help="include past events, and those that no page lists any more")


def has_filters(args: argparse.Namespace) -> bool:
    return any(getattr(args, name) is not None for name in _NAMES)


def has_empty_filter(args: argparse.Namespace) -> bool:
    return any(getattr(args, name) == "" for name in _NAMES)


def query_from(args: argparse.Namespace, store: Store) -> Query:
    """Raises `EventspiderError`."""
    first = args.first or (None if args.all else date.today())
    if first and args.last and args.last < first:
        raise EventspiderError(f"--to {args.last} is before the first day, {first}: give an earlier --from")
    return Query(
        start=first,
        end=args.last,
        city=args.city,
        category=args.category,
        search=args.search,
        new_since=args.new_since,
        site=store.site_named(args.site) if args.site else None,
        min_confidence=args.min_confidence or 0.0,
        max_confidence=1.0 if args.max_confidence is None else args.max_confidence,
        vanished=args.all,
    )


def _confidence(text: str) -> float:
    try:
        return parse_confidence(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1") from None

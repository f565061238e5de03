"""The flags of every command that reads pages."""

from __future__ import annotations

import argparse
import os
import re
from datetime import UTC, datetime
from pathlib import Path

from eventspider.errors import EventspiderError
from eventspider.extraction.options import DEFAULT_MIN_CONFIDENCE, Options
from eventspider.page.hints import Hints

_FLAGS = {
    "--timezone": ("ZONE", "the IANA time zone of the events, such as Europe/Berlin"),
    "--date-order": ("ORDER", "how to read 03/04/2027: DMY, MDY or YMD"),
    "--min-confidence": ("P", f"leave out events below this probability, {DEFAULT_MIN_CONFIDENCE} by default"),
    "--models": ("FOLDER", "models written by `eventspider train`, in place of the bundled ones"),
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    for flag, (metavar, summary) in _FLAGS.items():
        variable = f"EVENTSPIDER_{flag[2:].replace('-', '_').upper()}"
        default = os.environ.get(variable) or None
        parser.add_argument(flag, metavar=metavar, default=default, help=f"{summary} (${variable})")


def reading_options(args: argparse.Namespace) -> Options:
    """Raises `EventspiderError` for a value that cannot be used."""
    if args.models and not Path(args.models).is_dir():
        raise EventspiderError(f"no folder of models at {args.models}")
    hints = Hints(timezone=args.timezone, date_order=args.date_order and args.date_order.upper())
    return Options(hints=hints, min_confidence=_probability(args.min_confidence), models=args.models)


def add_page_options(parser: argparse.ArgumentParser) -> None:
    """`--url` and `--fetched-at`, for saved pages, which do not say where and when they came from."""
    parser.add_argument("--url", type=_web_address, help="where a saved page, or the top of a folder, came from")
    parser.add_argument(
        "--fetched-at", type=_moment, metavar="TIME", help="when, as an ISO 8601 day or time; now by default"
    )


def _probability(text: str | None) -> float:
    try:
        if 0 <= (value := float(text or DEFAULT_MIN_CONFIDENCE)) <= 1:
            return value
    except ValueError:
        pass
    raise EventspiderError(f"the minimum confidence must be a number from 0 to 1, not {text!r}")


def _web_address(text: str) -> str:
    url = text.strip() if "://" in text else f"https://{text.strip()}"
    if not re.match(r"https?://(\[[\da-f:]+\]|[^\s/?#\[\]]+)(:\d+)?([/?#]|$)", url, re.IGNORECASE):
        raise argparse.ArgumentTypeError(f"{text!r} is not an http or https address")
    return url


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 2027-03-06 or 2027-03-06T20:00") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

"""`eventspider publish`."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

from babel import Locale, UnknownLocaleError

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.formats.calendar import DEFAULT_LOCALE
from eventspider.formats.files import replace_files
from eventspider.formats.publishing import published_calendar, site_files
from eventspider.formats.wording import counted
from eventspider.text.normalize import clean
from eventspider.text.urls import clean_url


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where the site goes; your own files in it stay")
    add_store_option(parser)
    add_calendar_options(parser)


def add_calendar_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--title", type=clean, help="the calendar's name, such as 'Millbrook Events'")
    parser.add_argument(
        "--locale",
        type=_locale,
        default=DEFAULT_LOCALE,
        help="the agenda's clock, dates and language, such as en_US or de (default: %(default)s)",
    )
    parser.add_argument("--url", type=_site_url, help="where the site will be served, for its subscribe links")


def run(args: argparse.Namespace) -> None:
    with store_from(args) as store:
        calendar = published_calendar(store, title=args.title, locale=args.locale, url=args.url)
    replace_files(args.folder.expanduser(), site_files(calendar))
    print(f"Published {counted(len(calendar.events), 'event')} in {args.folder}.", file=sys.stderr)


def _locale(text: str) -> str:
    try:
        return str(Locale.parse(text.strip().replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a locale such as en_US, en-GB or de") from None


def _site_url(text: str) -> str:
    url = clean_url(text.strip())
    if not url or "?" in url:
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder's address such as https://example.org/events/")
    return re.sub(r"/*(?:/index\.html)?$", "/", url, count=1)

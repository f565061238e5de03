"""Where `teach` gets its page: from a file, the store or the site."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from w3lib.encoding import html_to_unicode

from eventspider.crawling.starts import start_from
from eventspider.errors import EventspiderError
from eventspider.extraction.options import Options
from eventspider.limits import MAX_PAGE_BYTES
from eventspider.page.bodies import format_of
from eventspider.page.hints import Hints
from eventspider.records import PageCopy
from eventspider.saved import Source
from eventspider.site.recording import with_options
from eventspider.storage import Store
from eventspider.storage.sites.example_pages import check_admitted, fetched_copy, new_copy, stored_copy
from eventspider.terminal import harmless
from eventspider.text.urls import site_of


def check_source(args: argparse.Namespace) -> None:
    """Raises `EventspiderError` unless the arguments name a URL, or a file and its URL."""
    is_file = os.path.isfile(args.page)
    is_file_name = "/" not in args.page and args.page.lower().endswith((".html", ".htm"))
    if "://" in args.page and (args.url or args.fetched_at):
        raise EventspiderError("--url and --fetched-at go with a saved page")
    if not is_file and (args.url or args.fetched_at or is_file_name):
        raise EventspiderError(f"no such file: {args.page}")
    if is_file and (args.fetch or not args.url):
        raise EventspiderError(f"{args.page} is a saved page: say where it came from with --url, and omit --fetch")
    if not is_file:
        start_from(args.page, Hints())


def find_page(args: argparse.Namespace, store: Store, options: Options) -> PageCopy:
    """Raises `EventspiderError`."""
    url = args.url or start_from(args.page, Hints()).url
    check_admitted(store, url)
    stored = stored_copy(store, url)
    if args.url:
        copy = new_copy(url, site_of(url), _saved_html(args.page), args.fetched_at, stored)
    elif stored and not args.fetch:
        _note(f"Using the copy of {stored.url} from {stored.fetched_at.astimezone():%Y-%m-%d %H:%M}.")
        copy = stored
    else:
        copy = _fetched_copy(args.page, url, store)
    return with_options(copy, options)


def _saved_html(path: str) -> str:
    page = next(Source(Path(path)).pages(), None)
    if page is None or page.url or format_of(page.body) != "html":
        raise EventspiderError(f"{path} is a web archive or a feed, and only a web page can be taught")
    if len(page.body) > MAX_PAGE_BYTES:
        raise EventspiderError(f"{path} is larger than {MAX_PAGE_BYTES:,} bytes")
    return html_to_unicode(None, page.body)[1]


def _fetched_copy(typed: str, url: str, store: Store) -> PageCopy:
    from eventspider.crawling.fetching import fetch_page  # Scrapy is slow to import

    _note(f"Fetching {url}")
    page = fetch_page(typed)
    copy = fetched_copy(store, url, page.url, page.html)
    if page.lacked_browser:
        _note("The page seems to need a browser. To render it, install Chromium and eventspider's `render` extra.")
    return copy


def _note(text: str) -> None:
    print(harmless(text), file=sys.stderr)

"""`eventspider explain`: what was read on a page and why, or where a stored event comes from."""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from eventspider.cli.reading_options import add_page_options, add_reading_options, reading_options
from eventspider.cli.store_option import DEFAULT_STORE, add_store_option, store_from
from eventspider.crawling.starts import start_from
from eventspider.errors import EventspiderError
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.read import read
from eventspider.formats import standard_output
from eventspider.formats.changes import WHY_NOT_LISTED
from eventspider.formats.explanation import explain, why_nothing
from eventspider.formats.table import write_readings, write_table
from eventspider.formats.wording import counted
from eventspider.page.hints import Hints
from eventspider.records import PageCopy
from eventspider.recurrence.occurrences import final_day
from eventspider.site.recording import options_for
from eventspider.site.wrappers.wrapper import in_use
from eventspider.storage import Store
from eventspider.storage.fixes.fields import as_text
from eventspider.storage.sites.example_pages import check_admitted, stored_copy
from eventspider.terminal import harmless
from eventspider.text.urls import plain_url, site_of

_ID = re.compile(r"[0-9a-f]+", re.I)
_FILE_NAME = re.compile(r"[^/]*\.(?:m?html?|ics|json|xml)", re.I)
_WEB_ADDRESS = re.compile(r"\w+://|[\w-]+(?:\.[\w-]+)+(?:[:/?]|$)|localhost\b")
_LONGEST_NAME = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("page", metavar="FILE|URL|ID", help="a saved page, a page's address, or a stored event")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default NAME.explained.html, here")
    parser.add_argument("--fetch", action="store_true", help="fetch the URL, even if the store has a copy")
    add_store_option(parser)
    add_page_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    options, target = reading_options(args), args.page.strip()
    standard_output(for_people=True)
    is_url = _WEB_ADDRESS.match(target) and not _FILE_NAME.fullmatch(target)
    if Path(args.page).exists() or not (is_url or _ID.fullmatch(target)):
        _explain_file(Path(args.page), args, options)
    elif args.url or args.fetched_at:
        raise EventspiderError("--url and --fetched-at go with a saved page")
    elif is_url and args.store == DEFAULT_STORE and not Path(DEFAULT_STORE).exists():
        _explain_response(_fetched(target), Context(options), _output(args, plain_url(start_from(target, Hints()).url)))
    else:
        with store_from(args) as store:
            (_explain_url if is_url else _explain_event)(target, store, args, options)


def _explain_file(path: Path, args: argparse.Namespace, options: Options) -> None:
    if not path.exists():
        raise EventspiderError(f"no such file: {path}")
    output = _output(args, path.stem)
    if output.exists() and output.samefile(path):
        raise EventspiderError(f"{output} is the page itself: choose another --output")
    _explain_response(RawResponse(path.read_bytes(), args.url, args.fetched_at), Context(options), output)


def _explain_url(typed: str, store: Store, args: argparse.Namespace, options: Options) -> None:
    url = start_from(typed, Hints()).url
    check_admitted(store, url)
    copy, output = stored_copy(store, url), _output(args, plain_url(url))
    _tell_of_stored_events(store, copy.url if copy else url)
    if copy and not args.fetch:
        _explain_copy(copy, store, options, output)
    else:
        wrappers = in_use(store.wrappers(copy.site if copy else site_of(url)).values(), url)
        _explain_response(_fetched(typed), Context(options_for(copy, options) if copy else options, wrappers), output)


def _tell_of_stored_events(store: Store, url: str) -> None:
    stored = store.listings_of_page(url)
    if stored is None:
        _say("No crawl has stored this page: none reached it, or it failed. `eventspider sites` names failures.")
        return
    if not stored:
        _say("The store has no events from this page.")
        return
    today = date.today().isoformat()
    reasons = Counter(
        "over already" if listing == "listed" else WHY_NOT_LISTED[listing] if listing else "a second crawl has to agree"
        for event, listing in stored
        if listing != "listed" or final_day(event) < today
    )
    _say(f"The store has {counted(len(stored), 'event')} from this page, and lists {len(stored) - reasons.total()}.")
    for reason, number in reasons.most_common():
        _say(f"  {number:,} not listed: {reason}")


def _explain_event(start: str, store: Store, args: argparse.Namespace, options: Options) -> None:
    (event,) = store.events_by_id([store.full_id(start)])
    listing, fix = store.listing_of(event.id), store.fix_of(event.id)
    write_table([event], sys.stdout)
    if listing != "listed":
        _say(f"It is not listed: {WHY_NOT_LISTED[listing]}.")
    for name, value in fix.fields.items():
        _say(f"You fixed {name} to “{as_text(value)}”.")
    _say("\nWhat its sources say:")
    write_readings(store.sightings_of(event.id), sys.stdout, with_pages=True)
    if copy := event.source_url and store.copy_of(event.source_url):
        _say("")
        _explain_copy(copy, store, options, _output(args, event.id), lists_events=False)
    elif event.source_url:
        _say("\nThe store has no copy of that page to mark.")


def _explain_copy(copy: PageCopy, store: Store, options: Options, output: Path, lists_events: bool = True) -> None:
    _say(f"Reading the copy of {copy.url} from {copy.fetched_at.astimezone():%Y-%m-%d %H:%M}.")
    context = Context(options_for(copy, options), in_use(store.wrappers(copy.site).values(), copy.url))
    _explain_response(RawResponse(copy.html, copy.url, copy.fetched_at), context, output, lists_events)


def _explain_response(response: RawResponse, context: Context, output: Path, lists_events: bool = True) -> None:
    reading = read(response, context)
    if reading.result.skipped:
        raise EventspiderError(f"the page was skipped: {reading.result.skipped}")
    if not reading.result.events:
        _say(f"It gives no events. {why_nothing(reading)}")
    elif lists_events:
        _say(f"It gives {counted(len(reading.result.events), 'event')}:")
        write_readings(reading.result.events, sys.stdout)
    if reading.page:
        output.write_text(explain(reading, reading.page), "utf-8", "replace")
        _say(f"Wrote {output}")


def _fetched(typed: str) -> RawResponse:
    from eventspider.crawling.fetching import fetch_response  # Scrapy is slow to import

    _say(f"Fetching {start_from(typed, Hints()).url}")
    sys.stdout.flush()
    response = fetch_response(typed)
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    return RawResponse(response.body, response.url, None, content_type)


def _output(args: argparse.Namespace, name: str) -> Path:
    if not Path(args.page).exists():
        name = "-".join(re.findall(r"[\w.]+", name))[:_LONGEST_NAME]
    return args.output or Path(f"{name}.explained.html")


def _say(text: str) -> None:
    print(harmless(text))

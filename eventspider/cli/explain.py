"""`eventspider explain`."""

from __future__ import annotations

import argparse
from pathlib import Path

from eventspider.cli.reading_options import add_page_options, add_reading_options, reading_options
from eventspider.errors import EventspiderError
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.read import read
from eventspider.formats.explanation import explain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("page", type=Path, metavar="PAGE", help="a saved HTML page")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default NAME.explained.html, here")
    add_page_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    options = reading_options(args)
    output = args.output or Path(f"{args.page.stem}.explained.html")
    reading = read(RawResponse(args.page.read_bytes(), args.url, args.fetched_at), Context(options))
    if reading.result.skipped:
        raise EventspiderError(f"{args.page} was skipped: {reading.result.skipped}")
    if reading.page is None:
        raise EventspiderError(f"{args.page} is a calendar feed, which no model reads: use `eventspider extract`")
    if output.exists() and output.samefile(args.page):
        raise EventspiderError(f"{output} is the page itself: choose another --output")
    output.write_text(explain(reading, reading.page), "utf-8", "replace")
    print(f"Wrote {output}")

"""`eventspider extract`."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from eventspider.batch import Done, Job, read_all
from eventspider.cli.reading_options import add_page_options, add_reading_options, reading_options
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.formats import standard_output, write_events
from eventspider.formats.wording import counted, left_out_text
from eventspider.limits import read_seconds
from eventspider.saved import SourcePage, find_sources
from eventspider.terminal import without_passwords

if TYPE_CHECKING:
    from eventspider.cli.storing import Storing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="an HTML, MHTML, ICS, JSON, XML, RSS, WARC or WACZ file, a folder, or - for stdin",
    )
    add_page_options(parser)
    add_store_option(parser, default=None)
    parser.add_argument(
        "-j", "--jobs", type=_count, default=1, metavar="N", help="the number of processes, 1 by default"
    )
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    extraction = _Extraction(args)
    with ExitStack() as stack:
        if args.store:
            from eventspider.cli.storing import Storing

            store = stack.enter_context(store_from(args, create=True))
            extraction.storing = stack.enter_context(Storing(store, extraction.options))
        extraction.read()
        if extraction.storing and (missed := extraction.storing.pages_to_reread()) and extraction.repeatable:
            extraction.read(only=missed)
    if extraction.storing:
        for site, loss in extraction.storing.losses.items():
            extraction.warn(f"{site}: {loss}; nothing changes until another reading agrees")
    print(extraction.summary(), file=sys.stderr)
    return int(extraction.failed)


class _Extraction:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.options = reading_options(args)
        self.seconds = read_seconds(os.environ.get("EVENTSPIDER_READ_TIMEOUT"))
        self.started_ns = time.time_ns()
        self.size = sum(source.path.stat().st_size for source in find_sources(args.paths) if source.path.is_file())
        self.repeatable = all(os.path.isfile(path) or os.path.isdir(path) for path in args.paths)
        self.storing: Storing | None = None
        self.counts: Counter[str] = Counter()
        self.damaged = False
        self.bar: Any = None

    @property
    def failed(self) -> bool:
        return self.damaged or (self.counts["skipped"] > 0 and not self.counts["pages"])

    def read(self, only: frozenset[str] | None = None) -> None:
        """Read all pages, or once more those whose URL is in `only`."""
        output = standard_output()
        quiet = self.storing is not None and output.isatty()
        with ExitStack() as stack:
            if sys.stderr.isatty() and (quiet or not output.isatty()):
                from tqdm import tqdm

                label = "Reading" if only is None else "Applying wrappers"
                self.bar = stack.enter_context(
                    tqdm(desc=label, total=self.size, unit="B", unit_scale=True, leave=False)
                )
            for done in read_all(self._jobs(only), self.args.jobs, self.seconds):
                self._count(done, is_again=only is not None)
                if self.storing and done.record:
                    self.storing.add(done.record)
                if not quiet:
                    write_events(done.result.events, output, "jsonl")

    def _count(self, done: Done, is_again: bool) -> None:
        if done.record is None:
            self.counts["skipped"] += 1
            self.warn(f"skipped {done.name}: {done.result.skipped}")
        elif is_again:
            self.counts["reread"] += 1
        elif not done.record.is_gone:
            self.counts.update({"pages": 1, "events": len(done.result.events)})
        if done.result.left_out:
            self.warn(f"{done.name}: {left_out_text(done.result)}")

    def summary(self) -> str:
        counts = self.counts
        parts = [f"Found {counted(counts['events'], 'event')} on {counted(counts['pages'], 'page')}"]
        if counts["skipped"]:
            parts.append(f"skipped {counted(counts['skipped'], 'page')}")
        if counts["reread"]:
            parts.append(f"read {counts['reread']:,} again with wrappers")
        if self.storing and (stats := self.storing.teacher_stats):
            tokens = counted(stats["prompt_tokens"] + stats["completion_tokens"], "token")
            requests = counted(stats["requests"], "request")
            parts.append(f"the teacher gave {counted(stats['examples'], 'example')} for {requests} and {tokens}")
        return "; ".join(parts) + "."

    def _jobs(self, only: frozenset[str] | None) -> Iterator[Job]:
        name_file = bool(self.storing) or len(self.args.paths) > 1 or os.path.isdir(self.args.paths[0])
        for page in self._pages(report=only is None):
            if (only is None or page.address in only) and (self.storing or not page.is_gone):
                wrappers = self.storing.wrappers_for(page.address) if self.storing else None
                yield Job(page, self.options, wrappers, name_file, self.started_ns)

    def _pages(self, report: bool) -> Iterator[SourcePage]:
        """A file that cannot be read to its end does not stop the others."""
        for source in find_sources(self.args.paths, self.args.url):
            try:
                yield from source.pages(self.args.fetched_at, lambda count: self.bar is None or self.bar.update(count))
            except (EventspiderError, OSError) as error:
                self.damaged = True
                if report:
                    self.warn(str(error))

    def warn(self, message: str) -> None:
        line = "".join(filter(str.isprintable, without_passwords(f"eventspider: {message}")))
        (print if self.bar is None else self.bar.write)(line, file=sys.stderr)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)

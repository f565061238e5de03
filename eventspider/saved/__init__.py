"""Pages from files, folders and web archives, one at a time."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from io import BufferedReader
from pathlib import Path
from typing import cast
from urllib.parse import quote

from eventspider.errors import EventspiderError
from eventspider.limits import MAX_PAGE_BYTES
from eventspider.saved.compression import Stream
from eventspider.saved.mhtml import is_mhtml, mhtml_pages
from eventspider.saved.page import SourcePage
from eventspider.saved.refusals import why_unreadable
from eventspider.saved.warc import WARC_SUFFIXES, is_warc, wacz_pages, warc_pages

__all__ = ["STANDARD_INPUT", "Source", "SourcePage", "find_sources", "read_pages"]

STANDARD_INPUT = "-"
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp", ".html.gz")
_FEED_SUFFIXES = (".ics", ".ical", ".json", ".xml", ".rss", ".atom")
_ARCHIVE_SUFFIXES = (*WARC_SUFFIXES, ".wacz", ".mhtml", ".mht")
_SUFFIXES = _PAGE_SUFFIXES + _FEED_SUFFIXES + _ARCHIVE_SUFFIXES
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True, slots=True)
class Source:
    """One file: a page, a feed or an archive, compressed or not."""

    path: Path
    url: str | None = None
    is_guessed: bool = False
    """It lies in a folder and has no suffix, so it is passed over if it is no page."""

    def pages(
        self, fetched_at: datetime | None = None, advance: Callable[[int], object] = lambda count: None
    ) -> Iterator[SourcePage]:
        """`advance` is told of the bytes as they are read. Raises `EventspiderError` where the file cannot be read."""
        name = str(self.path)
        piped = name == STANDARD_INPUT
        with nullcontext(cast(BufferedReader, sys.stdin.buffer)) if piped else self.path.open("rb") as file:
            if file.peek().startswith(_ZIP):
                yield from wacz_pages(file, name, advance)
            elif is_warc(stream := Stream(file, advance)) or self._stem.endswith(WARC_SUFFIXES):
                yield from warc_pages(stream, name)
            elif is_mhtml(stream):
                yield from mhtml_pages(stream, name, self.url, fetched_at)
            else:
                yield from self._lone_page(stream, fetched_at)

    @property
    def _stem(self) -> str:
        return _without_query(self.path.name)

    def _lone_page(self, stream: Stream, fetched_at: datetime | None) -> Iterator[SourcePage]:
        body = stream.read(MAX_PAGE_BYTES + 1)
        if stream.damaged:
            raise EventspiderError(f"{self.path} is cut short or damaged")
        reason = why_unreadable(body, is_named_as_page=self._stem.endswith(_PAGE_SUFFIXES))
        if reason is None:
            yield SourcePage(str(self.path), body, self.url, fetched_at)
        elif not self.is_guessed:
            raise EventspiderError(f"{self.path} {reason}")


def _without_query(name: str) -> str:
    return name.lower().partition("?")[0]


def read_pages(
    paths: Iterable[str | Path], url: str | None = None, fetched_at: datetime | None = None
) -> Iterator[SourcePage]:
    """Every page in `paths` that is there. Archived pages bring their own URL and fetch time."""
    for source in find_sources(paths, url):
        yield from (page for page in source.pages(fetched_at) if not page.is_gone)


def find_sources(paths: Iterable[str | Path], url: str | None = None) -> Iterator[Source]:
    """The files in `paths`. `url` is that of a lone file; otherwise it is the folder that the files were saved from."""
    named = list(paths)
    for name in named:
        if str(name).lower().startswith(("http://", "https://")):
            raise EventspiderError(f"{name} is a web address: use `eventspider crawl`, or save the page first")
        if name != STANDARD_INPUT and not os.path.exists(name):
            raise EventspiderError(f"no such file or folder: {name}")
    for path in map(Path, named):
        if not path.is_dir():
            yield Source(path, url if len(named) == 1 else _below(url, path.name))
        elif not (yield from _folder_sources(path, url)):
            raise EventspiderError(f"no pages, feeds or web archives in {path}")


def _folder_sources(folder: Path, url: str | None) -> Generator[Source, None, bool]:
    """Returns whether there were any. Mirrors of a site leave some pages without a suffix, and some with a query."""
    found = False
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            stem, path = _without_query(name), Path(parent, name)
            if not name.startswith(".") and (stem.endswith(_SUFFIXES) or "." not in stem) and path.is_file():
                found = True
                yield Source(path, _below(url, path.relative_to(folder).as_posix()), is_guessed="." not in stem)
    return found


def _below(url: str | None, path: str) -> str | None:
    if url is None:
        return None
    page = quote(os.fsencode(re.sub(r"(^|/)index\.html?$", r"\1", path)), "/?=&")
    return f"{url.rstrip('/')}/{page}"

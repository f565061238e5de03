"""The start URLs, from arguments and from a sites file."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from eventspider.crawling.urls import tidy
from eventspider.errors import EventspiderError
from eventspider.page.hints import Hints

_HEADINGS = {
    "url": "url", "urls": "url", "starturl": "url", "website": "url", "site": "url", "link": "url",
    "venue": "venue", "address": "address", "timezone": "timezone", "dateorder": "date_order",
}  # fmt: skip
_HOST = re.compile(r"(?:[\w-]+\.)+(?:[a-z][a-z0-9-]+)\.?|localhost|\d+(?:\.\d+){3}|[0-9a-f]*:[0-9a-f:.]+")
_BARE_HOST = re.compile(r"[\w.-]+")


class Start(NamedTuple):
    url: str
    hints: Hints


def start_url(text: str) -> str:
    """A URL as a user typed it, made whole: `example.org` becomes `http://example.org/`. Raises `EventspiderError`."""
    typed = text.strip()
    has_scheme = "://" in typed
    url = tidy(typed if has_scheme else f"http://{typed}")
    parts = urlsplit(url or "")
    is_sound = (_BARE_HOST if has_scheme else _HOST).fullmatch(parts.hostname or "") or ":" in (parts.hostname or "")
    if url is None or not is_sound or (parts.username and not has_scheme):
        raise EventspiderError(f"{text!r} is not a web address: give one like https://example.org/events")
    return url


def read_starts(urls: Iterable[str], sites: str | None, defaults: Hints) -> list[Start]:
    """Raises `EventspiderError` if there is none, or if one is malformed."""
    starts = [Start(start_url(url), defaults) for url in urls]
    if sites:
        starts += read_sites(Path(sites), defaults)
    if not starts:
        raise EventspiderError("nothing to crawl: give a URL (-a url=URL) or a file of them (-a sites=FILE)")
    return starts


def read_sites(path: Path, defaults: Hints) -> list[Start]:
    """Read a list of URLs, or a table with a `url` column. Raises `EventspiderError`."""
    try:
        text = html_to_unicode(None, path.read_bytes())[1]
    except OSError as error:
        raise EventspiderError(f"cannot read the sites file {path}: {error.strerror}") from None
    starts = []
    try:
        for line, row in _rows(text):
            try:
                starts.append(_start(row, defaults))
            except EventspiderError as error:
                raise EventspiderError(f"{path}, line {line}: {error}") from None
    except csv.Error as error:
        raise EventspiderError(f"{path} is neither a list of URLs nor a CSV file: {error}") from None
    if not starts:
        raise EventspiderError(f"{path} lists no sites")
    return starts


def _start(row: dict[str, str], defaults: Hints) -> Start:
    url = start_url(row.pop("url", ""))
    if "date_order" in row:
        row["date_order"] = row["date_order"].upper()
    return Start(url, replace(defaults, **row))


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The line number and the non-empty cells of each site."""
    lines = io.StringIO(text, newline=None).readlines()
    header = _find_header(lines)
    if header is None:
        for number, line in enumerate(lines, 1):
            if url := re.sub(r"(?:^|\s)#.*", "", line).strip().strip('",;'):
                yield number, {"url": url}
        return
    skipped, delimiter, columns = header
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        number, cells = skipped + reader.line_num, [" ".join(cell.split()) for cell in cells]
        if any(cells) and not cells[0].startswith("#") and _columns(cells) != columns:
            yield number, {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell}


def _find_header(lines: list[str]) -> tuple[int, str, list[str | None]] | None:
    """The header's line number, the delimiter and the columns. Titles and comments may come before it."""
    for number, line in enumerate(lines[:20], 1):
        for delimiter in ",;\t|":
            columns = _columns(next(csv.reader([line], delimiter=delimiter), []))
            if "url" in columns:
                return number, delimiter, columns
    return None


def _columns(cells: list[str]) -> list[str | None]:
    """What each heading names. Beside a column called `url`, one called `site` or `link` is something else."""
    words = [re.sub(r"[\s_\"-]", "", cell.lower()) for cell in cells]
    names = [_HEADINGS.get(word) for word in words]
    best = next((word for word, name in _HEADINGS.items() if name == "url" and word in words), None)
    return [None if name == "url" and word != best else name for word, name in zip(words, names, strict=True)]

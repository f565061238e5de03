"""The start URLs, from arguments and from a sites file."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from w3lib.encoding import html_to_unicode

from eventspider.errors import EventspiderError
from eventspider.page.hints import Hints
from eventspider.text.normalize import clean
from eventspider.text.urls import clean_url

_HEADINGS = {
    **dict.fromkeys(("url", "urls", "starturl", "website", "site", "link"), "url"),
    "venue": "venue",
    "address": "address",
    "timezone": "timezone",
    "dateorder": "date_order",
}
_MAX_HEADER_LINE = 20
_SCHEME = re.compile(r"[a-z]+://", re.I)
_WEBCAL = re.compile(r"^webcals?://", re.I)
_LOGIN = re.compile(r"[a-z]+://([^/?#:]*)(?::([^/?#]*))?@", re.I)
_PASSWORD = re.compile(r":(?!//).*@")
_ANY_HOST = re.compile(r"[\w.:-]+")
_PLAINLY_A_HOST = re.compile(r"(?:[\w-]+\.)+[a-z][a-z0-9-]+\.?|localhost|\d+(?:\.\d+){3}|[0-9a-f]*:[0-9a-f:.]+")
_SEVERAL_CELLS = re.compile(r"\s|[,;]https?://|,,|;;")


class StartUrl(NamedTuple):
    url: str
    """Without a login, so that none reaches a log, the store or a published calendar."""
    hints: Hints
    may_use_http: bool = False
    """Whether https is only a guess."""
    login: tuple[str, str] | None = None


def start_from(text: str, hints: Hints) -> StartUrl:
    """A URL as a user typed it, made whole: `example.org` becomes `https://example.org/`. Raises `EventspiderError`."""
    typed = _WEBCAL.sub("https://", text.strip())
    has_scheme = bool(_SCHEME.match(typed))
    whole = typed if has_scheme else f"https://{typed}"
    url = clean_url(whole)
    host_pattern = _ANY_HOST if has_scheme else _PLAINLY_A_HOST
    has_host = host_pattern.fullmatch(urlsplit(url or "").hostname or "")
    login = _LOGIN.match(whole)
    if url is None or not has_host or (login and not has_scheme):
        shown = _PASSWORD.sub(":***@", text)
        raise EventspiderError(f"{shown!r} is not a web address: give one like https://example.org/events")
    may_use_http = not has_scheme or text.strip().lower().startswith("webcal:")
    credentials = (unquote(login[1]), unquote(login[2] or "")) if login else None
    return StartUrl(url, hints, may_use_http, credentials)


def read_starts(urls: Iterable[str], sites: str | None, defaults: Hints) -> list[StartUrl]:
    """Raises `EventspiderError` if there is none, or if one is malformed."""
    starts = [start_from(url, defaults) for url in urls]
    if sites:
        starts += read_sites(Path(sites), defaults)
    if not starts:
        raise EventspiderError("nothing to crawl: give a URL (-a url=URL) or a file of them (-a sites=FILE)")
    return starts


def read_sites(path: Path, defaults: Hints) -> list[StartUrl]:
    """Read a list of URLs, or a table with a `url` column. Raises `EventspiderError`."""
    try:
        lines = io.StringIO(html_to_unicode(None, path.read_bytes())[1], newline=None).readlines()
        header = _find_header(lines)
        starts = list(_read_table(lines, header, defaults) if header else _read_list(lines, defaults))
    except OSError as error:
        raise EventspiderError(f"cannot read the sites file {path}: {error.strerror}") from None
    except csv.Error as error:
        raise EventspiderError(f"{path} is neither a list of URLs nor a CSV file: {error}") from None
    except EventspiderError as error:
        raise EventspiderError(f"{path}, {error}") from None
    if not starts:
        raise EventspiderError(f"{path} lists no sites")
    return starts


class _Header(NamedTuple):
    line: int
    delimiter: str
    headings: list[str]


def _find_header(lines: list[str]) -> _Header | None:
    """Titles and comments may come before it."""
    for number, line in enumerate(lines[:_MAX_HEADER_LINE], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter), [])
            if not line.startswith("#") and any(_HEADINGS.get(_heading(cell)) == "url" for cell in cells):
                return _Header(number, delimiter, list(map(_heading, cells)))
    return None


def _read_list(lines: list[str], defaults: Hints) -> Iterator[StartUrl]:
    for number, line in enumerate(lines, 1):
        if url := clean(re.sub(r"(?:^|\s)#.*", "", line)).strip('",;'):
            with _at_line(number):
                start = _start({"url": url}, defaults)
                if _SEVERAL_CELLS.search(url):
                    raise EventspiderError(f"{url!r} is more than a URL: a table needs a header, such as url,venue")
            yield start


def _read_table(lines: list[str], header: _Header, defaults: Hints) -> Iterator[StartUrl]:
    with _at_line(header.line):
        columns = _columns(header.headings)
    reader = csv.reader(lines[header.line :], delimiter=header.delimiter, skipinitialspace=True, strict=True)
    for row in reader:
        cells = list(map(clean, row))
        repeats_header = list(map(_heading, cells)) == header.headings
        if not any(cells) or cells[0].startswith("#") or repeats_header:
            continue
        with _at_line(header.line + reader.line_num):
            if any(cells[len(columns) :]):
                raise EventspiderError(f"more cells than the header has: quote those with {header.delimiter!r}")
            values = {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell}
            start = _start(values, defaults)
        yield start


def _columns(headings: list[str]) -> list[str | None]:
    """What each heading names. Other columns are the user's own, and so is `site` or `link` beside `url`."""
    url = next(word for word, name in _HEADINGS.items() if name == "url" and word in headings)
    wanted = {word: name for word, name in _HEADINGS.items() if name != "url" or word == url}
    for heading in set(headings) - set(_HEADINGS):
        if close := get_close_matches(heading, set(wanted) - set(headings), n=1, cutoff=0.85):
            raise EventspiderError(f"unknown column {heading!r}: did you mean {wanted[close[0]]}?")
    return [wanted.get(heading) for heading in headings]


def _heading(cell: str) -> str:
    return re.sub(r"[\s_\"-]", "", cell.lower())


def _start(row: dict[str, str], defaults: Hints) -> StartUrl:
    if garbled := next((cell for cell in row.values() if "\ufffd" in cell), None):
        raise EventspiderError(f"cannot read {garbled!r}: save the file as UTF-8")
    url = row.pop("url", "")
    if "date_order" in row:
        row["date_order"] = row["date_order"].upper()
    return start_from(url, replace(defaults, **row))


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except EventspiderError as error:
        raise EventspiderError(f"line {number}: {error}") from None

"""The sites file: a list of URLs, or a table of them with what the user knows and wants of each."""

from __future__ import annotations

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from eventspider.crawling.starts import StartUrl, start_from
from eventspider.errors import EventspiderError
from eventspider.page.hints import Hints
from eventspider.storage import RULE_NAMES, SourceRules, parse_rules
from eventspider.text.normalize import clean
from eventspider.text.urls import plain_url

_HINT_NAMES = [field.name for field in fields(Hints)]
_HEADINGS = {
    **dict.fromkeys(("url", "urls", "starturl", "website", "site", "link"), "url"),
    **{name.replace("_", ""): name for name in (*_HINT_NAMES, "subscribe", *RULE_NAMES)},
}
_MAX_HEADER_LINE = 20
_SEVERAL_CELLS = re.compile(r"\s|[,;]https?://|,,|;;")
_YES = ("yes", "y", "true", "1", "x")
_NO = ("no", "n", "false", "0", "-")


class _Header(NamedTuple):
    line: int
    delimiter: str
    headings: list[str]


class _Row(NamedTuple):
    starts: list[StartUrl]
    """All of one site."""
    rules: SourceRules


def read_sites(path: Path, defaults: Hints) -> list[StartUrl]:
    """Read a list of URLs, or a table with a `url` column. Raises `EventspiderError`."""
    try:
        lines = io.StringIO(html_to_unicode(None, path.read_bytes())[1], newline=None).readlines()
        header = _find_header(lines)
        starts = _read_table(lines, header, defaults) if header else list(_read_list(lines, defaults))
    except OSError as error:
        raise EventspiderError(f"cannot read the sites file {path}: {error.strerror}") from None
    except csv.Error as error:
        raise EventspiderError(f"{path} is neither a list of URLs nor a CSV file: {error}") from None
    except EventspiderError as error:
        raise EventspiderError(f"{path}, {error}") from None
    if not starts:
        raise EventspiderError(f"{path} lists no sites")
    return starts


def starts_of_row(row: Mapping[str, str], defaults: Hints) -> list[StartUrl]:
    """The row's URL, and the feed in its `subscribe` cell if that holds one. Raises `EventspiderError`."""
    if garbled := next((cell for cell in row.values() if "\ufffd" in cell), None):
        raise EventspiderError(f"cannot read {garbled!r}: save the file as UTF-8")
    given = {name: row[name].upper() if name == "date_order" else row[name] for name in filter(row.get, _HINT_NAMES)}
    hints = replace(defaults, **given)
    start = start_from(row.get("url", ""), hints)
    subscribe = row.get("subscribe") or "no"
    if subscribe.lower() in _NO:
        return [start]
    if subscribe.lower() in _YES:
        return [start._replace(is_subscription=True)]
    if "/" not in subscribe:
        raise EventspiderError(f"subscribe cannot be {subscribe!r}: give yes, no or the address of a feed")
    feed = start_from(subscribe, hints)._replace(is_subscription=True, owner=start.site)
    return [feed] if feed.url == start.url else [start, feed]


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
                (start,) = starts_of_row({"url": url}, defaults)
                if _SEVERAL_CELLS.search(url):
                    raise EventspiderError(f"{url!r} is more than a URL: a table needs a header, such as url,venue")
            yield start._replace(rules=SourceRules())


def _read_table(lines: list[str], header: _Header, defaults: Hints) -> list[StartUrl]:
    with _at_line(header.line):
        columns = _columns(header.headings)
    rows = []
    reader = csv.reader(lines[header.line :], delimiter=header.delimiter, skipinitialspace=True, strict=True)
    for cells in (list(map(clean, row)) for row in reader):
        repeats_header = list(map(_heading, cells)) == header.headings
        if not any(cells) or cells[0].startswith("#") or repeats_header:
            continue
        with _at_line(header.line + reader.line_num):
            if any(cells[len(columns) :]):
                raise EventspiderError(f"more cells than the header has: quote those with {header.delimiter!r}")
            values = {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell}
            rows.append(_Row(starts_of_row(values, defaults), parse_rules(values)))
    return _with_rules(rows)


def _with_rules(rows: list[_Row]) -> list[StartUrl]:
    """Rows on one host that differ in their rules are different sites, each named by its first URL."""
    names: defaultdict[str, dict[SourceRules, str]] = defaultdict(dict)
    rules_by_url: dict[str, SourceRules] = {}
    for (first, *_), rules in rows:
        names[first.site].setdefault(rules, plain_url(first.url))
        if rules_by_url.setdefault(plain_url(first.url), rules) != rules:
            raise EventspiderError(f"{first.url} is listed twice, with different rules")
    starts = []
    for row in rows:
        sites = names[row.starts[0].site]
        for start in row.starts:
            starts.append(start._replace(rules=row.rules, owner=sites[row.rules] if len(sites) > 1 else start.owner))
    return starts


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


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except EventspiderError as error:
        raise EventspiderError(f"line {number}: {error}") from None

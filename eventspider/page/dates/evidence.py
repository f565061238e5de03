"""What a page says about its dates outside its text: attributes, links, its address and its title."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date, time
from typing import NamedTuple

from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node, Span

_WRITTEN_DAY = re.compile(r"(20[0-4]\d)([-/]?)([01]\d)\2([0-3]\d)(?!\d)")
_ATTRIBUTE_NAME = re.compile(r"""\s([\w-]{2,40})=["']?$""")
_NAMES_A_START = re.compile(r"date|day|start|time|^title$|^content$")
_NAMES_ANOTHER = re.compile(r"end|creat|updat|modif|publish|expir|sale|min|max|until|today")
_VALUE = re.compile(
    r"(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?!\d)(?:[T ](\d\d):?(\d\d)(?::?\d\d(?:\.\d+)?)? ?(Z|UTC|\+00:?00)?)?"
)
_URL_MONTH = re.compile(r"(?<!\d)(20[0-4]\d|199\d)[-/](0[1-9]|1[0-2])(?:[-/]([0-3]\d))?(?!\d)")
_YEAR = re.compile(r"(?<![\d(])20[0-4]\d(?!\d)")  # in brackets it is a film's
_MOST_NAMES = 6


class Marked(NamedTuple):
    """An element whose attribute gives a day."""

    span: Span
    node: Node
    day: date
    time: time | None
    is_utc: bool


class Evidence:
    """`years` has, for a (month, day), the years that the page's source writes it with."""

    def __init__(self, document: Document) -> None:
        self.years: dict[tuple[int, int], set[int]] = {}
        self._names: dict[str, None] = {}
        html = document.html
        for match in _WRITTEN_DAY.finditer(html):
            start = match.start()
            before = html[start - 1 : start]
            if not before.isdigit():
                self.years.setdefault((int(match[3]), int(match[4])), set()).add(int(match[1]))
            if before in "\"'=" and (name := _ATTRIBUTE_NAME.search(html, max(start - 44, 0), start)):
                self._names[name[1].lower()] = None
        url = document.url or ""
        month = _URL_MONTH.search(url)
        self.url_day = month and valid_day(int(month[1]), int(month[2]), int(month[3] or 1))
        self.named_years = {int(year) for year in _YEAR.findall(f"{url} {document.head_title}")}
        """Years in the page's address and title."""

    def marked(self, layout: Layout) -> Iterator[Marked]:
        """The elements with a day in `datetime`, `data-date` or the like, outer ones first."""
        names = [
            name
            for name in self._names
            if _NAMES_A_START.search(name) and not _NAMES_ANOTHER.search(name.replace("calendar", ""))
        ]
        if not names:
            return
        del names[_MOST_NAMES:]
        for node in layout.nodes[1:]:
            for name in names:
                if (value := node.element.get(name)) and (match := _VALUE.match(value)):
                    if day := valid_day(int(match[1]), int(match[2]), int(match[3])):
                        timed = match[4] and match[4] < "24" and match[5] < "60" and match[4] + match[5] != "0000"
                        clock = time(int(match[4]), int(match[5])) if timed else None
                        yield Marked(layout.span_of(node), node, day, clock, bool(match[6]))
                    break


def valid_day(year: int, month: int, day: int) -> date | None:
    """That day, if the calendar has it."""
    try:
        return date(year, month, day) if 1900 <= year < 2200 else None
    except ValueError:
        return None

"""What a page says about its dates outside its text: attributes, links, its address and its title."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import NamedTuple

from eventspider.page.dates.written_day import valid_day
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node, Span
from eventspider.text.iso import parse_iso
from eventspider.text.vocabulary import vocabulary

_WRITTEN_DAY = re.compile(r"(20[0-4]\d)([-/]?)([01]\d)\2([0-3]\d)(?!\d)")
_ATTRIBUTE_NAME = re.compile(r"""\s([\w-]{2,40})=["']?$""")
_NAMES_A_START = re.compile("|".join(vocabulary("dates")["start_attributes"])).search
_NAMES_ANOTHER_DATE = re.compile("|".join(vocabulary("dates")["other_attributes"])).search
_URL_MONTH = re.compile(r"(?<!\d)(20[0-4]\d|199\d)[-/](0[1-9]|1[0-2])(?:[-/]([0-3]\d))?(?!\d)")
_YEAR = re.compile(r"(?<![\d(])20[0-4]\d(?!\d)")  # in brackets it is a film's
_MOST_NAMES = 6
_LONGEST_NAME = 44


class AttributeDay(NamedTuple):
    """An element whose attribute gives a day."""

    span: Span
    node: Node
    day: date
    time: time | None
    is_utc: bool


class Evidence:
    """The dates in a page's source, address and title."""

    def __init__(self, document: Document) -> None:
        self.years: dict[tuple[int, int], set[int]] = {}
        """For a (month, day), the years that the source writes it with."""
        self._names: list[str] = []
        html = document.html
        for match in _WRITTEN_DAY.finditer(html):
            start = match.start()
            before = html[start - 1 : start]
            if not before.isdigit():
                self.years.setdefault((int(match[3]), int(match[4])), set()).add(int(match[1]))
            if before in "\"'=" and (name := _ATTRIBUTE_NAME.search(html, max(start - _LONGEST_NAME, 0), start)):
                self._names.append(name[1].lower())
        url = document.url or ""
        month = _URL_MONTH.search(url)
        self.url_day = month and valid_day(int(month[1]), int(month[2]), int(month[3] or 1))
        self.named_years = {int(year) for year in _YEAR.findall(f"{url} {document.head_title}")}
        """Years in the page's address and title."""
        self.region = document.locale[1]
        self.domain_ending = document.host.rpartition(".")[2]

    def attribute_days(self, layout: Layout) -> Iterator[AttributeDay]:
        """The elements with a day in `datetime`, `data-date` or the like, outer ones first."""
        names = [name for name in dict.fromkeys(self._names) if _names_a_start(name)][:_MOST_NAMES]
        if not names:
            return
        for node in layout.nodes[1:]:
            for name in names:
                if (value := node.element.get(name)) and (moment := parse_iso(value, prefix=True)):
                    if day := valid_day(moment.day.year, moment.day.month, moment.day.day):
                        is_utc = moment.offset == timedelta(0)
                        yield AttributeDay(layout.span_of(node), node, day, _stated_time(moment.time), is_utc)
                    break


def evidence_of(document: Document) -> Evidence:
    """Gathered once, however many of the page's texts are read."""
    return document.shared(_gather, None)


def _gather(document: Document, key: None) -> Evidence:
    return Evidence(document)


def _names_a_start(attribute: str) -> bool:
    return bool(_NAMES_A_START(attribute)) and not _NAMES_ANOTHER_DATE(attribute)


def _stated_time(clock: time | None) -> time | None:
    """To the minute. Midnight usually stands for no time at all."""
    return time(clock.hour, clock.minute) if clock and (clock.hour or clock.minute) else None

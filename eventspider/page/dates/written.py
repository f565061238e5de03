"""A text's dates as they are written, and the calendar's days that they stand for."""

from __future__ import annotations

import re
from datetime import date
from itertools import pairwise

from eventspider.page.dates.context.attributes import fill_from_attributes
from eventspider.page.dates.context.evidence import evidence_of
from eventspider.page.dates.context.headings import empty_cells, inherit_months, months_from_weekdays
from eventspider.page.dates.context.order import settle_order
from eventspider.page.dates.context.years import settle_years
from eventspider.page.dates.grammar.days import find_days
from eventspider.page.dates.grammar.fallback import read_leftovers
from eventspider.page.dates.grammar.numeric import without_measurements
from eventspider.page.dates.grammar.phrases import masked
from eventspider.page.dates.grammar.recurrence import find_recurrences
from eventspider.page.dates.lexer.languages import needs_fallback
from eventspider.page.dates.lexer.stacks import join_stacks
from eventspider.page.dates.lexer.struck import skip_replaced
from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.written_day import WrittenDay
from eventspider.page.document import Document
from eventspider.page.layout import Layout

_LINKED = re.compile(r"[.,]?~?[-a&,]~?f{0,2}").fullmatch


class WrittenDates:
    """All that does not depend on the day of the fetch, and so is done once however often the days are settled."""

    def __init__(self, text: str, layout: Layout | None, document: Document) -> None:
        """`text` is the layout's, if there is one."""
        self.layout = layout
        language = document.locale[0]
        self.tokens = tokens = DateTokens(text, language, layout)
        if layout:
            tokens.symbols = skip_replaced(tokens, layout, document.html)
        tokens.symbols = join_stacks(tokens, layout)
        self.recurrences = list(find_recurrences(tokens))
        tokens.symbols = masked(tokens.symbols, self.recurrences, "r")
        self._days = find_days(tokens)
        if needs_fallback(language):
            self._days += read_leftovers(tokens, masked(tokens.symbols, self._days, "_"), language)
            self._days.sort(key=lambda written: written.first)
        self._evidence = evidence_of(document)
        self.attributes = list(self._evidence.attribute_days(layout)) if layout else []

    def settled_days(self, date_order: str | None, created: date | None, fetched: date) -> list[WrittenDay]:
        """The days, with the parts that the text leaves out."""
        tokens, layout, evidence = self.tokens, self.layout, self._evidence
        days = [written.copy() for written in self._days]
        settle_order(days, evidence, tokens.lexicon.languages, date_order, fetched.year)
        days = without_measurements(days, tokens, fetched.year)
        fill_from_attributes(days, self.attributes, tokens)
        inherit_months(days, tokens, layout)
        _share_years(days, tokens)
        settle_years(days, evidence, created, fetched)
        months_from_weekdays(days, tokens, evidence.url_day or fetched)
        empty = empty_cells(days, tokens, layout)
        return [written for written in days if written.is_day() and written.first not in empty]


def _share_years(days: list[WrittenDay], tokens: DateTokens) -> None:
    """One year serves a whole range or list, as in "28 Dec - 2 Jan 2027"."""
    for start, end in reversed(list(pairwise(days))):
        if start.day and end.day and start.month and end.month and _LINKED(tokens.symbols, start.last, end.first):
            wraps = end.month_day < start.month_day
            if end.year and not start.has_year and (end.has_year or not start.year):
                start.year, start.has_year = end.year - wraps, end.has_year
            elif start.year and not end.year:
                end.year = start.year + wraps

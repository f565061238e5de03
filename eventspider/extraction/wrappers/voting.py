"""From a reading to its ballot. A rule gets a vote only after it has been tried on the page."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from eventspider.extraction.reader import Reading
from eventspider.extraction.wrappers import paths
from eventspider.extraction.wrappers.ballot import Ballot
from eventspider.extraction.wrappers.candidates import holders, rules_for
from eventspider.extraction.wrappers.findings import Finding, Row, findings_of
from eventspider.extraction.wrappers.moments import Moments
from eventspider.extraction.wrappers.rules import Finder, Rule, first, select
from eventspider.page.created import quick_created
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Element, Span

_RULES_PER_PLACE = 6
_ROWS_TRIED = 8
_ROWS_COVERED = 0.9


def vote(reading: Reading, document: Document, hints: Hints) -> Ballot:
    ballot = Ballot(kind=reading.result.kind, at=document.fetched_at.timestamp())
    if ballot.kind != "none" and (rows := findings_of(reading, document.layout, find_dates(document, hints))):
        trial = _Trial(document, Moments(document, hints, quick_created(document)))
        ballot.rules = trial.page_rules(rows[0]) if ballot.kind == "single" else trial.list_rules(rows)
    return ballot


class _Trial:
    def __init__(self, document: Document, moments: Moments) -> None:
        self._document, self._moments = document, moments
        self._finder = Finder()

    def page_rules(self, row: Row) -> dict[str, list[Rule]]:
        root = self._document.root
        rules: dict[str, list[Rule]] = {}
        for name, found in row.fields.items():
            kept = (rule for span in found.spans for rule in self._working(found, span, None, [(root, found)]))
            rules[name] = list(dict.fromkeys(kept))
        if row.scope:
            scope = row.scope.element
            rules["scope"] = [Rule(xpath) for xpath in paths.from_root(scope) if first(xpath, root) is scope]
        return rules

    def list_rules(self, rows: list[Row]) -> dict[str, list[Rule]]:
        """The pattern, and the columns that hold in rows from all along the list."""
        elements = self._row_elements(rows)
        if len(set(elements)) < _ROWS_COVERED * len(rows):
            return {}
        rules = {"scope": [Rule(xpath) for xpath in self._patterns(elements)]}
        sample = list(zip(elements, rows, strict=True))[:: max(len(rows) // _ROWS_TRIED, 1)]
        for name in dict.fromkeys(name for _, row in sample for name in row.fields) if rules["scope"] else ():
            cases = [(element, row.fields[name]) for element, row in sample if name in row.fields]
            if 2 * len(cases) >= len(sample):
                kept = (
                    r for row, found in (cases[0], cases[-1]) for r in self._working(found, found.spans[0], row, cases)
                )
                rules[name] = list(dict.fromkeys(kept))
        return rules

    def _row_elements(self, rows: list[Row]) -> list[Element]:
        """Where no element holds a row alone, as in a run of headings and paragraphs, its title stands for it."""
        scopes = [row.scope.element for row in rows if row.scope]
        if len(set(scopes)) >= _ROWS_COVERED * len(rows):
            return scopes
        return [holders(self._document.layout, row.fields["title"].spans[0])[-1].element for row in rows]

    def _patterns(self, elements: list[Element]) -> list[str]:
        wanted, kept = set(elements), []
        for xpath in dict.fromkeys(xpath for row in (elements[0], elements[-1]) for xpath in paths.to_rows(row)):
            found = select(xpath, self._document.root)
            if len(wanted.intersection(found)) >= _ROWS_COVERED * len(wanted) and len(found) <= 2 * len(wanted):
                kept.append(xpath)
        return kept[: 2 * _RULES_PER_PLACE]

    def _working(
        self, found: Finding, span: Span, row: Element | None, cases: list[tuple[Element, Finding]]
    ) -> Iterable[Rule]:
        """The first rules for `span` that give the value in every case, or all but one of many."""
        candidates = dict.fromkeys(rules_for(self._document, span, row, exact=isinstance(found.value, str)))
        allowed = len(cases) // _ROWS_TRIED

        def works(rule: Rule) -> bool:
            misses = (case for case in cases if not self._gives(rule, *case))
            return next(islice(misses, allowed, None), None) is None

        return filter(works, candidates)

    def _gives(self, rule: Rule, context: Element, found: Finding) -> bool:
        value = self._finder.find(rule, context)
        if value is None:
            return False
        if isinstance(found.value, str):
            return value.line == found.value
        day, clock = self._moments.date_in(value.text), self._moments.time_in(value.text)
        return found.value in (day and day.day, clock and clock.time)

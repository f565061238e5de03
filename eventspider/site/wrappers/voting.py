"""From a reading to its ballot. A rule gets a vote only after it has been tried on the page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from statistics import fmean
from zlib import crc32

from eventspider.extraction.options import Options
from eventspider.extraction.reader import Reading
from eventspider.items import Location
from eventspider.page.created import quick_created
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Element, Span
from eventspider.page.places import locate
from eventspider.site.wrappers import paths
from eventspider.site.wrappers.ballot import POSTED, Ballot
from eventspider.site.wrappers.candidates import holders, rules_for
from eventspider.site.wrappers.findings import Finding, Row, findings_of, kind_of
from eventspider.site.wrappers.moments import Moments
from eventspider.site.wrappers.rules import Finder, Rule, Value, only, select

_MOST_PATTERNS = 12
_ROWS_TRIED = 8
_ROWS_COVERED = 0.9
_MISSES = 0.4
"""The share of a list's rows in which a column may differ from what the models chose."""


def vote(reading: Reading, document: Document, options: Options) -> Ballot:
    ballot = Ballot(kind=kind_of(reading), at=document.fetched_at.timestamp())
    if ballot.kind != "none" and (rows := findings_of(reading, document.layout, options.min_confidence)):
        trial = _Trial(document, options.hints, Moments(document, options.hints, quick_created(document), ballot.kind))
        if ballot.kind == "single":
            ballot.rules = trial.page_rules(rows[0])
        else:
            ballot.rules, ballot.missed_rows = trial.list_rules(rows)
        ballot.starts, ballot.confidence = _checksum(rows), round(fmean(row.confidence for row in rows), 2)
    return ballot


def _checksum(rows: list[Row]) -> int:
    """Without the year, which may be a guess."""
    days = [f"{row.fields['date'].value:%m-%d}" for row in rows if "date" in row.fields]
    times = [str(row.fields["time"].value) for row in rows if "time" in row.fields]
    return crc32(" ".join(days + times).encode())


class _Trial:
    def __init__(self, document: Document, hints: Hints, moments: Moments) -> None:
        self._document, self._hints, self._moments = document, hints, moments
        self._finder = Finder()
        self._verdicts: dict[tuple[object, ...], bool] = {}

    def page_rules(self, row: Row) -> dict[str, list[Rule]]:
        root = self._document.root
        rules: dict[str, list[Rule]] = {}
        for name, found in row.fields.items():
            candidates = (rule for span in found.spans for rule in self._candidates(name, span, None))
            rules[name] = self._working(name, candidates, [(root, found)])
        if row.scope:
            scope = row.scope.element
            rules["scope"] = [Rule(xpath) for xpath in paths.from_root(scope) if only(xpath, root) is scope]
        return rules

    def list_rules(self, rows: list[Row]) -> tuple[dict[str, list[Rule]], bool]:
        """The pattern and the columns that hold all along the list, and whether the pattern has other rows."""
        elements = self._row_elements(rows)
        if len(set(elements)) < _ROWS_COVERED * len(rows) or not (patterns := self._patterns(elements)):
            return {}, False
        rules = {"scope": [Rule(xpath) for _, xpath in patterns]}
        sample = list(zip(elements, rows, strict=True))[:: max(len(rows) // _ROWS_TRIED, 1)]
        for name in dict.fromkeys(name for _, row in sample for name in row.fields):
            cases = [(element, row.fields[name]) for element, row in sample if name in row.fields]
            models = (cases[0], cases[len(cases) // 2], cases[-1]) if 2 * len(cases) >= len(sample) else ()
            candidates = (rule for row, found in models for rule in self._candidates(name, found.spans[0], row))
            rules[name] = self._working(name, candidates, cases)
        return rules, patterns[0][0] > 0

    def _row_elements(self, rows: list[Row]) -> list[Element]:
        """All at one depth, though the only event of a day has that day's group to itself."""
        depth = max(row.scope.depth for row in rows if row.scope)
        nodes = [holders(self._document.layout, row.fields["title"].spans[0])[0] for row in rows]
        for index, node in enumerate(nodes):
            while node.depth > depth and node.parent:
                node = nodes[index] = node.parent
        return [node.element for node in nodes]

    def _patterns(self, elements: list[Element]) -> list[tuple[int, str]]:
        """Paths to the rows, the closest first, each with the number of rows that it adds or omits."""
        wanted, kept = set(elements), []
        for xpath in dict.fromkeys(xpath for row in (elements[0], elements[-1]) for xpath in paths.to_rows(row)):
            found = select(xpath, self._document.root)
            if len(wanted.intersection(found)) >= _ROWS_COVERED * len(wanted) and len(found) <= 2 * len(wanted):
                kept.append((len(wanted.symmetric_difference(found)), xpath))
        return sorted(kept, key=itemgetter(0))[:_MOST_PATTERNS]

    def _candidates(self, name: str, span: Span, row: Element | None) -> Iterator[Rule]:
        """A title must be cut out exactly, and a date need not be. A place may also keep the rest of its line."""
        yield from rules_for(self._document, span, row, exact=name not in ("date", "time", POSTED))
        text = self._document.layout.text
        if name in ("venue", "address") and (text[span.start - 1 : span.start] + text[span.end : span.end + 1]).strip(
            "\n"
        ):
            yield from rules_for(self._document, span, row, exact=False)

    def _working(self, name: str, candidates: Iterable[Rule], cases: list[tuple[Element, Finding]]) -> list[Rule]:
        """The rules that give the value in nearly every case, those that miss the fewest first."""
        allowed = int(_MISSES * len(cases))
        misses = {}
        for rule in dict.fromkeys(candidates):
            missed = (case for case in cases if not self._gives(name, rule, *case))
            misses[rule] = len(list(islice(missed, allowed + 1)))
        return sorted((rule for rule, count in misses.items() if count <= allowed), key=misses.__getitem__)

    def _gives(self, name: str, rule: Rule, context: Element, found: Finding) -> bool:
        value = self._finder.find(rule, context)
        if value is None:
            return False
        key = (name, value.text, found.value)
        if key not in self._verdicts:
            self._verdicts[key] = self._means(name, value, found)
        return self._verdicts[key]

    def _means(self, name: str, value: Value, found: Finding) -> bool:
        if not isinstance(found.value, str):
            day, clock = self._moments.date_in(value.text), self._moments.time_in(value.text)
            return found.value in (day and day.day, clock and clock.time)
        if value.line == found.value or name == "title" or found.value not in value.line:
            return value.line == found.value
        place = self._place(name, value.line)
        return place is not None and place == self._place(name, found.value)

    def _place(self, name: str, text: str) -> str | None:
        """What would become of `text` as a venue or as an address."""
        venue, address = (text, None) if name == "venue" else (None, text)
        location = locate(venue, address, "", self._document, self._hints)[0] or Location()
        return location.name if venue else location.address

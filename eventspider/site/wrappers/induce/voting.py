"""From a page's reading to its votes. A rule gets a vote only after it has been tried on the page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from statistics import fmean
from zlib import crc32

from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import Reading
from eventspider.items import Kind, Location
from eventspider.page.layout import Element, Span
from eventspider.page.places import locate
from eventspider.site.wrappers.dates import DateReader
from eventspider.site.wrappers.induce import paths
from eventspider.site.wrappers.induce.proposals import holders, rules_for
from eventspider.site.wrappers.induce.targets import Target, Targets, page_targets, row_targets, template_kind
from eventspider.site.wrappers.induce.votes import POSTED, PageVotes
from eventspider.site.wrappers.rules import Rule, RuleMatcher, Value, only, select

_MOST_PATTERNS = 12
_ROWS_TRIED = 8
_ROWS_COVERED = 0.9
_MISSES = 0.4
"""The share of a list's rows in which a column may differ from what the models chose."""


def cast_votes(reading: Reading, page: ParsedPage) -> PageVotes:
    """From a reading by the models. A list's votes come from them alone, as markup does not know its rows."""
    votes = PageVotes(kind=template_kind(reading), at=page.document.fetched_at.timestamp())
    if votes.kind == "single" and (targets := page_targets(reading, page)):
        scope = next((found.excerpt.scope for found in reading.found if found.excerpt), None)
        votes.rules = RuleTester(page, votes.kind).page_rules(targets, scope)
        votes.starts = _checksum([targets])
        votes.confidence = round(max(candidate.confidence for candidate in reading.resolved + reading.found), 2)
    elif votes.kind == "multi" and (kept := [c for c in reading.found if c.confidence >= page.options.min_confidence]):
        rows = [row_targets(found) for found in kept]
        scopes = [found.excerpt.scope for found in kept if found.excerpt]
        votes.rules, votes.missed_rows = RuleTester(page, votes.kind).list_rules(rows, scopes)
        votes.starts = _checksum(rows)
        votes.confidence = round(fmean(found.confidence for found in kept), 2)
    return votes


def _checksum(rows: list[Targets]) -> int:
    """Without the year, which may be a guess."""
    days = [f"{row['date'].value:%m-%d}" for row in rows]
    times = [str(row["time"].value) for row in rows if "time" in row]
    return crc32(" ".join(days + times).encode())


class RuleTester:
    """Proposes rules for a page's targets, and keeps those that give them."""

    def __init__(self, page: ParsedPage, kind: Kind) -> None:
        self._document, self._hints = page.document, page.hints
        self._dates = DateReader(page, kind)
        self._matcher = RuleMatcher()
        self._outcomes: dict[tuple[object, ...], bool] = {}

    def page_rules(self, targets: Targets, scope: Element | None) -> dict[str, list[Rule]]:
        root = self._document.root
        rules: dict[str, list[Rule]] = {}
        for name, target in targets.items():
            proposed = (rule for span in target.spans for rule in self._propose(name, span, None))
            rules[name] = self._working(name, proposed, [(root, target)])
        if scope is not None:
            rules["scope"] = [Rule(xpath) for xpath in paths.from_root(scope) if only(xpath, root) is scope]
        return rules

    def list_rules(self, rows: list[Targets], scopes: list[Element]) -> tuple[dict[str, list[Rule]], bool]:
        """The pattern and the columns that hold all along the list, and whether the pattern has other rows."""
        elements = self._row_elements(rows, scopes)
        if len(set(elements)) < _ROWS_COVERED * len(rows) or not (patterns := self._patterns(elements)):
            return {}, False
        rules = {"scope": [Rule(xpath) for _, xpath in patterns]}
        sample = list(zip(elements, rows, strict=True))[:: max(len(rows) // _ROWS_TRIED, 1)]
        for name in dict.fromkeys(name for _, row in sample for name in row):
            cases = [(element, row[name]) for element, row in sample if name in row]
            seeds = (cases[0], cases[len(cases) // 2], cases[-1]) if 2 * len(cases) >= len(sample) else ()
            proposed = (rule for element, target in seeds for rule in self._propose(name, target.spans[0], element))
            rules[name] = self._working(name, proposed, cases)
        differing_rows, _ = patterns[0]
        return rules, differing_rows > 0

    def _row_elements(self, rows: list[Targets], scopes: list[Element]) -> list[Element]:
        """All at one depth, though the only event of a day has that day's group to itself."""
        depth = max(len(list(scope.iterancestors())) for scope in scopes)
        elements = []
        for row in rows:
            node = holders(self._document.layout, row["title"].spans[0])[0]
            while node.depth > depth and node.parent:
                node = node.parent
            elements.append(node.element)
        return elements

    def _patterns(self, elements: list[Element]) -> list[tuple[int, str]]:
        """Paths to the rows, the closest first, each with the number of rows that it adds or omits."""
        wanted, kept = set(elements), []
        for xpath in dict.fromkeys(xpath for row in (elements[0], elements[-1]) for xpath in paths.to_rows(row)):
            found = select(xpath, self._document.root)
            if len(wanted.intersection(found)) >= _ROWS_COVERED * len(wanted) and len(found) <= 2 * len(wanted):
                kept.append((len(wanted.symmetric_difference(found)), xpath))
        return sorted(kept, key=itemgetter(0))[:_MOST_PATTERNS]

    def _propose(self, name: str, span: Span, row: Element | None) -> Iterator[Rule]:
        """A title must be cut out exactly, and a date need not be. A place may also keep the rest of its line."""
        yield from rules_for(self._document, span, row, exact=name not in ("date", "time", POSTED))
        text = self._document.layout.text
        neighbours = text[span.start - 1 : span.start] + text[span.end : span.end + 1]
        if name in ("venue", "address") and neighbours.strip("\n"):
            yield from rules_for(self._document, span, row, exact=False)

    def _working(self, name: str, proposed: Iterable[Rule], cases: list[tuple[Element, Target]]) -> list[Rule]:
        """The rules that give the value in nearly every case, those that miss the fewest first."""
        allowed = int(_MISSES * len(cases))
        misses = {}
        for rule in dict.fromkeys(proposed):
            missed = (case for case in cases if not self._gives(name, rule, *case))
            misses[rule] = len(list(islice(missed, allowed + 1)))
        return sorted((rule for rule, count in misses.items() if count <= allowed), key=misses.__getitem__)

    def _gives(self, name: str, rule: Rule, context: Element, target: Target) -> bool:
        value = self._matcher.find(rule, context)
        if value is None:
            return False
        key = (name, value.text, target.value)
        if key not in self._outcomes:
            self._outcomes[key] = self._means(name, value, target)
        return self._outcomes[key]

    def _means(self, name: str, value: Value, target: Target) -> bool:
        if not isinstance(target.value, str):
            day, clock = self._dates.date_in(value.text), self._dates.time_in(value.text)
            return target.value in (day and day.day, clock and clock.time)
        if value.line == target.value or name == "title" or target.value not in value.line:
            return value.line == target.value
        place = self._place(name, value.line)
        return place is not None and place == self._place(name, target.value)

    def _place(self, name: str, text: str) -> str | None:
        """What would become of `text` as a venue or as an address."""
        venue, address = (text, None) if name == "venue" else (None, text)
        location = locate(venue, address, "", self._document, self._hints)[0] or Location()
        return location.name if venue else location.address

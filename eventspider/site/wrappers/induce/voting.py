"""From a page's reading to its votes. A rule gets a vote only after it has been tried on the page."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator
from zlib import crc32

from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import Reading
from eventspider.items import Location
from eventspider.page.layout import Element, Span
from eventspider.page.places import locate
from eventspider.site.wrappers.changes import names_page
from eventspider.site.wrappers.cues import GAPS, PageCues
from eventspider.site.wrappers.dates import DateReader
from eventspider.site.wrappers.induce import paths
from eventspider.site.wrappers.induce.list_wrapper import list_wrapper
from eventspider.site.wrappers.induce.proposals import rules_for
from eventspider.site.wrappers.induce.targets import Target, Targets, page_targets, template_kind
from eventspider.site.wrappers.induce.votes import POSTED, PageVotes
from eventspider.site.wrappers.rules import Rule, RuleMatcher, Value, only

_MOST_CUES = 40


def cast_votes(reading: Reading, page: ParsedPage) -> PageVotes:
    """From a reading by the models."""
    votes = PageVotes(kind=template_kind(reading), at=page.document.fetched_at.timestamp(), doubts=reading.doubts)
    if votes.kind == "single" and (targets := page_targets(reading, page)):
        excerpt = next((found.excerpt for found in reading.found if found.excerpt), None)
        tester = RuleTester(page)
        votes.rules = tester.page_rules(targets, excerpt.scope if excerpt else None)
        votes.rules["date"] = [rule for rule in votes.rules["date"] if not tester.mistimes(rule, targets.get("time"))]
        votes.starts = _checksum(targets)
        votes.confidence = round(max(candidate.confidence for candidate in reading.resolved + reading.found), 2)
        votes.title = str(targets["title"].value)
        votes.names_page = names_page(votes.title, page.document)
        votes.place = next((str(targets[name].value) for name in ("venue", "address") if name in targets), None)
        if excerpt:
            cues = PageCues(page)
            _vote_for_firsts(votes, targets, excerpt.scope, cues, tester)
            votes.cues = {name: sorted(cues.of(excerpt, name))[:_MOST_CUES] for name in GAPS}
    elif votes.kind == "multi" and (wrapper := list_wrapper(reading, page)):
        votes.proposal = wrapper.to_json()
    return votes


def _vote_for_firsts(votes: PageVotes, targets: Targets, scope: Element, cues: PageCues, tester: RuleTester) -> None:
    """A time or address that has no fixed spot may still be the first in the main content."""
    firsts = [rule._replace(unit="first") for rule in votes.rules["scope"]]
    time, address = cues.first_time(scope), cues.first_address(scope)
    if time and "time" in targets and time.time == targets["time"].value:
        votes.rules["time"] += firsts
    if address and "address" in targets and tester.is_address(address, targets["address"]):
        votes.rules["address"] += firsts
    votes.shows_address = address is not None


def _checksum(targets: Targets) -> int:
    """Without the year, which may be a guess."""
    time = [str(targets["time"].value)] if "time" in targets else []
    return crc32(" ".join([f"{targets['date'].value:%m-%d}", *time]).encode())


class RuleTester:
    """Proposes rules for a detail page's targets, and keeps those that give them."""

    def __init__(self, page: ParsedPage) -> None:
        self._document, self._hints = page.document, page.hints
        self._dates = DateReader(page)
        self._matcher = RuleMatcher()
        self._outcomes: dict[tuple[object, ...], bool] = {}

    def page_rules(self, targets: Targets, scope: Element | None) -> dict[str, list[Rule]]:
        root = self._document.root
        rules: dict[str, list[Rule]] = {}
        for name, target in targets.items():
            proposed = dict.fromkeys(rule for span in target.spans for rule in self._propose(name, span))
            rules[name] = [rule for rule in proposed if self._gives(name, rule, target)]
        if scope is not None:
            rules["scope"] = [Rule(xpath) for xpath in paths.from_root(scope) if only(xpath, root) is scope]
        return rules

    def mistimes(self, date_rule: Rule, time: Target | None) -> bool:
        """Whether the date comes with another time than the event's, such as an attribute's midnight."""
        value = self._matcher.find(date_rule, self._document.root)
        date = value and self._dates.date_in(value.text)
        if not date or date.time is None:
            return False
        return date.time != time.value if time else date.time == dt.time()

    def is_address(self, span: Span, target: Target) -> bool:
        return self._place("address", self._document.layout.read(span)) == self._place("address", str(target.value))

    def _propose(self, name: str, span: Span) -> Iterator[Rule]:
        """A title must be cut out exactly, and a date need not be. A place may also keep the rest of its line."""
        yield from rules_for(self._document, span, exact=name not in ("date", "time", POSTED))
        text = self._document.layout.text
        neighbours = text[span.start - 1 : span.start] + text[span.end : span.end + 1]
        if name in ("venue", "address") and neighbours.strip("\n"):
            yield from rules_for(self._document, span, exact=False)

    def _gives(self, name: str, rule: Rule, target: Target) -> bool:
        value = self._matcher.find(rule, self._document.root)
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

"""A wrapper: which pages it is for, and the rule for each field."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import blake2b
from typing import Literal

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.model import model_candidates
from eventspider.extraction.sources.wrapper import fill_gaps, lacks
from eventspider.items import Kind
from eventspider.page.template import similarity
from eventspider.records import Json
from eventspider.site.examples import Author, ExampleEvent, example_id
from eventspider.site.wrappers.apply import detail_candidates, take_first_address
from eventspider.site.wrappers.changes import Baseline
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.cues import PageCues
from eventspider.site.wrappers.pins import Pin, text_checksum, with_pins
from eventspider.site.wrappers.rows import list_candidates
from eventspider.site.wrappers.rules import ROW_ADDRESS, Rule
from eventspider.site.wrappers.siblings import Mistakes, detail_on_sibling, keeps_place, list_on_sibling
from eventspider.text.normalize import letters
from eventspider.text.urls import has_shape, plain_url, url_shape

FIELDS = ("scope", "title", "date", "time", "venue", "address")
"""`scope` is a detail page's main content."""

SAME_DESIGN = 0.35
"""The share of their classes and ids that two versions of one page have in common, short of a redesign."""
SAME_TEMPLATE = 0.75
"""The same, for two pages of one template."""
SHARED_VOTES = 3
"""A learned list's wrapper reads other pages than its own once this many lists have chosen its rules."""
MOST_ROW_KINDS = 3
_VARIED = 0.75
_AUTHORS = ("user", "teacher", "")


@dataclass(frozen=True, kw_only=True)
class Wrapper:
    site: str
    kind: Kind
    """A wrapper of the kind `none` is for a page that was said to have no events."""
    urls: tuple[str, ...]
    """The shape of its pages' URLs."""
    rules: dict[str, Rule]
    """Empty if the models find the rows, and the wrapper only corrects them."""
    more_rules: tuple[dict[str, Rule], ...] = ()
    """For a list with rows of other kinds."""
    place: str | None = None
    """The place of the events that name none."""
    page: str = ""
    """The URL of the one page that it was made from, if it was made from one."""
    template: int = 0
    """That page's fingerprint, or else the names that all its pages have."""
    required: tuple[str, ...] = ()
    """Fields besides title and date without which a page does not fit."""
    loose: tuple[str, ...] = ()
    """Fields that have no fixed spot on every page. Where a rule does not find one, the models look for it."""
    votes: int = 0
    voters: int = 0
    """How many pages chose these rules, out of how many that fit."""
    confidence: float = 0.0
    confirmed: float = 0.0
    """When the latest page that chose these rules was fetched, in seconds since 1970."""
    fixed_id: str = ""
    """Its id, if that does not follow from its title and date: it is a variant, or comes from store format 1."""

    # For a learned wrapper.

    is_proven: bool = True
    """If not, it reads a page that it does not know only if the models find the same there."""
    usual: tuple[int, ...] = ()
    """The cues that were seen to mean nothing. The models look for a loose field only where there is another."""
    baseline: Baseline | None = None
    pages: tuple[int, ...] = ()
    """The checksums of the URLs of pages that it has fitted."""

    # For a taught wrapper.

    author: Author | Literal[""] = ""
    mistakes: Mistakes = field(default_factory=dict)
    """Those of the models on its own page, which are all that it corrects on others."""
    pins: tuple[Pin, ...] = ()
    pins_suffice: int | None = None
    """The checksum of a text of the page whose events are the pins, and no others."""
    excluded: tuple[ExampleEvent, ...] = ()

    @cached_property
    def id(self) -> str:
        if self.author:
            return example_id(self.page, self.author)
        if self.page:
            key: tuple[object, ...] = (self.site, self.kind, plain_url(self.page))
        else:
            key = (self.site, self.kind, self.urls, [_rule_values(self.rules[name]) for name in ("title", "date")])
        return self.fixed_id or blake2b(ascii(key).encode(), digest_size=4).hexdigest()

    def covers(self, shape: tuple[str, ...], fingerprint: int) -> bool:
        """Whether a page other than its own is of this wrapper's kind, going by its URL and template."""
        if not self.rules or not has_shape(shape, self.urls):
            return False
        if not self.page:
            return not self.template & ~fingerprint
        is_shared = bool(self.author) or self.votes >= SHARED_VOTES
        return is_shared and similarity(self.template, fingerprint) >= SAME_TEMPLATE

    def is_own(self, url: str | None) -> bool:
        return bool(self.page) and plain_url(url) == plain_url(self.page)

    def knows(self, url: str | None) -> bool:
        return self.is_own(url) or url_checksum(url) in self.pages

    @property
    def is_variant(self) -> bool:
        """Whether it has another wrapper's title and date, for the pages that have their time or place elsewhere."""
        return self.kind == "single" and bool(self.fixed_id)

    def is_for(self, page: ParsedPage) -> bool:
        return self.is_own(page.document.url) or self.covers(url_shape(page.document.url), page.template)

    def is_trusted_on(self, url: str | None) -> bool:
        """Whether it may read the page otherwise than the models do."""
        return self.is_proven or self.knows(url)

    def find(self, page: ParsedPage) -> list[EventCandidate] | None:
        """The page's events; None if it does not fit. Raises `PageSkipped`."""
        is_own = self.is_own(page.document.url)
        if is_own and similarity(self.template, page.template) < SAME_DESIGN:
            return None
        if self.kind == "none":
            return []
        if self.author and not is_own:
            return self._for_sibling(page)._on_sibling(page) or None
        found = self._by_rules(page) if self.rules else model_candidates(page)
        return (self._corrected(found, page) if self.author else found) or None

    def _for_sibling(self, page: ParsedPage) -> Wrapper:
        if self.place and not keeps_place(self.place, self.mistakes, page):
            return replace(self, place=None, loose=(*self.loose, "venue"))
        return self

    def _on_sibling(self, page: ParsedPage) -> list[EventCandidate]:
        found = self._by_rules(page)
        if found and self.kind == "single":
            return detail_on_sibling(found[0], self.mistakes, self.place, page)
        return found and list_on_sibling(found, self.mistakes, page)

    def _by_rules(self, page: ParsedPage) -> list[EventCandidate]:
        if self.kind == "single":
            found = detail_candidates(page, self.rules, self.required)
        else:
            columns = PageColumns(page.document.layout, page.facts.mentions)
            found = [row for rules in (self.rules, *self.more_rules) for row in list_candidates(columns, rules)]
        for candidate in found:
            candidate.method, candidate.confidence = "taught" if self.author else "wrapper", self.confidence
        if self.author:
            fill_gaps(found, page, self.loose, self.place)
        elif found:
            self._fill_learned(found, page)
        if self.rules.get("address") == ROW_ADDRESS:
            for excerpt in (one.excerpt for one in found if one.excerpt and not one.excerpt.address):
                take_first_address(excerpt, excerpt.scope, page)
        return found

    def _fill_learned(self, found: list[EventCandidate], page: ParsedPage) -> None:
        """Only for the events whose text may name what they lack. `place` holds only while the page shows it."""
        gaps = [(one, name) for one in found for name in self.loose if one.excerpt and lacks(one.excerpt, name)]
        place = self.place if self.place and self.place in page.document.layout.text.replace("\n", " ") else None
        if gaps and place == self.place:
            cues, usual = PageCues(page), set(self.usual)
            gaps = [(one, name) for one, name in gaps if one.excerpt and cues.of(one.excerpt, name) - usual]
        for name in self.loose:
            in_row_only = self.kind == "multi" and name != "time"
            fill_gaps([one for one, gap in gaps if gap == name], page, (name,), place if in_row_only else None)
        fill_gaps(found, page, (), place)

    def change(self, found: list[EventCandidate], page: ParsedPage) -> str | None:
        """The field that the rules may no longer read rightly, though they `found` events."""
        return self.baseline.change(found, page) if self.baseline else None

    @property
    def has_varied_titles(self) -> bool:
        """Whether it was learned for detail pages, and they are not known to share their titles."""
        return self.kind == "single" and not self.author and (not self.baseline or self.baseline.variety >= _VARIED)

    def _corrected(self, found: list[EventCandidate], page: ParsedPage) -> list[EventCandidate]:
        pinned = with_pins(found, self.pins, page, self.confidence)
        if self.pins_suffice == text_checksum(page.document.layout.text):
            return [candidate for candidate in pinned if candidate.is_pinned] or pinned
        return pinned

    def excludes(self, candidate: EventCandidate) -> bool:
        """Whether it is a row that was said to be no event."""
        same_day = (row for row in self.excluded if row.day == candidate.start.day)
        return any(
            letters(row.title) == letters(candidate.title) and row.time in (None, candidate.start.time)
            for row in same_day
        )

    def to_json(self) -> Json:
        values = {one.name: getattr(self, one.name) for one in fields(self)} | {
            "urls": list(self.urls),
            "rules": _rules_json(self.rules),
            "more_rules": [_rules_json(rules) for rules in self.more_rules],
            "template": f"{self.template:x}",
            "required": list(self.required),
            "loose": list(self.loose),
            "usual": list(self.usual),
            "baseline": self.baseline and self.baseline.to_json(),
            "pages": list(self.pages),
            "pins": [pin.to_json() for pin in self.pins],
            "excluded": [event.to_json() for event in self.excluded],
        }
        return {"id": self.id} | values

    @classmethod
    def from_json(cls, values: Json) -> Wrapper:
        known = {one.name: values[one.name] for one in fields(cls) if one.name in values}
        typed: Json = {
            "urls": tuple(values["urls"]),
            "rules": _rules(values["rules"]),
            "more_rules": tuple(map(_rules, values.get("more_rules", ()))),
            "template": int(values["template"], 16),
            "required": tuple(values["required"]),
            "loose": tuple(values["loose"]),
            "usual": tuple(values.get("usual", ())),
            "baseline": Baseline.from_json(values["baseline"]) if values.get("baseline") else None,
            "pages": tuple(values.get("pages", ())),
            "pins": tuple(map(Pin.from_json, values.get("pins", ()))),
            "excluded": tuple(map(ExampleEvent.from_json, values.get("excluded", ()))),
        }
        return cls(**known | typed)


def in_use(stored: Iterable[Json], url: str | None = None) -> list[Wrapper]:
    """Those of a site's stored wrappers that are neither dropped nor retired, in the order to try on the page `url`."""
    used = [values for values in stored if "dropped" not in values and "retired" not in values]
    return in_order(map(Wrapper.from_json, used), url)


def in_order(wrappers: Iterable[Wrapper], url: str | None) -> list[Wrapper]:
    """The order in which to try them on the page `url`."""

    def rank(one: Wrapper) -> tuple[object, ...]:
        is_known = one.knows(url)
        nearness = (one.is_own(url), is_known and one.is_variant, is_known or one.is_proven)
        return -_AUTHORS.index(one.author), nearness, one.votes, one.id

    return sorted(wrappers, key=rank, reverse=True)


def url_checksum(url: str | None) -> int:
    return text_checksum(url or "")


def _rule_values(rule: Rule) -> tuple[object, ...]:
    """A detail page's rule has only its first four."""
    return tuple(rule[:4]) if rule == Rule(*rule[:4]) else tuple(rule)


def _rules_json(rules: dict[str, Rule]) -> Json:
    return {name: list(_rule_values(rule)) for name, rule in rules.items()}


def _rules(values: Json) -> dict[str, Rule]:
    return {name: Rule(*rule) for name, rule in values.items()}

"""A wrapper: which pages it is for, and the rule for each field."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.items import Kind
from eventspider.site.wrappers.apply import apply_rules
from eventspider.site.wrappers.rules import Rule
from eventspider.text.urls import has_shape, url_shape

FIELDS = ("scope", "title", "date", "time", "venue", "address")
"""`scope` is a detail page's main content, or a list's rows."""


def key_fields(kind: Kind) -> tuple[str, ...]:
    """The fields that make a wrapper what it is, and that a page must support to count for it."""
    return ("scope", "title", "date") if kind == "multi" else ("title", "date")


@dataclass(frozen=True, kw_only=True)
class Wrapper:
    site: str
    kind: Kind
    urls: tuple[str, ...]
    """The shape of its pages' URLs."""
    rules: dict[str, Rule]
    template: int = 0
    """The names that all its pages have, as in a fingerprint."""
    required: tuple[str, ...] = ()
    """Fields besides title and date without which a page does not fit."""
    loose: tuple[str, ...] = ()
    """Fields that have no fixed place on every page. Where a rule does not find one, the models look for it."""
    votes: int = 0
    voters: int = 0
    """How many pages chose these rules, out of how many that fit."""
    confidence: float = 0.0
    confirmed: float = 0.0
    """When the latest page that chose these rules was fetched, in seconds since 1970."""

    @cached_property
    def id(self) -> str:
        key = (self.site, self.kind, self.urls, [tuple(self.rules[name]) for name in key_fields(self.kind)])
        return blake2b(ascii(key).encode(), digest_size=4).hexdigest()

    def covers(self, shape: tuple[str, ...], fingerprint: int) -> bool:
        """Whether a page is of this wrapper's kind, going by its URL and template."""
        return has_shape(shape, self.urls) and not self.template & ~fingerprint

    def is_for(self, page: ParsedPage) -> bool:
        return self.covers(url_shape(page.document.url), page.template)

    def find(self, page: ParsedPage) -> list[EventCandidate]:
        """The events that its rules find; none if the page does not fit."""
        return apply_rules(page, self.kind, self.rules, self.required, self.confidence)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "site": self.site,
            "kind": self.kind,
            "urls": list(self.urls),
            "rules": {name: list(rule) for name, rule in self.rules.items()},
            "template": f"{self.template:x}",
            "required": list(self.required),
            "loose": list(self.loose),
            "votes": self.votes,
            "voters": self.voters,
            "confidence": self.confidence,
            "confirmed": self.confirmed,
        }

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Wrapper:
        return cls(
            **{name: values[name] for name in ("site", "kind", "votes", "voters", "confidence", "confirmed")},
            urls=tuple(values["urls"]),
            required=tuple(values["required"]),
            loose=tuple(values["loose"]),
            rules={name: Rule(*rule) for name, rule in values["rules"].items()},
            template=int(values["template"], 16),
        )


def in_use(stored: list[dict[str, Any]]) -> list[Wrapper]:
    """Those of a site's stored wrappers that were not dropped, the best supported first."""
    wrappers = [Wrapper.from_json(values) for values in stored if "dropped" not in values]
    return sorted(wrappers, key=lambda wrapper: (-wrapper.votes, wrapper.id))

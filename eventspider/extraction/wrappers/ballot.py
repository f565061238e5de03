"""One page's votes: for each field, the rules that give what markup or the models found there."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from eventspider.extraction.wrappers.rules import Rule
from eventspider.items import Kind


@dataclass(kw_only=True, slots=True)
class Ballot:
    kind: Kind
    at: float
    """When the page was fetched, in seconds since 1970."""
    rules: dict[str, list[Rule]] = field(default_factory=dict)
    """Best first. A field is absent if the page has no such value, and empty if no rule finds the value."""
    misfits: list[str] = field(default_factory=list)
    """Wrappers that were tried on the page and found a field missing."""

    def backs(self, name: str, rule: Rule) -> bool:
        return rule in self.rules.get(name, ())

    def to_json(self) -> dict[str, Any]:
        rules = {name: [list(rule) for rule in rules] for name, rules in self.rules.items()}
        return {"kind": self.kind, "at": self.at, "rules": rules, "misfits": self.misfits}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Ballot:
        rules = {name: [Rule(*rule) for rule in rules] for name, rules in values["rules"].items()}
        return cls(kind=values["kind"], at=values["at"], rules=rules, misfits=values["misfits"])

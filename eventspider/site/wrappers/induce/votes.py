"""One page's votes: for each field, the rules that give what markup or the models found there."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Any

from eventspider.items import Kind
from eventspider.site.wrappers.rules import Rule

POSTED = "posted"
"""The key of the rules that give a detail page's creation day, where that is not its event's."""
_PLAIN = ("kind", "at", "starts", "missed_rows", "confidence", "misfits")


@dataclass(kw_only=True, slots=True)
class PageVotes:
    kind: Kind
    at: float
    """When the page was fetched, in seconds since 1970."""
    starts: int = 0
    """A checksum of the days and times found, which tells pages that repeat one another."""
    missed_rows: bool = False
    """Whether a list's pattern has other rows than those that were found."""
    confidence: float = 0.0
    rules: dict[str, list[Rule]] = field(default_factory=dict)
    """Best first. A field is absent if the page has no such value, and empty if no rule finds the value."""
    misfits: list[str] = field(default_factory=list)
    """Wrappers that were tried on the page and found a field missing."""

    def supports(self, name: str, rule: Rule) -> bool:
        return rule in self.rules.get(name, ())

    def to_json(self) -> dict[str, Any]:
        """The rules repeat one another, and take a tenth of the room once compressed."""
        rules = b64encode(zlib.compress(json.dumps(self.rules).encode())).decode() if self.rules else ""
        return {name: getattr(self, name) for name in _PLAIN} | {"rules": rules}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> PageVotes:
        packed = json.loads(zlib.decompress(b64decode(values["rules"]))) if values["rules"] else {}
        rules = {name: list(map(Rule._make, rules)) for name, rules in packed.items()}
        return cls(rules=rules, **{name: values[name] for name in _PLAIN})

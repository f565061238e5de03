"""One page's votes: the rules that give what markup or the models found there."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, field, fields

from eventspider.items import Kind
from eventspider.records import Json
from eventspider.site.wrappers.rules import Rule

POSTED = "posted"
"""The key of the rules that give a detail page's creation day, where that is not its event's."""


@dataclass(kw_only=True, slots=True)
class PageVotes:
    kind: Kind
    at: float
    """When the page was fetched, in seconds since 1970."""
    first_at: float | None = None
    """The store's note of when the page first had this template and these rules, if that was in an earlier reading."""
    misfits: list[str] = field(default_factory=list)
    """The wrappers that were tried on the page and did not read it."""
    doubts: dict[str, str] = field(default_factory=dict)
    """Those of them whose rules found events, each with the doubt that spoke against it."""
    proposal: Json | None = None
    """Of a good list, the wrapper that reads it."""

    # The rest is for a detail page.

    rules: dict[str, list[Rule]] = field(default_factory=dict)
    """Best first. A field is absent if the page has no such value, and empty if no rule finds the value."""
    starts: int = 0
    """A checksum of the day and time found, which tells pages that repeat one another."""
    confidence: float = 0.0
    title: str = ""
    names_page: bool = False
    """Whether the page's <title> has the event's title."""
    place: str | None = None
    shows_address: bool = False
    """Whether the event's text has a street address, be it the event's or not."""
    cues: dict[str, list[int]] = field(default_factory=dict)
    """For time and venue, the cues in the event's text."""

    @property
    def since(self) -> float:
        """The age of the votes. Unlike `at`, it does not follow the order in which unchanged pages are fetched."""
        return self.at if self.first_at is None else self.first_at

    def supports(self, name: str, rule: Rule) -> bool:
        return rule in self.rules.get(name, ())

    def to_json(self) -> Json:
        """The rules repeat one another, and take a tenth of the room once compressed."""
        rules = b64encode(zlib.compress(json.dumps(self.rules).encode())).decode() if self.rules else ""
        return {one.name: getattr(self, one.name) for one in fields(self)} | {"rules": rules}

    @classmethod
    def from_json(cls, values: Json) -> PageVotes:
        packed = json.loads(zlib.decompress(b64decode(values["rules"]))) if values["rules"] else {}
        rules = {name: [Rule(*rule) for rule in rules] for name, rules in packed.items()}
        known: Json = {one.name: values[one.name] for one in fields(cls) if one.name in values} | {"rules": rules}
        return cls(**known)

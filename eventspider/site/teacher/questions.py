"""What is remembered of asking a teacher about a page."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Literal

from eventspider.extraction.parsed import ParsedPage
from eventspider.records import Json, id_of

Outcome = Literal["events", "empty", "useless", "failed"]


@dataclass(frozen=True, kw_only=True, slots=True)
class Question:
    """The latest question about a page."""

    url: str
    site: str
    digest: str
    """Of the page's text."""
    asked: float
    """When the page was fetched, in seconds since 1970."""
    outcome: Outcome
    setbacks: int = 0
    """How many questions in a row failed or were useless."""
    method: str = ""
    """How the page had been read; empty if it gave no events."""
    error: float = 0.0
    """How far that reading was from the answer, from 0 to 1."""
    rules_error: float = 0.0
    """The same for the rules made from the answer, which read the page once it changes."""
    denied: list[str] = field(default_factory=list)
    """The ids of the events that the models found on a page that the teacher called empty."""

    @property
    def is_answered(self) -> bool:
        return self.outcome in ("events", "empty")

    def to_json(self) -> Json:
        return asdict(self)


def text_digest(page: ParsedPage) -> str:
    return id_of(page.document.layout.text)

"""Where on a page an event's parts were found."""

from __future__ import annotations

from dataclasses import dataclass

from eventspider.page.dates import Mention
from eventspider.page.layout import Node, Span


@dataclass(kw_only=True, slots=True)
class Pick:
    """The parts of one event, as stretches of the page's text."""

    title: Span
    date: Mention
    time: Mention | None = None
    """Where the time was read; often `date` itself."""
    venue: Span | None = None
    address: Span | None = None
    scope: Node
    """The element that holds this event alone: a list's row, or a detail page's main content."""
    confidence: float = 0.0

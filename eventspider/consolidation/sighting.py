"""A sighting with what consolidation needs to know beside the event."""

from __future__ import annotations

from dataclasses import dataclass

from eventspider.items import Event


@dataclass(slots=True, eq=False)
class Sighting:
    event: Event
    site: str
    order: int = 0
    """Lower for a sighting that was stored earlier."""
    gone: bool = False
    """Whether its page stopped listing it before it took place."""

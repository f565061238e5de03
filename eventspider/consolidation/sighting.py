"""A sighting with what consolidation needs to know beside the event."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from eventspider.items import Event


@dataclass(slots=True, eq=False)
class Sighting:
    event: Event
    site: str
    order: int = 0
    """Lower for a sighting that was stored earlier."""
    is_missed: bool = False
    """Whether the latest reading of its page lacks it."""
    is_withdrawn: bool = False
    """Whether that absence is believed."""
    translations: Sequence[str] = ()
    """The URLs of its page in all languages."""
    has_example: bool = False
    """Whether its page was taught itself, and is not merely like one that was."""

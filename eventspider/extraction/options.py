"""The choices that a user has over extraction."""

from __future__ import annotations

from dataclasses import dataclass, field

from eventspider.page.hints import Hints

DEFAULT_MIN_CONFIDENCE = 0.25


@dataclass(frozen=True, kw_only=True)
class Options:
    hints: Hints = field(default_factory=Hints)
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    models: str | None = None
    """A folder written by `eventspider train`, in place of the bundled models."""

"""What the user has laid down for one source."""

from __future__ import annotations

from dataclasses import dataclass

from eventspider.items import Event
from eventspider.text.normalize import fold, tokens


@dataclass(frozen=True, kw_only=True)
class SourceRules:
    name: str | None = None
    """What to call it in credits."""
    category: str | None = None
    """That of all its events."""
    exclude: tuple[str, ...] = ()
    """Phrases that keep an event out when its title has one."""
    min_confidence: float | None = None
    priority: int = 0
    """Where sources disagree on an event's day or time, the higher one wins."""

    def excludes(self, event: Event) -> bool:
        if event.confidence < (self.min_confidence or 0):
            return True
        return any(_has_phrase(event.title, phrase) for phrase in self.exclude)


NO_RULES = SourceRules()


def _has_phrase(title: str, phrase: str) -> bool:
    """As whole words, so that "art" is not in "Party". Case, accents and punctuation do not count."""
    wanted = " ".join(tokens(phrase))
    return f" {wanted} " in f" {' '.join(tokens(title))} " if wanted else fold(phrase) in fold(title)

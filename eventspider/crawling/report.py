"""What a site gave in one crawl, and why it gave no more."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Problem = Literal["browser", "blocked", "robots", "unreachable", "error", "skipped", "refused"]

_EXPLANATIONS: dict[str, str] = {
    "browser": "needs a browser",
    "blocked": "blocked",
    "robots": "forbidden by robots.txt",
}


@dataclass(kw_only=True)
class Report:
    """Stored as JSON. The numbers of several workers are added up."""

    crawled_at: str = ""
    pages: int = 0
    events: int = 0
    """Distinct titles and days."""
    rendered: int = 0
    problems: dict[str, int] = field(default_factory=dict)
    """The number of promising pages that met each `Problem`."""
    failure: str = ""
    """Why the start page could not be had."""
    cut_short: str = ""
    """Why promising links were left."""
    interrupted: bool = False
    loss: str = ""
    """A sudden loss of events, which waits for the next crawl to agree."""

    def count(self, problem: Problem) -> None:
        self.problems[problem] = self.problems.get(problem, 0) + 1

    def is_down(self) -> bool:
        """Whether the site gave errors only. One that turns crawlers away is working as it means to."""
        return not self.pages and not self.problems.keys() & {"robots", "blocked"}

    def note(self, previous: Report | None = None) -> str:
        """What an operator should know. `previous` is the last earlier crawl that found events."""
        notes = [text for problem, text in _EXPLANATIONS.items() if self.problems.get(problem)]
        ending = "the crawl was interrupted" if self.interrupted else self.cut_short
        if self.events:
            return "; ".join(filter(None, [self.loss, *(text for text in notes if "robots" not in text), ending]))
        loss = f"had {previous.events}, now 0: " if previous else self.loss and f"{self.loss}: "
        return loss + "; ".join(filter(None, [self.failure or "; ".join(notes) or "nothing found", ending]))


def last_with_events(history: Iterable[dict[str, Any]]) -> Report | None:
    """Of stored reports, newest first."""
    return next((report for report in map(report_from, history) if report.events), None)


def report_from(stored: dict[str, Any]) -> Report:
    return Report(**{name: value for name, value in stored.items() if name in Report.__dataclass_fields__})

"""What a site gave in one crawl, and why it gave no more."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from eventspider.terminal import harmless

Problem = Literal["browser", "blocked", "robots", "unreachable", "error", "skipped", "refused"]

_MAX_SITES_NAMED = 10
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
    redesigned: list[str] = field(default_factory=list)
    """The URLs of taught pages that their examples no longer fit."""

    def count(self, problem: Problem) -> None:
        self.problems[problem] = self.problems.get(problem, 0) + 1

    def is_down(self) -> bool:
        """Whether the site gave errors only. One that turns crawlers away is working as it means to."""
        return not self.pages and not self.problems.keys() & {"robots", "blocked"}

    def note(self, previous: Report | None = None) -> str:
        """What an operator should know. `previous` is the last earlier crawl that found events."""
        return _joined(redesign_note(self.redesigned), self._crawl_note(previous))

    def _crawl_note(self, previous: Report | None) -> str:
        causes = {problem: text for problem, text in _EXPLANATIONS.items() if self.problems.get(problem)}
        ending = "the crawl was interrupted" if self.interrupted else self.cut_short
        if self.events:
            causes.pop("robots", None)
            return _joined(self.loss, *causes.values(), ending)
        cause = self.failure or _joined(*causes.values()) or "nothing found"
        loss = f"had {previous.events}, now 0" if previous else self.loss
        return f"{loss}: {_joined(cause, ending)}" if loss else _joined(cause, ending)


def redesign_note(urls: list[str]) -> str:
    more = f" and {len(urls) - 1} more" if len(urls) > 1 else ""
    return f"redesigned: teach {urls[0]}{more} again" if urls else ""


def last_with_events(history: Iterable[dict[str, Any]]) -> Report | None:
    """Of stored reports, newest first."""
    return next((report for report in map(report_from, history) if report.events), None)


def report_from(stored: dict[str, Any]) -> Report:
    return Report(**{name: value for name, value in stored.items() if name in Report.__dataclass_fields__})


def summarize(reports: dict[str, Report], previous: Mapping[str, Report | None]) -> str:
    """The lines that end a crawl. `previous` has each site's last earlier crawl that found events."""
    events = sum(report.events for report in reports.values())
    pages = sum(report.pages for report in reports.values())
    lines = [f"Found {_counted(events, 'event')} on {_counted(pages, 'page')} of {_counted(len(reports), 'site')}."]
    losses_first = sorted(reports.items(), key=lambda pair: not (pair[1].loss or pair[1].redesigned))
    notes = [f"  {site}: {note}" for site, report in losses_first if (note := report.note(previous.get(site)))]
    lines += notes[:_MAX_SITES_NAMED]
    if len(notes) > _MAX_SITES_NAMED:
        lines.append(f"  and {len(notes) - _MAX_SITES_NAMED} more: see `eventspider sites`")
    if any(report.loss for report in reports.values()):
        lines.append("Events that a site suddenly lost stay listed until the next crawl agrees.")
    if any(report.problems.get("browser") for report in reports.values()):
        lines.append("To render pages, install Chromium and eventspider's `render` extra.")
    return harmless("\n".join(lines))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))

"""What a site gave in one crawl, and why it gave no more."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from typing import Any, Literal

from eventspider.formats.wording import counted
from eventspider.terminal import harmless

Problem = Literal["browser", "blocked", "robots", "unreachable", "error", "skipped", "refused"]

_MAX_SITES_NAMED = 10
_WAYS = {
    "embedded": "embedded data",
    "link": "calendar links",
    "feed": "ICS",
    "json": "JSON",
    "xml": "XML",
    "rss": "RSS",
    "model": "text",
    "pattern": "text",
}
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
    read_from: dict[str, int] = field(default_factory=dict)
    """The number of sightings that each way of reading gave."""
    calendars: dict[str, str] = field(default_factory=dict)
    """The feeds that robots.txt keeps a crawl from: each one's `webcal:` URL, and what kind of calendar it is."""
    forbidden_frame: str = ""
    """The URL of an embedded calendar that robots.txt forbids, and whose feed is not known."""
    unread: dict[str, str] = field(default_factory=dict)
    """By URL, why a subscription or a source that has given events could not be read."""
    covered: int = 0
    """The pages that were left out, as they would add nothing to a source."""

    def count(self, problem: Problem) -> None:
        self.problems[problem] = self.problems.get(problem, 0) + 1

    def count_sightings(self, way: str, number: int = 1) -> None:
        self.read_from[way] = self.read_from.get(way, 0) + number

    def is_down(self) -> bool:
        """Whether the site gave errors only. One that turns crawlers away is working as it means to."""
        return not self.pages and not self.problems.keys() & {"robots", "blocked"}

    def note(self, previous: Report | None = None) -> str:
        """What an operator should know. `previous` is the last earlier crawl that found events."""
        return _joined(redesign_note(self.redesigned), self._crawl_note(previous), self._calendar_note())

    def _calendar_note(self) -> str:
        if self.calendars:
            line, name = next(iter(self.calendars.items()))
            return (
                f"has a calendar that may not be crawled ({name}): add {line}{_more(self.calendars)} to the sites file"
            )
        if self.forbidden_frame:
            return f"embeds a calendar that may not be crawled ({self.forbidden_frame}): subscribe to its feed"
        return ""

    def _unread_note(self) -> str:
        url, reason = next(iter(self.unread.items()), ("", ""))
        return f"could not read {url}{_more(self.unread)}: {reason}" if url else ""

    def _crawl_note(self, previous: Report | None) -> str:
        causes = {problem: text for problem, text in _EXPLANATIONS.items() if self.problems.get(problem)}
        ending = "the crawl was interrupted" if self.interrupted else self.cut_short
        if self.events or self._calendar_note():
            causes.pop("robots", None)
        if self.events:
            return _joined(self.loss, *causes.values(), self._unread_note(), ending)
        cause = self.failure or _joined(*causes.values(), self._unread_note()) or "nothing found"
        loss = f"had {previous.events}, now 0" if previous else self.loss
        return f"{loss}: {_joined(cause, ending)}" if loss else _joined(cause, ending)


def redesign_note(urls: list[str]) -> str:
    return f"redesigned: teach {urls[0]}{_more(urls)} again" if urls else ""


def way_of_reading(method: str) -> str:
    """What `eventspider sites` calls an event's method."""
    return _WAYS.get(method, method)


def last_with_events(history: Iterable[dict[str, Any]]) -> Report | None:
    """Of stored reports, newest first."""
    return next((report for report in map(report_from, history) if report.events), None)


def report_from(stored: dict[str, Any]) -> Report:
    return Report(**{name: value for name, value in stored.items() if name in Report.__dataclass_fields__})


def summarize(reports: dict[str, Report], previous: Mapping[str, Report | None]) -> str:
    """The lines that end a crawl. `previous` has each site's last earlier crawl that found events."""
    events = sum(report.events for report in reports.values())
    pages = sum(report.pages for report in reports.values())
    lines = [f"Found {counted(events, 'event')} on {counted(pages, 'page')} of {counted(len(reports), 'site')}."]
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


def _more(things: Sized) -> str:
    return f" and {len(things) - 1} more" if len(things) > 1 else ""


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))

"""The few lines that end a crawl."""

from __future__ import annotations

from collections.abc import Mapping

from eventspider.crawling.report import Report
from eventspider.terminal import harmless

_MAX_SITES_NAMED = 10


def summarize(reports: dict[str, Report], previous: Mapping[str, Report | None]) -> str:
    """The totals, then the sites that need a look. `previous` has their last earlier crawls that found events."""
    events, pages = sum(report.events for report in reports.values()), sum(report.pages for report in reports.values())
    lines = [f"Found {_counted(events, 'event')} on {_counted(pages, 'page')} of {_counted(len(reports), 'site')}."]
    losses_first = sorted(reports.items(), key=lambda pair: not pair[1].loss)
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

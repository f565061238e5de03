"""The few lines that end a crawl."""

from __future__ import annotations

from eventspider.crawling.report import Report

_MAX_SITES_NAMED = 10


def summarize(reports: dict[str, Report]) -> str:
    """The totals, then the sites that need a look."""
    events, pages = sum(report.events for report in reports.values()), sum(report.pages for report in reports.values())
    lines = [f"Found {_counted(events, 'event')} on {_counted(pages, 'page')} of {_counted(len(reports), 'site')}."]
    notes = [f"  {site}: {note}" for site, report in reports.items() if (note := report.note())]
    lines += notes[:_MAX_SITES_NAMED]
    if len(notes) > _MAX_SITES_NAMED:
        lines.append(f"  and {len(notes) - _MAX_SITES_NAMED} more: see `eventspider sites`")
    if any(report.problems.get("browser") for report in reports.values()):
        lines.append("To render pages, install Chromium and eventspider's `render` extra.")
    return "\n".join(lines)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

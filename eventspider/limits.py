"""The largest input that is read. A page past a limit is skipped, with the reason."""

from eventspider.errors import EventspiderError

MAX_PAGE_BYTES = 16_000_000
MAX_MHTML_BYTES = 200_000_000
"""Of a saved page with its pictures."""
MAX_TAGS = 300_000
MAX_NESTING = 400
MAX_TEXT_CHARACTERS = 2_000_000
MAX_TEXT_NODES = 60_000
MAX_EVENTS_PER_PAGE = 10_000
"""Also of days, and of times of day: those are counted before the models run."""
MAX_OCCURRENCES_PER_FEED = 100_000
"""Of the series that are spelt out date by date."""
MAX_COPY_BYTES = 1_000_000
"""Compressed. A larger page is read, but the store keeps no copy of it."""
DEFAULT_READ_SECONDS = 30
_MOST_READ_SECONDS = 86_400


class PageSkipped(Exception):
    """The page cannot be read; the message says why."""


def read_seconds(setting: str | float | None) -> float:
    """How long reading one response may take, from `EVENTSPIDER_READ_TIMEOUT`. Raises `EventspiderError`."""
    try:
        if 0 < (seconds := float(DEFAULT_READ_SECONDS if setting in (None, "") else setting)) <= _MOST_READ_SECONDS:
            return seconds
    except ValueError:
        pass
    raise EventspiderError(
        f"EVENTSPIDER_READ_TIMEOUT must be seconds above 0, up to {_MOST_READ_SECONDS}, not {setting!r}"
    )


def check_count(count: int, things: str) -> None:
    """Raises `PageSkipped` if a page has too many events, or too many of the `things` that they are made of."""
    if count > MAX_EVENTS_PER_PAGE:
        raise PageSkipped(f"the page lists more than {MAX_EVENTS_PER_PAGE:,} {things}")

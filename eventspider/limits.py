"""The largest input that is read. A page past a limit is skipped, with the reason."""

MAX_PAGE_BYTES = 16_000_000
MAX_TAGS = 300_000
MAX_NESTING = 400
MAX_TEXT_CHARACTERS = 2_000_000
MAX_TEXT_NODES = 60_000
MAX_EVENTS_PER_PAGE = 10_000
"""Also of days, and of times of day: those are counted before the models run."""


class PageSkipped(Exception):
    """The page cannot be read; the message says why."""


def check_count(count: int, things: str) -> None:
    """Raises `PageSkipped` if a page has too many events, or too many of the `things` that they are made of."""
    if count > MAX_EVENTS_PER_PAGE:
        raise PageSkipped(f"the page lists more than {MAX_EVENTS_PER_PAGE:,} {things}")

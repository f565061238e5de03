"""The largest input that is read. A page past a limit is skipped, with the reason."""

MAX_PAGE_BYTES = 5_000_000
MAX_NESTING = 400
MAX_ELEMENTS = 100_000
MAX_TEXT_CHARACTERS = 1_000_000
MAX_EVENTS_PER_PAGE = 5_000


class PageSkipped(Exception):
    """The page cannot be read; the message says why."""

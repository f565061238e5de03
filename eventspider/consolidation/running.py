"""Events that a page gives only as "until 14 March". Each reading has them start on its own day."""

from __future__ import annotations

from eventspider.items import Event, day_of


def starts_when_seen(event: Event, seen: str | None) -> bool:
    """Whether its start may say no more than that it was on when its page was read."""
    return bool(event.end) and not event.is_series and event.start == day_of(seen)


def is_still_running(before: Event, after: Event) -> bool:
    """Whether the later version starts on one of the earlier one's further days."""
    return not before.is_series and day_of(before.start) < day_of(after.start) <= day_of(before.end)

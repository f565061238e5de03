"""What a user knows about a site."""

from __future__ import annotations

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from eventspider.errors import EventspiderError

DATE_ORDERS = ("DMY", "MDY", "YMD")


@dataclass(frozen=True, kw_only=True)
class Hints:
    """Raises `EventspiderError` for a zone or order that does not exist."""

    venue: str | None = None
    address: str | None = None
    """With `venue`, the place of events that name none of their own."""
    timezone: str | None = None
    date_order: str | None = None
    """How to read `03/04/2027`: one of `DATE_ORDERS`."""

    def __post_init__(self) -> None:
        if self.date_order and self.date_order not in DATE_ORDERS:
            raise EventspiderError(f"unknown date order {self.date_order!r}: use DMY, MDY or YMD")
        if self.timezone:
            try:
                ZoneInfo(self.timezone)
            except (KeyError, ValueError, OSError):
                raise EventspiderError(
                    f"unknown time zone {self.timezone!r}: use an IANA name such as Europe/Berlin"
                ) from None

"""An event's values as people read them."""

from __future__ import annotations

import re
from datetime import date

from eventspider.formats.listing import closing_day
from eventspider.items import Event, Location, PageResult, Price, time_of
from eventspider.text.urls import host_of

_LOGIN = re.compile(r"^(\w+://)[^/?#]*@")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def day_text(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b} {day.year}"


def time_text(event: Event) -> str:
    """Such as `19:00–21:00`; empty if the page gave no time."""
    start, end = event.start_time, time_of(event.end)
    return f"{start}–{end}" if start and end and end != start and not until_text(event) else start


def until_text(event: Event) -> str:
    """Empty unless it runs over several days."""
    return f"until {day_text(closing_day(event))}" if closing_day(event) > event.first_day else ""


def place_text(location: Location | None, *, full: bool = False) -> str:
    """Venue and city, or with `full` the whole address."""
    if location is None:
        return ""
    text = address_text(location) if full else _joined(location.label, location.city)
    return text or ("Online" if location.online else "")


def address_text(location: Location) -> str:
    return _joined(location.name, location.address, location.city, location.region, location.postal_code)


def _joined(*parts: str | None) -> str:
    return ", ".join(dict.fromkeys(filter(None, parts)))


def price_text(price: Price | None) -> str:
    if price is None:
        return ""
    if not price.max:
        return "Free"
    amounts = (f"{amount:.2f}".removesuffix(".00") for amount in sorted({price.min, price.max}))
    return f"{'–'.join(amounts)} {price.currency or ''}".strip()


def left_out_text(result: PageResult) -> str:
    """Such as `left out private entries (2), malformed rules (1)`."""
    return "left out " + ", ".join(f"{what} ({number:,})" for what, number in result.left_out.items())


def web_link(*urls: str | None) -> str | None:
    """The first of `urls` that is safe to offer as a link, without its login."""
    for url in urls:
        if url and url.lower().startswith(("http://", "https://")) and host_of(url):
            return _LOGIN.sub(r"\1", url) if "@" in url else url
    return None

"""Small pages for the date tests, fetched on Friday 2026-12-25."""

from collections import namedtuple
from datetime import UTC, datetime

from eventspider.extraction.showtimes import showtimes
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints

FETCHED = datetime(2026, 12, 25, 12, tzinfo=UTC)


def page(body, *, lang="", url=None, title=""):
    return Document(f'<html lang="{lang}"><title>{title}</title><body>{body}</body></html>', url, FETCHED)


def mentions(body, *, created=None, hints=None, **about):
    return find_dates(page(body, **about), hints or Hints(), created)


def only(body, **about):
    (mention,) = mentions(body, **about)
    return mention


def days(body, **about):
    return [mention.day.isoformat() for mention in mentions(body, **about) if mention.day]


Times = namedtuple("Times", "start end doors recurrence")


def schedule(date, time=None):
    """The showtimes in ISO 8601."""
    zone = (time or date).zone
    return [
        Times(*(moment and moment.iso(zone) for moment in showtime), date.recurrence)
        for showtime in showtimes(date, time)
    ]


def showings(body, **about):
    """Each showing as "start" or "start/end", without seconds."""
    return [
        "/".join(moment[:16] for moment in (times.start, times.end) if moment)
        for mention in mentions(body, **about)
        for times in schedule(mention)
    ]


def rows(*cells):
    return "".join(f"<div class=row><p>{cell}</p><h3>Quartet night</h3></div>" for cell in cells)

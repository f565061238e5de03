"""Small pages for the date tests, fetched on Friday 2026-12-25."""

from datetime import UTC, datetime

from eventspider.page.dates import find_dates, schedule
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


def showings(body, **about):
    """Each showing as "start" or "start/end", without seconds."""
    return [
        "/".join(moment[:16] for moment in (times.start, times.end) if moment)
        for mention in mentions(body, **about)
        for times in schedule(mention, None, None)
    ]


def rows(*cells):
    return "".join(f"<div class=row><p>{cell}</p><h3>Quartet night</h3></div>" for cell in cells)

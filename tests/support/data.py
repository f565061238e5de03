"""Reading data as a test needs it."""

import json
from datetime import UTC, datetime

from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.read import read
from eventspider.page.hints import Hints
from eventspider.page.home import Home

FETCHED = datetime(2026, 12, 25, 12, tzinfo=UTC)
URL = "https://hall.example/data"
EPOCH = 1804383000
"""6 March 2027 at 19:30 in Chicago."""
UTC_START = "2027-03-07T01:30:00Z"


def result_of(body, url=URL, zone="America/Chicago", home=Home()):  # noqa: B008
    """`body` is text, bytes or a JSON value."""
    body = body if isinstance(body, str | bytes) else json.dumps(body)
    return read(RawResponse(body, url, FETCHED), Context(Options(hints=Hints(timezone=zone)), home=home)).result


def events_in(body, **options):
    result = result_of(body, **options)
    assert result.skipped is None
    return result.events


def outline(body, **options):
    """Each event's title, start and place."""
    return [(event.title, event.start_minute, event.place_name) for event in events_in(body, **options)]

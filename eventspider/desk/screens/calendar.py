"""The calendar as `eventspider publish` will write it."""

from __future__ import annotations

from datetime import date
from io import StringIO
from itertools import islice
from mimetypes import guess_type

from flask import Blueprint, Response, abort, render_template

from eventspider.desk.state import current_desk
from eventspider.formats.publishing import published_calendar, site_files
from eventspider.storage import Query

blueprint = Blueprint("calendar", __name__, url_prefix="/calendar")

_MOST_EVENTS = 1_000
_POLICY = "connect-src 'none'; form-action 'none'; frame-ancestors 'self'"
"""The agenda brings its own policy for what it may load and run."""


@blueprint.get("")
def index() -> str:
    return render_template("calendar.html", last=_last_day())


@blueprint.get("/<name>")
def file(name: str) -> Response:
    desk, text = current_desk(), StringIO(newline="")
    calendar = published_calendar(desk.store, title=desk.title, locale=desk.locale, url=desk.url, last=_last_day())
    write = site_files(calendar).get(name) or abort(404)
    write(text)
    body = text.getvalue().encode("utf-8", "replace")
    return Response(body, mimetype=guess_type(name)[0], headers={"Content-Security-Policy": _POLICY})


def _last_day() -> date | None:
    """Where the preview of a large calendar ends."""
    today = date.today()
    beyond = next(islice(current_desk().store.events(Query(start=today)), _MOST_EVENTS, None), None)
    return max(beyond.first_day, today) if beyond else None

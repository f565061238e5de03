"""The copy of a stored page, for a frame. It is made of the page's text alone, and its policy allows no script."""

from __future__ import annotations

import datetime as dt

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from eventspider.desk.marks import event_marks
from eventspider.desk.state import current_desk
from eventspider.formats.page_copy import marked_copy
from eventspider.site.examples import ExampleEvent
from eventspider.site.recording import parse_copy

blueprint = Blueprint("pages", __name__)

_POLICY = "default-src 'none'; style-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"


@blueprint.get("/page")
def copy() -> ResponseReturnValue:
    """With the event marked that the arguments describe. Without `url` it is empty, for the teaching script to fill."""
    desk, url, marked = current_desk(), request.args.get("url"), ""
    stored = desk.copy_of(url) if url else None
    if stored:
        page = parse_copy(stored, desk.options)
        marked = marked_copy(page.document.layout, event_marks(page, _described()))
    html = render_template("page.html", marked=marked, is_missing=url and not stored)
    return html, {"Content-Security-Policy": _POLICY}


def _described() -> list[ExampleEvent]:
    day = request.args.get("day", type=dt.date.fromisoformat)
    time = request.args.get("time", type=dt.time.fromisoformat)
    return [ExampleEvent(request.args["title"], day, time, request.args.get("place"))] if day else []

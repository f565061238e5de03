"""The Flask application: its screens, its headers and its errors."""

from __future__ import annotations

from flask import Flask, Response, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from eventspider.desk import filters
from eventspider.desk.screens import calendar, changes, events, history, pages, queue, sites, teaching
from eventspider.desk.state import Desk
from eventspider.errors import EventspiderError
from eventspider.limits import PageSkipped

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "frame-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
"""Unless a screen sets its own."""


def create_app(desk: Desk) -> Flask:
    """It lets anyone in: serve it behind a `Guard`."""
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.extensions["desk"] = desk
    app.jinja_env.filters.update(filters.FILTERS)
    app.jinja_env.globals.update(filters.GLOBALS, desk=desk)
    for screen in (sites, queue, events, pages, teaching, changes, calendar, history):
        app.register_blueprint(screen.blueprint)
    for kind in (EventspiderError, PageSkipped, HTTPException):
        app.register_error_handler(kind, _error)
    app.after_request(_with_headers)
    return app


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _error(error: Exception) -> Response:
    """A page for a browser's own request, and plain text for the script's."""
    status, message = (error.code, error.description) if isinstance(error, HTTPException) else (400, str(error))
    if request.accept_mimetypes.best == "text/html":
        return Response(render_template("error.html", message=message), status)
    return Response(message, status, mimetype="text/plain")

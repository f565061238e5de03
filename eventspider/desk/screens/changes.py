"""What the crawls have changed."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta

from flask import Blueprint, render_template, request

from eventspider.desk.paging import paged, rows_needed
from eventspider.desk.state import current_desk
from eventspider.storage.revisions.changes import CHANGE_KINDS

blueprint = Blueprint("changes", __name__)

_PERIODS = {1: "Last day", 7: "Last week", 30: "Last 30 days"}


@blueprint.get("/changes")
def index() -> str:
    days, kind = request.args.get("days", 0, type=int), request.args.get("kind")
    store, since = current_desk().store, datetime.now(UTC) - timedelta(days=days) if days in _PERIODS else None
    wanted = [change for change in store.changes(since, rows_needed()) if kind in (None, change.kind)]
    return render_template(
        "changes.html",
        changes=paged(wanted),
        counts=store.change_counts(since),
        kinds=CHANGE_KINDS,
        kind=kind,
        periods=_PERIODS,
        days=days,
    )

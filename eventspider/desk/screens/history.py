"""The keeper's actions, and undoing them."""

from __future__ import annotations

from flask import Blueprint, render_template, request

from eventspider.desk.paging import paged, rows_needed
from eventspider.desk.state import current_desk

blueprint = Blueprint("history", __name__)


@blueprint.get("/history")
def index() -> str:
    actions = current_desk().history.actions(rows_needed())
    return render_template("history.html", actions=paged(actions))


@blueprint.post("/undo")
def undo() -> str:
    return f"Undone: {current_desk().history.undo(request.form['id'])}"

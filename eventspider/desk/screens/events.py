"""The events: finding them, one of them beside its pages, and every decision on them."""

from __future__ import annotations

from datetime import date

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eventspider.desk.event_form import changed_fields, form_values
from eventspider.desk.paging import paged
from eventspider.desk.state import current_desk
from eventspider.errors import EventspiderError
from eventspider.items import Event
from eventspider.storage import Query

blueprint = Blueprint("events", __name__, url_prefix="/events")


@blueprint.get("")
def index() -> str:
    store, shown = current_desk().store, request.args.get("show") or "listed"
    query = Query(
        start=request.args.get("from", date.today(), type=date.fromisoformat),
        site=request.args.get("site") or None,
        search=request.args.get("search"),
        listed=shown == "listed",
        hidden=shown == "hidden",
        excluded=shown == "excluded",
    )
    return render_template(
        "events.html", events=paged(store.events(query)), query=query, shown=shown, sites=store.sites()
    )


@blueprint.get("/new")
def new() -> str:
    return render_template("new_event.html", values=form_values(Event(title="", start="")))


@blueprint.get("/<event_id>")
def event(event_id: str) -> str:
    store = current_desk().store
    event = store.event(event_id) or abort(404, "The store no longer has this event.")
    versions = versions_of(event)
    wanted = request.args.get("source")
    version = next((one for one in versions if one.source_url == wanted), versions[0] if versions else None)
    fix, listing = store.fix_of(event.id), store.listing_of(event.id)
    return render_template("event.html", event=event, fix=fix, listing=listing, versions=versions, version=version)


def versions_of(event: Event) -> list[Event]:
    """What each of its pages says. The page that it is mainly from comes first."""
    versions = {one.source_url: one for one in current_desk().store.sightings_of(event.id) if one.source_url}
    return sorted(versions.values(), key=lambda one: one.source_url != event.source_url)


@blueprint.post("/accept")
def accept() -> str:
    current_desk().store.edit.fix(_ids(), accepted=True)
    return ""


@blueprint.post("/hide")
def hide() -> str:
    current_desk().store.edit.fix(_ids(), hidden=True)
    return ""


@blueprint.post("/show")
def show() -> str:
    current_desk().store.edit.fix(_ids(), hidden=False)
    return ""


@blueprint.post("/correct")
def correct() -> str:
    """Only what was changed in the form is fixed, so the other fields still follow their sources."""
    if not (changed := changed_fields(request.form)):
        raise EventspiderError("nothing was changed")
    current_desk().store.edit.fix(_ids(), changed, accepted=True if "accept" in request.form else None)
    return ""


@blueprint.post("/unfix")
def unfix() -> str:
    current_desk().store.edit.unfix(_ids())
    return ""


@blueprint.post("/merge")
def merge() -> str:
    current_desk().store.edit.merge(_ids())
    return ""


@blueprint.post("/keep-apart")
def keep_apart() -> str:
    current_desk().store.edit.keep_apart(_ids())
    return ""


@blueprint.post("/split")
def split() -> str:
    current_desk().store.edit.split(request.form["id"], request.form.getlist("page"))
    return ""


@blueprint.post("/new")
def add() -> ResponseReturnValue:
    action = current_desk().store.edit.add({name: text for name, text in changed_fields(request.form).items() if text})
    return "", {"Location": url_for(".event", event_id=action.event_ids[0])}


def _ids() -> list[str]:
    if not (ids := request.form.getlist("id")):
        raise EventspiderError("tick some events first")
    return ids

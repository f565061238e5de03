"""The queue: what needs the keeper's decision, most important first."""

from __future__ import annotations

from datetime import date
from itertools import chain

from flask import Blueprint, abort, render_template, request

from eventspider.desk.paging import number_argument
from eventspider.desk.screens.events import versions_of
from eventspider.desk.state import current_desk
from eventspider.items import Event
from eventspider.storage import Query
from eventspider.storage.comparing.outlines import DOUBTFUL_BELOW

blueprint = Blueprint("queue", __name__)

KINDS = {"doubtful": "Doubtful", "duplicate": "Duplicates", "conflict": "Conflicts", "overtaken": "Overtaken fixes"}
_SHOWN_BEFORE = 5
_SHOWN_AFTER = 25


@blueprint.get("/queue")
def index() -> str:
    store = current_desk().store
    review, kind, at = store.review, request.args.get("kind"), number_argument("at")
    finders = {
        "doubtful": review.doubtful,
        "duplicate": review.duplicates,
        "conflict": review.conflicts,
        "overtaken": review.overtaken,
    }
    if kind and kind not in finders:
        abort(404)
    limit = at + _SHOWN_AFTER
    found = chain.from_iterable(finders[name](limit) for name in ([kind] if kind else finders))
    concerns = sorted(found, key=lambda concern: -concern.importance)[:limit]
    at = min(at, len(concerns))
    concern = concerns[at - 1] if concerns else None
    return render_template(
        "queue.html",
        kinds=KINDS,
        kind=kind,
        counts=review.counts(),
        at=at,
        nearby=list(enumerate(concerns, 1))[max(at - 1 - _SHOWN_BEFORE, 0) :],
        concern=concern,
        versions={event.id: versions_of(event) for event in concern.events} if concern else {},
        other_dates=_other_dates(concern.events[0]) if concern and concern.kind == "doubtful" else [],
    )


def _other_dates(event: Event) -> list[Event]:
    """The other events with this title on its page that are as doubtful, so that one decision serves them all."""
    query = Query(start=date.today(), search=event.title, max_confidence=DOUBTFUL_BELOW)
    return [
        other
        for other in current_desk().store.events(query)
        if (other.title, other.source_url) == (event.title, event.source_url) and other.id != event.id
    ]

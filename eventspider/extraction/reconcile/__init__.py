"""Markup against the page: neither is trusted alone."""

from __future__ import annotations

from typing import Any

from eventspider.extraction.reconcile.claims import Claim, read_claims
from eventspider.extraction.reconcile.confidence import Context, rate
from eventspider.extraction.reconcile.twins import BELIEVED, discount, merge_twin, pair_up
from eventspider.extraction.reconcile.visible import Visible, alike
from eventspider.items import Event
from eventspider.page.dates import Mention, find_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.markup import MarkupEvent, find_markup


def reconcile(
    document: Document,
    hints: Hints,
    marked: list[MarkupEvent],
    found: list[Event],
    mentions: list[Mention],
    event_page: float,
) -> list[Event]:
    """The page's events in page order, from its markup and from what the models `found`.

    Both `found` and the result hold events of any confidence. `event_page` is the page classifier's probability.
    """
    if not marked:
        return found
    visible = Visible(document, mentions)
    claims = _claims(document, hints, marked, visible, found)
    return _merged(claims, pair_up(claims, found), found, visible, event_page)


def reconcile_excerpt(
    document: Document,
    hints: Hints,
    marked: list[MarkupEvent],
    found: list[Event],
    excerpt: str,
    mentions: list[Mention],
) -> list[Event]:
    """The same from only the text that `found` was read from. Empty unless the markup agrees on every title and day."""
    visible = Visible(document, mentions, excerpt)
    claims = _claims(document, hints, marked, visible, found)
    unmarked = pair_up(claims, found)
    if all(claim.twin and alike(claim.twin.title, claim.event.title) for claim in claims):
        return _merged(claims, unmarked, found, visible, 1.0)
    return []


def _claims(
    document: Document, hints: Hints, marked: list[MarkupEvent], visible: Visible, found: list[Event]
) -> list[Claim]:
    is_list = len({event.title for event in found if event.confidence >= BELIEVED}) > 1
    return _without_sidebars(read_claims(document, hints, marked, visible), is_list)


def _merged(
    claims: list[Claim], unmarked: list[Event], found: list[Event], visible: Visible, event_page: float
) -> list[Event]:
    context = Context(visible.is_empty, event_page, unmarked, any(claim.day_shown for claim in claims))
    for claim in claims:
        confidence = rate(claim, context)
        merge_twin(claim)
        claim.event.confidence = confidence
    discount(unmarked, claims)
    return _in_page_order(claims, unmarked, found)


def labels_from_markup(document: Document) -> list[dict[str, Any]]:
    """The marked events whose title and day the page shows, as training labels. They may be only part of a list."""
    if not (marked := find_markup(document)):
        return []
    hints = Hints()
    visible = Visible(document, find_dates(document, hints))
    claims = _without_sidebars(read_claims(document, hints, marked, visible), is_list=False)
    labels = []
    for claim in sorted(claims, key=lambda claim: claim.title_at or (0, 0)):
        event, place = claim.event, claim.event.location
        if claim.title_at and claim.day_shown:
            names = filter(None, (place.name, place.address) if place else ())
            last_day = (event.end or event.start)[:10]
            labels.append(
                {
                    "title": document.layout.read(claim.title_at),
                    "date": event.start[:10],
                    "time": event.start[11:16] if claim.time_shown else None,
                    "end_date": last_day if last_day > event.start[:10] else None,
                    "cancelled": event.status != "scheduled",
                    "places": [document.layout.read(spans[0]) for name in names if (spans := visible.find(name))],
                    "city": place.city if place else None,
                }
            )
    return labels


def _without_sidebars(claims: list[Claim], is_list: bool) -> list[Claim]:
    """On a page that is named after one event, only that event and its parts."""
    main = [claim for claim in claims if claim.is_headline]
    if is_list or len({claim.event.title for claim in main}) != 1 or main[0].marked.has_parts:
        return claims
    return main


def _in_page_order(claims: list[Claim], unmarked: list[Event], found: list[Event]) -> list[Event]:
    """The models' order, with each event that they missed after the marked event before it."""
    if all(claim.title_at for claim in claims):
        claims = sorted(claims, key=lambda claim: claim.title_at or (0, 0))
    ranks = {id(event): rank for rank, event in enumerate(found)}
    ranked = [(ranks[id(event)], event) for event in unmarked]
    rank = -1
    for claim in claims:
        rank = ranks[id(claim.twin)] if claim.twin else rank
        ranked.append((rank, claim.event))
    return [event for _, event in sorted(ranked, key=lambda pair: pair[0])]

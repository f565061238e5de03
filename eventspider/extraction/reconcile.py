"""Markup against the page: neither is trusted alone."""

from __future__ import annotations

from eventspider.extraction.reconcile_claims import Claim, fill, read_claims
from eventspider.extraction.reconcile_page import Visible, alike
from eventspider.items import Event
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.markup import MarkupEvent


def reconcile(
    document: Document,
    hints: Hints,
    marked: list[MarkupEvent],
    found: list[Event],
    mentions: list[Mention],
    event_page: float,
) -> list[Event]:
    """The page's events, from its markup and from the models' `found`, at any confidence."""
    if not marked:
        return found
    claims = read_claims(document, hints, marked, Visible(document, mentions))
    rest = list(found)
    for claim in claims:
        event = claim.event
        claim.twin = next((e for e in rest if e.start[:10] == event.start[:10] and alike(e.title, event.title)), None)
        if claim.twin:
            rest.remove(claim.twin)
            fill(event, claim.twin)
        event.confidence = _confidence(claim)
    return [claim.event for claim in claims] + rest


def _confidence(claim: Claim) -> float:
    if claim.title_at and claim.day_shown:
        return 0.9 if claim.place_shown else 0.6
    return 0.5 if claim.title_at or claim.is_headline else 0.2

"""The resolver: from all sources' candidates for a page to its events, each once and with one confidence."""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.details import add_details
from eventspider.extraction.details.titles import listed_title
from eventspider.extraction.identity import assign_ids
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.resolve.confidence import score
from eventspider.extraction.resolve.stated import stated_once, without_site_wide
from eventspider.extraction.resolve.twins import BELIEVED, Twins, merge_twin, pair_up
from eventspider.extraction.resolve.unmarked import discount
from eventspider.extraction.showtimes import showtimes
from eventspider.items import MARKED_METHODS, Event
from eventspider.limits import check_count
from eventspider.model.category import categorize
from eventspider.page.headline import find_headline
from eventspider.page.places import locate
from eventspider.text.similarity import alike
from eventspider.text.urls import is_same_page


def resolve(candidates: list[EventCandidate], page: ParsedPage, event_page: float = 1.0) -> list[EventCandidate]:
    """The candidates that are confident enough, complete and in page order. Raises `PageSkipped`.

    `event_page` is the probability that the page is about events.
    """
    least = page.options.min_confidence
    marked = stated_once(candidates)
    found = [
        completed
        for candidate in candidates
        if candidate.method not in MARKED_METHODS
        if marked or candidate.confidence >= least  # a weak one can back markup
        for completed in _complete(candidate, page)
    ]
    merged = _merge(marked, found, page, event_page) if marked else found
    confident = [candidate for candidate in merged if candidate.confidence >= least]
    check_count(len(confident), "events")
    return confident


def to_events(
    resolved: list[EventCandidate], page: ParsedPage, created: str | None
) -> tuple[list[Event], dict[str, str]]:
    """The public events, with ids and categories; and by id, the UIDs that ids were made from."""
    events = [candidate.to_event() for candidate in resolved]
    for event in events:
        event.source_url, event.page_created = page.document.url, created
    uids = assign_ids(events, [candidate.uid for candidate in resolved])
    events = list({event.id: event for event in events}.values())
    categorize(events, page.document, page.options.models)
    return events, uids


def without_sidebars(marked: list[EventCandidate], url: str | None) -> list[EventCandidate]:
    """On a page that is named after one marked event, only that event and its parts.

    Where each of its dates has a page of its own, only the date of the page at `url`.
    """
    main = [candidate for candidate in marked if candidate.support.is_headline]
    if len({candidate.title for candidate in main}) != 1 or main[0].support.has_parts:
        return marked
    own = [candidate for candidate in main if is_same_page(candidate.url, url)]
    return own if own and all(candidate.url for candidate in main) else main


def _complete(candidate: EventCandidate, page: ParsedPage) -> list[EventCandidate]:
    """A copy for each showtime, with all that follows from the excerpt; none for a title such as "Closed"."""
    excerpt = candidate.excerpt
    if excerpt is None:
        return [candidate]
    if (cleaned := listed_title(candidate, page)) is None:
        return []
    title, status = cleaned
    location, zone = locate(excerpt.venue, excerpt.address, excerpt.nearby, page.document, page.hints)
    written_zone = (excerpt.time and excerpt.time.zone) or excerpt.date.zone
    zone = (written_zone or zone) if location and location.online else (zone or written_zone)
    first = replace(
        candidate, title=title, status=status, location=location, timezone=zone, recurrence=excerpt.date.recurrence
    )
    add_details(first, page.document, excerpt.scope, excerpt.title_element, excerpt.is_detail_page)
    times = showtimes(excerpt.date, excerpt.time)
    copies = [first, *(replace(first, location=copy(location), price=copy(first.price)) for _ in times[1:])]
    for showing, showtime in zip(copies, times, strict=True):
        showing.start, showing.end, showing.doors = showtime
    return copies


def _merge(
    marked: list[EventCandidate], found: list[EventCandidate], page: ParsedPage, event_page: float
) -> list[EventCandidate]:
    """What the page states as data and the text's reading as one list. Neither is trusted alone."""
    if any(candidate.method == "embedded" for candidate in marked):
        marked = without_site_wide(marked, found, find_headline(page.document) or "")
    is_list = len({candidate.title for candidate in found if candidate.confidence >= BELIEVED}) > 1
    marked = marked if is_list else without_sidebars(marked, page.document.url)
    twins, unmarked = pair_up(marked, found)
    if any(candidate.method == "wrapper" for candidate in found) and not _all_agree(marked, twins):
        return []  # the wrapper does not fit this page
    marked, twins, unmarked = _yield_to_taught(marked, twins, found)
    if not marked:
        return found
    score(marked, twins, unmarked, event_page)
    discount(unmarked, marked, twins)
    for candidate, twin in twins.items():
        merge_twin(candidate, twin, page.document)
    return _in_page_order(marked, twins, unmarked, found)


def _yield_to_taught(
    marked: list[EventCandidate], twins: Twins, found: list[EventCandidate]
) -> tuple[list[EventCandidate], Twins, list[EventCandidate]]:
    """Markup only fills the gaps of a taught event, and adds no event to a page that is read wholly as taught."""
    taught = {candidate: twin for candidate, twin in twins.items() if twin.method == "taught"}
    for candidate, twin in taught.items():
        twin.fill_gaps(candidate)
    if all(candidate.method == "taught" for candidate in found) and found:
        return [], {}, found
    twins = {candidate: twin for candidate, twin in twins.items() if candidate not in taught}
    paired = set(twins.values())
    return [one for one in marked if one not in taught], twins, [one for one in found if one not in paired]


def _all_agree(marked: list[EventCandidate], twins: Twins) -> bool:
    """Embedded data may hold more events than the page shows."""
    shown = (one for one in marked if one.method != "embedded" or (one.support.title_shown and one.support.is_headline))
    return all(candidate in twins and alike(candidate.title, twins[candidate].title) for candidate in shown)


def _in_page_order(
    marked: list[EventCandidate], twins: Twins, unmarked: list[EventCandidate], found: list[EventCandidate]
) -> list[EventCandidate]:
    """The order of `found`, with each event that it lacks after the marked event before it.

    One event's dates come in the order of time, as its title stands in no relation to them.
    """
    if len({candidate.title for candidate in marked}) == 1 and marked[0].support.is_headline:
        return sorted(marked + unmarked, key=lambda candidate: candidate.start.wall)
    if all("title" in candidate.spans for candidate in marked):
        marked = sorted(marked, key=lambda candidate: candidate.spans["title"])
    ranks = {candidate: rank for rank, candidate in enumerate(found)}
    rank = -1
    for candidate in marked:
        if candidate in twins:
            rank = ranks[twins[candidate]]
        ranks[candidate] = rank
    return sorted(unmarked + marked, key=ranks.__getitem__)

"""Candidates from a page's markup, each with what the visible page says to it."""

from __future__ import annotations

from datetime import date

from eventspider.extraction.candidate import EventCandidate, Support
from eventspider.extraction.details import clean_title, shorten
from eventspider.extraction.details.titles import without_start
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.showtimes import showtimes
from eventspider.extraction.sources.markup.times import Settled, possible_days, read_moment, settle
from eventspider.extraction.sources.markup.visible import Visible
from eventspider.items import Location
from eventspider.page.dates import Mention, read_dates
from eventspider.page.markup import MarkupEvent
from eventspider.page.markup.vocabulary import TYPE_CATEGORIES
from eventspider.page.places import complete, locate
from eventspider.text.iso import Moment
from eventspider.text.normalize import letters
from eventspider.text.similarity import alike
from eventspider.text.titles import split_title, trim_title
from eventspider.text.urls import is_same_page

_MOST_COMPARED = 50
_MOST_IN_SIDEBAR = 15
"""More events than this are the page's own list, whatever holds it: an unclosed <nav> takes in the whole page."""


def markup_candidates(page: ParsedPage, visible: Visible) -> list[EventCandidate]:
    """One for each distinct marked event that has a usable title and start. The resolver gives their confidence."""
    is_alone = len({letters(item.title) for item in page.markup}) == 1
    return distinct([one for item in page.markup if (one := _candidate(item, page, visible, is_alone))])


def distinct(checked: list[EventCandidate]) -> list[EventCandidate]:
    """One source's candidates, which have their support, with each event once."""
    groups: dict[tuple[str, date], list[EventCandidate]] = {}
    for candidate in checked:
        name = "" if candidate.support.is_headline else letters(candidate.title)
        _add(candidate, groups.setdefault((name, candidate.start.day), []))
    candidates = [candidate for group in groups.values() for candidate in group]
    if sum(candidate.support.is_aside for candidate in candidates) > _MOST_IN_SIDEBAR:
        for candidate in candidates:
            candidate.support.is_aside = False
    return candidates


def _add(candidate: EventCandidate, group: list[EventCandidate]) -> None:
    """Add it to the group, or to the earlier one that it repeats, as when two plug-ins mark up one event."""
    earlier = next((other for other in group[-_MOST_COMPARED:] if _repeats(candidate, other)), None)
    if earlier is None:
        group.append(candidate)
        return
    if candidate.support.title_shown and not earlier.support.title_shown:
        earlier.title, earlier.spans = candidate.title, candidate.spans
        earlier.support.title_shown = True
    earlier.support.place_shown |= candidate.support.place_shown
    earlier.fill_gaps(candidate)


def _repeats(one: EventCandidate, other: EventCandidate) -> bool:
    short, long = sorted((letters(one.place or ""), letters(other.place or "")), key=len)
    times = {one.start.time, other.start.time} - {None}
    return short in long and len(times) < 2 and _is_same_title(one.title, other.title)


def _is_same_title(one: str, other: str) -> bool:
    """Titles that differ only by a number, such as a part's, are different."""
    return letters(one) == letters(other) or (alike(one, other) and len(one) != len(other))


def _candidate(item: MarkupEvent, page: ParsedPage, visible: Visible, is_alone: bool) -> EventCandidate | None:
    cleaned, start = clean_title(item.title), read_moment(item.start, page)
    if cleaned is None or start is None:
        return None
    title, status = cleaned
    location, zone = _place(item, page)
    title = unlabelled_title(title, location, page, visible)
    is_headline = visible.is_headline(title)
    shown = visible.dates_by(title, possible_days(start), whole_page=is_headline or is_alone)
    end, doors = read_moment(item.end, page, start.day), read_moment(item.doors, page, start.day)
    settled = settle(start, end, doors, zone, shown)
    showtime = showtimes(settled.when, None)[0]
    candidate = EventCandidate(
        method="markup",
        title=without_start(title, showtime.start, page),
        start=showtime.start,
        end=showtime.end,
        doors=showtime.doors,
        timezone=zone or settled.when.zone,
        recurrence=item.recurrence,
        skipped={Moment(date.fromisoformat(day)) for day in item.skipped if item.recurrence},
        status=status if status != "scheduled" else item.status,
        location=location,
        description=shorten(item.description) if item.description else None,
        category=next((TYPE_CATEGORIES[name] for name in item.types if name in TYPE_CATEGORIES), None),
        image=item.image,
        price=item.price,
        ticket_url=item.ticket_url,
        url=item.url,
        spans={"title": shown.title} if shown.title else {},
    )
    candidate.support = find_support(candidate, settled, page, visible, is_headline, is_alone)
    candidate.support.has_parts = item.has_parts
    candidate.support.may_be_recipe = "FoodEvent" in item.types and not (item.location or settled.time_shown)
    return candidate


def find_support(
    candidate: EventCandidate, settled: Settled, page: ParsedPage, visible: Visible, is_headline: bool, is_alone: bool
) -> Support:
    """`is_alone`: its source states no other event."""
    title, location = candidate.title, candidate.location
    names = [name.partition(", ")[0] for name in ((location.name, location.address) if location else ()) if name]
    shown_names = list(filter(visible.shows, names))
    may_be_site_wide = is_alone and not is_same_page(candidate.url, page.document.url)
    return Support(
        title_shown=visible.shows(title),
        day_shown=settled.day_shown or (visible.shows(title) and visible.shows_day(candidate.start.day)),
        time_shown=settled.time_shown,
        time_is_marked=settled.time_is_marked,
        place_shown=bool(shown_names),
        place_is_sites=bool(shown_names) and all(map(visible.is_only_in_frame, shown_names)),
        is_headline=is_headline,
        is_aside=not is_headline and visible.is_only_aside(title),
        page_is_empty=visible.awaits(title, may_be_site_wide),
    )


def _place(item: MarkupEvent, page: ParsedPage) -> tuple[Location | None, str | None]:
    """The place and its zone. A place that only repeats the title is none."""
    location: Location | None
    if item.location:
        location, zone = complete(item.location, page.document, page.hints)
    else:
        location, zone = locate(None, None, "", page.document, page.hints)
    if location and (location == Location() or (location.name == item.title and not location.address)):
        location = None
    return location, page.hints.timezone or item.timezone or zone


def unlabelled_title(title: str, location: Location | None, page: ParsedPage, visible: Visible) -> str:
    """The title without a date at either end, or a subtitle, venue or site name that only the markup adds."""
    parts = split_title(title)
    if len(parts) == 1:
        return title
    is_shown = visible.shows(title)
    if visible.is_heading(parts[0]) or (not is_shown and visible.is_name(parts[0]) and visible.shows(parts[0])):
        return parts[0]
    names = (page.document.meta.get("og:site_name"), *((location.name, location.city) if location else ()))
    labels = [name for name in names if name and not is_shown]
    dated = read_dates(parts, page.document, page.hints) if any(map(str.isdigit, title)) else [[]] * len(parts)
    is_date = [_is_date(part, mentions) for part, mentions in zip(parts, dated, strict=True)]
    return trim_title(title, labels, is_date)


def _is_date(part: str, mentions: list[Mention]) -> bool:
    if not mentions or not any(map(str.isdigit, part)):
        return False
    start, end = mentions[0].span
    return start == 0 and part[end : end + 1] in ("", ",")

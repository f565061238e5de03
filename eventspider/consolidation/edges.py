"""The edges of the graph: how strongly two sightings of one day look like one event."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from eventspider.consolidation.links import follow_links
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.taught import taught_rank
from eventspider.consolidation.titles import (
    FRAMING_WORDS,
    KINDS_OF_EVENT,
    SIMILAR,
    Title,
    billing_words,
    similarity,
    title_words,
)
from eventspider.consolidation.translations import link_translations
from eventspider.consolidation.venues import Place, PlaceMatch, Venues, city_key, compare_names, compare_places
from eventspider.items import Event, offset_of, time_of
from eventspider.text.urls import plain_url

APART = -1.0
"""The weight between sightings that cannot be one event, whatever else links them."""

_LINKED = 0.5  # added when both point to one page
_TIMED = 0.1  # added when both give the time
_PLACED = 0.1  # added when both give the place
_MISTIMED = 0.01  # of a row and its page with different times: a row that agrees with the page goes first
_DISTINCTIVE_WORDS = 3  # one site seldom has two events of such a title on a day
TELLING_WORDS = 5  # a title this long is not shared by chance


@dataclass(slots=True, eq=False)
class SightingNode:
    """A sighting, prepared for comparison."""

    sighting: Sighting
    event: Event
    site: str
    time: str
    doors: str
    title: Title
    place: Place
    context: frozenset[str]
    """Words that a title may have or lack: those of the place, and the year."""
    page: str | None
    """None once the page has withdrawn it."""
    link: str
    is_translated: bool = False
    """Whether its link was given to it and to the same row in another language."""
    leads_to: str | None = None
    """The page that its link leads to, if that has a sighting with a like title on its day."""
    is_linked_to: bool = False
    """Whether a row links to its page."""
    is_only_showing: bool = True
    """Whether its page gives its title no other time on its day."""


def _node(sighting: Sighting, venues: Venues) -> SightingNode:
    event = sighting.event
    time = event.start_time
    place = venues.resolve(event.location, sighting.site)
    year = event.start.partition("-")[0]
    return SightingNode(
        sighting=sighting,
        event=event,
        site=sighting.site,
        time=time,
        doors=time_of(event.doors),
        title=title_words(event.title.removeprefix(time) or event.title),  # a calendar's "14:00 Talk"
        place=place,
        context=place.name.union(place.city.split(), (year,)),
        page=None if sighting.is_withdrawn else event.source_url,
        link=plain_url(event.url),
    )


def nodes_of(sightings: Iterable[Sighting], venues: Venues) -> list[SightingNode]:
    nodes = [_node(sighting, venues) for sighting in sightings]
    rows: dict[tuple[str, str], list[SightingNode]] = defaultdict(list)
    for node in nodes:
        if node.page and node.link:
            rows[node.page, node.link].append(node)
    for sharing in rows.values():
        # A link that different rows share, as to a festival, is no row's own.
        if len(sharing) > 1 and not all(_repeats(node, sharing[0]) for node in sharing):
            for node in sharing:
                node.link = ""
    _find_showings(nodes)
    follow_links(nodes)
    link_translations(nodes)
    _read_names_as_cities(nodes)
    return nodes


def _find_showings(nodes: list[SightingNode]) -> None:
    times: dict[tuple[str | None, Title], set[str]] = defaultdict(set)
    for node in nodes:
        times[node.event.source_url, node.title].add(node.time)
    for node in nodes:
        node.is_only_showing = len(times[node.event.source_url, node.title]) == 1


def _read_names_as_cities(nodes: list[SightingNode]) -> None:
    """A place that is only a name is a city, if another sighting of the day is in a city of that name."""
    cities = {node.place.city for node in nodes} - {""}
    for node in nodes:
        location = node.event.location
        if location and not (location.city or location.address) and (city := city_key(location.name)) in cities:
            node.place = Place(city=city, country=node.place.country)


def _repeats(one: SightingNode, other: SightingNode) -> bool:
    """Whether two rows have one title, or one time and a title that one of them cuts short."""
    if one.title == other.title:
        return True
    is_cut = one.title < other.title or other.title < one.title
    return is_cut and bool(one.time) and one.time == other.time and similarity(one.title, other.title) >= SIMILAR


def weight(one: SightingNode, other: SightingNode) -> float:
    """Positive for an edge, 0 for none, or `APART`."""
    if not _times_agree(one, other):
        return _MISTIMED if _is_only_row_of(one, other) or _is_only_row_of(other, one) else APART
    same_site = one.site == other.site
    places = compare_places(one.place, other.place, same_site)
    linked = bool(one.link) and one.link == other.link
    if one.page and one.page == other.page:
        return _weight_on_one_page(one, other, places, linked)
    if linked and (_are_versions(one, other) or (one.is_translated and other.is_translated)):
        return 1.0 + _LINKED
    is_taught = "taught" in (one.event.method, other.event.method)
    if same_site and (_leads_to(one, other) or _leads_to(other, one) or (is_taught and _are_row_and_page(one, other))):
        alike = similarity(one.title, other.title)
        if linked or alike >= SIMILAR:
            return max(alike, SIMILAR) + _LINKED + _PLACED * (places is PlaceMatch.SAME)
    if same_site and places is PlaceMatch.DIFFERENT and _may_be_misplaced(one, other):
        places = PlaceMatch.UNKNOWN
    if places is PlaceMatch.DIFFERENT and not (linked and same_site):
        return APART
    is_reframed = _differ_by_framing(one, other, places)
    alike = 1.0 if is_reframed else similarity(one.title, other.title, one.context | other.context)
    if alike < 1 and same_site and one.link and other.link and not linked:
        return APART  # the site gives each a page and a name of its own
    timed = bool(one.time and other.time)
    if alike < SIMILAR and (linked or places is PlaceMatch.SAME):
        is_same = _share_a_page(one, other, timed) if linked else _differ_by_billing(one, other)
        alike = SIMILAR if is_same else 0.0
    if alike < SIMILAR:
        return 0.0
    if places is PlaceMatch.UNKNOWN and not (linked or same_site or _agree_without_place(one, other, timed)):
        return 0.0
    return alike + _LINKED * linked + _TIMED * timed + _PLACED * (places is PlaceMatch.SAME)


def _leads_to(row: SightingNode, page: SightingNode) -> bool:
    return row.leads_to is not None and row.leads_to == page.event.source_url


def _is_only_row_of(row: SightingNode, page: SightingNode) -> bool:
    """Whether a list and the page that it links to each give one showing on this day."""
    return _leads_to(row, page) and row.is_only_showing and page.is_only_showing and _is_about_it(page)


def _is_about_it(page: SightingNode) -> bool:
    """A page with the dates of a run is no list: its rows have no links of their own."""
    return page.sighting.is_own_page or not page.event.url


def _are_row_and_page(one: SightingNode, other: SightingNode) -> bool:
    """Whether either links to the page that the other stands on."""
    pairs = ((one, other), (other, one))
    return any(row.link and row.link == plain_url(page.event.source_url) for row, page in pairs)


def _may_be_misplaced(one: SightingNode, other: SightingNode) -> bool:
    """Whether neither title nor links tell them apart, and there is a reason to doubt either's place."""
    if one.title != other.title or (one.link and other.link):
        return False
    is_outranked = taught_rank(one.event) != taught_rank(other.event)
    is_row_and_page = one.sighting.is_own_page != other.sighting.is_own_page
    has_one_name = compare_names(one.place.name, other.place.name) is PlaceMatch.SAME
    is_in_title = _title_names_place(one) or _title_names_place(other)
    may_be_one_place = (has_one_name or is_in_title) and _lacks_street(one, other)
    is_doubtful = may_be_one_place or _page_assumes(one, other) or _page_assumes(other, one)
    return is_outranked or (is_row_and_page and is_doubtful)


def _title_names_place(node: SightingNode) -> bool:
    """Then the place is misread, or else it holds for every sighting with that title."""
    return bool(node.place.name) and node.place.name <= node.title


def _page_assumes(page: SightingNode, row: SightingNode) -> bool:
    """Whether the event's own page has only the site's place, as from its footer.

    If the row has no more, they may be two branches' events of one common title.
    """
    if not page.sighting.is_own_page or page.sighting.place_origin != "assumed":
        return False
    return row.sighting.place_origin != "assumed" or len(row.title - KINDS_OF_EVENT) >= _DISTINCTIVE_WORDS


def _lacks_street(one: SightingNode, other: SightingNode) -> bool:
    """Two branches may have one name, and only their addresses tell them apart."""
    return not (one.place.address and other.place.address)


def _weight_on_one_page(one: SightingNode, other: SightingNode, places: PlaceMatch, linked: bool) -> float:
    """A page may repeat an event word for word, or with its link; other rows are different events."""
    repeated = _repeats(one, other) if linked else one.title == other.title
    if places is PlaceMatch.DIFFERENT or compare_names(one.place.name, other.place.name) is PlaceMatch.DIFFERENT:
        return APART  # two rooms may share an address
    return 1.0 if repeated or _differ_by_framing(one, other, places) else APART


def _are_versions(one: SightingNode, other: SightingNode) -> bool:
    """Whether either's page names the other's as its translation."""
    return other.page in one.sighting.translations or one.page in other.sighting.translations


def _differ_by_framing(one: SightingNode, other: SightingNode, places: PlaceMatch) -> bool:
    """Whether two titles at one place and time name the same, as "An Evening with X" and "X (Late Show)" do."""
    if places is not PlaceMatch.SAME or not one.time or not other.time:
        return False
    core = one.title - FRAMING_WORDS
    return bool(core - KINDS_OF_EVENT) and core == other.title - FRAMING_WORDS


def _share_a_page(one: SightingNode, other: SightingNode, timed: bool) -> bool:
    """Whether two sightings with one link are one event: a row may name the orchestra and its page the soloist."""
    return timed or bool((one.title & other.title) - KINDS_OF_EVENT)


def _differ_by_billing(one: SightingNode, other: SightingNode) -> bool:
    """Whether the titles agree once a promoter or guest that only one of them names is left out."""
    billings = billing_words(one.event.title), billing_words(other.event.title)
    if bool(billings[0]) == bool(billings[1]):
        return False
    return similarity(one.title, other.title, one.context.union(other.context, *billings)) >= SIMILAR


def _agree_without_place(one: SightingNode, other: SightingNode, timed: bool) -> bool:
    """Whether two sites mean one event though at least one does not say exactly where it is."""
    if (one.title ^ other.title) - one.context - other.context:
        return False
    shared = (one.title & other.title) - KINDS_OF_EVENT
    if one.place.city and other.place.city:
        has_only_city = any(not node.place.name and not node.place.address for node in (one, other))
        return bool(shared) if has_only_city else timed and len(shared) > 1
    return timed and len(shared) >= TELLING_WORDS and _same_instant(one.event.start, other.event.start)


def _times_agree(one: SightingNode, other: SightingNode) -> bool:
    if not one.time or not other.time or one.time in (other.time, other.doors) or one.doors == other.time:
        return True
    in_two_zones = offset_of(one.event.start) != offset_of(other.event.start)
    return in_two_zones and _same_instant(one.event.start, other.event.start)


def _same_instant(one: str, other: str) -> bool:
    first, second = datetime.fromisoformat(one), datetime.fromisoformat(other)
    return bool(first.tzinfo and second.tzinfo) and first == second

"""A possible event, as every source gives it and as the resolver works on it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from eventspider.items import Event, Exceptions, Location, Method, Price, Status
from eventspider.page.dates import Mention
from eventspider.page.layout import Element, Span
from eventspider.text.iso import Moment

NEARBY_CHARACTERS = 150
_OCCURRENCE_FIELDS = ("title", "status", "location", "description", "url", "timezone")


@dataclass(kw_only=True, slots=True)
class Excerpt:
    """An event's parts as the page's text has them. The resolver works out the other fields from these."""

    date: Mention
    time: Mention | None = None
    """Often `date` itself."""
    venue: str | None = None
    address: str | None = None
    nearby: str = ""
    """Up to `NEARBY_CHARACTERS` that follow the place, and may name its town."""
    scope: Element
    """The element that holds this event alone: a list's row, or a detail page's main content."""
    title_element: Element | None = None
    """None for a title from the page's <head>."""
    is_detail_page: bool = False

    @property
    def start(self) -> Moment:
        assert self.date.day is not None
        return Moment(self.date.day, (self.time or self.date).time)


@dataclass(kw_only=True, slots=True)
class Support:
    """How far the visible page bears out an event that its markup or its data states."""

    title_shown: bool = False
    day_shown: bool = False
    time_shown: bool = False
    time_is_marked: bool = False
    """The shown time is the markup's own, and was not taken from the page in its stead."""
    place_shown: bool = False
    place_is_sites: bool = False
    """The place stands only in the site's header, menu or footer."""
    is_headline: bool = False
    """The page is named after the event."""
    is_aside: bool = False
    """The title stands only in a sidebar, menu or footer."""
    page_is_empty: bool = False
    """Scripts have yet to put the event on the page, so nothing can be checked."""
    has_parts: bool = False
    """Other marked events are its sub-events."""
    may_await_scripts: bool = False
    """It is one of a calendar's events in the page's scripts, which may show it only once they have run."""
    time_is_exact: bool = False
    place_is_exact: bool = False
    """Embedded data is what the page is drawn from, so the models' reading does not replace its time or place."""
    may_be_recipe: bool = False
    """It is a `FoodEvent` with neither place nor shown time, as some sites mark up their recipes."""


@dataclass(kw_only=True, slots=True, eq=False)
class EventCandidate:
    """The fields that `Event` has too mean the same here. Times are wall-clock times in `timezone`."""

    method: Method
    title: str
    start: Moment
    end: Moment | None = None
    doors: Moment | None = None
    timezone: str | None = None
    recurrence: str | None = None
    skipped: set[Moment] = field(default_factory=set)
    """The days, or starts to the minute, that a series leaves out."""
    added: list[EventCandidate] = field(default_factory=list)
    """A series' further occurrences."""
    status: Status = "scheduled"
    location: Location | None = None
    description: str | None = None
    category: str | None = None
    image: str | None = None
    price: Price | None = None
    ticket_url: str | None = None
    url: str | None = None
    uid: str | None = None
    """What a feed knows it by."""
    confidence: float = 0.0
    spans: dict[str, Span] = field(default_factory=dict)
    """Where the page's layout has its title, date, time, venue and address. Feeds and wrappers use no layout."""
    excerpt: Excerpt | None = None
    """From the sources that read the page's text."""
    support: Support = field(default_factory=Support)
    """From markup, and from the data in a page."""
    is_pinned: bool = False
    """Whether it is one of an example's own events."""

    @property
    def place(self) -> str | None:
        """The venue's name, or else its address."""
        return self.location.label if self.location else None

    @property
    def has_place(self) -> bool:
        """Online counts as a place."""
        return bool(self.location and (self.place or self.location.online))

    @property
    def written_place(self) -> str | None:
        """The venue, or else the address, as its excerpt has it."""
        return (self.excerpt.venue or self.excerpt.address) if self.excerpt else None

    @property
    def place_span(self) -> Span | None:
        """Where the page's layout has the venue, or else the address."""
        return self.spans.get("venue") or self.spans.get("address")

    def at_times(self, times: list[Mention]) -> list[EventCandidate]:
        """A copy for each of the mentions that fit its day; itself if there are none."""
        assert self.excerpt
        excerpts = [replace(self.excerpt, time=time) for time in times if time.day in (None, self.start.day)]
        copies = [replace(self, excerpt=excerpt, start=excerpt.start, spans=dict(self.spans)) for excerpt in excerpts]
        return copies or [self]

    def to_event(self) -> Event:
        """Without an id, and without what it has from its page."""
        return Event(
            title=self.title,
            start=self.start.iso(self.timezone),
            end=self._iso(self.end),
            doors=self._iso(self.doors),
            recurrence=self.recurrence,
            exceptions=self._exceptions(),
            timezone=self.timezone,
            status=self.status,
            location=self.location,
            description=self.description,
            category=self.category,
            image=self.image,
            price=self.price,
            ticket_url=self.ticket_url,
            url=self.url,
            method=self.method,
            confidence=self.confidence,
        )

    def _iso(self, moment: Moment | None) -> str | None:
        return moment.iso(self.timezone) if moment else None

    def _exceptions(self) -> Exceptions | None:
        if not self.skipped and not self.added:
            return None
        skipped = [
            start.iso() if start.time is None else start.wall.isoformat("T", "minutes") for start in self.skipped
        ]
        return Exceptions(skipped=sorted(skipped), added=[added._differences(self) for added in self.added])

    def _differences(self, series: EventCandidate) -> dict[str, Any]:
        """An occurrence's times, and the fields in which it differs from its series."""
        fields: dict[str, Any] = {"start": self._iso(self.start), "end": self._iso(self.end)}
        for name in _OCCURRENCE_FIELDS:
            value = getattr(self, name)
            if value != getattr(series, name):
                fields[name] = asdict(value) if isinstance(value, Location) else value
        return fields

    def fill_gaps(self, other: EventCandidate) -> None:
        """Take what this one lacks from another candidate for the same event."""
        if self.start.time is None and other.start.time is not None and self.start.day == other.start.day:
            self.start, self.doors = other.start, other.doors
            self.end = self.end or other.end
            self.timezone = other.timezone or self.timezone
        for name in ("timezone", "location", "description", "category", "image", "price", "ticket_url", "url"):
            if getattr(self, name) is None:
                setattr(self, name, getattr(other, name))
        if self.status == "scheduled":
            self.status = other.status

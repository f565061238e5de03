"""The schema.org and microformats terms that matter to events."""

from __future__ import annotations

from eventspider.items import Status

OTHER_EVENT_TYPES = frozenset({"Festival", "Hackathon", "CourseInstance", "EventSeries"})
"""Event types whose name does not end in "Event"."""

NOT_GATHERINGS = frozenset(
    {"BroadcastEvent", "DeliveryEvent", "OnDemandEvent", "PublicationEvent", "InstantaneousEvent"}
)

TYPE_CATEGORIES = {
    "ComedyEvent": "comedy",
    "DanceEvent": "dance",
    "ExhibitionEvent": "exhibition",
    "FoodEvent": "food",
    "ScreeningEvent": "film",
    "SportsEvent": "sports",
    "VisualArtsEvent": "exhibition",
}
"""Types that a site picks event by event. Venues give `MusicEvent` or `TheaterEvent` to all that they put on."""

STATUSES: dict[str, Status] = {
    "eventcancelled": "cancelled",
    "eventcanceled": "cancelled",
    "cancelled": "cancelled",
    "canceled": "cancelled",
    "eventpostponed": "postponed",
    "postponed": "postponed",
}

ONLINE_MODES = frozenset({"onlineeventattendancemode", "mixedeventattendancemode"})

FREQUENCIES = {"D": "DAILY", "W": "WEEKLY", "M": "MONTHLY", "Y": "YEARLY"}
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")

MICROFORMAT_TYPES = {"h-event": "Event", "h-card": "Place", "h-adr": "PostalAddress", "h-geo": "GeoCoordinates"}
MICROFORMAT_PROPERTIES = {
    "start": "startDate",
    "end": "endDate",
    "summary": "description",
    "content": "description",
    "photo": "image",
    "featured": "image",
    "adr": "address",
    "street-address": "streetAddress",
    "locality": "addressLocality",
    "region": "addressRegion",
    "postal-code": "postalCode",
    "country-name": "addressCountry",
}

_ADDRESS_PARTS = {name: f"p-{name}" for name in ("street-address", "locality", "region", "postal-code", "country-name")}
_COORDINATES = {"latitude": "p-latitude", "longitude": "p-longitude"}
CLASSIC_ROOTS = {"vevent": "h-event", "vcard": "h-card", "adr": "h-adr", "geo": "h-geo"}
CLASSIC_PROPERTIES = {
    "vevent": {
        "summary": "p-name",
        "dtstart": "dt-start",
        "dtend": "dt-end",
        "duration": "dt-duration",
        "url": "u-url",
        "description": "p-description",
        "location": "p-location",
        "geo": "p-location",
    },
    "vcard": {"fn": "p-name", "url": "u-url", "adr": "p-adr", "geo": "p-geo", **_ADDRESS_PARTS, **_COORDINATES},
    "adr": _ADDRESS_PARTS,
    "geo": _COORDINATES,
}
"""hCalendar's and hCard's class names as microformats 2 spells them, by the root that they stand in."""

"""The Elasticsearch mappings. Fields that they do not name are kept but not indexed."""

from __future__ import annotations

from eventspider.records import Json
from eventspider.storage.backends.base import FIELDS, Table

DEFAULT_PREFIX = "eventspider"

_KEYWORD = {"type": "keyword", "ignore_above": 2_000}
_TEXT = {"type": "text"}
_DATE = {"type": "date"}
_NUMBER = {"type": "float"}
_OPAQUE = {"type": "object", "enabled": False}


def _keywords(*names: str) -> Json:
    return dict.fromkeys(names, _KEYWORD)


_PROPERTIES: dict[Table, Json] = {
    "pages": {**_keywords("url", "kind", "wrapper"), "fetched_at": _DATE, "votes": _OPAQUE},
    "sightings": {"event": _OPAQUE},
    "identities": {},
    "notes": {"value": _OPAQUE},
    "events": {
        # `start`, `end` and `doors` are wall-clock times; as dates, the server would take them for UTC.
        **_keywords("id", "start", "end", "doors", "recurrence", "timezone", "status", "method"),
        **_keywords("url", "source_url", "ticket_url", "sources"),
        **dict.fromkeys(("day", "days", "last_day", "start_utc", "first_seen", "last_seen"), _DATE),
        "title": _TEXT,
        "description": _TEXT,
        "words": {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False},
        "confidence": _NUMBER,
        "point": {"type": "geo_point"},
        "price": {"properties": {"min": _NUMBER, "max": _NUMBER, "currency": _KEYWORD}},
        "location": {
            "properties": {
                **_keywords("name", "address", "city", "region", "postal_code", "country"),
                "online": {"type": "boolean"},
            }
        },
    },
}


def properties(table: Table) -> Json:
    return _keywords("key", *FIELDS[table]) | _PROPERTIES[table]


def index_definition(table: Table, alias: str, version: int) -> Json:
    """Shards and replicas are left to the server: Elasticsearch Serverless refuses those settings."""
    mappings = {"_meta": {"eventspider_format": version}, "dynamic": False, "properties": properties(table)}
    return {"aliases": {alias: {}}, "mappings": mappings}

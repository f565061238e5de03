"""The Elasticsearch mappings. Fields that they do not name are kept but not indexed."""

from __future__ import annotations

from eventspider.records import Json
from eventspider.storage.backends.tables import SCHEMAS, TABLES, Table

DEFAULT_PREFIX = "eventspider"

_KEYWORD = {"type": "keyword", "ignore_above": 2_000}
_TEXT = {"type": "text"}
_DATE = {"type": "date"}
_NUMBER = {"type": "float"}
_OPAQUE = {"type": "object", "enabled": False}


def _keywords(*names: str) -> Json:
    return dict.fromkeys(names, _KEYWORD)


_PROPERTIES: dict[Table, Json] = {
    "pages": {**_keywords("url", "kind", "wrapper"), "fetched_at": _DATE},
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


def index_of(table: Table) -> str:
    return SCHEMAS[table].shared_index or table


INDICES = {index_of(table): [other for other in TABLES if index_of(other) == index_of(table)] for table in TABLES}
"""The tables in each index."""


def properties(index: str) -> Json:
    """In a shared index, a document's `table` says whose row it is."""
    found: Json = {}
    for table in INDICES[index]:
        schema = SCHEMAS[table]
        found |= _keywords("key", *schema.fields) | dict.fromkeys(schema.opaque, _OPAQUE) | _PROPERTIES.get(table, {})
        if schema.shared_index:
            found |= _keywords("table")
    return found


def index_definition(index: str, alias: str, version: int) -> Json:
    """Shards and replicas are left to the server: Elasticsearch Serverless refuses those settings."""
    mappings = {"_meta": {"eventspider_format": version}, "dynamic": False, "properties": properties(index)}
    return {"aliases": {alias: {}}, "mappings": mappings}

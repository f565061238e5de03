"""The store's tables. To add one, name it in `Table` and describe it in `SCHEMAS`; both backends follow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

FORMAT = 2
"""The version of the tables and their rows."""

Table = Literal[
    "pages",
    "sightings",
    "events",
    "copies",
    "example_copies",
    "readings",
    "identities",
    "marks",
    "outlines",
    "pairs",
    "joins",
    "revisions",
    "changes",
    "crawls",
    "venues",
    "spellings",
    "wrappers",
    "browser_sites",
    "data_urls",
    "reports",
    "held_crawls",
    "losses",
    "questions",
    "fixes",
    "examples",
    "dropped_wrappers",
    "forgotten_domains",
    "rules",
    "added_sites",
    "added_events",
    "splits",
    "venue_names",
    "actions",
    "notes",
]


@dataclass(frozen=True)
class TableSchema:
    """What a backend must know of a table. A row is JSON with a `key`, and may hold more than is named here."""

    fields: tuple[str, ...] = ()
    """Those that conditions may name, as text or None. A row goes when its `site` or `host` is forgotten."""
    lookups: tuple[str, ...] = ()
    """SQLite's indexes, each as a list of fields. They are named by position, so a new one goes last."""
    shared_index: str | None = None
    """The Elasticsearch index that it shares with other tables, as each index costs a shard. By default, its own."""
    opaque: tuple[str, ...] = ()
    """The objects that Elasticsearch is not to parse."""
    first_format: int = 2
    last_format: int = FORMAT


def _by_site(shared_index: str, opaque: tuple[str, ...] = ()) -> TableSchema:
    return TableSchema(("site",), lookups=("site",), shared_index=shared_index, opaque=opaque)


SCHEMAS: dict[Table, TableSchema] = {
    # What was read, and the events made of it
    "pages": TableSchema(("site", "host"), lookups=("site", "host"), opaque=("votes",), first_format=1),
    "sightings": TableSchema(
        ("page", "site", "day", "venue", "last_day", "own_page", "missed_in"),
        lookups=("page", "day", "venue, day", "site, last_day, missed_in", "own_page"),
        opaque=("event",),
        first_format=1,
    ),
    "events": TableSchema(
        ("cluster_day", "start", "day", "last_day", "city", "category", "first_seen", "words", "listing"),
        lookups=("cluster_day", "start, key"),
        first_format=1,
    ),
    # The pages' HTML and what was made of it, apart from all else because of their size
    "copies": TableSchema(
        ("site", "host", "plain_url", "kept_on", "digest"),
        lookups=("site", "host", "plain_url", "kept_on"),
        shared_index="copies",
        opaque=("copy",),
    ),
    "example_copies": TableSchema(("site", "host"), shared_index="copies", opaque=("copy",)),
    "readings": TableSchema(
        ("site", "host", "expires"),
        lookups=("site, key", "host", "expires"),
        shared_index="copies",
        opaque=("reading",),
    ),
    # What consolidation keeps from one run to the next
    "identities": TableSchema(("event",), lookups=("event",), shared_index="consolidation"),
    "marks": TableSchema(("kind",), shared_index="consolidation"),
    "outlines": TableSchema(
        ("day", "last_day", "title_key", "listing", "sites", "venue", "concern", "state"),
        lookups=("day, state", "title_key", "concern, last_day", "listing, last_day, sites, venue"),
        shared_index="consolidation",
        opaque=("outline", "overtaken"),
    ),
    "pairs": TableSchema(
        ("block", "day", "other_day", "winner", "concern", "last_day"),
        lookups=("block", "day", "other_day", "winner", "concern, last_day"),
        shared_index="consolidation",
    ),
    "joins": TableSchema(shared_index="consolidation", opaque=("join",)),
    # What was listed, and how it has changed
    "revisions": TableSchema(
        ("day", "state", "version"), lookups=("day, state",), shared_index="consolidation", opaque=("snapshot",)
    ),
    "changes": TableSchema(("event", "at"), lookups=("event", "at"), shared_index="consolidation", opaque=("before",)),
    "crawls": TableSchema(("at",), shared_index="consolidation"),
    # What crawls have learned about each site
    "venues": _by_site("sites"),
    "spellings": _by_site("sites"),
    "wrappers": _by_site("sites", opaque=("wrapper",)),
    "browser_sites": _by_site("sites"),
    "data_urls": _by_site("sites", opaque=("notes",)),
    "reports": _by_site("sites", opaque=("report",)),
    "held_crawls": _by_site("sites"),
    "losses": _by_site("sites"),
    "questions": TableSchema(("site", "host"), lookups=("site",), shared_index="sites", opaque=("question",)),
    # What the user said, which no crawl can bring back
    "fixes": TableSchema(shared_index="corrections", opaque=("fix",)),
    "examples": TableSchema(
        ("site", "host"), lookups=("site",), shared_index="corrections", opaque=("example", "wrapper")
    ),
    "dropped_wrappers": _by_site("corrections", opaque=("wrapper",)),
    "forgotten_domains": TableSchema(shared_index="corrections"),
    "rules": _by_site("corrections", opaque=("rules", "in_file")),
    "added_sites": _by_site("corrections", opaque=("columns",)),
    "added_events": TableSchema(("day",), lookups=("day",), shared_index="corrections", opaque=("event",)),
    "splits": TableSchema(shared_index="corrections", opaque=("groups",)),
    "venue_names": TableSchema(shared_index="corrections"),
    "actions": TableSchema(("state",), shared_index="corrections", opaque=("steps",)),
    # Read only by the migration
    "notes": TableSchema(("kind", "site"), first_format=1, last_format=1),
}
TABLES = [table for table, schema in SCHEMAS.items() if schema.last_format == FORMAT]
"""Those of the current format."""

"""What a corrected reading of a page does to the page's sightings.

The page has not changed, so what the correction lacks was never there: it is retracted at once, and is no loss.
"""

from __future__ import annotations

from eventspider.consolidation.succession import Succession, Version
from eventspider.records import Json, PageRecord
from eventspider.site.examples import example_id
from eventspider.storage.lifecycle.revision import (
    Revision,
    free_key,
    is_expected,
    stored_versions,
    versions_of,
    with_known_start,
)
from eventspider.storage.lifecycle.sightings import RETRACTED, sighting_row
from eventspider.storage.rows import stamp


def correct(record: PageRecord, stored: dict[str, Json], is_held: bool) -> Revision:
    """`record.crawl` is the crawl that last read the page, and `is_held` says whether its whole site is in doubt."""
    old, new = stored_versions(stored), versions_of(record)
    misread = {version for version in old if _is_on_page(version, stored[version.key], record)}
    succession = Succession(old, new, record.fetched_at.date())
    succession.pair_by_identity()
    succession.pair_by_likeness(new)
    succession.pair_as_corrections(misread)
    continued = set(succession.predecessors.values())
    absent = [version for version in old if version not in continued]
    rows = [_retracted(stored[version.key]) for version in absent if version in misread]
    lost = [stored[version.key] for version in absent if stored[version.key]["missed_in"] == record.crawl]
    is_doubted = any(record.crawl in row["doubted"] and row["first_crawl"] != record.crawl for row in lost)
    is_approved = record.wrapper == example_id(record.url, "user")  # the user has seen this page's events
    if is_approved:
        rows += [row | {"missed_again": True} for row in lost]
    for version in new:
        earlier = stored[found.key] if (found := succession.predecessors.get(version)) else None
        event = with_known_start(version, found, record) if found else version.event
        row = sighting_row(record, earlier["key"] if earlier else free_key(version, stored), event, earlier)
        if row["first_crawl"] == record.crawl:
            if is_approved and is_held:
                row["first_crawl"] = ""  # it does not wait for a second crawl
            elif is_doubted and not is_approved:
                row["doubted"] = [record.crawl]
        rows.append(row)
    return Revision(rows, is_doubted and not is_approved)


def _is_on_page(version: Version, row: Json, record: PageRecord) -> bool:
    """Whether the sighting came from this copy of the page, or is one that the copy should show."""
    if row["missed_in"]:
        return False
    return version.event.last_seen == stamp(record.fetched_at) or is_expected(version.event, record)


def _retracted(row: Json) -> Json:
    return row | {"missed_in": RETRACTED, "missed_again": True, "doubted": []}

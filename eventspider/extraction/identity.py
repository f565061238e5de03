"""Ids that stay the same from one crawl to the next."""

from __future__ import annotations

from collections import Counter
from hashlib import blake2b

from eventspider.items import Event


def assign_ids(events: list[Event]) -> None:
    """Give each event of one page its id.

    An event that has a URL to itself keeps its id when its title or date is corrected.
    """
    urls = Counter(event.url for event in events)
    for event in events:
        parts = [event.source_url, event.url]
        if not event.url or urls[event.url] > 1:
            place = (event.location.name or event.location.address) if event.location else None
            parts += [event.title.casefold(), event.start[:16], place]
        key = "\n".join(part or "" for part in parts)
        event.id = blake2b(key.encode("utf-8", "replace"), digest_size=10).hexdigest()

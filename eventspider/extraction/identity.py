"""Ids that stay the same from one crawl to the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from eventspider.items import Event
from eventspider.records import id_of


def assign_ids(events: list[Event], uids: Sequence[str | None] | None = None) -> dict[str, str]:
    """Give each event of one page its id. `uids` are those of a feed's entries; the ones used are returned by id.

    An event that has a UID or a URL to itself keeps its id when its title or date is corrected.
    """
    uids = uids or [None] * len(events)
    url_counts, uid_counts = Counter(event.url for event in events), Counter(uids)
    used = {}
    for event, uid in zip(events, uids, strict=True):
        if uid and uid_counts[uid] == 1:
            event.id = id_of(event.source_url, "UID", uid)
            used[event.id] = uid
        elif event.url and url_counts[event.url] == 1:
            event.id = id_of(event.source_url, event.url)
        else:
            event.id = id_of(event.source_url, event.url, event.title.casefold(), event.start_minute, event.place_name)
    return used

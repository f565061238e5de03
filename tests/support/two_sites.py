"""A hall and a guide whose events lie ahead of the real clock, crawled on the nights up to today."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from support import sightings
from support.site import in_days

from eventspider.records import crawl_id
from eventspider.storage import Query

HALL, GUIDE, NEWS = "https://hall.example/on", "https://guide.example/diary", "https://news.example/events"
EVERY_LISTING = Query(hidden=True, vanished=True, excluded=True)
_NIGHTS = 9


def at(ahead, time="19:30"):
    return f"{in_days(ahead)}T{time}:00"


def show(title="Marlow Quartet", ahead=10, time="19:30", venue="Corn Exchange", **fields):
    return sightings.show(title, at(ahead, time), venue, city="Millbrook", **fields)


OTHERS = {
    HALL: [show("Folk Night", 20), show("Life Drawing", 21), show("Swing Social", 22)],
    GUIDE: [show("Heritage Walk", 23, venue="Old Harbour"), show("Organ Recital", 24, venue="St Mary's")],
    NEWS: [show("Repair Cafe", 25, venue="Library"), show("Seed Swap", 26, venue="Allotments")],
}
"""They make the hall the Corn Exchange's own site, and keep a dropped event from being a sudden loss."""
_OTHER_TITLES = {event.title for events in OTHERS.values() for event in events}


class Nights:
    def __init__(self, store):
        self.store = store
        self.moment = datetime.now(UTC) - timedelta(days=_NIGHTS)

    def write(self, pages):
        """The next night's reading of these pages, each with its site's other events."""
        self.moment += timedelta(days=1)
        crawl = self.last_crawl = crawl_id(self.moment.date())
        records = (sightings.page(url, *events, *OTHERS.get(url, ())) for url, events in pages.items())
        self.store.write(replace(record, fetched_at=self.moment, crawl=crawl) for record in records)

    def crawl(self, pages):
        self.write(pages)
        self.store.consolidate()
        return self.listed()

    def listed(self, query=None):
        """Without the other events."""
        return [event for event in self.store.events(query) if event.title not in _OTHER_TITLES]

    def settled(self, pages):
        """The listing, which neither another crawl of the pages nor rebuilding every day may change."""
        before = self._unseen()
        self.crawl(pages)
        self.store.consolidate(everything=True)
        assert self._unseen() == before
        assert self.store.changes() == []
        return self.listed()

    def changes(self, since=None):
        found = self.store.changes(since)
        return [(change.kind, change.event.title) for change in found if change.event.title not in _OTHER_TITLES]

    def _unseen(self):
        return [replace(event, last_seen=None) for event in self.store.events(EVERY_LISTING)]

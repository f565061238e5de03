"""A small town's store after two crawls, with one of each thing that its keeper has to look at."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import escape
from typing import NamedTuple

from support import club, hall, sightings
from support.site import in_days

from eventspider.extraction.options import Options
from eventspider.records import PageCopy, crawl_id
from eventspider.rereading import read_copy

HALL, GUIDE, NEWS = "https://hall.example/whats-on", "https://guide.example/diary", "https://news.example/events"
CLUB, CLUB_LATER = "https://club.example/on?page=1", "https://club.example/on?page=2"
LATER_SHOWS = [("Tin Whistle Band", 40), ("Oda Lindqvist", 43), ("Salt Marsh", 46), ("The Night Ferry", 49)]


class Row(NamedTuple):
    title: str
    ahead: int
    time: str = "19:30"
    venue: str = "Corn Exchange"
    confidence: float = 0.9
    status: str = "scheduled"


_STANDING = [
    Row("Harbour Folk Night", 3),
    Row("Box office closed for stocktaking", 4, "09:00", confidence=0.31),
    Row("Marlow Quartet", 6),
    Row("Family Lantern Workshop", 8, "10:00"),
    Row("Swing Dance Social", 19, "20:00"),
    Row("Volunteers' rota", 20, "09:00", confidence=0.42),
]
_MARKET = Row("Winter Farmers Market", 9, "09:00", "Market Square")
FIRST_NIGHT = {
    HALL: [*_STANDING, Row("Poetry Open Mic", 12), Row("Comedy Club Live", 15), Row("Quiz Night", 17)],
    GUIDE: [
        Row("Candlelit Bach", 5, "19:30", "St Mary's Church"),
        Row("Marlow plays Haydn and Ravel", 6),
        Row("Heritage Walk", 7, "11:00", "Old Harbour"),
        _MARKET,
    ],
    NEWS: [Row("Candlelit Bach", 5, "20:00", "St Mary's Church"), Row("Repair Cafe", 11, "10:00", "Library"), _MARKET],
}
SECOND_NIGHT = FIRST_NIGHT | {
    HALL: [
        *_STANDING,
        Row("Poetry Open Mic", 12, "20:30"),
        Row("Comedy Club Live", 15, status="cancelled"),
        Row("Spring Craft Fair", 25, "10:00"),
    ]
}


def fill(store):
    """Between the crawls, the keeper fixes a time that the second one changes."""
    crawl(store, FIRST_NIGHT, days_ago=1, more=_club_records(days_ago=1))
    store.edit.fix([find(store, "Poetry Open Mic").id], {"start": f"{in_days(12)}T19:00"})
    name = crawl(store, SECOND_NIGHT)
    store.add_report("pier.example", name, _report(0, problems={"blocked": 1}, pages=0))


def find(store, title):
    return next(event for event in store.events() if event.title == title)


def crawl(store, pages, days_ago=0, more=()):
    moment = _moment(days_ago)
    records = [*(record_of(url, rows, days_ago) for url, rows in pages.items()), *more]
    name = crawl_id(moment.date())
    store.write(replace(record, crawl=name, is_correction=False) for record in records)
    store.consolidate()
    for record in records:
        store.add_report(record.site, name, _report(len(record.events)))
    return name


def _moment(days_ago):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(days=days_ago)


def _report(events, **fields):
    return {"crawled_at": _moment(0).isoformat(), "pages": 1, "events": events} | fields


def record_of(url, rows, days_ago=0):
    moment, rows = _moment(days_ago), sorted(rows, key=lambda row: row.ahead)
    events = [
        sightings.show(
            row.title,
            f"{in_days(row.ahead)}T{row.time}:00",
            row.venue,
            city="Millbrook",
            confidence=row.confidence,
            status=row.status,
        )
        for row in rows
    ]
    items = "".join(
        f"<div><h3>{escape(row.title)}</h3><p>{hall.in_words(row.ahead)} · {escape(row.venue)} · {row.time}</p></div>"
        for row in rows
    )
    html = f'<html lang="en-GB"><h1>What\'s on in Millbrook</h1>{items}</html>'
    record = sightings.page(url, *events)
    return replace(record, fetched_at=moment, copy=copy_of(url, record.site, html, moment))


def copy_of(url, site, html, moment):
    return PageCopy(url=url, site=site, fetched_at=moment, compressed=PageCopy.compress(html))


def _club_records(days_ago):
    """As the models misread them."""
    for url, shows in {CLUB: club.SHOWS, CLUB_LATER: LATER_SHOWS}.items():
        copy = copy_of(url, "club.example", club.programme(shows), _moment(days_ago))
        yield replace(read_copy(copy, [], Options()), copy=copy)

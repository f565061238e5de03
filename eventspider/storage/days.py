"""Consolidating what has changed: the sites' losses and moves, then each day, then what reaches across days."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta

from eventspider.items import day_of
from eventspider.records import Json, day_of_crawl
from eventspider.storage.backends.base import Backend, Condition
from eventspider.storage.comparing.joins import update_joins
from eventspider.storage.comparing.pairs import update_pairs
from eventspider.storage.lifecycle.losses import HeldCrawls, held_crawls, review_losses
from eventspider.storage.lifecycle.moves import find_successors, follow_moves
from eventspider.storage.lifecycle.sightings import RETRACTED
from eventspider.storage.marks import DAYS, MOVES, VISITS
from eventspider.storage.rebuilding import Rebuilder
from eventspider.storage.revisions.log import record_changes


@dataclass
class Summary:
    """What one consolidation went through."""

    days: int = 0
    sightings: int = 0
    events: int = 0


def consolidate(backend: Backend, everything: bool) -> Summary:
    """The caller holds the lock."""
    held = held_crawls(backend)
    _review_sites(backend, held)
    moved = MOVES.take(backend)
    follow_moves(backend, moved)
    MOVES.clear(backend, moved)
    is_thorough = everything or DAYS.are_left_over(backend)
    days = DAYS.take(backend, _all_days(backend) if everything else ())
    return _redo(backend, held, days, is_thorough) if days else Summary()


def _all_days(backend: Backend) -> list[str]:
    sighted = backend.distinct("sightings", "day") + backend.distinct("added_events", "day")
    return sighted + backend.distinct("events", "cluster_day")


def _redo(backend: Backend, held: HeldCrawls, days: set[str], is_thorough: bool) -> Summary:
    """Days are rebuilt with the joins that are stored, and once more where those then change.

    A thorough run compares all of their titles, as it cannot tell which changed before it.
    """
    rebuilder = Rebuilder(backend, held)
    rebuilder.rebuild(days)
    titles = backend.distinct("outlines", "title_key", ("day", "in", days)) if is_thorough else ()
    update_pairs(backend, sorted(days), rebuilder.changed_titles.union(titles), rebuilder.priorities)
    rejoined = update_joins(backend, days)
    rebuilder.rebuild(rejoined)
    days = days | rejoined
    record_changes(backend, sorted(days))
    DAYS.clear(backend, days)
    return Summary(len(days), sum(rebuilder.sightings.values()), sum(rebuilder.events.values()))


def _review_sites(backend: Backend, held: HeldCrawls) -> None:
    visits = VISITS.take(backend)
    latest = {site: crawl for crawl, _, site in (visit.partition(" ") for visit in sorted(visits))}
    for site, crawl in latest.items():
        today = day_of_crawl(crawl)
        upcoming: list[Condition] = [("site", "=", site), ("last_day", ">=", (today - timedelta(days=1)).isoformat())]
        if crawl in held[site] or backend.distinct("sightings", "missed_in", *upcoming):
            rows = [row for row in backend.find("sightings", *upcoming) if row["missed_in"] != RETRACTED]
            review_losses(backend, site, crawl, [row for row in rows if _counts_on(row, crawl)], held[site])
            find_successors(backend, rows, held[site], today)
    VISITS.clear(backend, visits)


def _counts_on(row: Json, crawl: str) -> bool:
    """Whether the sighting was upcoming in the crawl. West of Greenwich, it may still have been the day before."""
    return row["last_day"] >= day_of(crawl) or crawl in (row["first_crawl"], row["missed_in"])

"""Telling a bad night from real change, for a whole site.

A crawl in which a site lost half or more of its events is *held*: what it added and missed does not count until another
crawl agrees.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, dataclass

from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.backends.tables import Table
from eventspider.storage.lifecycle.revision import is_sudden_loss
from eventspider.storage.lifecycle.sightings import is_unconfirmed, was_listed_before
from eventspider.storage.marks import DAYS, marked
from eventspider.storage.rows import key_of

HeldCrawls = dict[str, set[str]]
"""By site."""


@dataclass(frozen=True, slots=True)
class Loss:
    """A sudden fall in the number of upcoming events."""

    had: int
    now: int
    page: str | None = None
    """The URL of the page that lost them; None for a whole site."""

    def __str__(self) -> str:
        return f"had {self.had}, now {self.now}" + (f" on {self.page}" if self.page else "")


def held_crawls(backend: Backend) -> HeldCrawls:
    held = defaultdict(set)
    for row in backend.find("held_crawls"):
        held[row["site"]].add(row["crawl"])
    return held


def review_losses(backend: Backend, site: str, crawl: str, rows: list[Json], held: set[str]) -> None:
    """Hold or release the crawl, in the store and in `held`. `rows` are the site's upcoming sightings."""
    earlier = held - {crawl}
    loss = _site_loss(backend, site, crawl, rows, earlier)
    if bool(loss) != (crawl in held):
        days = {row["day"] for row in rows if crawl in (row["first_crawl"], row["missed_in"])}
        with backend.transaction(), marked(backend, DAYS.on(days)):
            _record(backend, "held_crawls", key_of(site, crawl), site, crawl, loss)
        held ^= {crawl}
    loss = loss or _page_loss(crawl, rows, earlier)
    _record(backend, "losses", key_of(site), site, crawl, loss)


def _site_loss(backend: Backend, site: str, crawl: str, rows: list[Json], held: set[str]) -> Loss | None:
    if not _lost(crawl, rows, held):
        return None
    loss = _counted(crawl, rows, held, page=None)
    pages = backend.find("pages", ("site", "=", site))
    if is_sudden_loss(loss.had, loss.now) or not any(page["crawl"] == crawl and not page["gone_in"] for page in pages):
        return loss
    return None


def _page_loss(crawl: str, rows: list[Json], held: set[str]) -> Loss | None:
    """The largest loss of a doubted page. Rows that only went to another page, as a list shifts, are none."""
    arrived = {_title(row) for row in rows if row["first_crawl"] == crawl}
    doubted = {
        row["page"] for row in _lost(crawl, rows, held) if crawl in row["doubted"] and _title(row) not in arrived
    }
    by_page = defaultdict(list)
    for row in rows:
        if row["page"] in doubted:
            by_page[row["page"]].append(row)
    losses = [_counted(crawl, own, held, own[0]["event"]["source_url"]) for own in by_page.values()]
    return max(losses, key=lambda loss: (loss.had - loss.now, loss.page), default=None)


def _lost(crawl: str, rows: list[Json], held: set[str]) -> list[Json]:
    return [row for row in rows if row["missed_in"] == crawl and was_listed_before(row, crawl, held)]


def _counted(crawl: str, rows: list[Json], held: set[str], page: str | None) -> Loss:
    """Events are counted by distinct title and day. Those on pages that the crawl did not read are still there."""
    before = [row for row in rows if was_listed_before(row, crawl, held)]
    after = [
        row for row in rows if not row["missed_in"] and (row["last_crawl"] == crawl or not is_unconfirmed(row, held))
    ]
    had, now = (len({(_title(row), row["day"]) for row in some}) for some in (before, after))
    return Loss(had, now, page)


def _title(row: Json) -> str:
    return row["event"]["title"].casefold()


def _record(backend: Backend, table: Table, key: str, site: str, crawl: str, loss: Loss | None) -> None:
    """The row exists only while there is a loss."""
    if loss:
        backend.put(table, [{"key": key, "site": site, "crawl": crawl, "loss": asdict(loss)}])
    else:
        backend.delete(table, [key])

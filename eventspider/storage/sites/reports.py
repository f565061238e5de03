"""Crawl reports: each worker adds its own, and they are summed when read."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any
from uuid import uuid4

from eventspider.records import Json
from eventspider.storage.backends.base import Backend

_KEPT_CRAWLS = 10


def save_report(backend: Backend, site: str, crawl: str, report: Json) -> None:
    """Add a report, and delete those of the site's oldest crawls."""
    backend.put("reports", [{"key": uuid4().hex, "site": site, "crawl": crawl, "at": time.time(), "report": report}])
    crawls = _by_crawl(backend.find("reports", ("site", "=", site)))
    backend.delete("reports", [row["key"] for rows in crawls[_KEPT_CRAWLS:] for row in rows])


def reports_by_site(rows: Iterable[Json]) -> dict[str, list[Json]]:
    """One report for each crawl, the newest first."""
    sites = defaultdict(list)
    for row in rows:
        sites[row["site"]].append(row)
    return {site: [_summed(crawl) for crawl in _by_crawl(sites[site])] for site in sorted(sites)}


def _by_crawl(rows: Iterable[Json]) -> list[list[Json]]:
    """One site's rows, grouped by crawl, the newest crawl first."""
    crawls = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["at"]):
        crawls[row["crawl"]].append(row)
    return sorted(crawls.values(), key=lambda group: -group[-1]["at"])


def _summed(rows: list[Json]) -> Json:
    return reduce(_add, (row["report"] for row in rows))


def _add(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {name: _add(earlier.get(name), value) for name, value in later.items()}
    if type(earlier) is int and type(later) is int:
        return earlier + later
    return later if later or earlier is None else earlier

"""Crawl reports: each worker adds its own, and they are summed when read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any

from eventspider.records import Json

KEPT_CRAWLS = 10


def by_crawl(rows: Iterable[Json]) -> list[list[Json]]:
    """One site's report rows, grouped by crawl, the newest crawl first."""
    crawls = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["value"]["at"]):
        crawls[row["value"]["crawl"]].append(row)
    return sorted(crawls.values(), key=lambda group: -group[-1]["value"]["at"])


def summed(rows: list[Json]) -> Json:
    return reduce(_add, (row["value"]["report"] for row in rows))


def _add(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {name: _add(earlier.get(name), value) for name, value in later.items()}
    if type(earlier) is int and type(later) is int:
        return earlier + later
    return later if later or earlier is None else earlier

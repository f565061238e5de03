"""A short crawl of a new site into a store of its own, so that nothing is published before the keeper has seen it."""

from __future__ import annotations

import csv
import subprocess
import sys
import threading
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from eventspider.crawling.health import SiteHealth, site_health
from eventspider.extraction.options import Options
from eventspider.items import Event
from eventspider.records import PageCopy
from eventspider.storage import Query, open_store

MAX_PAGES = 30
_MAX_SECONDS = 120
_KEPT_READINGS = 5


class FirstReading:
    """Starts at once. The crawl has a process of its own, as Twisted's reactor runs only once in each."""

    def __init__(self, site: str, row: dict[str, str], options: Options) -> None:
        """`row` is like one of the sites file."""
        self.id = uuid4().hex
        self.site, self.row = site, row
        self._temporary = TemporaryDirectory(prefix="eventspider-")
        folder = Path(self._temporary.name)
        self.store = open_store(folder / "events.db")
        self._log = folder / "crawl.log"
        with (folder / "sites.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([row.keys(), row.values()])
        with self._log.open("wb") as log:
            command = _crawl_command(folder, options)
            self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def pages_read(self) -> int:
        return sum(1 for _ in self.store.pages(self.site))

    def health(self) -> SiteHealth | None:
        """None if the crawl failed before it could report."""
        return next(iter(site_health(self.store)), None)

    def last_message(self) -> str:
        return self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]

    def events(self) -> list[Event]:
        today = date.today()
        return list(self.store.events(Query(start=today)))

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self.store.close()
        self._temporary.cleanup()


class FirstReadings:
    """The latest few. An older one is stopped and deleted."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._readings: list[FirstReading] = []
        self._lock = threading.Lock()

    def start(self, site: str, row: dict[str, str]) -> FirstReading:
        with self._lock:
            self._readings.append(reading := FirstReading(site, row, self._options))
            if len(self._readings) > _KEPT_READINGS:
                self._readings.pop(0).close()
        return reading

    def get(self, reading_id: str) -> FirstReading | None:
        return next((reading for reading in self._readings if reading.id == reading_id), None)

    def of_site(self, site: str) -> FirstReading | None:
        return next((reading for reading in reversed(self._readings) if reading.site == site), None)

    def copy_of(self, url: str) -> PageCopy | None:
        with self._lock:
            return next(filter(None, (reading.store.copy_of(url) for reading in reversed(self._readings))), None)

    def close(self) -> None:
        with self._lock:
            while self._readings:
                self._readings.pop().close()


def _crawl_command(folder: Path, options: Options) -> list[str]:
    settings = {
        "EVENTSPIDER_MAX_PAGES": MAX_PAGES,
        "CLOSESPIDER_TIMEOUT": _MAX_SECONDS,
        "EVENTSPIDER_SPOOL_DIR": folder / "spool",
        "EVENTSPIDER_REDIS_URL": "",
        "EVENTSPIDER_TEACHER_URL": "",
    }
    flags = {
        "sites": folder / "sites.csv",
        "store": folder / "events.db",
        "timezone": options.hints.timezone,
        "date-order": options.hints.date_order,
        "min-confidence": options.min_confidence,
        "models": options.models,
    }
    return [
        *(sys.executable, "-m", "eventspider", "crawl"),
        *(f"--{name}={value}" for name, value in flags.items() if value is not None),
        *(f"-s{name}={value}" for name, value in settings.items()),
    ]

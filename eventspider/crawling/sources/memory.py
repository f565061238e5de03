"""What one crawl tells the next about a site's data. The store keeps it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta

from eventspider.crawling.sources.source import Source
from eventspider.page.home import Home
from eventspider.records import Json
from eventspider.storage import Store
from eventspider.text.urls import plain_url

_MAX_FAILURES = 7
_RENDER_INTERVAL = timedelta(days=7)


@dataclass
class KnownSource:
    """A source that has given events."""

    page: str
    """The URL of the page that last led to it."""
    is_dropped: bool = False
    """Whether that page has stopped doing so. The source may still answer, with events that nobody keeps up."""
    failures: int = 0
    """Crawls in a row in which it could not be read, though the site gave events."""


@dataclass
class ScriptedPage:
    """A page whose scripts add events that its HTML lacks."""

    read_on: str
    """The day on which that was last seen."""
    requests: list[Source] = field(default_factory=list)
    """The plain requests that give all those events; none if they are not known."""
    sources: list[Source] = field(default_factory=list)
    """Those that the rendered page led to."""
    home: Home | None = None
    """What the rendered page said of its site."""

    def is_due(self, today: date) -> bool:
        """Whether to render it again, in case its scripts have begun to ask for something else."""
        return today - date.fromisoformat(self.read_on) >= _RENDER_INTERVAL


class SiteMemory:
    def __init__(self, notes: Iterable[Json] = (), taught: Iterable[str] = ()) -> None:
        self.sources: dict[str, KnownSource] = {}
        self.pages: dict[str, ScriptedPage] = {}
        self._taught = set(map(plain_url, taught))
        self._found: dict[str, str] = {}
        """The sources that this crawl came upon, each with the first page that led to it."""
        self._missed: set[str] = set()
        self._failed: set[str] = set()
        for note in notes:
            if "page" in note:
                self.sources[note["url"]] = KnownSource(note["page"], note["is_dropped"], note["failures"])
            else:
                requests, sources = (list(map(Source.from_json, note[name])) for name in ("requests", "sources"))
                home = Home(**note["home"]) if note["home"] else None
                self.pages[note["url"]] = ScriptedPage(note["read_on"], requests, sources, home)
        self._loaded = self._notes()

    @classmethod
    def load(cls, store: Store, site: str) -> SiteMemory:
        taught = (example.url for example in store.examples(site) if example.author == "user")
        return cls(store.data_urls(site), taught)

    def is_taught(self, url: str) -> bool:
        return plain_url(url) in self._taught

    def pages_to_read(self, event_pages: list[str]) -> list[str]:
        """Sources are read by way of the pages that lead to them."""
        leading = [source.page for source in self.sources.values() if not source.is_dropped]
        return list(dict.fromkeys(leading + [url for url in event_pages if url not in self.sources]))

    def note_source(self, url: str, page: str) -> None:
        self._found.setdefault(url, page)

    def note_page(self, url: str) -> None:
        """The page is gone, or all its sources have been noted."""
        self._missed.update(source for source, known in self.sources.items() if known.page == url)

    def note_answer(self, url: str, has_events: bool) -> None:
        if has_events or url in self.sources:
            self.sources[url] = KnownSource(self._found[url])

    def note_failure(self, url: str) -> None:
        self._failed.add(url)

    def settle(self, has_events: bool) -> dict[str, bool]:
        """End the site's crawl. Gives the sources that it has lost, each with whether that is beyond doubt."""
        lost = {}
        for url, known in self.sources.items():
            if url in self._found:
                known.page, known.is_dropped = self._found[url], False
                known.failures += has_events and url in self._failed
                if known.failures >= _MAX_FAILURES:
                    lost[url] = True
            elif known.is_dropped or url in self._missed:
                lost[url], known.is_dropped = known.is_dropped, True
        return lost

    def save(self, store: Store, site: str) -> None:
        """Call it after the crawl's pages are stored. What other workers have changed meanwhile stays."""
        ours = self._notes()
        if not ours and not self._loaded:
            return
        notes = {note["url"]: note for note in store.data_urls(site)}
        notes |= {url: note for url, note in ours.items() if note != self._loaded.get(url)}
        wanted = set(store.event_pages(site)) - (self._loaded.keys() - ours.keys())
        store.set_data_urls(site, [note for url, note in notes.items() if url in wanted])

    def _notes(self) -> dict[str, Json]:
        notes = {url: asdict(page) for url, page in self.pages.items()}
        notes |= {url: asdict(source) for url, source in self.sources.items()}
        return {url: {"url": url, **note} for url, note in notes.items()}

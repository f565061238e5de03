"""From a crawl's responses to their readings: saved ones where nothing has changed, and else new ones."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.signals import engine_stopped
from scrapy.utils.asyncio import run_in_thread

from eventspider.crawling.config import reading_options
from eventspider.crawling.frontier.link import link_of
from eventspider.crawling.parsing import ParsedResponse
from eventspider.crawling.readers import Readers
from eventspider.crawling.state import crawl_state
from eventspider.crawling.store import StoreClient
from eventspider.crawling.unchanged.packing import parse_and_pack
from eventspider.crawling.unchanged.readings import SavedReadings
from eventspider.crawling.unchanged.validators import CONDITIONS
from eventspider.crawling.wrappers import SiteWrappers
from eventspider.errors import EventspiderError
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.items import PageResult
from eventspider.limits import PageSkipped, read_seconds
from eventspider.page.bodies import format_of
from eventspider.records import Json, SavedReading
from eventspider.site.recording import ReadTask
from eventspider.text.urls import site_of

HOME = "eventspider_home"
"""A request's meta key: the `Home` to read its data with."""
UNCONDITIONAL = "eventspider_unconditional"
"""A request's meta key: True if its body is needed, whether or not that has changed."""


def is_conditional(request: Request) -> bool:
    return link_of(request) is not None and any(name in request.headers for name in CONDITIONS)


def site_of_request(request: Request, url: str) -> str:
    link = link_of(request)
    return link.site if link else site_of(url)


class ResponseReader:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._stats = crawler.stats
        self._state = crawl_state(crawler)
        self._store = StoreClient(crawler)
        self._options = reading_options(settings)
        seconds = read_seconds(settings["EVENTSPIDER_READ_TIMEOUT"])
        self._readers = Readers(parse_and_pack, seconds, settings.getint("EVENTSPIDER_READERS"))
        self._wrappers: dict[str, SiteWrappers] = {}
        self._checks = WrapperChecks()
        skips = settings.get("EVENTSPIDER_STORE") and settings.getbool("EVENTSPIDER_SKIP_UNCHANGED")
        self._saved = SavedReadings(self._store, self._options.models) if skips else None
        self._has_http_cache = settings.getbool("HTTPCACHE_ENABLED")  # it would keep a 304 as the page
        self._earlier: WeakKeyDictionary[Request, SavedReading | None] = WeakKeyDictionary()
        crawler.signals.connect(self._readers.close, engine_stopped)

    def use_wrappers(self, site: str, stored: list[Json]) -> None:
        self._wrappers[site] = SiteWrappers(stored, self._checks)

    async def make_conditional(self, request: Request) -> None:
        """Ask for the body only if it has changed, provided that the saved reading would then do."""
        for name in CONDITIONS:  # those of the request that led to this one
            request.headers.pop(name, None)
        if not self._saved or self._has_http_cache or request.meta.get(UNCONDITIONAL):
            return
        task = self._task(request, request.url)
        earlier = self._earlier[request] = await self._saved.find(task.site, request.url)
        if earlier:
            request.headers.update(self._saved.conditions(earlier, task, await self._wrappers_of(task.site)))

    async def reuse(self, request: Request, response: Response) -> ParsedResponse | None:
        """The saved reading, if the body is the same or the server says so, and all else is the same too."""
        if not self._saved:
            return None
        task = self._task(request, response.url)
        if request not in self._earlier:
            self._earlier[request] = await self._saved.find(task.site, response.url)
        if (earlier := self._earlier[request]) is None:
            return None
        parsed = self._saved.reuse(earlier, task, await self._wrappers_of(task.site), response)
        if parsed:
            self._stats.inc_value("eventspider/pages/unchanged")
        return parsed

    async def read_if_changed(self, request: Request, response: Response) -> ParsedResponse:
        if not self._saved:
            return await self.read(request, response)
        if parsed := await self.reuse(request, response):
            return parsed
        earlier = self._earlier[request]
        prediction = self._saved.prediction(earlier, self._task(request, response.url), response) if earlier else None
        return await self.read(request, response, may_be_saved=True, saved_prediction=prediction)

    async def read(self, request: Request, response: Response, **details: Any) -> ParsedResponse:
        """`details` are fields of the `ReadTask`."""
        site = site_of_request(request, response.url)
        await self._wrappers_of(site)
        async with self._readers.borrow() as reader:
            self._stats.set_value("eventspider/readers", self._readers.in_use)
            wrappers = self._wrappers[site]  # the latest, after the wait
            task = replace(self._task(request, response.url), wrappers=wrappers.stored, **details)
            try:
                parsed = await run_in_thread(lambda: reader.call(_with_body(task, response)))
                while repeats := wrappers.new_repeats(parsed, response.url):
                    again = replace(task, repeated=parsed.repeated | repeats)
                    parsed = await run_in_thread(reader.call, _with_body(again, response))
            except (PageSkipped, EventspiderError) as reason:
                return ParsedResponse(PageResult(skipped=str(reason)))
        if self._saved:
            self._saved.save(parsed, task, wrappers, response, self._earlier.get(request))
        return parsed

    async def _wrappers_of(self, site: str) -> SiteWrappers:
        if site not in self._wrappers:
            stored: list[Json] = await self._store.query(lambda store: list(store.wrappers(site).values()), [])
            self._wrappers.setdefault(site, SiteWrappers(stored, self._checks))
        return self._wrappers[site]

    def _task(self, request: Request, url: str) -> ReadTask:
        """Without body and wrappers."""
        link = link_of(request)
        return ReadTask(
            body=b"",
            url=url,
            fetched_at=datetime.now(UTC),
            options=replace(self._options, hints=link.hints) if link else self._options,
            site=site_of_request(request, url),
            crawl=self._state.id,
            home=request.meta.get(HOME),
            role=link.role if link else "",
        )


def _with_body(task: ReadTask, response: Response) -> ReadTask:
    body = response.text if format_of(response.body) == "html" else response.body
    return replace(task, body=body, content_type=(response.headers.get("Content-Type") or b"").decode("latin-1"))

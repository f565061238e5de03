"""What the browser does on a loaded page: it presses "Load more", scrolls, and keeps the data that the page fetches."""

from __future__ import annotations

import asyncio
import re
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Request

from eventspider.crawling import patterns
from eventspider.crawling.parsing import FetchedData
from eventspider.crawling.sources.buttons import MAX_ALIKE_BUTTONS
from eventspider.page.bodies import format_of

MAX_LOADS = 20
"""Presses and scrolls."""
MAX_FETCHED = 100
_NETWORK_IDLE_MILLISECONDS = 8_000
_POLL_SECONDS = 0.15
_SECONDS_AFTER_PRESS = 2.0
_SECONDS_AFTER_SCROLL = 0.6
"""How long a page with no request open gets to grow."""
_MAX_WAIT_SECONDS = 8.0
_MIN_GROWTH = 20
"""In characters. Less is a clock, or a "Loading…"."""

_CREDENTIAL_HEADER = re.compile(r"auth(?!ority)|key|token|nonce|secret|session", re.I)
_BUTTONS = ":is(button, a, input[type=button], [role=button], div[class*=more], span[class*=more]):visible"
_LABELS = """elements => elements.map(element => {
    const isLink = /^(?!#|javascript:|$)/.test(element.getAttribute('href') || '');
    const submits = element.form && element.type === 'submit';
    const isLeftAlone = isLink || submits || element.disabled || element.querySelector('a, button, div[class*=more]');
    return isLeftAlone ? '' : element.innerText || element.value || element.ariaLabel || '';
})"""
_TEXT = "document.body ? document.body.innerText : ''"
_SCROLL = "window.scrollTo({top: document.documentElement.scrollHeight, behavior: 'instant'})"
_NUMBERED_LINE = re.compile(r"^.*\d.*$", re.M)


class Snapshot(NamedTuple):
    url: str
    html: str


class Visit:
    """Of one page. `seconds` is the time for loading more."""

    def __init__(self, seconds: float) -> None:
        self.fetched: list[FetchedData] = []
        self.snapshot: Snapshot | None = None
        """The page with the most rows, under the URL that it had when it was loaded."""
        self.is_cut_short = False
        """Whether time ran out while it still grew."""
        self._seconds = seconds
        self._open: set[Request] = set()
        self._finished: list[Request] = []

    async def listen(self, page: Page, _request: object) -> None:
        """Frames are left out: they are crawled as pages of their own, if robots.txt allows it."""

        def started(request: Request) -> None:
            if request.resource_type in ("xhr", "fetch") and request.frame == page.main_frame:
                self._open.add(request)

        page.on("request", started)
        page.on("requestfailed", lambda request: self._open.discard(request))
        page.on("requestfinished", lambda request: self._request_finished(request))

    async def explore(self, page: Page) -> None:
        with suppress(PlaywrightError):  # some pages poll for ever
            await page.wait_for_load_state("networkidle", timeout=_NETWORK_IDLE_MILLISECONDS)
        with suppress(PlaywrightError):  # the page may leave for another at any time
            await self._keep_fetched()
            self.snapshot = Snapshot(page.url, await page.content())
            deadline = time.monotonic() + self._seconds
            for _ in range(MAX_LOADS):
                if not await self._load_more(page):
                    break
                self.snapshot = self.snapshot._replace(html=await page.content())
                if time.monotonic() > deadline:
                    self.is_cut_short = True
                    break

    async def _load_more(self, page: Page) -> bool:
        """Whether the page grew, and kept the rows that it had."""
        before = await page.evaluate(_TEXT)
        self._open.clear()
        if await _press(page):
            after = await self._settled_text(page, before, _SECONDS_AFTER_PRESS)
        else:
            await page.evaluate(_SCROLL)
            after = await self._settled_text(page, before, _SECONDS_AFTER_SCROLL)
        await self._keep_fetched()
        lines = set(_NUMBERED_LINE.findall(before))
        has_kept_rows = 2 * len(lines & set(_NUMBERED_LINE.findall(after))) >= len(lines)
        return len(after) >= len(before) + _MIN_GROWTH and has_kept_rows

    async def _settled_text(self, page: Page, before: str, patience: float) -> str:
        began = last_busy = time.monotonic()
        text = before
        while time.monotonic() - last_busy < patience and time.monotonic() - began < _MAX_WAIT_SECONDS:
            await asyncio.sleep(_POLL_SECONDS)
            previous, text = text, await page.evaluate(_TEXT)
            if self._open:
                last_busy = time.monotonic()
            elif text == previous and len(text) >= len(before) + _MIN_GROWTH:
                break
        return text

    def _request_finished(self, request: Request) -> None:
        if request in self._open:
            self._open.discard(request)
            self._finished.append(request)

    async def _keep_fetched(self) -> None:
        finished, self._finished = self._finished, []
        for request in finished:
            with suppress(PlaywrightError):  # the browser keeps no body of a redirect, or of a page that it has left
                response = await request.response()
                if not response or response.status != 200 or len(self.fetched) >= MAX_FETCHED:
                    continue
                if format_of(body := await response.body()) != "html":
                    is_plain = request.method == "GET" and not any(map(_CREDENTIAL_HEADER.search, request.headers))
                    self.fetched.append(FetchedData(request.url, body, is_plain))


async def _press(page: Page) -> bool:
    """Press the last "Load more" button, if there is one. No link is followed and no form is sent."""
    buttons = page.locator(_BUTTONS)
    labels = [" ".join(str(label).lower().split()) for label in await buttons.evaluate_all(_LABELS)]
    counts = Counter(labels)
    for index, label in reversed(list(enumerate(labels))):
        if counts[label] <= MAX_ALIKE_BUTTONS and patterns.LOAD_MORE.search(label):
            await buttons.nth(index).dispatch_event("click", timeout=_SECONDS_AFTER_PRESS * 1000)
            return True
    return False

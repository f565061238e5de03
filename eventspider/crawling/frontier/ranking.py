"""The links on a page, each ranked by how likely it leads to events."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from eventspider.crawling import patterns
from eventspider.crawling.frontier.anchors import Anchor
from eventspider.crawling.frontier.link import ROLE_PRIORITY, Outlink, Role
from eventspider.crawling.frontier.urls import looks_like_feed, month_shown
from eventspider.crawling.parsing import ParsedResponse
from eventspider.items import Event
from eventspider.text.urls import clean_url, site_of

_START_PATH_BONUS = 40
_EVENT_WORD_BONUS = 12
_ACTIVITY_WORD_BONUS = 6
_ARTICLE_WORD_PENALTY = 8
_FILES = tuple(f".{extension}" for extension in (*IGNORED_EXTENSIONS, "csv", "gz", "json", "txt", "vcf", "xml"))


class CrawlScope(NamedTuple):
    """Where and when a site's events are sought."""

    hosts: tuple[str, ...]
    paths: tuple[str, ...]
    """The start URLs' paths, which are crawled first."""
    today: date
    horizon: date

    def is_upcoming(self, event: Event) -> bool:
        is_over = not event.is_series and (event.end or event.start)[:10] < self.today.isoformat()
        return not is_over and not self.is_beyond_horizon(event)

    def is_beyond_horizon(self, event: Event) -> bool:
        return event.start[:10] > self.horizon.isoformat()


@dataclass(frozen=True, slots=True, eq=False)
class _Target:
    """What a link's URL tells. Cached, because a site's pages repeat most of their links."""

    url: str
    host: str
    path: str
    words: str
    """The path and query, unquoted and in lower case."""
    score: int
    is_feed: bool
    is_page: bool
    is_numbered: bool
    month: date | None


def find_outlinks(url: str, parsed: ParsedResponse, scope: CrawlScope) -> Iterator[Outlink]:
    """What is worth fetching next. From an embedded calendar on another host, only its rows, pages and feeds are."""
    events = parsed.result.events
    is_embedded = site_of(url) not in scope.hosts
    hosts = (site_of(url),) if is_embedded else scope.hosts
    yield from row_outlinks(events, hosts, scope)
    if parsed.next_page:
        yield Outlink(parsed.next_page, "paging", ROLE_PRIORITY["paging"])

    is_list = parsed.result.kind == "multi" or is_embedded
    is_last_page = bool(events) and all(map(scope.is_beyond_horizon, events))
    page_words = f"{urlsplit(url).path} {parsed.head_title}".lower()
    for anchor in parsed.anchors:
        target = _target(anchor.url)
        if target is None:
            continue
        if target.is_feed or anchor.is_feed:
            yield Outlink(target.url, "feed", ROLE_PRIORITY["feed"])
        elif not target.is_page:
            continue
        elif anchor.is_frame:
            if target.host in hosts or (not is_embedded and _is_calendar_frame(anchor, target, page_words)):
                yield Outlink(target.url, "embed", ROLE_PRIORITY["embed"])
        elif target.host in hosts and anchor.is_visible and (outlink := _rank(target, anchor.label, scope, is_list)):
            is_unwanted = is_last_page if outlink.role == "paging" else is_embedded
            if not is_unwanted:
                yield outlink


def rank_url(url: str, scope: CrawlScope) -> Outlink | None:
    """The outlink for a URL in a sitemap, where it has no label."""
    target = _target.__wrapped__(url)  # a sitemap's URLs would only crowd the cache
    if target is None or not target.is_page or target.host not in scope.hosts:
        return None
    return _rank.__wrapped__(target, "", scope, on_list=False)


@lru_cache(maxsize=8192)
def word_score(words: str) -> int:
    """Above zero if the words suggest events."""
    score = 0
    if patterns.EVENTS.search(words):
        score += _EVENT_WORD_BONUS
    elif patterns.ACTIVITIES.search(words):
        score += _ACTIVITY_WORD_BONUS
    if patterns.ARTICLES.search(words):
        score -= _ARTICLE_WORD_PENALTY
    return score


def row_outlinks(events: list[Event], hosts: tuple[str, ...], scope: CrawlScope) -> Iterator[Outlink]:
    """The own pages of the upcoming events, if they are on these hosts."""
    for event in events:
        target = _target(event.url) if event.url and scope.is_upcoming(event) else None
        if target and target.is_page and target.host in hosts:
            under_start = target.path.startswith(scope.paths)
            yield Outlink(target.url, "row", ROLE_PRIORITY["row"] + _START_PATH_BONUS * under_start)


@lru_cache(maxsize=8192)  # a site's menus are on all of its pages
def _rank(target: _Target, label: str, scope: CrawlScope, on_list: bool) -> Outlink | None:
    if target.month and not scope.today.replace(day=1) <= target.month <= scope.horizon:
        return None
    score = target.score + word_score(label)
    under_start = target.path.startswith(scope.paths)
    turns_page = target.month or target.is_numbered or patterns.NEXT_PAGE.search(label)
    role: Role = "likely" if score > 0 or under_start else "other"
    if turns_page and (role == "likely" or (on_list and score == 0)):
        role, score = "paging", min(score, 0)
    return Outlink(target.url, role, ROLE_PRIORITY[role] + score + _START_PATH_BONUS * under_start)


@lru_cache(maxsize=32768)
def _target(address: str) -> _Target | None:
    url = clean_url(address)
    if url is None:
        return None
    parts = urlsplit(url)
    words = unquote(f"{parts.path}?{parts.query}" if parts.query else parts.path).lower()
    return _Target(
        url=url,
        host=site_of(url),
        path=f"{parts.path}/",
        words=words,
        score=word_score.__wrapped__(words.replace("_", " ")),
        is_feed=looks_like_feed(words),
        is_page=not parts.path.lower().endswith(_FILES) and not patterns.ACTIONS.search(words),
        is_numbered=bool(patterns.PAGE_NUMBER.search(words)),
        month=month_shown(url),
    )


def _is_calendar_frame(frame: Anchor, target: _Target, page_words: str) -> bool:
    """Whether the frame, or else the page that holds it, speaks of events."""
    own = f"{target.host} {target.words} {frame.label}"
    if not frame.is_visible or patterns.OTHER_EMBEDS.search(own):
        return False
    return word_score(own) > 0 or word_score(page_words) > 0

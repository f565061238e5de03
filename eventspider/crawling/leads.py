"""The links on a page, each ranked by how likely it leads to events."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from eventspider.crawling import vocabulary
from eventspider.crawling.anchors import Anchor
from eventspider.crawling.link import Lead, Role
from eventspider.crawling.outcome import Outcome
from eventspider.crawling.urls import month_shown, tidy
from eventspider.items import Event
from eventspider.text.urls import site_of

PROMISE: dict[Role, int] = {
    "start": 1000, "known": 500, "feed": 60, "embed": 60, "paging": 58, "row": 55, "likely": 30, "sitemap": 35,
    "other": 10, "reread": 0,
}  # fmt: skip
"""Lists come before the pages of their rows, because one request to a list gives many events."""

_START_PATH_BONUS = 40
_FILES = tuple(f".{extension}" for extension in (*IGNORED_EXTENSIONS, "csv", "gz", "json", "txt", "vcf", "xml"))


@dataclass(frozen=True, slots=True)
class Scope:
    """Where and when a site's events are sought."""

    hosts: tuple[str, ...]
    paths: tuple[str, ...]
    """The start URLs' paths, which are crawled first."""
    today: date
    horizon: date

    def is_upcoming(self, event: Event) -> bool:
        ongoing = event.is_series or (event.end or event.start)[:10] >= self.today.isoformat()
        return ongoing and event.start[:10] <= self.horizon.isoformat()


@dataclass(frozen=True, slots=True)
class _Target:
    """What a URL says for itself. Cached, because a site's pages repeat most of their links."""

    url: str
    host: str
    path: str
    words: str
    score: int
    is_feed: bool
    is_page: bool
    is_numbered: bool
    month: date | None


def find_leads(url: str, outcome: Outcome, scope: Scope) -> Iterator[Lead]:
    """What is worth fetching next. From an embedded calendar on another host, only its rows, pages and feeds are."""
    host, result = site_of(url), outcome.result
    embedded = host not in scope.hosts
    hosts = (host,) if embedded else scope.hosts
    for event in result.events:
        if event.url and scope.is_upcoming(event) and (row := _target(event.url)) and row.is_page and row.host in hosts:
            yield Lead(row.url, "row", PROMISE["row"] + _START_PATH_BONUS * row.path.startswith(scope.paths))
    at_horizon = bool(result.events) and min(event.start[:10] for event in result.events) > scope.horizon.isoformat()
    page_words = f"{urlsplit(url).path} {outcome.head_title}".lower()
    for anchor in outcome.anchors:
        target = _target(anchor.url)
        if target is None:
            continue
        if target.is_feed or anchor.is_feed:
            yield Lead(target.url, "feed", PROMISE["feed"])
        elif not target.is_page:
            continue
        elif anchor.is_frame:
            if target.host in hosts or (not embedded and _is_calendar_frame(anchor, target, page_words)):
                yield Lead(target.url, "embed", PROMISE["embed"])
        elif target.host in hosts and anchor.is_visible:
            lead = _rank(target, anchor.label, scope, on_list=result.kind == "multi" or embedded)
            if lead and (not at_horizon if lead.role == "paging" else not embedded):
                yield lead


def rank_url(url: str, scope: Scope) -> Lead | None:
    """A lead from a sitemap, which gives no more than the URL."""
    target = _target.__wrapped__(url)
    return _rank(target, "", scope, on_list=False) if target and target.is_page and target.host in scope.hosts else None


@lru_cache(maxsize=8192)
def word_score(words: str) -> int:
    """Above zero if the words suggest events."""
    score = 12 if vocabulary.EVENTS.search(words) else 6 if vocabulary.ACTIVITIES.search(words) else 0
    return score - 8 if vocabulary.ARTICLES.search(words) else score


def _rank(target: _Target, label: str, scope: Scope, *, on_list: bool) -> Lead | None:
    if target.month and not scope.today.replace(day=1) <= target.month <= scope.horizon:
        return None
    score = target.score + word_score(label)
    under_start = target.path.startswith(scope.paths)
    turns_page = target.month or target.is_numbered or vocabulary.NEXT_PAGE.search(label)
    role: Role = "likely" if score > 0 or under_start else "other"
    if turns_page and (role == "likely" or (on_list and score == 0)):
        role, score = "paging", min(score, 0)
    return Lead(target.url, role, PROMISE[role] + score + _START_PATH_BONUS * under_start)


@lru_cache(maxsize=32768)
def _target(address: str) -> _Target | None:
    url = tidy(address)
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
        is_feed=bool(vocabulary.FEED.search(words)),
        is_page=not parts.path.lower().endswith(_FILES) and not vocabulary.ACTIONS.search(words),
        is_numbered=bool(vocabulary.PAGE_NUMBER.search(words)),
        month=month_shown(url),
    )


def _is_calendar_frame(frame: Anchor, target: _Target, page_words: str) -> bool:
    """Whether the frame, or else the page that holds it, speaks of events."""
    own = f"{target.host} {target.words} {frame.label}"
    if not frame.is_visible or vocabulary.OTHER_EMBEDS.search(own):
        return False
    return word_score(own) > 0 or word_score(page_words) > 0

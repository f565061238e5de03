"""The sources of the platforms that a page betrays, by the table in platforms.toml."""

from __future__ import annotations

import re
import tomllib
from base64 import urlsafe_b64decode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote, unquote

from w3lib.url import add_or_replace_parameters

from eventspider.crawling.frontier.anchors import Anchor
from eventspider.crawling.sources.source import Source
from eventspider.page.document import Document
from eventspider.text.urls import clean_url, origin_of, site_of

_MAIL_ADDRESS = re.compile(r"[\w.#+-]+@[\w.-]+")


@dataclass(frozen=True, kw_only=True)
class _Platform:
    """An entry of the table, which says what each field is for."""

    name: str
    word: str
    clues: list[str] = field(default_factory=list)
    within: str = ""
    start_page: str = ""
    pattern: str = ""
    base64_id: bool = False
    ignored_ids: str = ""
    url: str
    query: dict[str, str] = field(default_factory=dict)
    cursor: str = Source.cursor
    is_whole: bool = False
    is_widget: bool = False
    is_index: bool = False
    needs_subscription: bool = False


def platform_sources(document: Document, anchors: list[Anchor], is_start: bool) -> list[Source]:
    url = document.url or ""
    text = f"{url} {document.html}".lower()
    found: dict[str, list[Source]] = {}
    for platform in _platforms():
        if platform.word not in text or found.get(platform.name):
            continue
        if platform.start_page and not (is_start and re.search(platform.start_page, url)):
            continue
        sources = [] if platform.pattern else [*_sources(platform, url, [{}])]
        for kind in platform.clues:
            if kind != "start_links":
                sources += _matching(platform, url, _clues(kind, platform.word, document, anchors))
            elif is_start:
                sources += _matching(platform, url, [url]) or _linked(
                    platform, url, _clues("links", platform.word, document, anchors)
                )
        found[platform.name] = sources
    return [source for sources in found.values() for source in sources]


def shared_hosts() -> list[str]:
    """The hosts on which unrelated organisers have their pages."""
    return _table()["shared_hosts"]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("platforms.toml").read_text("utf-8"))


@cache
def _platforms() -> list[_Platform]:
    return [_Platform(**entry) for entry in _table()["platform"]]


def _linked(platform: _Platform, page: str, links: Iterable[str]) -> list[Source]:
    """The one calendar that the links lead to. Several are a directory of others' calendars."""
    sources = set(_matching(platform, page, links))
    return [replace(source, is_linked=site_of(source.url) != site_of(page)) for source in sources if len(sources) == 1]


def _clues(kind: str, word: str, document: Document, anchors: list[Anchor]) -> Iterable[str]:
    if kind == "html":
        return [document.html]
    if kind == "scripts":
        return (script.text or "" for script in document.tags["script"])
    if kind == "resources":
        elements = (*document.tags["link"], *document.tags["script"])
        addresses = (element.get("href") or element.get("src") or "" for element in elements)
        return filter(None, (document.link(address) for address in addresses if word in address.lower()))
    return (anchor.url for anchor in anchors if anchor.is_frame == (kind == "frames"))


def _matching(platform: _Platform, page: str, clues: Iterable[str]) -> list[Source]:
    clues = (clue for clue in clues if re.search(platform.within, clue))
    matches = (match.groupdict() for clue in clues for match in re.finditer(platform.pattern, clue))
    return list(_sources(platform, page, matches))


def _sources(platform: _Platform, page: str, matches: Iterable[dict[str, str]]) -> Iterator[Source]:
    for groups in matches:
        calendar = unquote(groups.get("id", ""))
        if platform.base64_id and not _MAIL_ADDRESS.fullmatch(calendar := _decoded(calendar)):
            continue
        if platform.ignored_ids and re.search(platform.ignored_ids, calendar):
            continue
        values = groups | {"origin": origin_of(page), "id": quote(calendar, safe="")}
        url = clean_url(platform.url.format(**values))
        query = {name: value.format(**values) for name, value in platform.query.items()}
        if url:
            yield Source(
                url=add_or_replace_parameters(url, query) if query else url,
                name=platform.name,
                cursor=platform.cursor,
                is_whole=platform.is_whole,
                is_of_host=platform.is_whole or platform.url.startswith("{origin}"),
                is_widget=platform.is_widget,
                is_index=platform.is_index,
                needs_subscription=platform.needs_subscription,
            )


def _decoded(calendar: str) -> str:
    try:
        return calendar if "@" in calendar else urlsafe_b64decode(f"{calendar}==").decode()
    except ValueError:
        return ""

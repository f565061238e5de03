"""How a JSON response goes on: what it says of further pages, and the address of the next."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urljoin, urlsplit

from w3lib.url import add_or_replace_parameter

from eventspider.text.urls import clean_url, site_of

# Keys and parameters are compared in lower case, without anything but letters.
_CONTAINERS = frozenset({"data", "links", "meta", "page", "pageinfo", "pagination", "paging", "cursors"})
_MAX_DEPTH = 3
_NEXT_URL = ("nextresturl", "nextpageurl", "nexturl", "nextlink", "odatanextlink", "next", "nextpage")
_CURSOR = ("nextcursor", "endcursor", "continuation", "cursor")
_HAS_MORE = ("hasmore", "hasmoreitems", "hasnext", "hasnextpage")
_PAGE_COUNT = ("totalpages", "pagecount", "lastpage", "numpages", "pagetotal")
_PAGE_PARAMETERS = ("page", "paged", "pg", "pagenumber", "pagenum", "pageindex")
_OFFSET_PARAMETERS = ("offset", "skip", "pageoffset")
_SIZE_PARAMETERS = ("limit", "perpage", "pagesize", "take", "top", "count", "size", "pagelimit")
_CURSOR_PARAMETER = re.compile(r"cursor$|^after$|^continuation$")
_ADDRESS = re.compile(r"https?://|[/?]")
_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass(frozen=True, slots=True)
class Paging:
    """What a response says of further pages. Most say only part of it, or nothing."""

    next_url: str | None = None
    cursor: str | None = None
    has_more: bool | None = None
    page_count: int | None = None


class NextPage(NamedTuple):
    url: str
    is_guess: bool
    """Whether nothing said that it exists."""


def paging_of(value: Any) -> Paging:
    fields = _fields(value, "", _MAX_DEPTH)

    def first(keys: tuple[str, ...], kind: type) -> Any:
        return next((fields[key] for key in keys if type(fields.get(key)) is kind), None)

    links = (fields.get(key) for name in _NEXT_URL for key in (name, f"{name}href"))
    next_url = next((link for link in links if isinstance(link, str) and _ADDRESS.match(link)), None)
    return Paging(next_url, first(_CURSOR, str), first(_HAS_MORE, bool), first(_PAGE_COUNT, int))


def next_page(url: str, paging: Paging, cursor_parameter: str = "cursor") -> NextPage | None:
    """The page after the one at `url`, on the same site."""
    try:
        following = _next_page(url, paging, cursor_parameter)
    except ValueError:  # a malformed address
        return None
    address = following and clean_url(following.url)
    if following and address and site_of(address) == site_of(url):
        return following._replace(url=address)
    return None


def _next_page(url: str, paging: Paging, cursor_parameter: str) -> NextPage | None:
    if paging.has_more is False:
        return None
    if paging.next_url:
        return NextPage(urljoin(url, paging.next_url), is_guess=False)
    query = parse_qsl(urlsplit(url).query, keep_blank_values=True)
    if paging.cursor:
        name = next((name for name, _ in query if _CURSOR_PARAMETER.search(_plain(name))), cursor_parameter)
        return NextPage(add_or_replace_parameter(url, name, paging.cursor), is_guess=not paging.has_more)
    numbers = {_plain(name): (name, int(value)) for name, value in query if _NUMBER.fullmatch(value)}

    def numbered(names: tuple[str, ...]) -> tuple[str, int] | None:
        return next((numbers[name] for name in names if name in numbers), None)

    page, offset, size = map(numbered, (_PAGE_PARAMETERS, _OFFSET_PARAMETERS, _SIZE_PARAMETERS))
    if offset and size and not page:
        return NextPage(add_or_replace_parameter(url, offset[0], str(offset[1] + size[1])), not paging.has_more)
    is_stated = bool(paging.has_more or paging.page_count)
    name, number = page or ("page", 1)
    if not (page or is_stated) or (paging.page_count is not None and number >= paging.page_count):
        return None
    return NextPage(add_or_replace_parameter(url, name, str(number + 1)), is_guess=not is_stated)


def _fields(value: Any, container: str, depth: int) -> dict[str, Any]:
    """The values outside the records, each under its key and under that of its container and its own together."""
    fields: dict[str, Any] = {}
    for key, inner in value.items() if isinstance(value, dict) and depth else ():
        name = _plain(key)
        if not isinstance(inner, dict):
            fields |= {name: inner, container + name: inner}
        elif name in _CONTAINERS or name in _NEXT_URL:
            fields = _fields(inner, name, depth - 1) | fields
    return fields


def _plain(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())

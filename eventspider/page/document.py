"""One parse of a page, shared by everything that reads it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

from lxml import etree
from w3lib.encoding import html_to_unicode

from eventspider.limits import MAX_NESTING, MAX_PAGE_BYTES, MAX_TAGS, PageSkipped
from eventspider.page.layout import Element, Layout
from eventspider.text.normalize import clean
from eventspider.text.urls import plain_url

_LISTED_TAGS = ("abbr", "address", "base", "footer", "h1", "link", "meta", "script", "time", "title")
_HEAD_TAGS = frozenset({"base", "link", "meta", "noscript", "script", "style", "template", "title"})
_IS_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_NESTING + 1)})")
_OPENING = 1024
_ENDING = 4096
_MOST_TRANSLATIONS = 100
_CONTROL = re.compile("[\x01-\x08\x0e-\x1a]")
_COMMON_TAG = re.compile(r"<(?:!doctype|html|head|meta|title|body|div|h\d|p)[\s>]", re.I)

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


class Document:
    """A parsed page. Everything past the tree is worked out on first use. Raises `PageSkipped`."""

    def __init__(self, html: str | bytes, url: str | None = None, fetched_at: datetime | None = None) -> None:
        if len(html) > MAX_PAGE_BYTES:
            raise PageSkipped(f"the page is larger than {MAX_PAGE_BYTES:,} bytes")
        self.html = html if isinstance(html, str) else html_to_unicode(None, html)[1]
        self.url = url and url.encode("utf-8", "replace").decode()  # a command line can hold lone surrogates
        moment = fetched_at or datetime.now(UTC)
        self.fetched_at = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        self.root = _parse(self.html)
        self._shared: dict[Hashable, Any] = {}

    def shared(self, build: Callable[[Document, Key], Result], key: Key) -> Result:
        """`build(self, key)`, called once and kept for as long as the page is."""
        if (build, key) not in self._shared:
            self._shared[build, key] = build(self, key)
        return self._shared[build, key]

    @cached_property
    def tags(self) -> dict[str, list[Element]]:
        """The elements of each of `_LISTED_TAGS`. One pass over the tree serves all who look for them."""
        found: dict[str, list[Element]] = {tag: [] for tag in _LISTED_TAGS}
        for element in self.root.iter(*_LISTED_TAGS):
            found[element.tag].append(element)
        return found

    @cached_property
    def layout(self) -> Layout:
        """The page's text and where each piece sits. Raises `PageSkipped`."""
        return Layout(self.root, [self.head_title, self.meta.get("og:site_name", "")])

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each <meta>, by its lower-case property, name, itemprop or http-equiv."""
        found: dict[str, str] = {}
        for tag in self.tags["meta"]:
            key = tag.get("property") or tag.get("name") or tag.get("itemprop") or tag.get("http-equiv")
            if key and (content := tag.get("content")):
                found.setdefault(key.lower(), clean(content))
        return found

    @cached_property
    def head_title(self) -> str:
        """The text of <title>."""
        titles = self.tags["title"]
        return clean(titles[0].text or "") if titles else ""

    @cached_property
    def canonical(self) -> str | None:
        """The address in <link rel="canonical">, as written."""
        return next((tag.get("href") for tag in self.tags["link"] if tag.get("rel") == "canonical"), None)

    @cached_property
    def translations(self) -> list[str]:
        """The page's URLs in all languages. Empty unless they include its own, as some sites name only home pages."""
        versions = {
            url
            for tag in self.tags["link"]
            if tag.get("hreflang", "x-default").lower() != "x-default" and (url := self.link(tag.get("href")))
        }
        own = {plain_url(url) for url in (self.url, self.link(self.canonical)) if url}
        if not self.url or own.isdisjoint(map(plain_url, versions)) or not 1 < len(versions) <= _MOST_TRANSLATIONS:
            return []
        return sorted(versions | {self.url})

    @cached_property
    def is_closed(self) -> bool:
        """Whether </html> comes near the end, which it does not in a page that was cut off."""
        return "</html" in self.html[-_ENDING:].lower()

    @cached_property
    def locale(self) -> tuple[str, str]:
        """The declared language and region, such as ("en", "GB"); each may be empty."""
        declared = (self.root.get("lang"), self.meta.get("content-language"), self.meta.get("og:locale"))
        match = re.match(
            r"([a-z]{2,3})\b(?:-([a-z]{2})\b)?", next(filter(None, declared), "").lower().replace("_", "-")
        )
        return (match[1], (match[2] or "").upper()) if match else ("", "")

    @cached_property
    def host(self) -> str:
        """The URL's host in lower case, or empty."""
        try:
            return urlsplit(self.url or "").hostname or ""
        except ValueError:
            return ""

    @cached_property
    def _base(self) -> str:
        base = next(filter(None, (tag.get("href") for tag in self.tags["base"])), None)
        return (base and _join(self.url or "", base)) or self.url or ""

    def link(self, href: str | None) -> str | None:
        """`href` as an absolute http(s) URL, or None if it is not one."""
        return _join(self._base, href) if href else None


def _join(base: str, href: str) -> str | None:
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return None
    return url if url.lower().startswith(("http://", "https://")) else None


def _parse(html: str) -> Element:
    if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
        raise PageSkipped(f"the page has more than {MAX_TAGS:,} tags")
    if _CONTROL.search(html, 0, _OPENING) and not _COMMON_TAG.search(html, 0, _OPENING):
        raise PageSkipped("the page is binary data, not HTML")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root = etree.fromstring(html.replace("\0", "").encode("utf-8", "replace") or b" ", parser)
    if root is None:
        raise PageSkipped("the page is empty")
    if _IS_TOO_DEEP(root):
        raise PageSkipped(f"the page nests elements more than {MAX_NESTING} deep")
    _gather_strays(root)
    return root


def _gather_strays(root: Element) -> None:
    """Browsers show what follows </html>, and a <nav> or <main> where <body> was left out. libxml2 sets them aside."""
    for head in root.findall("head"):
        for element in reversed(head):
            if element.tag not in _HEAD_TAGS:
                head.addnext(element)
    root.extend(list(root.itersiblings()))

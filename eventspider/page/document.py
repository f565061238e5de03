"""One parse of a page, shared by everything that reads it."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from functools import cached_property
from urllib.parse import urljoin, urlsplit

from lxml import etree
from w3lib.encoding import html_to_unicode

from eventspider.limits import MAX_ELEMENTS, MAX_PAGE_BYTES, PageSkipped
from eventspider.page.layout import Element, Layout, clean


class Document:
    """A parsed page. Everything past the tree is worked out on first use. Raises `PageSkipped`."""

    def __init__(self, html: str | bytes, url: str | None = None, fetched_at: datetime | None = None) -> None:
        if len(html) > MAX_PAGE_BYTES:
            raise PageSkipped(f"the page is larger than {MAX_PAGE_BYTES:,} bytes")
        self.html = html if isinstance(html, str) else html_to_unicode(None, html)[1]
        self.url = url
        moment = fetched_at or datetime.now(UTC)
        self.fetched_at = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        self.root = _parse(self.html)

    @cached_property
    def layout(self) -> Layout:
        """The page's text and where each piece sits. Raises `PageSkipped`."""
        return Layout(self.root, [self.head_title, self.meta.get("og:site_name", "")])

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each <meta>, by its lower-case property, name, itemprop or http-equiv."""
        found: dict[str, str] = {}
        for tag in self.root.iter("meta"):
            key = tag.get("property") or tag.get("name") or tag.get("itemprop") or tag.get("http-equiv")
            if key and (content := tag.get("content")):
                found.setdefault(key.lower(), clean(content))
        return found

    @cached_property
    def head_title(self) -> str:
        """The text of <title>."""
        tag = next(self.root.iter("title"), None)
        return clean(tag.text or "") if tag is not None else ""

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
        base = self.root.find("head/base[@href]")
        return (base is not None and _join(self.url or "", base.get("href", ""))) or self.url or ""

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
    if html.count("<") > 2 * MAX_ELEMENTS:
        raise PageSkipped(f"the page has more than {MAX_ELEMENTS:,} elements")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.replace("\0", "").encode("utf-8", "replace") or b" ", parser)
    if root is None:
        raise PageSkipped("the page is empty")
    return root

"""An event's own page, its ticket link and its image."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from eventspider.extraction.details.patterns import WORDS, Pattern, either, word
from eventspider.page.document import Document
from eventspider.page.layout import Element, line_of

_MAX_LABEL = 40
_SMALLEST_IMAGE = 50
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")

_TICKET = Pattern(word(WORDS["ticket_words"]))
_NOT_TICKET = Pattern(word(WORDS["not_ticket_words"]))
_SELLER = Pattern(rf"[^/]*//(?:[\w-]+\.){{0,3}}{either(WORDS['ticket_sellers'])}(?:\.\w{{2,3}}){{1,2}}/(?!o/|venue).")
_MORE = Pattern(word(WORDS["more_words"]))
_NOT_OWN_PAGE = Pattern(either(WORDS["not_own_page"]))
_DECORATION = Pattern(f"(?<![a-z]){either(WORDS['decorations'])}|{either(WORDS['decorations_within'])}")
_BACKGROUND = re.compile(r"""url\(\s{0,3}['"]?([^'")]{1,2000})""")


def page_url(document: Document) -> str | None:
    """A detail page's canonical address, unless the site gives every page that of a section or of its home page."""
    canonical = document.link(document.canonical or document.meta.get("og:url"))
    own = document.link(document.url)
    if not canonical or not own or canonical == own:
        return own or canonical
    theirs, ours = urlsplit(canonical), urlsplit(own)
    is_section = ours.path.rstrip("/").startswith(theirs.path.rstrip("/") + "/")
    drops_query = theirs.path == ours.path and any(
        part and not part.startswith(("utm_", "fbclid", "gclid")) and part not in theirs.query
        for part in ours.query.split("&")
    )
    return own if is_section or drops_query or theirs.hostname != ours.hostname else canonical


def row_url(document: Document, links: list[Element], title: Element | None) -> str | None:
    """The title's link, or else one that says "more", or one that is only a picture."""
    if title is not None:
        link = next(title.iter("a"), None)
        link = next(title.iterancestors("a"), None) if link is None else link
        if link is not None and (url := _page(document, link)):
            return url
    for link in links:
        label = _label(link)
        is_candidate = _MORE.re.search(label) if label else link.find(".//img") is not None
        if is_candidate and len(label) <= _MAX_LABEL and (url := _page(document, link)):
            return url
    return None


def ticket_url(document: Document, links: list[Element], title: Element | None) -> str | None:
    """The first link that offers tickets, or else the first to a ticket seller."""
    seller = None
    for link in links:
        label = _label(link)
        offers = len(label) <= _MAX_LABEL and _TICKET.re.search(label) and not _NOT_TICKET.re.search(label)
        if offers and not _is_title(link, title) and (url := _page(document, link)):
            return url
        if seller is None and _SELLER.re.match(link.get("href", "")):
            seller = _page(document, link)
    return seller


def shared_image(document: Document) -> str | None:
    """The picture that a detail page offers to social networks."""
    source = document.meta.get("og:image") or document.meta.get("twitter:image")
    return document.link(source) if source and not _DECORATION.re.search(source.lower()) else None


def first_image(document: Document, images: list[Element]) -> str | None:
    for image in images:
        sizes = (image.get("width", ""), image.get("height", ""))
        if any(size.isdecimal() and len(size) < 4 and int(size) < _SMALLEST_IMAGE for size in sizes):
            continue
        source = _source(image)
        if source and not _DECORATION.re.search(f"{source} {image.get('class', '')}".lower()):
            return document.link(source)
    return None


def _source(image: Element) -> str | None:
    if image.tag != "img":
        found = _BACKGROUND.search(image.get("style", ""))
        return found[1] if found else None
    for name in _SOURCES:
        if (value := image.get(name, "").strip()) and not value.startswith("data:"):
            return value.split()[0].rstrip(",") if name.endswith("set") else value
    return None


def _is_title(link: Element, title: Element | None) -> bool:
    return title is not None and (link is title or link.getparent() is title or title.getparent() is link)


def _label(link: Element) -> str:
    return line_of(link, " ").lower()


def _page(document: Document, link: Element) -> str | None:
    href = link.get("href", "").strip()
    if not href or href[0] == "#" or _NOT_OWN_PAGE.re.search(href):
        return None
    url = document.link(href)
    return url if url != document.url else None

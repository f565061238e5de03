"""Pages whose content only appears once their scripts have run."""

from __future__ import annotations

from eventspider.crawling.patterns import CALENDAR_BOX, LOADING
from eventspider.page.document import Document
from eventspider.page.layout import UNREAD_TAGS, Element, iter_text

_BLANK_PAGE_CHARACTERS = 200
_BLANK_PAGE_LINKS = 3
_PLACEHOLDER_CHARACTERS = 40
_EMPTY_BOX_CHILDREN = 3
_HIDDEN_TAGS = UNREAD_TAGS | {"noscript"}
_APP_ROOTS = frozenset({"root", "app", "__next", "__nuxt", "___gatsby"})


def waits_for_scripts(document: Document) -> bool:
    """Whether the page has scripts, and either next to no text or an empty box for an app or a calendar."""
    script_types = (script.get("type", "") for script in document.tags["script"])
    body = document.root.find("body")
    if body is None or all("json" in kind for kind in script_types):
        return False
    has_little_text = len(_text(body, _BLANK_PAGE_CHARACTERS)) < _BLANK_PAGE_CHARACTERS
    if has_little_text and _outward_links(body) <= _BLANK_PAGE_LINKS:
        return True
    boxes = (box for box in body.iter("div", "section", "main", "ul", "app-root") if len(box) <= _EMPTY_BOX_CHILDREN)
    return any(_is_mount_point(box) and _is_empty(box) for box in boxes)


def _outward_links(body: Element) -> int:
    return sum(not link.get("href", "#").startswith("#") for link in body.iter("a"))


def _is_mount_point(box: Element) -> bool:
    name = box.get("id", "")
    return name in _APP_ROOTS or box.tag == "app-root" or bool(CALENDAR_BOX.search(f"{name} {box.get('class', '')}"))


def _is_empty(box: Element) -> bool:
    """Apart from a placeholder such as "Loading…". A box that says "No upcoming events" has been filled."""
    text = _text(box, _PLACEHOLDER_CHARACTERS)
    is_placeholder = not text or (len(text) < _PLACEHOLDER_CHARACTERS and bool(LOADING.search(text.lower())))
    return is_placeholder and next(box.iter("a", "iframe"), None) is None


def _text(element: Element, enough: int) -> str:
    """The visible text, or at least `enough` characters of it."""
    text = ""
    for piece in iter_text(element, lambda inner: None if inner.tag in _HIDDEN_TAGS else ""):
        text += piece.strip()
        if len(text) >= enough:
            break
    return text

"""One walk over the element that holds an event."""

from __future__ import annotations

import re
from functools import lru_cache

from eventspider.extraction.details import words
from eventspider.extraction.details.patterns import either
from eventspider.page.layout import INLINE_TAGS, UNREAD_TAGS, Element

_MAX_ELEMENTS = 3000
_MAX_DEPTH = 200
_SKIPPED_TAGS = UNREAD_TAGS | {"del", "s", "strike"}
_SKIPPED_ON_DETAIL_PAGES = _SKIPPED_TAGS | {"nav", "footer"}
_ASIDE = re.compile(either(words.ASIDE_NAMES))


class Scope:
    """The visible text, links and images in an element. On a detail page, menus and related events are left out."""

    def __init__(self, element: Element, title: Element | None, single: bool) -> None:
        self.pieces: list[str] = []
        """Text nodes as they are, and a NUL wherever a line ends."""
        self.links: list[Element] = []
        self.images: list[Element] = []
        self.title_at = 0
        """The index in `pieces` where the title starts."""
        self.links_before_title = self.images_before_title = 0
        self._title = title
        self._single = single
        self._skipped = _SKIPPED_ON_DETAIL_PAGES if single else _SKIPPED_TAGS
        self._kept = {title, *title.iterancestors()} if title is not None else set()
        self._left = _MAX_ELEMENTS
        if element.tag == "a":
            self.links.append(element)
        self._walk(element, 0)

    def lines(self, start: int = 0) -> list[str]:
        """The lines from piece `start` on."""
        text = " ".join("".join(self.pieces[start:]).split())
        return [line for part in text.split("\0") if (line := part.strip())]

    def _walk(self, element: Element, depth: int) -> None:
        pieces = self.pieces
        if element is self._title:
            self.title_at, self.links_before_title = len(pieces), len(self.links)
            self.images_before_title = len(self.images)
            self._left = _MAX_ELEMENTS
        if text := element.text:
            pieces.append(text)
        for child in element:
            self._left -= 1
            tag, style = child.tag, child.get("style", "")
            is_shown = self._left > 0 and tag not in self._skipped and not self._is_hidden(child, style)
            if (is_shown or child in self._kept) and depth < _MAX_DEPTH:
                if tag == "a":
                    self.links.append(child)
                if tag == "img" or "url(" in style:
                    self.images.append(child)
                gap = "\0" if tag not in INLINE_TAGS else " " if tag == "span" else ""
                pieces.append(gap)
                self._walk(child, depth + 1)
                pieces.append(gap)
            if text := child.tail:
                pieces.append(text)

    def _is_hidden(self, element: Element, style: str) -> bool:
        return (
            _class_hides(element.get("class", ""), self._single)
            or element.get("hidden") is not None
            or "display:none" in style.replace(" ", "")
        )


@lru_cache(maxsize=4096)
def _class_hides(names: str, single: bool) -> bool:
    """A class such as `md:block` shows the element again on some screens."""
    if not words.HIDDEN_CLASSES.isdisjoint(names.split()) and ":" not in names and "-block" not in names:
        return True
    return single and bool(_ASIDE.search(names))

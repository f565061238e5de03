"""One walk over the element that holds an event."""

from __future__ import annotations

import re

from eventspider.extraction.details import words
from eventspider.extraction.details.patterns import either
from eventspider.page.layout import INLINE_TAGS, UNREAD_TAGS, Element

_MAX_ELEMENTS = 3000
_MAX_DEPTH = 200
_SKIPPED_TAGS = UNREAD_TAGS | {"del", "s", "strike"}
_ASIDE_TAGS = frozenset({"nav", "footer"})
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
            tag = child.tag
            wanted = child in self._kept or (self._left > 0 and tag not in _SKIPPED_TAGS and self._is_shown(child, tag))
            if wanted and depth < _MAX_DEPTH:
                if tag == "a":
                    self.links.append(child)
                if tag == "img" or "url(" in child.get("style", ""):
                    self.images.append(child)
                gap = "\0" if tag not in INLINE_TAGS else " " if tag == "span" else ""
                pieces.append(gap)
                self._walk(child, depth + 1)
                pieces.append(gap)
            if text := child.tail:
                pieces.append(text)

    def _is_shown(self, element: Element, tag: str) -> bool:
        if self._single and tag in _ASIDE_TAGS:
            return False
        for name, value in element.items():
            if name == "class":
                if (
                    not words.HIDDEN_CLASSES.isdisjoint(str(value).split())
                    and ":" not in value
                    and "-block" not in value
                ):
                    return False
                if self._single and _ASIDE.search(str(value)):
                    return False
            elif name == "hidden" or (name == "style" and "display:none" in str(value).replace(" ", "")):
                return False
        return True

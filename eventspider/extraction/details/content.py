"""The text, links and images in the element that holds an event."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache

from eventspider.extraction.details.patterns import WORDS, either
from eventspider.page.layout import INLINE_TAGS, LINE_END, UNREAD_TAGS, Element, iter_text

_MAX_ELEMENTS = 3000
_SKIPPED_TAGS = UNREAD_TAGS | {"del", "s", "strike"}
_SKIPPED_ON_DETAIL_PAGES = _SKIPPED_TAGS | {"nav", "footer"}
_HIDDEN_CLASSES = frozenset(WORDS["hidden_classes"])
_ASIDE = re.compile(either(WORDS["aside_names"]))


class EventContent:
    """The visible text, links and images in an element. On a detail page, menus and related events are left out."""

    def __init__(
        self, element: Element, title: Element | None, single: bool, left_out: Container[Element] = ()
    ) -> None:
        self.pieces: list[str] = []
        """Text nodes as they are, and the gaps between them."""
        self.links: list[Element] = []
        self.images: list[Element] = []
        self.title_at = 0
        """The index in `pieces` where the title starts."""
        self.links_before_title = self.images_before_title = 0
        self._title = title
        self._single = single
        self._left_out = left_out
        self._skipped = _SKIPPED_ON_DETAIL_PAGES if single else _SKIPPED_TAGS
        self._kept = {title, *title.iterancestors()} if title is not None else set()
        self._left = _MAX_ELEMENTS
        if element.tag == "a":
            self.links.append(element)
            self.links_before_title = int(element is title)
        for piece in iter_text(element, self._enter):
            self.pieces.append(piece)

    def lines(self, start: int = 0, end: int | None = None) -> list[str]:
        """The lines in `pieces[start:end]`."""
        text = " ".join("".join(self.pieces[start:end]).split())
        return [line for part in text.split(LINE_END) if (line := part.strip())]

    def _enter(self, element: Element) -> str | None:
        """The walk's `GapRule`, which also notes the title, links and images that it passes."""
        self._left -= 1
        tag, style = element.tag, element.get("style", "")
        is_shown = self._left > 0 and tag not in self._skipped and not _is_hidden(element, style, self._single)
        if (not is_shown or element in self._left_out) and element not in self._kept:
            return None
        if tag == "a":
            self.links.append(element)
        if tag == "img" or "url(" in style:
            self.images.append(element)
        if element is self._title:
            self.title_at = len(self.pieces) + 1  # past its gap
            self.links_before_title = len(self.links)
            self.images_before_title = len(self.images)
            self._left = _MAX_ELEMENTS
        return LINE_END if tag not in INLINE_TAGS else " " if tag == "span" else ""


def _is_hidden(element: Element, style: str, single: bool) -> bool:
    if (names := element.get("class")) and _class_hides(names, single):
        return True
    return element.get("hidden") is not None or ("none" in style and "display:none" in style.replace(" ", ""))


@lru_cache(maxsize=4096)
def _class_hides(names: str, single: bool) -> bool:
    """A class such as `md:block` shows the element again on some screens."""
    if not _HIDDEN_CLASSES.isdisjoint(names.split()) and ":" not in names and "-block" not in names:
        return True
    return single and bool(_ASIDE.search(names))

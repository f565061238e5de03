"""Pages whose content only appears once their scripts have run."""

from __future__ import annotations

import re

from eventspider.page.document import Document
from eventspider.page.layout import Element

_SHELL_CHARACTERS = 200
_PLACEHOLDER_CHARACTERS = 40
_APP_ROOTS = frozenset({"root", "app", "__next", "__nuxt", "___gatsby"})
_CALENDAR = re.compile(
    r"(?:^|\s)(?:(?:full|js|events?|my)[-_]?)?(?:calend[ae]r|kalender|calendrier|calendario|agenda|events|veranstaltungen)"
    r"(?:[-_]?(?:app|container|embed|list|listing|root|view|widget|wrapper))?(?:\s|$)",
    re.I,
)
_VISIBLE = "text()[not(ancestor::script or ancestor::style or ancestor::noscript or ancestor::template)]"


def waits_for_scripts(document: Document) -> bool:
    """Whether the page has scripts, and either next to no text or an empty box for an app or a calendar."""
    scripts = (script.get("type", "") for script in document.root.iter("script"))
    body = document.root.find("body")
    if body is None or all("json" in kind for kind in scripts):
        return False
    if _has_less_text(body, _SHELL_CHARACTERS) and not body.findall(".//a[@href]")[3:]:
        return True
    boxes = (box for box in body.iter("div", "section", "main", "ul", "app-root") if len(box) <= 3)
    return any(_is_mount_point(box) and _is_empty(box) for box in boxes)


def _is_mount_point(box: Element) -> bool:
    name = box.get("id", "")
    return name in _APP_ROOTS or box.tag == "app-root" or bool(_CALENDAR.search(f"{name} {box.get('class', '')}"))


def _is_empty(box: Element) -> bool:
    """Apart from a placeholder such as "Loading…". A box that says "No upcoming events" has been filled."""
    if not _has_less_text(box, _PLACEHOLDER_CHARACTERS) or any(True for _ in box.iter("a", "iframe")):
        return False
    text = "".join(box.xpath(f".//{_VISIBLE}")).strip().lower()  # type: ignore[arg-type]
    return not text or text.endswith(("…", "...")) or any(word in text for word in ("load", "lad", "charg", "carg"))


def _has_less_text(element: Element, limit: int) -> bool:
    for inner in element.iter():
        if inner.tag not in ("script", "style", "noscript", "template"):
            limit -= len((inner.text or "").strip())
        if inner is not element:
            limit -= len((inner.tail or "").strip())
        if limit <= 0:
            return False
    return True

""" "Load more" buttons, and the rows that they load. This part runs in the reading process."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from lxml import etree, html

from eventspider.crawling import patterns
from eventspider.page.document import Document
from eventspider.page.layout import Element, line_of
from eventspider.text.urls import clean_url, site_of

MAX_ALIKE_BUTTONS = 2
"""With more of one label, each belongs to a row."""

_BUTTONS = etree.XPath(
    "//button | //input[@type='button'] | //*[@role='button'][not(@href)]"
    " | //a[not(@href) or @href='' or starts-with(@href, '#') or starts-with(@href, 'javascript:')]"
    " | //*[self::div or self::span][contains(@class, 'more')][not(.//a or .//button or .//div)]"
)
_ADDRESS_ATTRIBUTE = re.compile(r"(?:data-)?hx-get|data-(?:[\w-]+-)?(?:url|href|link|next|next-page|endpoint|source)")
_ADDRESS = re.compile(r"(?:https?://|[/?]|[\w.-]+[/?])[^\s{}]*")
_ADDRESS_IN_SCRIPT = re.compile(r"""["']((?:https?://|[/?])[^\s"']+)["'](?!\s*\+)""")
_ENDLESS_LIST = re.compile(r"nfinite[-_]?[sS]croll")
_ON_SCROLL = re.compile(r"""IntersectionObserver|["']scroll["']|onscroll""")
_REQUEST = re.compile(r"fetch\(|XMLHttpRequest|\.(?:ajax|getJSON)\(")
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.I)
_ELEMENT = re.compile(r"</[a-z]\w*>", re.I)


class MoreButton(NamedTuple):
    url: str | None
    """What it loads, if it says so."""


def find_more_button(document: Document) -> MoreButton | None:
    """A link is no such button: the crawl follows it as a list's next page."""
    by_label = defaultdict(list)
    for element in _BUTTONS(document.root):  # type: ignore[union-attr]
        assert isinstance(element, etree._Element)
        label = (line_of(element) or element.get("value") or element.get("aria-label", "")).lower()
        if patterns.LOAD_MORE.search(label) and not {"disabled", "hidden"} & set(element.keys()):
            by_label[label].append(element)
    buttons = [button for alike in by_label.values() if len(alike) <= MAX_ALIKE_BUTTONS for button in alike]
    if not buttons:
        return None
    return MoreButton(next(filter(None, (_address(button, document) for button in buttons)), None))


def loads_on_scroll(document: Document) -> bool:
    """Whether the page looks as if scrolling to its end would add to it."""
    scripts = (script.text or "" for script in document.tags["script"])
    has_loader = any(_ON_SCROLL.search(script) and _REQUEST.search(script) for script in scripts)
    return has_loader or bool(_ENDLESS_LIST.search(document.html))


def is_fragment(text: str) -> bool:
    return not _WHOLE_PAGE.search(text)


def fragment_in(value: Any, depth: int = 2) -> str:
    """The HTML in JSON such as `{"data": {"html": "<li>…"}}`; empty if there is none."""
    if isinstance(value, dict) and depth:
        return max((fragment_in(inner, depth - 1) for inner in value.values()), key=len, default="")
    return value if isinstance(value, str) and _ELEMENT.search(value) else ""


def with_rows(page: str, fragments: Iterable[str]) -> str:
    """The page with the fragments' elements after the last of its own that are like them, as its script would put them.

    Raises `PageSkipped`.
    """
    document = Document(page)
    last = None
    for fragment in fragments:
        rows = list(html.fragment_fromstring(fragment, create_parent=True).iterchildren("*"))
        if rows and last is None:
            last = _last_like(rows, document.root)
        for row in rows:
            assert last is not None
            last.addnext(row)
            last = row
    text = etree.tostring(document.root, encoding="unicode", method="html")
    return text if document.is_closed else text.removesuffix("</html>")


def _last_like(rows: list[Element], root: Element) -> Element:
    """The end of the longest run of elements like the commonest row; without any, the end of the page's content."""
    kinds = [_kind(row) for row in rows]
    kind = max(kinds, key=kinds.count)
    by_parent = defaultdict(list)
    for element in root.iter(kind[0]):
        if _kind(element) == kind:
            by_parent[element.getparent()].append(element)
    if by_parent:
        return max(by_parent.values(), key=lambda run: sum(len(line_of(row)) for row in run))[-1]
    return etree.SubElement(next(root.iter("main"), next(root.iter("body"), root)), "div")


def _kind(element: Element) -> tuple[str, list[str]]:
    return element.tag, element.get("class", "").split()[:1]


def _address(button: Element, document: Document) -> str | None:
    written = [value for name, value in button.items() if _ADDRESS_ATTRIBUTE.fullmatch(str(name))]
    for address in (*map(str, written), *_ADDRESS_IN_SCRIPT.findall(button.get("onclick", ""))):
        url = clean_url(document.link(address) or "") if _ADDRESS.fullmatch(address) else None
        if url and site_of(url) == site_of(document.url) and url != document.url:
            return url
    return None

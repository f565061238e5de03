"""Microdata, RDFa and microformats, each turned into the shape of JSON-LD."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache, wraps
from typing import Any, cast

from lxml import etree

from eventspider.page.document import Document
from eventspider.page.layout import Element, line_of
from eventspider.page.markup.values import Item, is_event_type, listed, term
from eventspider.page.markup.vocabulary import (
    CLASSIC_PROPERTIES,
    CLASSIC_ROOTS,
    MICROFORMAT_PROPERTIES,
    MICROFORMAT_TYPES,
)

logger = logging.getLogger(__name__)

_MICROFORMAT_SIGN = re.compile(r"""event(?<=[\s"'=]h-event)[\s"'>]|event(?<=[\s"'=]vevent)[\s"'>]""")
_TEXT_PROPERTIES = frozenset({"name", "location", "address", "streetAddress", "addressLocality", "description"})

Reader = Callable[[Document], list[Any]]


def _forgiving(read: Reader) -> Reader:
    """The parsers raise all sorts of errors on bad markup, which must not cost the rest of the page."""

    @wraps(read)
    def guarded(document: Document) -> list[Any]:
        try:
            return read(document)
        except Exception as error:
            logger.debug("unreadable markup on %s: %r", document.url, error)
            return []

    return guarded


@_forgiving
def read_microdata(document: Document) -> list[Any]:
    if "itemtype" not in document.html and "itemType" not in document.html:
        return []
    if not _typed_events(document, "itemtype"):
        return []
    return [_from_microdata(item) for item in _microdata_extractor().extract_items(document.root, "")]


@_forgiving
def read_rdfa(document: Document) -> list[Any]:
    if "typeof=" not in document.html or not (elements := _typed_events(document, "typeof")):
        return []
    from extruct.rdfa import RDFaExtractor

    page = f'<html><body vocab="http://schema.org/">{_html(_outermost(elements))}</body></html>'
    nodes = RDFaExtractor().extract(page, base_url=document.url or "")
    items = [{term(key): value for key, value in node.items()} for node in nodes]
    return sorted(items, key=lambda item: str((item.get("startDate"), item.get("name"))))  # a graph has no order


@_forgiving
def read_microformats(document: Document) -> list[Any]:
    if not _MICROFORMAT_SIGN.search(document.html):
        return []
    classed = cast(list[Element], document.root.xpath("//*[contains(@class, 'event')]"))
    elements = [element for element in classed if {"h-event", "vevent"} & set(element.get("class", "").split())]
    if not elements:
        return []
    from extruct.microformat import MicroformatExtractor

    copies = _outermost(elements)
    for copy in copies:
        _modernise(copy, None)
    return [_from_microformat(item) for item in MicroformatExtractor().extract(_html(copies), document.url)]


def _modernise(element: Element, root: str | None) -> None:
    """Respell classic class names. The parser can too, but copies each element's subtree a dozen times to do it."""
    names = element.get("class", "").split()
    is_modern = not MICROFORMAT_TYPES.keys().isdisjoint(names)
    classic = None if is_modern else next((name for name in names if name in CLASSIC_ROOTS), None)
    if root:
        names = [CLASSIC_PROPERTIES[root].get(name, name if name in MICROFORMAT_TYPES else "") for name in names]
    names = [name for name in names if name not in CLASSIC_ROOTS]
    element.set("class", " ".join([*names, CLASSIC_ROOTS[classic]] if classic else names))
    for child in element:
        _modernise(child, None if is_modern else classic or root)


def _typed_events(document: Document, attribute: str) -> list[Element]:
    typed = cast(list[Element], document.root.xpath(f"descendant-or-self::*/@{attribute}/.."))
    return [tag for tag in typed if any(is_event_type(term(name)) for name in tag.get(attribute, "").split())]


def _outermost(elements: list[Element]) -> list[Element]:
    """Copies of the outermost of `elements`. These parsers build slow trees of their own, so they get no more."""
    chosen = set(elements)
    return [deepcopy(element) for element in elements if chosen.isdisjoint(element.iterancestors())]


def _html(elements: list[Element]) -> str:
    return "".join(etree.tostring(element, method="html", encoding="unicode", with_tail=False) for element in elements)


@cache
def _microdata_extractor() -> Any:
    from extruct.w3cmicrodata import MicrodataExtractor

    class Extractor(MicrodataExtractor):
        """Reads values as search engines do, and text without copying or cleaning the tree."""

        def _extract_property_value(self, node: Element, *args: Any, **kwargs: Any) -> Any:
            if node.get("itemscope") is None:
                if value := node.get("content") or node.get("datetime"):
                    return value
                if node.tag == "time" or (node.tag == "a" and node.get("itemprop") in _TEXT_PROPERTIES):
                    return line_of(node)
            return super()._extract_property_value(node, *args, **kwargs)

        def _extract_textContent(self, node: Element) -> str:
            return line_of(node)

    return Extractor()


def _from_microdata(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    item: Item = {"@type": value.get("type"), "name": value.get("value")}
    return item | {
        key: [_from_microdata(v) for v in listed(found)] for key, found in value.get("properties", {}).items()
    }


def _from_microformat(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "properties" not in value:
        return value.get("value")
    item: Item = {"@type": [MICROFORMAT_TYPES.get(name, name) for name in value["type"]]}
    for key, found in (*value["properties"].items(), ("children", value.get("children", []))):
        item.setdefault(MICROFORMAT_PROPERTIES.get(key, key), [_from_microformat(v) for v in found])
    return item

"""Any XML as the JSON that says the same."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from eventspider.limits import PageSkipped
from eventspider.page.layout import Element

_FEED_NAMESPACES = ("purl.org/dc/", "itunes.com/", "search.yahoo.com/mrss", "purl.org/rss/1.0/modules/content")
_FEED_ELEMENTS = frozenset(
    {"title", "link", "id", "guid", "description", "summary", "content", "source", "author", "category", "enclosure"}
)
"""Those that feedparser reads."""
_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.S)
"""One that XML does not allow, as in `R&B` or `&nbsp;`; or else a CDATA section, where all are allowed."""


def load_xml(body: bytes | str, content_type: str | None) -> dict[str, Any]:
    """Raises `PageSkipped`."""
    root = _parse(body, content_type, recover=False)
    return {_local(root.tag): _value(root)}


def item_extensions(body: bytes | str, content_type: str | None) -> list[dict[str, Any]]:
    """For each item of an RSS or Atom feed, its further elements. feedparser loses their nesting."""
    items = _parse(body, content_type, recover=True).iter("{*}item", "{*}entry")
    return [
        {_local(child.tag): _value(child) for child in item.iterchildren("*", reversed=True) if _is_extension(child)}
        for item in items
    ]


def _is_extension(element: Element) -> bool:
    return _local(element.tag) not in _FEED_ELEMENTS and not any(name in element.tag for name in _FEED_NAMESPACES)


def _parse(body: bytes | str, content_type: str | None, recover: bool) -> Element:
    """Entities are not expanded, and nothing is fetched."""
    text = body if isinstance(body, str) else html_to_unicode(content_type, body.lstrip())[1]
    parser = etree.XMLParser(
        encoding="utf-8",
        recover=recover,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    source = _AMPERSAND.sub(lambda found: found[1] or "&amp;", text).lstrip("\ufeff \t\r\n").encode("utf-8", "replace")
    try:
        root = etree.fromstring(source, parser)
    except etree.XMLSyntaxError as error:
        raise PageSkipped(f"the XML is cut short or malformed: {error.msg.splitlines()[0]}") from None
    if root is None:
        raise PageSkipped("the XML is malformed")
    return root


def _value(element: Element) -> Any:
    children: dict[str, list[Any]] = defaultdict(list)
    for child in element.iterchildren("*"):
        children[_local(child.tag)].append(_value(child))
    fields: dict[str, Any] = {_local(str(name)): value for name, value in element.attrib.items()}
    fields |= {name: values if len(values) > 1 else values[0] for name, values in children.items()}
    text = (element.text or "").strip()
    return fields | ({"value": text} if text else {}) if fields else text


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2]

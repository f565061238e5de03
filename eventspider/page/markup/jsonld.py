"""JSON-LD blocks, mended where sites commonly break them."""

from __future__ import annotations

import html
import json
import re
from typing import Any

from lxml import etree

from eventspider.page.document import Document
from eventspider.page.markup.values import listed
from eventspider.page.markup.vocabulary import OTHER_EVENT_TYPES

_EVENT_TYPE = re.compile(
    r'type(?:"|&quot;)\s{0,9}:\s{0,99}(?:\[[^\]]{0,400}?|(?:"|&quot;)[^"&]{0,60}?)'
    rf'(?:[Ee]vent|{"|".join(sorted(OTHER_EVENT_TYPES))})["&]'
)
_CONTROL = re.compile("[\x00-\x1f\ufeff\ufffe\uffff]")
_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[\da-fA-F]{4})|\\')
_INNER_QUOTE = r'"(?!\s*+(?:[:}\]/]|,\s*+["{\[}\]/]))'
_STRING_OR_JOINT = re.compile(rf'"((?:[^"\\]|\\.|{_INNER_QUOTE})*+)"?|\}}[\s;]*+(?=\{{)|\][\s;]*+(?=\[)')
_QUOTE = re.compile(r'(\\.)|"')


def read_jsonld(document: Document) -> list[Any]:
    """The objects of all blocks if one of them declares an event, since it may refer to the others."""
    blocks = [tag.text for tag in document.root.iter("script") if tag.text and "ld+json" in tag.get("type", "").lower()]
    if not any(map(_EVENT_TYPE.search, blocks)):
        return []
    return [item for block in blocks for item in _parse(block)]


def _parse(block: str) -> list[Any]:
    try:
        return listed(json.loads(block, strict=False))
    except (ValueError, RecursionError):
        return _parse_loosely(block) or _parse_loosely(_mend(block))


def _parse_loosely(block: str) -> list[Any]:
    """With comments and trailing commas. Sound blocks are spared the import, which takes a third of a second."""
    from extruct.jsonld import JsonLdExtractor

    script = etree.Element("script", type="application/ld+json")
    script.text = _CONTROL.sub(lambda found: "\n" if found[0] == "\n" else " ", block)
    try:
        return JsonLdExtractor().extract_items(script)
    except (ValueError, RecursionError, IndexError):
        return []


def _mend(block: str) -> str:
    """Undo escaped and unescaped quotes, wrappers such as CDATA, stray backslashes and objects set side by side."""
    if '"' not in block:
        block = html.unescape(block)
    block = block.replace("<![CDATA[", "").replace("]]>", "")
    start = min((at for at in (block.find("{"), block.find("[")) if at >= 0), default=0)
    block = block[start : max(block.rfind("}"), block.rfind("]")) + 1]
    block = _ESCAPE.sub(lambda found: found[1] or "", block)
    return f"[{_STRING_OR_JOINT.sub(_mend_part, block)}]"


def _mend_part(found: re.Match[str]) -> str:
    """A string with the quotes in it escaped, or a closing bracket with its comma."""
    if found[1] is None:
        return found[0][0] + ","
    return '"' + _QUOTE.sub(lambda inner: inner[1] or '\\"', found[1]) + '"'

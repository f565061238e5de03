"""JSON-LD blocks, repaired if they are broken."""

from __future__ import annotations

import html
import json
import re
from typing import Any

from eventspider.page.document import Document
from eventspider.page.markup.values import listed
from eventspider.page.markup.vocabulary import OTHER_EVENT_TYPES

MAX_REPAIRED_CHARACTERS = 2_000_000
"""On one page. Repairing can take several seconds a megabyte."""
_EVENT_TYPE = re.compile(
    r'type(?:"|&quot;)\s{0,9}:\s{0,99}(?:\[[^\]]{0,400}?|(?:"|&quot;)[^"&]{0,60}?)'
    rf'(?:[Ee]vent|{"|".join(sorted(OTHER_EVENT_TYPES))})["&]'
)
_ZERO_LED_NUMBER = re.compile(r'(?<=":)\s{0,9}(0\d{1,9})(?=\s{0,99}[,}])')
"""A postal code without quotes, which would lose its zero as a number."""


def read_jsonld(document: Document) -> list[Any]:
    """The objects of all blocks if one of them declares an event, since it may refer to the others."""
    blocks = [tag.text for tag in document.tags["script"] if tag.text and "ld+json" in tag.get("type", "").lower()]
    if not any(map(_EVENT_TYPE.search, blocks)):
        return []
    items: list[Any] = []
    budget = MAX_REPAIRED_CHARACTERS
    for block in blocks:
        try:
            items += listed(json.loads(block, strict=False))
        except (ValueError, RecursionError):
            if len(block) <= budget:
                budget -= len(block)
                items += _repair(block)
    return items


def _repair(block: str) -> list[Any]:
    """Nothing past the last closing bracket is read, as a value that was cut off would pass for a whole one."""
    import json_repair

    if '"' not in block:
        block = html.unescape(block)
    block = _ZERO_LED_NUMBER.sub(r'"\1"', block.replace("<![CDATA[", "").replace("]]>", ""))
    start = min((at for at in (block.find("{"), block.find("[")) if at >= 0), default=0)
    end = max(block.rfind("}"), block.rfind("]")) + 1
    try:
        # Outside a list, json-repair keeps only the last of several objects with the same keys.
        return listed(json_repair.loads(f"[{block[start:end]}]", skip_json_loads=True))
    except (ValueError, RecursionError):
        return []

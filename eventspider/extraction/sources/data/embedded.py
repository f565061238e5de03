"""The data in a page's scripts and attributes. Only those that hold a date under a likely key are parsed."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from eventspider.extraction.sources.data.literals import literals
from eventspider.extraction.sources.data.records.encodings import untagged
from eventspider.extraction.sources.data.records.keys import names_a_start
from eventspider.page.document import Document

_DATE = r"""(?:(?:\$D)?20\d\d[-/]?[01]\d|\\*/Date|[12]\d{9}|\d\d?[/.-]\d\d?[/.-]20|\d\d?:\d\d
    |(?:[A-Z][a-z]+,?\ )?(?:[A-Z][a-z]+\.?\ \d\d?[a-z]{0,2},?|\d\d?\.?\ [A-Za-z][a-z]+)\ 20\d\d)"""
_DATE_CALL = r"""(?:new\ Date|moment|dayjs)\(\s*+["'\d]"""
_DATED_VALUE = re.compile(rf""":\s*+(?:\[\s*+)?(?:{_DATE_CALL}|\\*+["']?{_DATE})""", re.VERBOSE)
_ANY_DATE = re.compile(rf"""[",(]{_DATE}""", re.VERBOSE)
_KEY = re.compile(r"""([\w-]+)\\*["']?\s*:""")
_KEY_REACH = 100
_LAST_KEYS = 3
"""How many keys before a date may name it, as in `"start": {"zone": "…", "local": "…"`."""
_ATTRIBUTE = re.compile(r"""=(?:"([\[{][^"]{40,})"|'([\[{][^']{40,})')""")
_ATTRIBUTE_NAME = re.compile(r"[\w:-]+$")
_FLIGHT_CHUNK = "self.__next_f.push("
_ROUTER_CHUNK = ".streamController.enqueue("


def embedded_values(document: Document) -> list[tuple[str, Any]]:
    """The values that may hold events, each with the name that it goes by."""
    values: list[tuple[str, Any]] = []
    flight = []
    for script in document.tags["script"]:
        source, name = script.text or "", script.get("id", "")
        if "ld+json" in script.get("type", "").lower():
            continue
        if source.startswith(_FLIGHT_CHUNK):
            flight.append(source)
        elif name == "__NUXT_DATA__" or script.get("data-nuxt-data"):
            values += [(name, source.strip())] if _ANY_DATE.search(source) else []
        elif _ROUTER_CHUNK in source[:_KEY_REACH]:
            values += [("", _pushed(source, _ROUTER_CHUNK))] if _ANY_DATE.search(source) else []
        elif _has_start(source.replace("\\u0022", '"')) or ("__NUXT__" in source and _ANY_DATE.search(source)):
            values += [(f"{name} {own}", value) for own, value in literals(source, _starts)]
    if flight:
        values += literals("".join(_flight_texts(flight)), _starts)
    if "<astro-island" in document.html:
        values += _island_props(document)
    for found in _ATTRIBUTE.finditer(document.html):
        if _has_start(source := (found[1] or found[2]).replace("&quot;", '"').replace("&#34;", '"')):
            attribute = _ATTRIBUTE_NAME.search(document.html[max(found.start() - _KEY_REACH, 0) : found.start()])
            values += [
                (attribute[0] if attribute else "", value) for _, value in literals(html.unescape(source), _starts)
            ]
    return values


def _each_start(source: str) -> Iterator[int]:
    """The offsets of the dates that stand under a key for a start."""
    for found in _DATED_VALUE.finditer(source):
        keys = _KEY.findall(source, max(found.start() - _KEY_REACH, 0), found.start() + 1)
        if any(map(names_a_start, keys[-_LAST_KEYS:])):
            yield found.start()


def _starts(source: str) -> list[int]:
    return list(_each_start(source))


def _has_start(source: str) -> bool:
    return next(_each_start(source), None) is not None


def _flight_texts(scripts: list[str]) -> Iterator[str]:
    """Next.js streams its data as one text, cut anywhere into strings: `self.__next_f.push([1, "…"])`."""
    for source in scripts:
        chunk = _pushed(source, _FLIGHT_CHUNK)
        if isinstance(chunk, list) and isinstance(text := next(reversed(chunk), None), str):
            yield text


def _pushed(source: str, call: str) -> Any:
    """The JSON that is the argument of the script's `call`."""
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder().raw_decode(source, source.index(call) + len(call))[0]
    return None


def _island_props(document: Document) -> Iterator[tuple[str, Any]]:
    for island in document.root.iter("astro-island"):
        with suppress(ValueError, RecursionError):
            if _ANY_DATE.search(props := island.get("props", "")):
                yield "", untagged(json.loads(props))

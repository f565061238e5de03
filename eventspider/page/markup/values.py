"""Reading values out of JSON-LD, where anything may be a string, an object, a list or a reference."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from math import isfinite
from typing import Any, TypeAlias

from eventspider.page.markup.vocabulary import NOT_GATHERINGS, OTHER_EVENT_TYPES
from eventspider.text.normalize import clean
from eventspider.text.vocabulary import vocabulary

Item: TypeAlias = dict[str, Any]

MAX_VALUE_CHARACTERS = 20_000
_PLACEHOLDERS = frozenset(vocabulary("details")["placeholders"])
_NAMING_KEYS = ("@id", "@type", "@value", "name", "url")
_BREAKING_TAG = re.compile(r"</?(?:p|br|div|li|ul|ol|h\d|tr|td|table|hr|img|figure|blockquote)\b[^<>]*>|\\[nrt]", re.I)
_INLINE_TAG = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|span|font|small|su[bp]|mark|o:p)(?:\s[^<>]*)?/?>|</\w+>|<\w+\s[^<>=]*=[^<>]*>|<!--[^<>]*>",
    re.I,
)
_CODE = re.compile(r"<(style|script)\b[^<]*(?:</\1>)?", re.I)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|\w{2,8});", re.I)
_SURROGATE = re.compile("[\ud800-\udfff]")


def plain(text: str) -> str:
    """`text` without tags and entities, however often they were escaped."""
    text = _SURROGATE.sub("", text[:MAX_VALUE_CHARACTERS])
    for _ in range(3):
        if "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text or "\\" in text:
        text = _INLINE_TAG.sub("", _BREAKING_TAG.sub(" ", _CODE.sub(" ", text))).replace("\\'", "'")
    return clean(text)


def is_placeholder(text: str) -> bool:
    """Whether `text` only says that there is no value, as "N/A" does."""
    return text.lower() in _PLACEHOLDERS


def term(iri: str) -> str:
    """`Event` for `https://schema.org/Event` or `schema:Event`."""
    return iri.strip().rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def types_of(item: Item) -> tuple[str, ...]:
    return tuple(term(name) for name in listed(item.get("@type") or item.get("type")) if isinstance(name, str))


def is_event_type(name: str) -> bool:
    return (name.endswith("Event") or name == "event" or name in OTHER_EVENT_TYPES) and name not in NOT_GATHERINGS


class Graph:
    """All the objects in a page's markup, with `@id` references followed."""

    def __init__(self, roots: list[Any]) -> None:
        self.items = list(_objects(roots))
        self._by_id: dict[str, Item] = {}
        for item in self.items:
            if isinstance(key := item.get("@id"), str) and len(item) > len(self._by_id.get(key, ())):
                self._by_id[key] = item

    def values(self, item: Item, key: str) -> list[Any]:
        return [self._resolve(value) for value in listed(item.get(key))]

    def objects(self, item: Item, key: str) -> list[Item]:
        return [value for value in self.values(item, key) if isinstance(value, dict)]

    def text(self, item: Item, *keys: str, inner: str = "name") -> str | None:
        """The first value of the first of `keys` that has one. An object stands for its property `inner`."""
        for key in keys:
            for value in self.values(item, key):
                if isinstance(value, dict):
                    value = next(iter(listed(value.get("@value") or value.get(inner) or value.get("@id"))), None)
                    if isinstance(value, str) and inner == "name" and value.startswith(("_:", "#", "http")):
                        continue
                if type(value) in (str, int, float) and not is_placeholder(text := plain(str(value))):
                    return text
        return None

    def terms(self, item: Item, key: str) -> set[str]:
        """The members of an enumeration that the property names, in lower case: as text, URL or object."""
        names: list[Any] = []
        for value in self.values(item, key):
            names += (
                [name for part in _NAMING_KEYS for name in listed(value.get(part))]
                if isinstance(value, dict)
                else [value]
            )
        return {"".join(filter(str.isalpha, term(name[:200]).lower())) for name in names if isinstance(name, str)}

    def number(self, item: Item, key: str) -> float | None:
        try:
            number = float(self.text(item, key) or "")
        except ValueError:
            return None
        return number if isfinite(number) else None

    def _resolve(self, value: Any) -> Any:
        if isinstance(value, dict) and len(value) <= 2 and isinstance(key := value.get("@id"), str):
            return self._by_id.get(key, value)
        return value


def _objects(roots: list[Any]) -> Iterator[Item]:
    """Every object at any depth, in document order."""
    stack = roots[::-1]
    while stack:
        value = stack.pop()
        if isinstance(value, dict):
            yield value
            stack.extend(reversed(value.values()))
        elif isinstance(value, list):
            stack.extend(reversed(value))

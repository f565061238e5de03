"""An object's values by the field that they hold, however deeply they are wrapped, and with ids followed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from eventspider.extraction.sources.data.records.keys import (
    NEUTRAL_KINDS,
    WORDS,
    Kinds,
    kinds_after_prefix,
    kinds_of,
    meaning_of,
    meanings_for,
)
from eventspider.page.markup.values import Item, is_placeholder, plain
from eventspider.text.normalize import letters

Scalar: TypeAlias = str | int | float | bool

_DEEPEST_FIELD = 4
_MOST_VALUES = 500
_FIRST_COUNTS = frozenset({"place", "address", "image", "host", "repeat"})
"""The kinds of list whose first item stands for all."""
_REFERENCE_KEYS = frozenset({"__ref", "_ref", "$ref", "id", "type", "__typename", "_type", "generated", "typename"})
_OWN_ID_KEYS = ("id", "Id", "ID", "_id", "uuid")
_ID_LIKE = re.compile(r"(?=\D*\d)[\w:$-]{8,}|\d+|\$\w+")
"""Also what React writes for a value that stands elsewhere, or is undefined."""


class Value(NamedTuple):
    value: Scalar
    kinds: Kinds
    """Of all the keys on the way to it."""
    within: tuple[Item, ...]
    """The objects on the way to it, without the outermost."""
    is_prefixed: bool = False
    """Whether its key starts with words that are not known."""


class Index:
    """The places and the events in some data, by their ids."""

    def __init__(self) -> None:
        self._by_id: dict[tuple[str, str], Item] = {}

    def add(self, item: Item, key: str, collection: str) -> None:
        """`key` is the item's own in its parent, and `collection` the nearest key above that names a kind of thing."""
        if ":" in key:  # a GraphQL cache, as in `Venue:12`
            self._by_id["", key] = item
        type_name = item.get("__typename") or item.get("_type") or item.get("type")
        kinds = (kinds_of(type_name) if isinstance(type_name, str) else None) or kinds_of(collection) or frozenset()
        ids = [str(item[name]) for name in _OWN_ID_KEYS if isinstance(item.get(name), str | int)]
        if "occurrence" not in kinds and (kind := _referable(kinds)):
            ids += [str(value) for name, value in item.items() if _is_id_of(kind, name, value)]
            for one in ids if key == collection else [*ids, key]:
                if _fullness(item) > _fullness(self._by_id.get((kind, one), {})):
                    self._by_id[kind, one] = item

    def follow(self, value: Any, kinds: Kinds) -> Item | None:
        """What `value` refers to, under keys of these `kinds`."""
        if isinstance(value, dict):
            if not _REFERENCE_KEYS.issuperset(value):
                return None
            value = next((value[key] for key in ("__ref", "_ref", "$ref", "id") if key in value), None)
        if type(value) not in (str, int):
            return None
        return self._by_id.get(("", str(value))) or self._by_id.get((_referable(kinds - {"id"}) or "", str(value)))


def _referable(kinds: Kinds) -> str | None:
    meaning = meaning_of(kinds)
    return next(iter(meaning)) if meaning in ({"place"}, {"room"}, {"event"}) else None


def _fullness(item: Item) -> tuple[bool, int]:
    """Of the objects with one id, that with a name is the thing itself. The others refer to it."""
    return any(kinds and kinds & {"name", "title"} for kinds in map(kinds_of, item)), len(item)


def _is_id_of(kind: str, key: str, value: Any) -> bool:
    kinds = kinds_of(key)
    return bool(kinds and "id" in kinds and _referable(kinds - {"id"}) == kind and isinstance(value, str | int))


class Fields:
    """The values of one object. `kinds` are those of the key that it stands under, where that matters."""

    def __init__(self, item: Item, index: Index, kinds: Kinds = frozenset()) -> None:
        self.item = item
        self._index = index
        self._values: dict[Kinds, list[Value]] = defaultdict(list)
        self._count = 0
        level: list[tuple[Item, Kinds, tuple[Item, ...]]] = [(item, kinds, ())]
        for _ in range(_DEEPEST_FIELD + 1):
            level = [inner for outer in level for inner in self._read(*outer)]

    def _read(
        self, item: Item, outer: Kinds, within: tuple[Item, ...]
    ) -> Iterator[tuple[Item, Kinds, tuple[Item, ...]]]:
        """Note the item's plain values, and give the objects in it."""
        for key, value in item.items():
            own = kinds_of(key)
            if is_prefixed := own is None and isinstance(value, str | int):
                own = kinds_after_prefix(key)
            if own is None or self._count > _MOST_VALUES:
                continue
            kinds = outer | own
            if isinstance(value, list):
                value = _as_one(value, own)
            if value is None or value == "":
                continue
            self._count += 1
            referred = self._index.follow(value, kinds)
            if referred is not None and referred is not item and referred is not self.item:
                yield referred, kinds - {"id"}, (*within, referred)
            elif isinstance(value, dict):
                yield value, kinds, (*within, value)
            elif isinstance(value, str | int | float):
                self._values[meaning_of(kinds)].append(Value(value, kinds, within, is_prefixed))

    def values(self, field: str) -> list[Value]:
        """The best keys' first, and among those the outermost. Keys with a prefix count only if there are no others."""
        values = [value for meaning in meanings_for(field) for value in self._values.get(meaning, ())]
        return [value for value in values if not value.is_prefixed] or values

    def strings(self, field: str) -> list[str]:
        """As they are written."""
        return [found.value.strip() for found in self.values(field) if isinstance(found.value, str)]

    def texts(self, field: str) -> Iterator[str]:
        """As plain text, without placeholders."""
        texts = (plain(str(found.value)) for found in self.values(field) if not isinstance(found.value, bool))
        return (text for text in texts if not is_placeholder(text))

    def text(self, field: str) -> str | None:
        return next(self.texts(field), None)

    def name(self, field: str) -> str | None:
        """The first text that is neither an id nor a link."""
        texts = (text for text in self.texts(field) if not _ID_LIKE.fullmatch(text))
        return next((text for text in texts if not text.startswith(("http:", "https:", "/"))), None)

    def is_set(self, field: str) -> bool:
        """Whether a flag says yes."""
        return any(str(found.value).lower() in WORDS["values"]["yes"] for found in self.values(field)[:1])

    def says(self, field: str, meaning: str) -> bool:
        """Whether one of the field's values has a word that `[values]` lists under `meaning`."""
        return any(word in letters(text[:80]) for text in self.strings(field) for word in WORDS["values"][meaning])


def _as_one(items: list[Any], kinds: Kinds) -> Any:
    """The one value that a list stands for. None for a list of several things, such as dates or events."""
    if items and all(isinstance(item, str) for item in items) and not kinds.isdisjoint(("address", "weekdays")):
        return ", ".join(filter(None, items))
    is_wrapped = len(items) == 1 and not kinds <= NEUTRAL_KINDS | {"date"}
    return items[0] if items and (is_wrapped or kinds & _FIRST_COUNTS) else None

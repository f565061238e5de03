"""The ways in which JSON is packed, and the plain objects and arrays that they stand for."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from eventspider.extraction.sources.data.records.keys import kinds_of, names_a_start

_WRAPPER_TYPES = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")
_DATE_TYPES = ("Date", "D")
_KEY_POSITION = re.compile(r"_\d{1,9}")
_ENVELOPES = ("attributes", "fields", "data", "relationships")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2})?")


def unpacked(value: Any) -> Any:
    """`value` without its outermost packing, if it has any."""
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.startswith(('{"', '[{"', '[["')):
            return unpacked(json.loads(value, strict=False))
        if isinstance(value, list) and _is_flattened(value):
            return _revived(0, value, {})
    if isinstance(value, list) and _is_table(value):
        return [dict(zip(value[0], row, strict=False)) for row in value[1:]]
    if isinstance(value, dict):
        if _is_translations(value):
            return value.get("en") or next(iter(value.values()))
        _open_envelopes(value)
    return value


def _is_flattened(table: list[Any]) -> bool:
    """Nuxt, SvelteKit and React Router write all values in one array. Objects hold the positions of their members."""
    root = table[0] if len(table) > 1 else None
    if isinstance(root, list):
        return len(root) == 2 and root[0] in _WRAPPER_TYPES and root[1] == 1
    if not isinstance(root, dict) or not all(type(member) is int and member < len(table) for member in root.values()):
        return False
    return any(isinstance(entry, str) for entry in table)


def _revived(position: Any, table: list[Any], done: dict[int, Any]) -> Any:
    if type(position) is not int or not 0 <= position < len(table):
        return None
    if position in done:
        return done[position]
    entry = table[position]
    if isinstance(entry, dict):
        done[position] = {}
        done[position].update({_key(key, table): _revived(member, table, done) for key, member in entry.items()})
    elif isinstance(entry, list) and len(entry) == 2 and entry[0] in _DATE_TYPES:
        done[position] = entry[1]
    elif isinstance(entry, list) and len(entry) == 2 and entry[0] in _WRAPPER_TYPES:
        done[position] = _revived(entry[1], table, done)
    elif isinstance(entry, list):
        done[position] = []
        done[position] += [_revived(member, table, done) for member in entry]
    return done.get(position, entry)


def _key(key: str, table: list[Any]) -> str:
    """React Router gives a key by its position too."""
    name = table[int(key[1:])] if _KEY_POSITION.fullmatch(key) and int(key[1:]) < len(table) else key
    return name if isinstance(name, str) else key


def _is_table(rows: list[Any]) -> bool:
    """Whether these are a spreadsheet's rows, under one with the names of the columns."""
    if len(rows) < 2 or not all(isinstance(row, list) for row in rows):
        return False
    return all(isinstance(name, str) for name in rows[0]) and any(map(names_a_start, rows[0]))


def _is_translations(item: dict[str, Any]) -> bool:
    """Whether it is one text by language. `id` and `to` are no languages."""
    is_by_language = all(_LANGUAGE.fullmatch(key) and isinstance(text, str) for key, text in item.items())
    return is_by_language and any(kinds_of(key) is None for key in item)


def _open_envelopes(item: dict[str, Any]) -> None:
    """JSON:API and many content systems keep an object's id and type apart from its fields."""
    if "id" in item and "type" in item:
        for name in _ENVELOPES:
            if isinstance(inner := item.get(name), dict) and item.keys().isdisjoint(inner):
                item.update(item.pop(name))


def untagged(value: Any) -> Any:
    """Astro writes each value as a pair of a type's number and the value."""
    if isinstance(value, dict):
        return {key: untagged(inner) for key, inner in value.items()}
    if isinstance(value, list) and len(value) == 2 and type(value[0]) is int:
        return [untagged(inner) for inner in value[1]] if isinstance(value[1], list) else untagged(value[1])
    return value

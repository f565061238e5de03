"""The words that eventspider knows: a folder for each language, with a TOML file for each topic.

A folder is named by its ISO 639-1 code. `common` holds what belongs to no one language, and says what each key is for.
A language may leave out any file or key.
"""

from __future__ import annotations

import tomllib
from functools import cache
from importlib import resources
from typing import Any

COMMON = "common"


@cache
def by_language(topic: str) -> dict[str, dict[str, Any]]:
    """Each language's file on `topic`: `COMMON` first, then English, then the others in alphabetical order."""
    files = {folder.name: folder / f"{topic}.toml" for folder in resources.files(__name__).iterdir()}
    languages = sorted(files, key=lambda name: (name != COMMON, name != "en", name))
    return {name: tomllib.loads(files[name].read_text("utf-8")) for name in languages if files[name].is_file()}


@cache
def vocabulary(topic: str) -> dict[str, Any]:
    """All languages' files on `topic` as one: lists are joined, and tables merged. Callers must not change it."""
    merged: dict[str, Any] = {}
    for table in by_language(topic).values():
        _merge(table, merged)
    return merged


def _merge(table: dict[str, Any], merged: dict[str, Any]) -> None:
    for key, value in table.items():
        if isinstance(value, dict):
            _merge(value, merged.setdefault(key, {}))
        elif isinstance(value, list):
            merged[key] = list(dict.fromkeys([*merged.get(key, ()), *value]))
        else:
            merged.setdefault(key, value)

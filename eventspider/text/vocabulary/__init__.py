"""The words that eventspider knows: a folder for each language, with a TOML file for each topic.

A folder is named by its ISO 639-1 code. `common` holds what belongs to no one language, and says what each key is for.
A language may leave out any file or key.
"""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

COMMON = "common"


@cache
def by_language(topic: str) -> dict[str, dict[str, Any]]:
    """Each language's file on `topic`: `COMMON` first, then English, then the others in alphabetical order."""
    files = {folder.name: folder / f"{topic}.toml" for folder in _folders()}
    return {language: tomllib.loads(file.read_text("utf-8")) for language, file in files.items() if file.is_file()}


@cache
def vocabulary(topic: str) -> dict[str, Any]:
    """All languages' files on `topic` as one: lists are joined, and tables merged. Callers must not change it."""
    merged: dict[str, Any] = {}
    for table in by_language(topic).values():
        _merge(table, merged)
    return merged


@cache
def _folders() -> list[Any]:
    root: Any = Path(__file__).parent
    if not root.is_dir():  # in a zipped egg
        from importlib import resources  # slow to import

        root = resources.files(__name__)
    return sorted(root.iterdir(), key=lambda folder: (folder.name != COMMON, folder.name != "en", folder.name))


def _merge(table: dict[str, Any], merged: dict[str, Any]) -> None:
    for key, value in table.items():
        if isinstance(value, dict):
            _merge(value, merged.setdefault(key, {}))
        elif isinstance(value, list):
            merged[key] = list(dict.fromkeys([*merged.get(key, ()), *value]))
        else:
            merged.setdefault(key, value)

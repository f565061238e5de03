"""Telling whether the code or the models have changed."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from hashlib import blake2b
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path


def reader_version(models: str | None) -> str:
    """A digest of eventspider's files, those in the folder `models`, and the versions of Python and its packages."""
    packages = sorted(path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    digest = blake2b(f"{sys.version} {packages}".encode(), digest_size=12)
    folders = [resources.files("eventspider"), resources.files("eventspider.models")]
    for folder in [*folders, Path(models)] if models else folders:
        for file in _files(folder):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _files(folder: Traversable) -> Iterator[Traversable]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_file():
            yield entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _files(entry)

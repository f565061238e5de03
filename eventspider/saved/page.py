"""A page or a feed, as a saved file has it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True, slots=True)
class SourcePage:
    name: str
    """The file's path, or an archived page's URL."""
    body: bytes
    url: str | None = None
    fetched_at: datetime | None = None
    complete: bool = True
    """False if the archive's crawler kept only the page's beginning."""
    content_type: str | None = None
    is_gone: bool = False
    """Whether the archive has it as 404, 410 or a redirect."""

    @property
    def address(self) -> str:
        """The page's URL, or else its file's."""
        return self.url or Path(self.name).absolute().as_uri()

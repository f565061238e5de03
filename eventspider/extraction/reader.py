"""From a page to its result."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from eventspider.extraction.options import Options
from eventspider.items import PageResult
from eventspider.limits import PageSkipped
from eventspider.page.document import Document

if TYPE_CHECKING:
    from eventspider.extraction.picks import Pick


@dataclass(slots=True)
class Reading:
    """A page's result, with what wrappers are learned from."""

    result: PageResult
    document: Document | None = None
    """None if the page was skipped."""
    picks: list[Pick] = field(default_factory=list)
    """What the models chose."""


def read_html(
    html: str | bytes, url: str | None = None, fetched_at: datetime | None = None, options: Options | None = None
) -> Reading:
    """Parse and read a page. One that cannot be read comes back as skipped."""
    try:
        return read(Document(html, url, fetched_at), options or Options())
    except PageSkipped as reason:
        return Reading(PageResult(skipped=str(reason)))


def read(document: Document, options: Options) -> Reading:
    """Read a page by its markup and the models. Raises `PageSkipped`."""
    return Reading(PageResult(title=document.head_title or None), document)

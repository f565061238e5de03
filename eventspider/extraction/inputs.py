"""What `read` is given: a response, and all else that is known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from eventspider.extraction.options import Options
from eventspider.extraction.sources.wrapper import SiteWrapper, WrapperChecks
from eventspider.page.home import Home
from eventspider.records import Json


@dataclass(frozen=True, slots=True)
class RawResponse:
    """A page or a feed, as it was fetched."""

    body: bytes | str
    url: str | None = None
    fetched_at: datetime | None = None
    """By default, now."""
    content_type: str | None = None


@dataclass(frozen=True, slots=True)
class Context:
    options: Options = field(default_factory=Options)
    wrappers: Sequence[SiteWrapper] = ()
    """Those of the page's site, in the order in which to try them."""
    checks: WrapperChecks = field(default_factory=WrapperChecks)
    """Share one among the pages of a crawl, so that it sees a wrapper's pages one after another."""
    home: Home = field(default_factory=Home)
    """For a feed, what the page that led to it says of its site."""
    saved_prediction: Json | None = None
    """A `ParsedPage.packed_prediction` for the same body, URL and options, which may spare running the models."""

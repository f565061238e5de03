"""Candidates from data: JSON, XML or RSS as a response, and a page's embedded JSON and "add to calendar" links."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.data.candidates import to_candidates
from eventspider.extraction.sources.data.records.search import find_records
from eventspider.extraction.sources.data.rss import is_whole, rss_records
from eventspider.extraction.sources.data.xml import load_xml
from eventspider.extraction.sources.feed import Feed
from eventspider.page.bodies import load_json


def read_data(
    kind: Literal["json", "xml", "rss"], body: bytes | str, content_type: str | None, page: ParsedPage
) -> Feed:
    """A response that is data alone. Raises `PageSkipped`."""
    if kind == "rss":
        records = rss_records(body, content_type, page)
    else:
        value = load_json(body, content_type) if kind == "json" else load_xml(body, content_type)
        records = find_records([(page.document.url or "", value)], page.document, page.hints)
    left_out: Counter[str] = Counter()
    candidates = to_candidates(records, kind, page, None, left_out)
    return Feed(candidates, dict(left_out), kind != "rss" or is_whole(body))

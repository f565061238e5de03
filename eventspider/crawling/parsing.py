"""A response's events and links. This part runs in the reading process."""

from __future__ import annotations

from dataclasses import dataclass, field

from eventspider.crawling.browser.detection import waits_for_scripts
from eventspider.crawling.frontier.anchors import Anchor, find_anchors
from eventspider.items import PageResult
from eventspider.records import PageRecord
from eventspider.site.recording import ReadTask, read_for_store

_MAX_TITLE_LENGTH = 300


@dataclass(slots=True)
class ParsedResponse:
    result: PageResult
    record: PageRecord | None = None
    """None if the response was skipped."""
    is_page: bool = False
    """False for a feed."""
    head_title: str = ""
    anchors: list[Anchor] = field(default_factory=list)
    waits_for_scripts: bool = False
    """Whether it has no events, and looks as if scripts would fill it."""
    is_announced: bool = False
    """Whether the spider middleware has passed it on."""


def parse_response(task: ReadTask) -> ParsedResponse:
    reading = read_for_store(task)
    parsed = ParsedResponse(reading.result, None if reading.result.skipped else reading.record)
    if document := reading.document:
        parsed.is_page = True
        parsed.head_title = document.head_title[:_MAX_TITLE_LENGTH]
        parsed.anchors = list(find_anchors(document))
        parsed.waits_for_scripts = not reading.result.events and waits_for_scripts(document)
    return parsed

"""What a crawl learns from a response. This part runs in the reading process."""

from __future__ import annotations

from dataclasses import dataclass, field

from eventspider.crawling.anchors import Anchor, find_anchors
from eventspider.crawling.shells import waits_for_scripts
from eventspider.items import PageResult
from eventspider.records import PageRecord
from eventspider.site.recording import Task, read


@dataclass(slots=True)
class Outcome:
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


def read_response(task: Task) -> Outcome:
    reading = read(task)
    outcome = Outcome(reading.result, None if reading.result.skipped else reading.record)
    if document := reading.document:
        outcome.is_page = True
        outcome.head_title = document.head_title[:300]
        outcome.anchors = list(find_anchors(document))
        outcome.waits_for_scripts = not reading.result.events and waits_for_scripts(document)
    return outcome

"""Teaching: from the example events of a page to a wrapper that reads all their like."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from eventspider.extraction.parsed import ParsedPage
from eventspider.site.examples import Example
from eventspider.site.teaching.complete import wrapper_for_all
from eventspider.site.teaching.locate import NotOnPage, TaughtPage
from eventspider.site.teaching.partial import Generaliser
from eventspider.site.wrappers.siblings import models_mistakes
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.text.urls import url_shape

__all__ = ["NotOnPage", "propose_wrappers"]

CONFIDENCE = {"user": 0.97, "teacher": 0.93}
"""Of taught events. Not calibrated: they rank above other readings, and the user's above the teacher's."""


def propose_wrappers(page: ParsedPage, example: Example) -> Iterator[Wrapper]:
    """Wrappers that each read the example's events on its page, the likeliest first. There is at least one.

    Raises `NotOnPage` and `PageSkipped`. Some may give the same events.
    """
    blank = Wrapper(
        site=example.site,
        kind="multi",
        urls=url_shape(example.url),
        rules={},
        template=page.template,
        confidence=CONFIDENCE[example.author],
        confirmed=page.document.fetched_at.timestamp(),
        page=example.url,
        author=example.author,
        excluded=example.not_events,
    )
    if not example.events:
        return iter([blank if example.not_events else replace(blank, kind="none")])
    taught = TaughtPage(page, example.events)
    wrappers = [wrapper_for_all(taught, blank)] if example.is_complete else Generaliser(taught, blank).wrappers()
    return (_with_mistakes(wrapper, page) for wrapper in wrappers)


def _with_mistakes(wrapper: Wrapper, page: ParsedPage) -> Wrapper:
    taught = wrapper.find(page) or []
    example = next((candidate for candidate in taught if candidate.is_pinned), None)
    return replace(wrapper, mistakes=models_mistakes(example, taught, page)) if example else wrapper

"""One crawl's teacher: its budgets, its stats, and when to give up on it."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable

from eventspider.page.document import Document
from eventspider.site.teacher.answers import Taught
from eventspider.site.teacher.client import ChatClient, RequestFailed
from eventspider.site.teacher.config import TeacherConfig
from eventspider.site.teacher.prompt import SCHEMA, messages_about
from eventspider.terminal import harmless

logger = logging.getLogger(__name__)

MOST_FAILURES = 3
MOST_USELESS = 10
"""So many failed requests, or useless answers, in a row end a crawl's questions."""
_STATS = ("requests", "failed", "useless", "examples", "refused_events", "prompt_tokens", "completion_tokens")


class Teacher:
    def __init__(self, config: TeacherConfig, goes_on: Callable[[], bool]) -> None:
        self._config, self._goes_on = config, goes_on
        self._client = ChatClient(config)
        self._requests: Counter[str] = Counter()
        self._failures = self._useless = 0
        self.counts = Counter(dict.fromkeys(_STATS, 0))

    def may_ask(self, site: str) -> bool:
        return (
            self._requests[site] < self._config.site_requests
            and self._requests.total() < self._config.crawl_requests
            and self._failures < MOST_FAILURES
            and self._useless < MOST_USELESS
            and self._goes_on()
        )

    def is_cut(self, document: Document) -> bool:
        """Whether the teacher sees only the start of the page."""
        return len(document.layout.text) > self._config.max_characters

    def ask(self, site: str, document: Document) -> str | None:
        """The text of the answer, which is empty if that was cut off. None if the request failed."""
        self._requests[site] += 1
        self.counts["requests"] += 1
        try:
            completion = self._client.complete(messages_about(document, self._config.max_characters), SCHEMA)
        except RequestFailed as failure:
            self._failures += 1
            self.counts["failed"] += 1
            logger.warning("%s", harmless(f"The teacher did not answer about {document.url}: {failure}"))
            if self._failures == MOST_FAILURES:
                logger.warning("The teacher is not asked again in this crawl: %d requests failed", MOST_FAILURES)
            return None
        self._failures = 0
        self.counts.update(prompt_tokens=completion.prompt_tokens, completion_tokens=completion.completion_tokens)
        return "" if completion.is_cut_off else completion.text

    def note(self, taught: Taught | None) -> None:
        """Count what came of the latest answer."""
        self._useless = 0 if taught else self._useless + 1
        self.counts.update({"examples": 1, "refused_events": taught.refused} if taught else {"useless": 1})
        if self._useless == MOST_USELESS:
            logger.warning("The teacher is not asked again in this crawl: %d answers were useless", MOST_USELESS)

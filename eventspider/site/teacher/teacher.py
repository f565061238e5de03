"""One crawl's teacher: its budgets, its stats, and when to give up on it."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable

from eventspider.page.document import Document
from eventspider.site.teacher.answers import Taught
from eventspider.site.teacher.client import ChatClient, OptionsRefused, PageRefused, RequestFailed
from eventspider.site.teacher.config import TeacherConfig
from eventspider.site.teacher.prompt import SCHEMA, messages_about
from eventspider.terminal import harmless

logger = logging.getLogger(__name__)

MOST_FAILURES = 3
MOST_SETBACKS = 10
"""A crawl's questions end after so many failures of the endpoint in a row, or questions that came to nothing."""
_STATS = (
    "requests",
    "failed",
    "useless",
    "answers",
    "examples",
    "refused_events",
    "prompt_tokens",
    "completion_tokens",
)


class Teacher:
    def __init__(self, config: TeacherConfig, goes_on: Callable[[], bool]) -> None:
        self._config, self._goes_on = config, goes_on
        self._client = ChatClient(config)
        self._requests: Counter[str] = Counter()
        self._failures = self._setbacks = 0
        self.counts = Counter(dict.fromkeys(_STATS, 0))

    def may_ask(self, site: str) -> bool:
        return (
            self._requests[site] < self._config.site_requests
            and self._requests.total() < self._config.crawl_requests
            and not self._is_given_up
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
            self.counts["failed"] += 1
            if isinstance(failure, OptionsRefused) and self.may_ask(site):
                return self.ask(site, document)
            logger.warning("%s", harmless(f"The teacher did not answer about {document.url}: {failure}"))
            self._failures += not isinstance(failure, PageRefused)
            self._note_setback()
            return None
        self._failures = 0
        self.counts.update(prompt_tokens=completion.prompt_tokens, completion_tokens=completion.completion_tokens)
        return "" if completion.is_cut_off else completion.text

    def note(self, taught: Taught | None) -> None:
        """Count what came of the latest answer."""
        if taught:
            self._setbacks = 0
            self.counts.update(answers=1, refused_events=taught.refused)
        else:
            self.counts["useless"] += 1
            self._note_setback()

    @property
    def _is_given_up(self) -> bool:
        return self._failures >= MOST_FAILURES or self._setbacks >= MOST_SETBACKS

    def _note_setback(self) -> None:
        self._setbacks += 1
        if self._is_given_up:
            logger.warning("The teacher is not asked again in this crawl: %d questions came to nothing", self._setbacks)

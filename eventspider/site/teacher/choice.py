"""Which of a site's pages to ask about: the one whose answer is likely to put the most events right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from eventspider.extraction.parsed import ParsedPage
from eventspider.items import Event
from eventspider.page.template import similarity
from eventspider.records import PageRecord, id_of
from eventspider.site.examples import example_id
from eventspider.site.teacher.questions import Question
from eventspider.site.wrappers.wrapper import SAME_TEMPLATE
from eventspider.text.urls import url_shape

LEAST_DOUBT = 0.02
"""A page is not worth a request if fewer of its events than this are expected to be wrong or missing."""
REST_SECONDS = 7 * 24 * 3600
"""How long a page that has changed since its answer waits for the next question."""

_LEAST_ERROR = {"model": 0.15, "pattern": 0.25, "wrapper": 0.25, "taught": 0.15}
"""By method, how often even a confident event is wrong. What a site states as data is taken to be right."""
_ODD_ERROR = 0.25
_EARLIEST_USUAL_TIME = "06:00"
"""How often an event is wrong that has no place, or that starts before this time."""
_MISSING_WORTH = 0.35
"""What it is worth to find a missing event, against putting a listed one right."""
_ANSWER_WEIGHT = 0.4
"""What an answer about another page of the template counts for, against the page's own confidence."""
_SHARED_GAIN = 0.3
"""The share of the doubt on a template's other pages that the first answer about it is expected to remove."""
_EVENTS_PER_DAY = 0.2
_MOST_DAYS = 20
"""How many events a page is taken to hide for each further day that it names, and up to how many days."""
_MOST_EXAMINED = 40
"""Of a site's pages without events, in one crawl: each must be read again."""
_SETBACK_FACTOR = 0.5
"""A page goes down the order with each question about it that came to nothing."""


@dataclass(frozen=True, slots=True)
class ListedPage:
    record: PageRecord
    events: list[Event]

    @property
    def url(self) -> str:
        return self.record.url

    @property
    def method(self) -> str:
        return self.events[0].method if self.events else ""


def chance_and_size(page: ParsedPage) -> tuple[float, float]:
    """For a page that gave no events: the probability that it has some, and how many it would have."""
    days = len({mention.day for mention in page.facts.mentions} - {None})
    return (page.prediction.event_page, 1 + _EVENTS_PER_DAY * (min(days, _MOST_DAYS) - 1)) if days else (0, 0)


class PageChoice:
    """Gives each page at most once. It sees the answers in `questions` as they come in."""

    def __init__(
        self,
        pages: Sequence[ListedPage],
        questions: Mapping[str, Question],
        examine: Callable[[str], tuple[float, float] | None],
    ) -> None:
        """`examine` gives a URL's `chance_and_size`, or None if there is no copy of it."""
        self._questions = questions
        self._templates = _by_template([page.record for page in pages])
        self._taken: set[str] = set()
        self._examined: dict[str, tuple[float, float]] = {}
        for page in self._without_events(pages):
            if len(self._examined) < _MOST_EXAMINED and (found := examine(page.url)):
                self._examined[page.url] = found

    def take(self, pages: Sequence[ListedPage]) -> ListedPage | None:
        """The best of the pages as they are now read; None if none is worth a request."""
        by_url = {page.url: page for page in pages}
        ranked: list[tuple[float, str]] = []
        for urls in self._templates:
            answers = [one for url in urls if (one := self._questions.get(url)) and one.is_answered]
            due = [by_url[url] for url in urls if url in by_url and self._is_due(by_url[url])]
            doubts = {page.url: self._doubt(page, answers) for page in due}
            is_new = not any(answer.outcome == "events" for answer in answers)
            shared = _SHARED_GAIN * is_new * sum(doubts[page.url] for page in due if page.events)
            for url, doubt in doubts.items():
                gain = doubt + shared * bool(by_url[url].events)
                if gain >= LEAST_DOUBT:
                    setbacks = self._questions[url].setbacks if url in self._questions else 0
                    ranked.append((gain * _SETBACK_FACTOR**setbacks, url))
        if not ranked:
            return None
        _, url = max(ranked)
        self._taken.add(url)
        return by_url[url]

    def _without_events(self, pages: Sequence[ListedPage]) -> list[ListedPage]:
        """First those whose template has events on other pages, in an order that differs from night to night."""
        with_events = {page.url for page in pages if page.events}
        shares: dict[str, float] = {}
        for urls in self._templates:
            shares |= dict.fromkeys(urls, len(with_events.intersection(urls)) / len(urls))
        due = [page for page in pages if not page.events and self._is_due(page)]
        return sorted(due, key=lambda page: (-shares[page.url], id_of(page.url, str(page.record.fetched_at))))

    def _is_due(self, page: ListedPage) -> bool:
        """Whether it may be asked about, if its text has changed. It need not rest if its answer no longer fits."""
        if page.url in self._taken:
            return False
        question = self._questions.get(page.url)
        if question is None or question.outcome == "failed":
            return True
        has_rested = page.record.fetched_at.timestamp() - question.asked >= REST_SECONDS
        if question.outcome == "empty":
            return not _is_read_as_answered(page) and (has_rested or bool(page.events))
        return has_rested or (question.outcome == "events" and not _is_read_as_answered(page))

    def _doubt(self, page: ListedPage, answers: list[Question]) -> float:
        """How many of the page's events are expected to be wrong or missing."""
        own = self._questions.get(page.url)
        if own and own.outcome == "events" and _is_read_as_answered(page):
            return sum(own.rules_error if event.method == "taught" else _error_of(event) for event in page.events)
        if page.events:
            chance, size = fmean(map(_error_of, page.events)), float(len(page.events))
        else:
            chance, size = self._examined.get(page.url, (0, 0))
            size *= _MISSING_WORTH
        errors = [answer.error for answer in answers if answer.method == page.method and answer is not own]
        return size * (chance + _ANSWER_WEIGHT * sum(errors)) / (1 + _ANSWER_WEIGHT * len(errors))


def _is_read_as_answered(page: ListedPage) -> bool:
    return page.record.wrapper == example_id(page.url, "teacher")


def _error_of(event: Event) -> float:
    """The probability that the event is wrong."""
    is_odd = not event.place_name or "" < event.start_time < _EARLIEST_USUAL_TIME
    return max(1 - event.confidence, _LEAST_ERROR.get(event.method, 0), _ODD_ERROR * is_odd)


def _by_template(records: Sequence[PageRecord]) -> list[list[str]]:
    """The pages' URLs, in groups that share a URL shape and a template."""
    by_shape: dict[tuple[str, ...], dict[int, list[str]]] = defaultdict(dict)
    for record in sorted(records, key=lambda record: record.url):
        groups, template = by_shape[url_shape(record.url)], int(record.template or "0", 16)
        first = next((known for known in groups if similarity(known, template) >= SAME_TEMPLATE), template)
        groups.setdefault(first, []).append(record.url)
    return [urls for groups in by_shape.values() for urls in groups.values()]

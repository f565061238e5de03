"""Asking a teacher about a store's doubtful pages, and putting its answers into effect."""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from eventspider.errors import EventspiderError
from eventspider.extraction.options import Options
from eventspider.items import Event
from eventspider.records import PageCopy
from eventspider.rereading import read_copy, reread_site
from eventspider.site.examples import example_id
from eventspider.site.recording import parse_copy
from eventspider.site.teacher.answers import AnswerTask, Taught, taught_by
from eventspider.site.teacher.choice import ListedPage, PageChoice, chance_and_size
from eventspider.site.teacher.config import TeacherConfig
from eventspider.site.teacher.prompt import EMPTY_ANSWER, parse_answer
from eventspider.site.teacher.questions import Question, text_digest
from eventspider.site.wrappers.wrapper import in_use
from eventspider.storage import Store
from eventspider.storage.sites.questions import load_questions, save_question
from eventspider.terminal import harmless
from eventspider.worker import Worker

if TYPE_CHECKING:
    from eventspider.site.teacher.teacher import Teacher

logger = logging.getLogger(__name__)

_FITTING_SECONDS = 60.0
"""How long it may take to make a wrapper from one answer."""
_UNUSED_SECONDS = 60 * 24 * 3600
"""How long the teacher's example is kept when it reads no page."""


def ask_teacher(
    store: Store,
    sites: Iterable[str],
    options: Options,
    config: TeacherConfig | None,
    goes_on: Callable[[], bool] = lambda: True,
) -> Counter[str]:
    """Ask within the budgets of one crawl, for as long as `goes_on`. Gives the stats by name; the caller consolidates.

    It blocks, and raises `EventspiderError` if the store or the models cannot be used. Without a `config`, it only
    drops the teacher's outdated examples.
    """
    store.upgrade()
    asked = {site: len(load_questions(store.backend, site)) for site in sorted(filter(None, sites))}
    for site in filter(asked.get, asked):
        _end_empty_answers(store, site, options)
        _drop_unused_examples(store, site)
    if config is None:
        return Counter()
    from eventspider.site.teacher.teacher import Teacher  # needs the extra

    teacher = Teacher(config, goes_on)
    with closing(Worker(taught_by, _FITTING_SECONDS)) as worker:
        for site in sorted(asked, key=asked.__getitem__):  # so that each site gets its turn on some night
            if teacher.may_ask(site):
                _SiteQuestions(store, site, options, teacher, worker).ask_all()
    return teacher.counts


def _end_empty_answers(store: Store, site: str, options: Options) -> None:
    """An empty answer holds until its page changes and is read to have an event that the teacher has not denied."""
    stored = store.wrappers(site)
    wrappers = in_use(stored.values())
    silencing = {one.page: one for one in wrappers if one.author == "teacher" and one.kind == "none"}
    questions = load_questions(store.backend, site)
    for copy in store.copies(site, silencing.keys() & questions.keys()):
        wrapper, question = silencing[copy.url], questions[copy.url]
        with _page_errors_logged(copy.url):
            if text_digest(parse_copy(copy, options)) == question.digest:
                continue
            record = read_copy(copy, [values for key, values in stored.items() if key != wrapper.id], options)
            if any(event.id not in question.denied for event in record.events):
                store.drop_example(wrapper.id)
                store.write([record])


def _drop_unused_examples(store: Store, site: str) -> None:
    """Every page is tried against every wrapper, so the teacher's must not pile up."""
    records = list(store.pages(site))
    latest = max((record.fetched_at.timestamp() for record in records), default=0)
    since = latest - _UNUSED_SECONDS
    used = {record.wrapper for record in records if record.fetched_at.timestamp() >= since}
    for wrapper in in_use(store.wrappers(site).values()):
        if wrapper.author == "teacher" and wrapper.id not in used and wrapper.confirmed < since:
            store.drop_example(wrapper.id)


class _SiteQuestions:
    def __init__(
        self, store: Store, site: str, options: Options, teacher: Teacher, worker: Worker[AnswerTask, Taught | None]
    ) -> None:
        self._worker = worker
        self._store, self._site, self._options, self._teacher = store, site, options, teacher
        self._questions = load_questions(store.backend, site)
        self._pages = self._stored_pages()

    def ask_all(self) -> None:
        choice = PageChoice(self._pages, self._questions, self._examine)
        while self._teacher.may_ask(self._site) and (chosen := choice.take(self._pages)):
            for copy in self._store.copies(self._site, [chosen.url]):
                with _page_errors_logged(copy.url):
                    self._ask(chosen, copy)

    def _stored_pages(self) -> list[ListedPage]:
        """Without those that a user's example reads."""
        events: dict[str | None, list[Event]] = defaultdict(list)
        for event in self._store.sightings(self._site):
            events[event.source_url].append(event)
        by_user = {example.id for example in self._store.examples(self._site) if example.author == "user"}
        return [
            ListedPage(record, events[record.url])
            for record in self._store.pages(self._site)
            if record.template and by_user.isdisjoint((record.wrapper, example_id(record.url, "user")))
        ]

    def _examine(self, url: str) -> tuple[float, float] | None:
        for copy in self._store.copies(self._site, [url]):
            with _page_errors_logged(url):
                return chance_and_size(parse_copy(copy, self._options))
        return None

    def _ask(self, stored: ListedPage, copy: PageCopy) -> None:
        page = parse_copy(copy, self._options)
        digest, earlier = text_digest(page), self._questions.get(copy.url)
        task = AnswerTask(EMPTY_ANSWER, copy, self._options, stored.events, self._teacher.is_cut(page.document))
        if earlier and earlier.digest == digest and earlier.outcome != "failed":
            if earlier.outcome == "empty" and stored.events and not earlier.denied:  # a new wrapper misreads it
                self._save(self._use(self._taught(task), earlier, task))
            return
        question = Question(
            url=copy.url,
            site=self._site,
            digest=digest,
            asked=copy.fetched_at.timestamp(),
            outcome="failed",
            setbacks=1 + (earlier.setbacks if earlier else 0),
            method=stored.method,
        )
        try:
            if (text := self._teacher.ask(self._site, page.document)) is not None:
                question = replace(question, outcome="useless")
                answer = parse_answer(text)
                taught = self._taught(task._replace(answer=answer)) if answer else None
                self._teacher.note(taught)
                question = self._use(taught, question, task)
        finally:
            self._save(question)

    def _taught(self, task: AnswerTask) -> Taught | None:
        with _page_errors_logged(task.copy.url):
            return self._worker.call(task) if task.answer.events else taught_by(task)
        return None

    def _use(self, taught: Taught | None, question: Question, task: AnswerTask) -> Question:
        """Put an answer into effect, and say what came of it."""
        if taught is None:
            return question
        is_empty = not taught.example.events
        question = replace(
            question,
            outcome="empty" if is_empty else "events",
            setbacks=0,
            error=taught.error,
            rules_error=taught.rules_error,
            denied=[event.id for event in task.listed if is_empty],
        )
        if task.listed or not is_empty:  # a list that is empty tonight is left free to fill
            self._store.put_example(taught.example, taught.wrapper, task.copy)
            self._teacher.counts["examples"] += 1
            reread_site(self._store, self._site, self._options, [taught.wrapper])
            self._pages = self._stored_pages()
        return question

    def _save(self, question: Question) -> None:
        self._questions[question.url] = question
        save_question(self._store.backend, question)


@contextmanager
def _page_errors_logged(url: str) -> Iterator[None]:
    """One page, or one answer, must not end a crawl."""
    try:
        yield
    except EventspiderError:
        raise
    except Exception as error:
        logger.warning("%s", harmless(f"The teacher passed over {url}: {error!r}"))

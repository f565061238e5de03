"""What a teacher has been asked, so that it is not asked again."""

from __future__ import annotations

from eventspider.site.teacher.questions import Question
from eventspider.storage.backends.base import Backend
from eventspider.storage.rows import key_of
from eventspider.text.urls import host_of


def save_question(backend: Backend, question: Question) -> None:
    """In place of any earlier one about its page."""
    row = {"key": key_of(question.url), "site": question.site, "host": host_of(question.url)}
    backend.put("questions", [row | {"question": question.to_json()}])


def load_questions(backend: Backend, site: str) -> dict[str, Question]:
    """By URL."""
    questions = (Question(**row["question"]) for row in backend.find("questions", ("site", "=", site)))
    return {question.url: question for question in questions}

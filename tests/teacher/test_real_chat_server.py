"""The protocol, against the server that `.ci/chat-server` starts. Its model is far too small to be right."""

import json
import os

import pytest
from support import hall

from eventspider.site.teacher import TeacherConfig
from eventspider.site.teacher.client import ChatClient

URL = os.environ.get("EVENTSPIDER_TEST_TEACHER")
SERVER = {"URL": URL, "MODEL": "small", "KEY": "test-key", "TIMEOUT": 600}
PAGE = {"https://hall.example/events/1": hall.single("Harbour Folk Night", 10)}

pytestmark = pytest.mark.skipif(not URL, reason="set EVENTSPIDER_TEST_TEACHER to the URL from .ci/chat-server")


def test_the_server_answers_in_the_form_that_is_asked_for():
    config = TeacherConfig.from_settings({f"EVENTSPIDER_TEACHER_{name}": value for name, value in SERVER.items()})
    schema = {"type": "object", "properties": {"colour": {"enum": ["teal"]}}, "required": ["colour"]}
    messages = [{"role": "user", "content": "Name a colour."}]
    completion = ChatClient(config).complete(messages, schema | {"additionalProperties": False})
    assert json.loads(completion.text) == {"colour": "teal"}
    assert not completion.is_cut_off


def test_a_page_is_asked_about_once_and_gains_nothing_that_it_lacks(nights):
    counts = nights.run(PAGE, **SERVER)
    assert (counts["requests"], counts["failed"], counts["answers"] + counts["useless"]) == (1, 0, 1)
    assert counts["prompt_tokens"] > 200 and counts["completion_tokens"] > 0
    (html,) = PAGE.values()
    assert all(event.title in html and event.first_day == hall.in_days(10) for event in nights.events())
    assert nights.run(PAGE, **SERVER)["requests"] == 0


def test_a_wrong_key_is_reported(nights, caplog):
    assert nights.run(PAGE, **SERVER | {"KEY": "wrong"})["failed"] == 1
    assert "HTTP 401" in caplog.text


def test_a_page_beyond_the_context_is_reported(nights, caplog):
    long_list = hall.listing([(f"Recital No. {number}", number, None) for number in range(1, 80)])
    assert nights.run({"https://hall.example/": long_list}, **SERVER)["failed"] == 1
    assert "HTTP 400" in caplog.text and "context" in caplog.text

"""A slow, failing or rambling endpoint costs only its own answers."""

import time

import pytest
from support import hall
from support.chat import ChatEndpoint, Raw, answer, completion

URL = "https://hall.example/"
LIST = {URL: hall.listing(hall.ROWS)}
GOOD = answer(hall.ROWS)
MANY_SITES = {f"https://hall-{number}.example/": hall.listing(hall.ROWS) for number in range(12)}


@pytest.mark.parametrize(
    ("reply", "logged"),
    [
        (Raw(b"Overloaded\x1b[2J", 503), "HTTP 503: Overloaded\\u001b[2J"),
        (Raw(b"<html>Welcome</html>"), "not a chat completion"),
        (Raw(b'{"choices": []}'), "not a chat completion"),
        (Raw(b"[" * 100_000), "not a chat completion"),
        (Raw(b" " * 2_000_000), "longer than"),
        (Raw(b'{"choices"', headers={"Content-Length": 500}), "the request failed"),
    ],
    ids=["status", "html", "no choice", "nested", "endless", "broken off"],
)
def test_a_failed_request_is_tried_on_a_later_night(nights, caplog, reply, logged):
    nights.endpoint.reply = reply
    counts = nights.run(LIST)
    assert (counts["requests"], counts["failed"]) == (1, 1)
    assert logged in caplog.text
    assert nights.titles() == sorted(hall.TITLES)
    nights.endpoint.reply = GOOD
    assert nights.run(LIST)["answers"] == 1


@pytest.mark.parametrize(
    "reply",
    ["Well, " * 5_000, GOOD[:200], completion(answer([]), "length"), completion(None)],
    ids=["rambling", "not JSON", "cut off", "no content"],
)
def test_a_useless_answer_is_not_asked_for_again(nights, reply):
    nights.endpoint.reply = reply
    assert nights.run(LIST)["useless"] == 1
    assert nights.run(LIST, days_later=8)["requests"] == 0
    assert nights.titles() == sorted(hall.TITLES)


def test_the_timeout_holds_for_an_answer_that_trickles(nights, caplog):
    nights.endpoint.reply = Raw(completion(GOOD).body, pause=0.1)
    began = time.monotonic()
    assert nights.run(LIST, TIMEOUT=0.5)["failed"] == 1
    assert time.monotonic() - began < 30  # the answer takes over a minute
    assert "no answer within 0.5 seconds" in caplog.text


def test_a_server_that_is_down_is_named(nights, caplog):
    with ChatEndpoint() as stopped:
        pass
    assert nights.run(LIST, URL=stopped.url)["failed"] == 1
    assert "Cannot connect to host 127.0.0.1" in caplog.text


def test_a_redirect_is_not_followed(nights):
    with ChatEndpoint(GOOD) as other:
        nights.endpoint.reply = Raw(b"", 307, {"Location": f"{other.url}/chat/completions"})
        assert nights.run(LIST, KEY="secret")["failed"] == 1
        assert other.requests == []


@pytest.mark.parametrize(
    ("reply", "requests"), [(Raw(b"", 500), 3), ("Hello.", 10), (Raw(b"The prompt is too long", 400), 10)]
)
def test_a_hopeless_endpoint_is_given_up(nights, caplog, reply, requests):
    nights.endpoint.reply = reply
    assert nights.run(MANY_SITES)["requests"] == requests
    assert caplog.text.count("not asked again in this crawl") == 1


def test_scattered_failures_do_not_end_the_questions(nights):
    nights.endpoint.reply = lambda url: GOOD if len(nights.endpoint.requests) % 3 == 0 else Raw(b"", 500)
    counts = nights.run(MANY_SITES)
    assert (counts["failed"], counts["answers"]) == (8, 4)


def test_options_that_the_endpoint_refuses_are_left_out(nights):
    refusal = Raw(b"Unsupported parameter: 'max_tokens'", 400)
    nights.endpoint.reply = lambda url: refusal if "max_tokens" in nights.endpoint.requests[-1] else GOOD
    counts = nights.run(LIST)
    assert (counts["requests"], counts["answers"]) == (2, 1)
    assert nights.endpoint.requests[-1].keys() == {"model", "messages"}


def test_an_answer_that_takes_too_long_to_fit_costs_only_its_page(nights, monkeypatch, caplog):
    monkeypatch.setattr("eventspider.asking._FITTING_SECONDS", 0.001)
    nights.endpoint.reply = GOOD
    pages = dict(list(MANY_SITES.items())[:2])
    assert nights.run(pages)["useless"] == 2
    assert "takes more than 0.001 seconds" in caplog.text
    assert nights.run(pages)["requests"] == 0

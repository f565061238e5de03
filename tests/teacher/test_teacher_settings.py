import sys

import pytest
from scrapy.settings import Settings

from eventspider.crawling.config import complete_settings
from eventspider.errors import EventspiderError
from eventspider.site.teacher import TeacherConfig


def settings(**values):
    values = {"URL": "https://llm.example/v1", "MODEL": "large"} | values
    return {f"EVENTSPIDER_TEACHER_{name}": value for name, value in values.items()}


def test_there_is_no_teacher_by_default():
    defaults = Settings()
    complete_settings(defaults)
    assert TeacherConfig.from_settings(defaults) is None


@pytest.mark.parametrize(
    ("typed", "posted_to"),
    [
        ("https://llm.example", "https://llm.example/v1/chat/completions"),
        (" https://llm.example/api/v1/\r\n", "https://llm.example/api/v1/chat/completions"),
        ("https://llm.example/x/chat/completions?version=2", "https://llm.example/x/chat/completions?version=2"),
    ],
)
def test_the_url_may_be_a_base_or_complete(typed, posted_to):
    assert TeacherConfig.from_settings(settings(URL=typed)).url == posted_to


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "llm.example:8080"),
        ("URL", "https://llm.example:port/"),
        ("URL", "https://me:secret@llm.example/"),
        ("MODEL", ""),
        ("KEY", "secret\nkey"),
        ("SITE_REQUESTS", "-1"),
        ("CRAWL_REQUESTS", "many"),
        ("TIMEOUT", "0"),
        ("TIMEOUT", "nan"),
        ("MAX_CHARACTERS", "10"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(name, value):
    with pytest.raises(EventspiderError, match=f"EVENTSPIDER_TEACHER_{name}") as raised:
        complete_settings(Settings(settings(**{name: value})))
    assert "secret" not in str(raised.value)


def test_a_budget_may_be_zero_and_the_key_is_not_shown():
    config = TeacherConfig.from_settings(settings(SITE_REQUESTS=0, KEY="secret\n"))
    assert (config.site_requests, config.key) == (0, "secret")
    assert "secret" not in repr(config)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "aiohttp", None)
    with pytest.raises(EventspiderError, match="`teacher` extra"):
        TeacherConfig.from_settings(settings())

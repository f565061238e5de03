"""The `EVENTSPIDER_TEACHER_` settings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Self
from urllib.parse import urlsplit

from eventspider.errors import EventspiderError

_PREFIX = "EVENTSPIDER_TEACHER_"
_CHAT_PATH = "/chat/completions"
_MOST_SECONDS = 86_400
_FEWEST_CHARACTERS = 500

DEFAULTS: dict[str, float | None] = {
    "EVENTSPIDER_TEACHER_URL": None,
    "EVENTSPIDER_TEACHER_MODEL": None,
    "EVENTSPIDER_TEACHER_KEY": None,
    "EVENTSPIDER_TEACHER_SITE_REQUESTS": 10,
    "EVENTSPIDER_TEACHER_CRAWL_REQUESTS": 200,
    "EVENTSPIDER_TEACHER_TIMEOUT": 120,
    "EVENTSPIDER_TEACHER_MAX_CHARACTERS": 24_000,
}


@dataclass(frozen=True, kw_only=True, slots=True)
class TeacherConfig:
    url: str = field(repr=False)
    """Where chat requests are posted."""
    model: str
    key: str | None = field(repr=False)
    site_requests: int
    crawl_requests: int
    timeout: float
    """Seconds for one request, up to the last byte of its answer."""
    max_characters: int
    """Of a page's text."""

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Self | None:
        """From Scrapy's settings or the environment; None if no teacher is set. Raises `EventspiderError`."""
        if not (url := _text(settings, "URL")):
            return None
        if not (model := _text(settings, "MODEL")):
            raise EventspiderError(f"{_PREFIX}URL needs {_PREFIX}MODEL, the name of a model that the endpoint serves")
        key = _text(settings, "KEY")
        if not (key.isascii() and key.isprintable()):
            raise EventspiderError(f"{_PREFIX}KEY has a character that cannot be sent in a header")
        if find_spec("aiohttp") is None:
            raise EventspiderError(f"{_PREFIX}URL needs eventspider's `teacher` extra")
        return cls(
            url=_chat_url(url),
            model=model,
            key=key or None,
            site_requests=_whole_number(settings, "SITE_REQUESTS", 0),
            crawl_requests=_whole_number(settings, "CRAWL_REQUESTS", 0),
            timeout=_seconds(settings, "TIMEOUT"),
            max_characters=_whole_number(settings, "MAX_CHARACTERS", _FEWEST_CHARACTERS),
        )


def _chat_url(url: str) -> str:
    """The errors do not quote the URL, which may hold a secret."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise EventspiderError(f"{_PREFIX}URL must be an http or https URL, such as http://localhost:8080/v1")
    if "@" in parts.netloc:
        raise EventspiderError(f"{_PREFIX}URL must not hold a login: set {_PREFIX}KEY")
    base = parts.path.rstrip("/") or "/v1"
    return parts._replace(path=base.removesuffix(_CHAT_PATH) + _CHAT_PATH, fragment="").geturl()


def _text(settings: Mapping[Any, Any], name: str) -> str:
    given = settings.get(_PREFIX + name)
    text = "" if given is None else str(given).strip()
    return text or str(DEFAULTS[_PREFIX + name] or "")


def _whole_number(settings: Mapping[Any, Any], name: str, least: int) -> int:
    text = _text(settings, name)
    if not text.isdecimal() or int(text) < least:
        raise EventspiderError(f"{_PREFIX}{name} must be a whole number of {least} or more, not {text!r}")
    return int(text)


def _seconds(settings: Mapping[Any, Any], name: str) -> float:
    text = _text(settings, name)
    try:
        if 0 < float(text) <= _MOST_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise EventspiderError(f"{_PREFIX}{name} must be seconds above 0, up to {_MOST_SECONDS}, not {text!r}")

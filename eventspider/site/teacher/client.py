"""Requests to an OpenAI-compatible chat endpoint."""

from __future__ import annotations

import asyncio
import json
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from eventspider.records import Json
from eventspider.site.teacher.config import TeacherConfig
from eventspider.terminal import harmless

_MOST_BYTES = 1_000_000
_MOST_TOKENS = 6_000
_QUOTED_CHARACTERS = 200
_BAD_REQUEST = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)
_OPTIONS = ("temperature", "max_tokens", "response_format", "json_schema")
"""The parts of a request that some endpoints refuse by name."""


class RequestFailed(Exception):
    """The endpoint gave no chat completion. The message is fit for a log."""


class PageRefused(RequestFailed):
    """The endpoint works, but does not take this request. Usually the page is too long for the model."""


class OptionsRefused(RequestFailed):
    """The endpoint does not know one of the request's options. Later requests have none."""


class Completion(NamedTuple):
    text: str
    is_cut_off: bool
    prompt_tokens: int
    completion_tokens: int


class ChatClient:
    """Blocks, so it must not be called on a thread that runs an event loop."""

    def __init__(self, config: TeacherConfig) -> None:
        self._config = config
        self._is_plain = False
        """Whether requests hold only the model and the messages, as the endpoint has refused one with more."""

    def complete(self, messages: list[Json], schema: Json) -> Completion:
        """Send one request for an answer with this JSON schema. Raises `RequestFailed`."""
        request: Json = {"model": self._config.model, "messages": messages}
        if not self._is_plain:
            wanted = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
            request |= {"temperature": 0, "max_tokens": _MOST_TOKENS, "response_format": wanted}
        try:
            status, body = asyncio.run(self._post(request))
        except TimeoutError:
            raise RequestFailed(f"no answer within {self._config.timeout:g} seconds") from None
        except aiohttp.ClientConnectorError as error:
            raise RequestFailed(self._quoted(str(error))) from None
        except (aiohttp.ClientError, OSError, ValueError) as error:  # their messages may quote the URL
            raise RequestFailed(f"the request failed with {type(error).__name__}") from None
        if status != HTTPStatus.OK:
            raise self._failure(status, body.decode(errors="replace"))
        return _completion(body)

    def _failure(self, status: int, complaint: str) -> RequestFailed:
        message = f"HTTP {status}: {self._quoted(complaint)}"
        if status not in _BAD_REQUEST:
            return RequestFailed(message)
        if self._is_plain or not any(name in complaint for name in _OPTIONS):
            return PageRefused(message)
        self._is_plain = True
        return OptionsRefused(message)

    async def _post(self, request: Json) -> tuple[int, bytes]:
        """A redirect is not followed: pages and the key go only where the user said."""
        config = self._config
        headers = {"Authorization": f"Bearer {config.key}"} if config.key else {}
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=config.timeout)) as session,
            session.post(
                config.url, json=request, headers=headers, allow_redirects=False, proxy=_proxy_for(config.url)
            ) as response,
        ):
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > _MOST_BYTES:
                    raise RequestFailed(f"the response is longer than {_MOST_BYTES:,} bytes")
            return response.status, bytes(body)

    def _quoted(self, text: str) -> str:
        """An endpoint may repeat the key in its complaint."""
        text = text.replace(self._config.key, "***") if self._config.key else text
        return harmless(" ".join(text.split())[:_QUOTED_CHARACTERS])


def _proxy_for(url: str) -> str | None:
    """The environment's proxy. aiohttp's own `trust_env` would also take logins from .netrc."""
    parts = urlsplit(url)
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
    return None if is_local or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)


def _completion(body: bytes) -> Completion:
    try:
        values = json.loads(body)
        choice = values["choices"][0]
        text, usage = choice["message"].get("content"), values.get("usage") or {}
        return Completion(
            text=text if isinstance(text, str) else "",
            is_cut_off=choice.get("finish_reason") == "length",
            prompt_tokens=_count(usage.get("prompt_tokens")),
            completion_tokens=_count(usage.get("completion_tokens")),
        )
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise RequestFailed("the response is not a chat completion") from None


def _count(value: Any) -> int:
    return max(value, 0) if isinstance(value, int) else 0

"""A URL that a crawl starts from."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from eventspider.consolidation.rules import SourceRules
from eventspider.errors import EventspiderError
from eventspider.page.hints import Hints
from eventspider.text.urls import clean_url, site_of

_SCHEME = re.compile(r"[a-z]+://", re.I)
_WEBCAL = re.compile(r"^webcals?://", re.I)
_LOGIN = re.compile(r"[a-z]+://([^/?#:]*)(?::([^/?#]*))?@", re.I)
_PASSWORD = re.compile(r":(?!//).*@")
_ANY_HOST = re.compile(r"[\w.:-]+")
_PLAINLY_A_HOST = re.compile(r"(?:[\w-]+\.)+[a-z][a-z0-9-]+\.?|localhost|\d+(?:\.\d+){3}|[0-9a-f]*:[0-9a-f:.]+")


class StartUrl(NamedTuple):
    url: str
    """Without a login, so that none reaches a log, the store or a published calendar."""
    hints: Hints
    may_use_http: bool = False
    """Whether https is only a guess."""
    login: tuple[str, str] | None = None
    is_subscription: bool = False
    """Whether it is a feed to fetch as a calendar app would: alone, and whatever robots.txt says."""
    owner: str | None = None
    """The site that it belongs to, if not that of its URL."""
    rules: SourceRules | None = None
    """Those that the sites file gives its site. None for a URL from elsewhere."""

    @property
    def site(self) -> str:
        return self.owner or site_of(self.url)


def start_from(text: str, hints: Hints) -> StartUrl:
    """A URL as a user typed it, made whole: `example.org` becomes `https://example.org/`. Raises `EventspiderError`."""
    typed = _WEBCAL.sub("https://", text.strip())
    has_scheme = bool(_SCHEME.match(typed))
    whole = typed if has_scheme else f"https://{typed}"
    url = clean_url(whole)
    host_pattern = _ANY_HOST if has_scheme else _PLAINLY_A_HOST
    has_host = host_pattern.fullmatch(urlsplit(url or "").hostname or "")
    login = _LOGIN.match(whole)
    if url is None or not has_host or (login and not has_scheme):
        shown = _PASSWORD.sub(":***@", text)
        raise EventspiderError(f"{shown!r} is not a web address: give one like https://example.org/events")
    may_use_http = not has_scheme or text.strip().lower().startswith("webcal:")
    credentials = (unquote(login[1]), unquote(login[2] or "")) if login else None
    return StartUrl(url, hints, may_use_http, credentials, is_subscription=bool(_WEBCAL.match(text.strip())))

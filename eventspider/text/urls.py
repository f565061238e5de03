"""What a URL alone tells: its host, its site and its shape; and the form in which it is requested."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import urlsplit

ANY = "*"
"""In a URL's shape, a part that differs from page to page."""

MAX_URL_LENGTH = 2000

_TRACKING_PARAMETER = re.compile(r"(?:utm_\w+|fbclid|gclid|mc_[ce]id|phpsessid|jsessionid|sessionid|replytocom)=", re.I)
_ORIGIN = re.compile(r"https?://[^/?#]*")
_DIGIT = re.compile(r"\d")
_INDEX_FILE = re.compile(r"/index\.\w+$")


def host_of(url: str | None) -> str:
    """The URL's host without `www.`; empty for a file."""
    return _host_and_site(_without_path(url))[0]


def site_of(url: str | None) -> str:
    """The key of the URL's site: its host, with the port if that is not the usual one."""
    return _host_and_site(_without_path(url))[1]


def _without_path(url: str | None) -> str:
    """A site's URLs then share one entry in the cache."""
    found = _ORIGIN.match(url or "")
    return found[0] if found else url or ""


@lru_cache(maxsize=4096)
def _host_and_site(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", ""
    host = (parts.hostname or "").removeprefix("www.")
    site = f"[{host}]" if ":" in host else host
    try:
        return host, site if parts.port in (None, 80, 443) else f"{site}:{parts.port}"
    except ValueError:
        return host, site


def origin_of(url: str) -> str:
    """The URL's scheme, host and port."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def is_within(host: str, domain: str) -> bool:
    """Whether the host, with or without a port, is the domain or one of its subdomains."""
    name = host_of(f"//{host}")
    return name == domain or name.endswith(f".{domain}")


def plain_url(url: str | None) -> str:
    """The URL as it is compared: without scheme, `www.` and a closing slash."""
    return (url or "").partition("://")[2].removeprefix("www.").rstrip("/")


def is_same_page(one: str | None, other: str | None) -> bool:
    """Whether two URLs of one site have the same path and query."""
    if not one or not other:
        return False
    ours, theirs = urlsplit(one), urlsplit(other)
    return (ours.path.rstrip("/"), ours.query) == (theirs.path.rstrip("/"), theirs.query)


def clean_url(url: str) -> str | None:
    """The URL as it is requested, without login, fragment and tracking parameters; None unless it is valid http(s)."""
    from w3lib.url import safe_url_string  # slow to import, and only a crawl needs it

    if len(url) > MAX_URL_LENGTH:
        return None
    try:
        parts = urlsplit(safe_url_string(url))
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    netloc = parts.netloc.rpartition("@")[2]
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING_PARAMETER.match(pair))
    return parts._replace(netloc=netloc, path=parts.path or "/", query=query, fragment="").geturl()


def url_shape(url: str | None, *, keep_name: bool = False) -> tuple[str, ...]:
    """The path's folders and the query's keys. Numbered folders are `ANY`, and by default the page's name too."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return ()
    path = _INDEX_FILE.sub("", parts.path)
    segments = [ANY if _DIGIT.search(segment) else segment for segment in path.split("/") if segment]
    if segments and not parts.query and not keep_name:
        segments[-1] = ANY
    keys = sorted({pair.partition("=")[0] for pair in parts.query.split("&") if pair})
    return (*segments, f"?{'&'.join(keys)}") if keys else tuple(segments)


def has_shape(shape: tuple[str, ...], pattern: tuple[str, ...]) -> bool:
    if len(shape) != len(pattern):
        return False
    return all(wanted in (ANY, part) for part, wanted in zip(shape, pattern, strict=True))

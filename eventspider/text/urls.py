"""What a URL alone tells: its host, its site and its shape."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

ANY = "*"
"""In a URL's shape, a part that differs from page to page."""

_DIGIT = re.compile(r"\d")
_INDEX_FILE = re.compile(r"/index\.\w+$")


def host_of(url: str | None) -> str:
    """The URL's host without `www.`; empty for a file."""
    try:
        return (urlsplit(url or "").hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def site_of(url: str | None) -> str:
    """The key of the URL's site: its host, with the port if that is not the usual one."""
    host = host_of(url)
    host = f"[{host}]" if ":" in host else host
    try:
        port = urlsplit(url or "").port
    except ValueError:
        return host
    return host if port in (None, 80, 443) else f"{host}:{port}"


def is_within(host: str, domain: str) -> bool:
    """Whether the host, with or without a port, is the domain or one of its subdomains."""
    name = host_of(f"//{host}")
    return name == domain or name.endswith(f".{domain}")


def plain_url(url: str | None) -> str:
    """The URL as it is compared: without scheme, `www.` and a closing slash."""
    return (url or "").partition("://")[2].removeprefix("www.").rstrip("/")


def url_shape(url: str | None) -> tuple[str, ...]:
    """The path's folders and the query's keys. Numbered folders, and the page's own name, may be anything."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return ()
    path = _INDEX_FILE.sub("", parts.path)
    segments = [ANY if _DIGIT.search(segment) else segment for segment in path.split("/") if segment]
    if segments and not parts.query:
        segments[-1] = ANY
    keys = sorted({pair.partition("=")[0] for pair in parts.query.split("&") if pair})
    return (*segments, f"?{'&'.join(keys)}") if keys else tuple(segments)


def has_shape(shape: tuple[str, ...], pattern: tuple[str, ...]) -> bool:
    if len(shape) != len(pattern):
        return False
    return all(wanted in (ANY, part) for part, wanted in zip(shape, pattern, strict=True))

"""The pages in an MHTML file, which is how browsers save a page as one file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from eventspider.errors import EventspiderError
from eventspider.limits import MAX_MHTML_BYTES
from eventspider.saved.compression import Stream
from eventspider.saved.page import SourcePage

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_HEADERS = re.compile(rb"(?:(?:[\w-]++:|[ \t])[^\n]*+\n)*?MIME-Version:", re.I)


def is_mhtml(stream: Stream) -> bool:
    return bool(_HEADERS.match(stream.opening.removeprefix(_BYTE_ORDER_MARK)))


def mhtml_pages(stream: Stream, name: str, url: str | None, fetched_at: datetime | None) -> Iterator[SourcePage]:
    """The page, and then its frames. `url` and `fetched_at` go before the file's own. Raises `EventspiderError`."""
    from email import errors, message_from_bytes

    content = stream.read(MAX_MHTML_BYTES + 1)
    if len(content) > MAX_MHTML_BYTES:
        raise EventspiderError(f"{name} is larger than {MAX_MHTML_BYTES:,} bytes")
    message = message_from_bytes(content.removeprefix(_BYTE_ORDER_MARK))
    if stream.damaged or any(isinstance(flaw, errors.CloseBoundaryNotFoundDefect) for flaw in message.defects):
        raise EventspiderError(f"{name} is cut short or damaged")
    parts = [part for part in message.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not parts:
        raise EventspiderError(f"{name} is a MIME file without a page in it")
    fetched_at = fetched_at or _saved_at(str(message["Date"]))
    for part in parts:
        body, own_url = part.get_payload(decode=True), _web_address(part["Content-Location"])
        assert isinstance(body, bytes)
        content_type = str(part["Content-Type"]).replace('"', "")
        if part is parts[0]:
            own_url = url or own_url or _web_address(message["Snapshot-Content-Location"])
            yield SourcePage(name, body, own_url, fetched_at, content_type=content_type)
        elif own_url:
            yield SourcePage(own_url, body, own_url, fetched_at, content_type=content_type)


def _web_address(header: object) -> str | None:
    url = "".join(str(header).split())
    return url if url.startswith(("http://", "https://")) else None


def _saved_at(header: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    with suppress(ValueError):
        moment = parsedate_to_datetime(header)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None

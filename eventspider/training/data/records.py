"""Labelled pages, in the JSON Lines form that docs/training.md describes."""

from __future__ import annotations

import json
import lzma
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from eventspider.errors import EventspiderError

Record: TypeAlias = dict[str, Any]

_SCHEMA_ATTRIBUTE = r"""\s(?:item(?:prop|type|scope)|typeof|vocab)(?:=(?:"[^"]*"|'[^']*'|[^\s>]+))?(?=[\s/>])"""
_JSON_LD = r"<script\b[^>]*ld\+json[^>]*>.*?</script\s*>"
_HIDDEN_VALUE = (
    r"""<(?:meta|link)\b[^>]*\bitemprop\b[^>]*>|<meta\b[^>]*content=["']?(?:19|20)\d\d(?:[-/]?\d\d){2}[^>]*>"""
)
_MARKUP = re.compile("|".join([_JSON_LD, _HIDDEN_VALUE, _SCHEMA_ATTRIBUTE]), re.IGNORECASE | re.DOTALL)


def read_records(paths: Iterable[str]) -> Iterator[Record]:
    """The records of each file, plain or xz-compressed, with defaults filled in."""
    for path in paths:
        try:
            with (lzma.open if path.endswith(".xz") else open)(path, "rt", encoding="utf-8-sig") as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip():
                        yield _record(line, f"{path}, line {number}")
        except (UnicodeDecodeError, lzma.LZMAError, EOFError) as error:
            raise EventspiderError(f"{path} is not UTF-8 JSON Lines: {error}") from None


def _record(line: str, where: str) -> Record:
    try:
        return with_defaults(json.loads(line))
    except KeyError as error:
        raise EventspiderError(f"{where}: the field {error} is missing") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise EventspiderError(f"{where}: not a labelled page ({error})") from None


def with_defaults(given: Record) -> Record:
    """A record with every field. Only `html`, `url` and `fetched_at` are required."""
    events = [
        {
            "title": event["title"].strip(),
            "date": date.fromisoformat(event["date"]).isoformat(),
            "time": time.fromisoformat(event["time"]).isoformat("minutes") if event.get("time") else None,
            "places": [event["places"]] if isinstance(event.get("places"), str) else event.get("places") or [],
        }
        for event in given.get("events") or []
    ]
    record = {
        "site": urlsplit(given["url"]).netloc,
        "url_exact": True,
        "labelled_by": "user",
        "kind": ("none", "single", "multi")[min(len(events), 2)],
        "complete": True,
        **dict.fromkeys(("category", "created", "headline")),
        **given,
        "html": given["html"].strip(),
        "events": events,
    }
    fetch_time(record)
    return record


def fetch_time(record: Record) -> datetime:
    """Noon UTC on the day of the fetch."""
    return datetime.fromisoformat(record["fetched_at"][:10]).replace(hour=12, tzinfo=UTC)


def strip_markup(html: str) -> str:
    """The page without schema.org markup and dated <meta> tags, which would give the answer away."""
    return _MARKUP.sub("", html)

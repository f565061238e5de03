"""A parsed response as text, and back. Only the code that packed one ever unpacks it, so the form may change freely."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from eventspider.crawling.frontier.anchors import Anchor
from eventspider.crawling.parsing import ParsedResponse, parse_response
from eventspider.crawling.sources.buttons import MoreButton
from eventspider.crawling.sources.paging import Paging
from eventspider.crawling.sources.source import Source
from eventspider.items import PageResult, event_from_dict
from eventspider.page.home import Home
from eventspider.records import Json, PageRecord
from eventspider.site.recording import ReadTask
from eventspider.storage.rows import pack as pack_event

_COMPRESSION_LEVEL = 1


def parse_and_pack(task: ReadTask) -> ParsedResponse:
    """This runs in the reading process."""
    parsed = parse_response(task)
    if parsed.expires:
        parsed.packed = _pack(parsed)
    return parsed


def _pack(parsed: ParsedResponse) -> str:
    """Its copy is left out, as the store has it."""
    values = _values(parsed, "expires") | {
        "result": _values(parsed.result) | {"events": list(map(pack_event, parsed.result.events))},
        "record": _values(parsed.record, "events", "fetched_at", "crawl", "copy", "is_unchanged"),
    }
    text = json.dumps(values, separators=(",", ":"), default=asdict)
    return b64encode(zlib.compress(text.encode(), _COMPRESSION_LEVEL)).decode()


def unpack(packed: str, fetched_at: datetime, crawl: str) -> ParsedResponse:
    """As if the response had been read at `fetched_at`."""
    values = _unpacked(packed)
    result = PageResult(**values["result"] | {"events": list(map(event_from_dict, values["result"]["events"]))})
    record = PageRecord(**values["record"], events=result.events, fetched_at=fetched_at, crawl=crawl, is_unchanged=True)
    if record.votes:
        record.votes["at"] = fetched_at.timestamp()
        if proposal := record.votes["proposal"]:
            proposal["confirmed"] = fetched_at.timestamp()
    typed: Json = {
        "result": result,
        "record": record,
        "anchors": list(map(Anchor._make, values["anchors"])),
        "sources": list(map(Source.from_json, values["sources"])),
        "home": values["home"] and Home(**values["home"]),
        "more_button": values["more_button"] and MoreButton(*values["more_button"]),
        "paging": Paging(**values["paging"]),
    }
    return ParsedResponse(**values | typed)


def prediction_in(packed: str) -> Json | None:
    return _unpacked(packed)["prediction"]


def _unpacked(packed: str) -> Json:
    return json.loads(zlib.decompress(b64decode(packed)))


def _values(instance: Any, *left_out: str) -> Json:
    return {one.name: getattr(instance, one.name) for one in fields(instance) if one.name not in left_out}

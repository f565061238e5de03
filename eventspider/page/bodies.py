"""Telling a response's format from its body, as servers and file names often give the wrong one."""

from __future__ import annotations

import json
import re
from typing import Any, Literal

from lxml.html import defs
from w3lib.encoding import html_to_unicode

from eventspider.limits import PageSkipped
from eventspider.page.calendars import is_feed

Format = Literal["html", "ics", "json", "rss", "xml"]

_OPENING_LENGTH = 4096
_JSON = re.compile(
    r"""[\s\ufeff]*+
    (?:\)\]\}',?\s*+)?  # the line that some servers put first, against JSON hijacking
    (?P<callback>(?:/\*\*/\s*+)?(?:typeof\ [\w$.]+\ ===?\ .function.\ &&\ )?[\w$.]+\(\s*+)?
    (?=\{\s*["}] | \[\s*(?:[\[{"\]] | (?:-?\d+|null|true|false)\s*,))""",
    re.VERBOSE,
)
_XML_ROOT = re.compile(
    r"""[\s\ufeff]*+(?P<declaration><\?xml\s)?(?(declaration)[^>]*+>)
    (?:\s++ | <\?[^>]*+> | <!--.*?--> | <!DOCTYPE\s+(?!html)[^>\[]*+(?:\[.*?\]\s*)?>)*+
    <(?:[\w.-]+:)?(?P<name>[\w.-]+)(?P<attributes>[^>]*)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_FEED_ROOTS = ("rss", "feed", "rdf")
_CDATA = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)", re.S)
_HTML_ELEMENTS = defs.tags | {"main", "template", "dialog", "picture"}
_HTML_TAG = re.compile(r"<(?:html|body|div|h[1-6]|p)[\s>]", re.I)


def format_of(body: bytes | str) -> Format:
    """JSONP counts as `json`, and Atom as `rss`. Whatever is none of the others is `html`."""
    head = body[:_OPENING_LENGTH]
    text = head if isinstance(head, str) else html_to_unicode(None, head)[1]
    if _JSON.match(text):
        return "json"
    if root := _XML_ROOT.match(text):
        if root["name"].lower() in _FEED_ROOTS:
            return "rss"
        is_declared = root["declaration"] or "xmlns" in root["attributes"]
        if (is_declared or _is_xml_root(root["name"], body)) and not _HTML_TAG.search(_CDATA.sub("", text)):
            return "xml"
    return "ics" if is_feed(body) else "html"


def _is_xml_root(name: str, body: bytes | str) -> bool:
    """Whether an element that HTML does not have, such as <events>, holds the whole body."""
    ending = body[-_OPENING_LENGTH:]
    text = ending if isinstance(ending, str) else ending.decode("latin-1")
    return "-" not in name and name.lower() not in _HTML_ELEMENTS and text.rstrip().endswith(f"</{name}>")


def load_json(body: bytes | str, content_type: str | None = None) -> Any:
    """The value in JSON or JSONP; for several in a row, as in JSON Lines, their list. Raises `PageSkipped`."""
    text = body if isinstance(body, str) else _decoded(body, content_type)
    opening = _JSON.match(text)
    decoder = json.JSONDecoder(strict=False)
    values: list[Any] = []
    try:
        while opening or not values:
            value, end = decoder.raw_decode(text, opening.end() if opening else 0)
            values.append(value)
            opening = _JSON.match(text, end)
    except RecursionError:
        raise PageSkipped("the JSON is nested too deeply") from None
    except ValueError as error:
        raise PageSkipped(f"the JSON is cut short or malformed: {error}") from None
    return values[0] if len(values) == 1 else values


def _decoded(body: bytes, content_type: str | None) -> str:
    """JSON is UTF-8, whatever its server says or the HTML in it declares. Only what is not may be in another."""
    try:
        return body.decode()
    except UnicodeDecodeError:
        return html_to_unicode(content_type if "charset" in (content_type or "") else "charset=cp1252", body)[1]

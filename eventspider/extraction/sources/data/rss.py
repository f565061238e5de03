"""The events in an RSS or Atom feed. Most feeds are news, and an item's own date is the day of posting."""

from __future__ import annotations

import io
import re
from dataclasses import replace
from datetime import UTC, datetime, time
from typing import Any, NamedTuple

from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.showtimes import showtimes
from eventspider.extraction.sources.data.records.details import to_record
from eventspider.extraction.sources.data.records.fields import Fields, Index
from eventspider.extraction.sources.data.records.keys import topic_of
from eventspider.extraction.sources.data.records.record import Record
from eventspider.extraction.sources.data.records.times import Stated, TimeReader, Times, read_notation
from eventspider.extraction.sources.data.xml import item_extensions
from eventspider.items import Location
from eventspider.limits import PageSkipped, check_count
from eventspider.page.dates import Mention, read_dates
from eventspider.page.dates.mention import NO_START_ROLES
from eventspider.page.markup.values import plain
from eventspider.page.places import find_addresses
from eventspider.page.places.names import has_label, without_label
from eventspider.text.iso import ONE_DAY, Moment
from eventspider.text.titles import split_title, trim_title

_OPENING_LINES = 8
_OPENING_CHARACTERS = 3000
_LONGEST_LINE = 160
_MOST_BESIDE_DATE = 25
"""The characters that a line may have beside its date and time, as for a label. With more it is prose."""
_LINE_END = re.compile(r"<(?:br|/?p|/?div|/?li|/?tr|/?h\d|/dd)\b[^<>]*>|\n", re.I)
_ENDING = 4096
_CLOSING_TAG = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.I)
_OWN_KEYS = ("title", "summary", "link", "id")
_DATE_IN_TITLE = re.compile(r"^([^:]{0,40}?\d(?::\d\d[^:]{0,6})?): (.+)|(.+) [(\[]([^()\[\]]*\d[^()\[\]]*)[)\]]$")
"""Before a colon, or in brackets at the end."""
_MOST_IN_DATE_PART = 8
"""The characters that a title's part may have beside its date, and still be cut off."""


class _Item(NamedTuple):
    title: str
    fields: Fields
    lines: list[str]
    """The opening of its description."""
    posted: Moment | None


def rss_records(body: bytes | str, content_type: str | None, page: ParsedPage) -> list[Record]:
    """Raises `PageSkipped`."""
    feed = _parse(body, content_type)
    check_count(len(feed.entries), "items")
    extensions = item_extensions(body, content_type)
    if len(extensions) != len(feed.entries):
        extensions = [{}] * len(feed.entries)
    items = [item for item in map(_item, feed.entries, extensions) if item.title]
    reader = TimeReader(page.document, page.hints)
    stated = [reader.dating(item.fields, None, is_post=False) for item in items]
    if any(stated):
        dated = [(item.title, dating.times) if dating else None for item, dating in zip(items, stated, strict=True)]
    else:
        names = (feed.feed.get("title", ""), page.document.url or "")
        dated = _from_text(items, page, is_calendar="events" in map(topic_of, names))
    records = []
    for item, found in zip(items, dated, strict=True):
        if found:
            record = to_record(*found, [item.fields], None, reader)
            record.location = record.location or _place_in(item.lines, page)
            records.append(record)
    return records


def is_whole(body: bytes | str) -> bool:
    """Whether the feed has its closing tag, which one that was cut off lacks."""
    ending = body[-_ENDING:]
    return bool(
        _CLOSING_TAG.search(ending if isinstance(ending, str) else ending.replace(b"\0", b"").decode("latin-1"))
    )


def _parse(body: bytes | str, content_type: str | None) -> Any:
    import feedparser

    if isinstance(body, str):
        body, content_type = body.encode("utf-8", "replace"), "application/xml; charset=utf-8"
    feed = feedparser.parse(
        io.BytesIO(body.lstrip()),  # it would take a string for an address or a file's name, and open that
        response_headers={"content-type": content_type} if "charset" in (content_type or "") else None,
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    if not feed.entries and not feed.get("version"):
        raise PageSkipped("the XML is neither RSS nor Atom")
    return feed


def _item(entry: Any, extensions: dict[str, Any]) -> _Item:
    values = {key: entry[key] for key in _OWN_KEYS if key in entry} | extensions
    if "published" not in entry:
        values.pop("date", None)  # it stands in for <pubDate>
    pictures = [*entry.get("media_content", ()), *entry.get("media_thumbnail", ()), *entry.get("enclosures", ())]
    values.setdefault("image", [one for one in pictures if "image" in one.get("type", one.get("medium", "image"))])
    lines = (plain(line) for line in _LINE_END.split(entry.get("summary", "")[:_OPENING_CHARACTERS]))
    posted = read_notation(entry.get("published") or dict.get(entry, "updated") or "")
    return _Item(
        title=plain(entry.get("title", "")),
        fields=Fields(values, Index()),
        lines=[line for line in lines if line][:_OPENING_LINES],
        posted=posted.moment._replace(time=posted.time) if posted and posted.day else None,
    )


def _from_text(items: list[_Item], page: ParsedPage, is_calendar: bool) -> list[tuple[str, Times] | None]:
    """A calendar's feed dates most of its items in their text, or posts them ahead. Other feeds have no events."""
    written = [_written_date(item, page, is_calendar) for item in items]
    if _is_posted_ahead(items, page.document.fetched_at):
        return [
            found or (item.title, _posted_times(item)) if item.posted else found
            for item, found in zip(items, written, strict=True)
        ]
    return written if 2 * sum(map(bool, written)) > len(items) or is_calendar else [None] * len(items)


def _is_posted_ahead(items: list[_Item], fetched_at: datetime) -> bool:
    """Whether the items' own dates are their starts: these are round times, and many are yet to come."""
    posted = [item.posted for item in items if item.posted]
    ahead = sum(moment.day > fetched_at.astimezone(UTC).date() + ONE_DAY for moment in posted)
    return 4 * ahead > len(posted) and not any(moment.time and moment.time.second for moment in posted)


def _posted_times(item: _Item) -> Times:
    assert item.posted
    return Times(start=Stated(item.posted))


def _written_date(item: _Item, page: ParsedPage, is_calendar: bool) -> tuple[str, Times] | None:
    """The title without its date, and the date that stands by itself in it or on a line of the description."""
    parted = _DATE_IN_TITLE.sub(lambda found: " - ".join(filter(None, found.groups())), item.title[:_LONGEST_LINE])
    parts = split_title(parted)
    texts = [text[:_LONGEST_LINE] for text in (*item.lines, *parts)]
    found = read_dates(texts, page.document, page.hints, item.posted and item.posted.day)
    alone = [_if_alone(text, mentions) for text, mentions in zip(texts, found, strict=True)]
    dates = (mention for mentions in alone for mention in mentions if mention.day and not mention.relative)
    date = next(dates, None)
    clock = next((mention for mentions in alone for mention in mentions if mention.time is not None), None)
    if date is None or _is_dateline(date, clock, item.posted, is_calendar):
        return None
    in_parts = zip(parts, alone[len(item.lines) :], strict=True)
    is_date = [bool(mentions) and _beside(part, mentions) <= _MOST_IN_DATE_PART for part, mentions in in_parts]
    title = trim_title(parted, is_date=is_date) if any(is_date) and not all(is_date) else item.title
    start, end, doors = showtimes(replace(date, running_on=None), clock if date.time is None else None)[0]
    return title, Times(start=Stated(start), end=end and Stated(end), doors=doors and Stated(doors))


def _if_alone(text: str, mentions: list[Mention]) -> list[Mention]:
    is_alone = _beside(text, mentions) <= _MOST_BESIDE_DATE
    return [one for one in mentions if one.role not in NO_START_ROLES] if is_alone else []


def _beside(text: str, mentions: list[Mention]) -> int:
    """How many of the text's characters belong to none of its dates and times."""
    return len(text) - sum(mention.span.end - mention.span.start for mention in mentions)


def _is_dateline(date: Mention, clock: Mention | None, posted: Moment | None, is_calendar: bool) -> bool:
    """Whether the date only says when the item was written."""
    assert date.day
    if is_calendar or (clock and clock.end_time):
        return False
    if posted is None:
        return clock is None
    is_round = clock is not None and (posted.time or time.min).second == 0 and posted.wall.minute % 5 == 0
    return date.day <= posted.day and not (is_round and posted.day - date.day <= ONE_DAY)


def _place_in(lines: list[str], page: ParsedPage) -> Location | None:
    """A line that is labelled as the place; or else a street address, with the name on the line above it."""
    lines = [line for line in lines if len(line) <= _LONGEST_LINE]
    for above, line in zip(["", *lines], lines, strict=False):
        if has_label(line) and without_label(line):
            return Location(name=without_label(line))
        if any(len(line) - (end - start) <= 2 * _MOST_BESIDE_DATE for start, end in find_addresses(line)):
            is_name = (
                above and not above.endswith((".", ":", "!")) and not read_dates([above], page.document, page.hints)[0]
            )
            return Location(name=above if is_name else None, address=line)
    return None

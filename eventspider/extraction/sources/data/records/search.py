"""Finding the events in any JSON value, by the shape of its objects and the words in their keys."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from typing import Any

from eventspider.extraction.sources.data.records.details import link_in, to_record, zone_in
from eventspider.extraction.sources.data.records.encodings import unpacked
from eventspider.extraction.sources.data.records.fields import Fields, Index
from eventspider.extraction.sources.data.records.keys import (
    EVENT_KINDS,
    NEUTRAL_KINDS,
    WORDS,
    Topic,
    kinds_of,
    meaning_of,
    topic_of,
)
from eventspider.extraction.sources.data.records.record import Record
from eventspider.extraction.sources.data.records.times import Dating, TimeReader
from eventspider.limits import check_count
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.markup.schema import MAX_TITLE_CHARACTERS
from eventspider.page.markup.values import Item
from eventspider.text.iso import MIDNIGHT
from eventspider.text.normalize import letters
from eventspider.text.zones import iana_name

WEIGHTS = {
    "listed under events": 2,
    "typed as an event": 2,
    "keys name an event": 2,
    "doors": 2,
    "called a start": 1,
    "lasts some hours": 1,
    "time of day apart": 1,
    "all-day flag": 1,
    "place": 1,
    "tickets": 1,
    "link to an event": 1,
    "at a round time yet to come": 1,
    "called something else": -3,
}
"""What speaks for and against a title with a date being an event."""
_ENOUGH = 2
_DEEPEST = 60
_NUMERIC_DAY = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d{4}\b")
_HOURS = re.compile(r"(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m\.?|h|uhr)?(?: ?[-–] ?| to |$)){2}", re.I)
_OCCURRENCE_KINDS = NEUTRAL_KINDS | {"date", "start"}


def find_records(roots: list[tuple[str, Any]], document: Document, hints: Hints) -> list[Record]:
    """The events in the values, each of which comes with the name that it goes by. Raises `PageSkipped`."""
    values = [value for _, value in roots]
    survey = _Survey(values)
    search = _Search(survey.index, TimeReader(document, replace(hints, date_order=hints.date_order or survey.order)))
    scopes = (_Scope(topic=topic_of(name)) for name, _ in roots)
    records = [record for value, scope in zip(values, scopes, strict=True) for record in search.visit(value, scope)]
    rules = Counter((record.title, record.recurrence) for record in records)
    for record in records:
        record.default_zone = survey.zone
        if rules[record.title, record.recurrence] > 1 and not record.skipped:  # each date repeats its series' rule
            record.recurrence = None
    return records


class _Survey:
    """What holds for the data as a whole. Packed values are unpacked in their place."""

    def __init__(self, roots: list[Any]) -> None:
        self.index = Index()
        self._zones: set[str | None] = set()
        self._orders: set[str] = set()
        seen = {}
        stack: list[tuple[Any, str, str]] = [(roots, "", "")]
        while stack:
            container, own_key, collection = stack.pop()
            if id(container) in seen:
                continue
            seen[id(container)] = container
            if isinstance(container, dict):
                self.index.add(container, own_key, collection)
            for key, value in container.items() if isinstance(container, dict) else enumerate(container):
                value = container[key] = unpacked(value)
                if isinstance(value, str):
                    self._note(key, value)
                elif isinstance(value, dict | list):
                    name = key if isinstance(key, str) else own_key
                    stack.append((value, name, _collection(name, own_key, collection)))

    def _note(self, key: str | int, text: str) -> None:
        if numbers := _NUMERIC_DAY.match(text):
            self._orders.update(order for order, day in (("DMY", 1), ("MDY", 2)) if int(numbers[day]) > 12)
        elif isinstance(key, str) and "zone" in (kinds_of(key) or ()):
            self._zones.add(iana_name(text))

    @property
    def zone(self) -> str | None:
        """The only one that is named."""
        zones = self._zones - {None}
        return zones.pop() if len(zones) == 1 else None

    @property
    def order(self) -> str | None:
        """Of day and month, if some date shows it and none contradicts it."""
        return next(iter(self._orders)) if len(self._orders) == 1 else None


def _collection(key: str, outer_key: str, outer: str) -> str:
    """The key that says what kind of thing stands under `key`: itself, unless it is an id or a word such as `nodes`."""
    kinds = kinds_of(key)
    is_id = kinds is None and outer_key == outer and (not key.isalpha() or key.isupper())
    return outer if is_id or kinds == frozenset({"filler"}) else key


@dataclass(frozen=True, kw_only=True, slots=True)
class _Scope:
    """What the objects above a value say of it."""

    topic: Topic | None = None
    series: tuple[Fields, ...] = ()
    """The objects that it may be an occurrence of, the nearest first. The last has the title."""
    is_occurrence: bool = False
    """Whether a key on the way from those says so."""
    place: Fields | None = None
    day: date | None = None
    timezone: str | None = None
    is_in_event: bool = False
    is_in_list: bool = False
    key: str = ""
    depth: int = 0


class _Search:
    def __init__(self, index: Index, reader: TimeReader) -> None:
        self._index = index
        self._reader = reader
        self._seen: dict[int, Any] = {}
        self._wrappers: set[int] = set()
        """The objects that gave an outer one its start."""
        self._count = 0

    def visit(self, value: Any, scope: _Scope) -> list[Record]:
        if not isinstance(value, dict | list) or id(value) in self._seen or scope.depth > _DEEPEST:
            return []
        self._seen[id(value)] = value
        if isinstance(value, dict):
            return self._visit_object(value, scope)
        if scope.is_occurrence:
            value = [{"date": item} if isinstance(item, str | int) else item for item in value]
        inner = replace(scope, is_in_list=True, depth=scope.depth + 1)
        return [record for item in value for record in self.visit(item, inner)]

    def _visit_object(self, item: Item, scope: _Scope) -> list[Record]:
        if id(item) in self._wrappers:
            return list(self._visit_children(item, scope))
        fields = Fields(item, self._index)
        title = _title(fields)
        chain = [fields, *(scope.series if scope.is_occurrence and not title else ())]
        day = None if scope.is_in_event and title else scope.day
        dating = self._dating(fields, day)
        record = None
        name = (title or _title(chain[-1])) if dating else None
        if dating and name and _is_event(name, dating, chain, scope, self._reader.today):
            record = to_record(name, dating.times, chain, scope.place, self._reader)
            record.timezone = record.timezone or scope.timezone
            record.is_listed = scope.topic == "events" and scope.is_in_list
            self._count += 1
            check_count(self._count, "events")
            self._wrappers.update(map(id, dating.source.within if dating.source else ()))
        inner = self._within(fields, chain if title or len(chain) > 1 else None, dating, scope, record is not None)
        parts = list(self._visit_children(item, inner))
        if record is None:
            return parts
        has_occurrences = any(part.title == record.title for part in parts)
        is_only_a_heading = bool(parts) and record.location is None
        return parts if has_occurrences or is_only_a_heading else [record, *parts]

    def _dating(self, fields: Fields, day: date | None) -> Dating | None:
        """None too if the start is that of an event inside the object."""
        is_post = any(letters(key) in WORDS["context"]["posts"] for key in fields.item)
        dating = self._reader.dating(fields, day, is_post)
        holders = dating.source.within if dating and dating.source else ()
        return None if any(_title(Fields(holder, self._index)) for holder in holders) else dating

    def _within(
        self, fields: Fields, series: list[Fields] | None, dating: Dating | None, scope: _Scope, is_event: bool
    ) -> _Scope:
        """The scope of an object's values."""
        scope = replace(scope, timezone=_own_zone(fields) or scope.timezone)
        if dating and dating.source:
            scope = replace(scope, day=dating.times.start.moment.day)
        if _is_place(scope.key):
            return replace(scope, place=Fields(fields.item, self._index, frozenset({"place"})), series=())
        if series:
            scope = replace(scope, series=tuple(series), is_occurrence=len(series) > 1 and scope.is_occurrence)
        return replace(scope, is_in_event=True) if is_event else scope

    def _visit_children(self, item: Item, scope: _Scope) -> Iterator[Record]:
        for key, value in item.items():
            if isinstance(value, dict | list) and value:
                yield from self.visit(value, self._under(key, scope))

    def _under(self, key: str, scope: _Scope) -> _Scope:
        kinds, topic = kinds_of(key), topic_of(key)
        is_id = not any(map(str.isalpha, key))
        may_be_occurrence = is_id or (kinds is not None and kinds <= _OCCURRENCE_KINDS)
        if scope.is_in_event and not (may_be_occurrence or topic):
            topic = "others"  # an event's line-up, organiser, group and the like
        return replace(
            scope,
            topic=topic or scope.topic,
            series=scope.series if may_be_occurrence else (),
            is_occurrence=may_be_occurrence and (scope.is_occurrence or bool(kinds and kinds - {"filler"})),
            day=(is_id and self._reader.day_in(key)) or scope.day,
            key=scope.key if is_id else key,
            depth=scope.depth + 1,
        )


def _own_zone(fields: Fields) -> str | None:
    return zone_in(fields) if any(not found.within for found in fields.values("zone")) else None


def _title(fields: Fields) -> str | None:
    texts = (text for text in fields.texts("title") if len(text) <= MAX_TITLE_CHARACTERS)
    title = next(texts, None)
    is_named = any(found.kinds - NEUTRAL_KINDS for found in fields.values("title"))
    return title if is_named else fields.name("title")


def _is_round(clock: time | None) -> bool:
    return clock is not None and clock.minute % 5 == 0


def _is_place(key: str) -> bool:
    return meaning_of(kinds_of(key) or frozenset()) in ({"place"}, {"room"})


def _is_event(title: str, dating: Dating, chain: list[Fields], scope: _Scope, today: date) -> bool:
    """Products, articles, banners and opening hours have titles and dates too."""
    if letters(title) in WORDS["context"]["false_titles"] or _HOURS.fullmatch(title):
        return False
    type_names = [name for fields in chain for name in fields.strings("type")]
    if any(letters(name) in WORDS["context"]["false_types"] for name in type_names):
        return False
    types = list(map(topic_of, type_names))
    is_keyed = bool(dating.source and dating.source.kinds & EVENT_KINDS)
    if dating.source and dating.source.is_prefixed and not (is_keyed or scope.is_in_list):
        return False
    is_on_calendar = "events" in types or is_keyed or (scope.topic == "events" and dating.is_called_start)
    is_other = not is_on_calendar and "others" in (scope.topic, *types)
    if (is_other and scope.is_in_event) or (_is_place(scope.key) and not is_on_calendar and len(chain) == 1):
        return False
    start, end = dating.times.start.moment, dating.times.end
    length = end.moment.wall - start.wall if end and start.time is not None else timedelta(0)
    evidence = {
        "listed under events": scope.topic == "events",
        "typed as an event": "events" in types,
        "keys name an event": is_keyed or any(found.kinds & EVENT_KINDS for found in chain[-1].values("title")[:1]),
        "doors": dating.times.doors is not None,
        "called a start": dating.is_called_start,
        "lasts some hours": timedelta(0) < length < timedelta(hours=23),
        "time of day apart": dating.has_own_clock,
        "all-day flag": bool(chain[0].values("all_day")),
        "place": any(fields.name("venue") or fields.name("address") for fields in chain),
        "tickets": any(link_in(fields, "ticket_url") for fields in chain),
        "link to an event": any(topic_of(link_in(fields, "url") or "") == "events" for fields in chain),
        "at a round time yet to come": start.day > today and start.time != MIDNIGHT and _is_round(start.time),
        "called something else": is_other,
    }
    return sum(WEIGHTS[name] for name, holds in evidence.items() if holds) >= _ENOUGH

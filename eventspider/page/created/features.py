"""The features that the CRF reads. Their strings are stored in the trained model, so a changed one needs training."""

from __future__ import annotations

import datetime as dt
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from eventspider.page.created.declared import Declared, is_event_url, months_in_links
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node
from eventspider.page.places import VENUE_WORDS
from eventspider.text.vocabulary import vocabulary

_TRIGGERS = {name: re.compile("|".join(words)) for name, words in vocabulary("created")["triggers"].items()}
_EVENT_WORDS = frozenset(vocabulary("created")["event_words"])
_CLASS_CUES = vocabulary("created")["class_cues"]
_WORD = re.compile(r"[^\W\d_]+|[^\w\s]")
_STEPS = (0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096)
_LANDMARKS = frozenset(
    {"a", "time", "li", "td", "header", "footer", "aside", "nav", "article", "main", "figure", "form"}
)
_MOST_COMPARED = 200
_ABOVE_TITLE, _OPENING, _OPENING_WORDS = 300, 1200, 700
"""Characters from the title within which dates, and words, show the genre."""
_SAME_DAY_FEATURES = frozenset(
    {f"declared={kind}" for kind in ("published", "created", "date", "modified", "blog")}
    | {"close=published", "close=updated", "within=3", "within=8"}
)
"""Features that speak for every candidate of the same day."""


@dataclass(slots=True)
class Candidate:
    """A declared date or one in the text."""

    day: dt.date
    at: dt.datetime | None
    """With the time of day, if that is given."""
    features: list[str]


class CreationFeatures:
    """Describes the candidates of one page. `dated` are the mentions in its body that have a day."""

    def __init__(self, document: Document, mentions: list[Mention], dated: list[Mention], title_at: int | None) -> None:
        self._document, self._mentions, self._title_at = document, mentions, title_at
        self._day_counts = Counter(mention.day for mention in dated if mention.day)
        self._markup_counts = Counter(_markup(node_of(mention, document.layout)) for mention in dated[:_MOST_COMPARED])

    def of_declared(self, date: Declared) -> list[str]:
        return [
            f"declared={date.kind}",
            f"declared={date.source}.{date.kind}",
            f"declared,shown={date.day in self._day_counts},{date.kind}",
            f"declared,timed={date.at is not None}",
        ]

    def of_written(self, mention: Mention, rank: int) -> list[str]:
        """`rank` is 0 for the date nearest to the title."""
        layout = self._document.layout
        node = node_of(mention, layout)
        return [
            "written",
            f"rank={_step(rank)}",
            f"alike={_step(self._markup_counts[_markup(node)])}",
            *self._genre,
            *_form(mention),
            *_wording(mention, layout.text),
            *_position(mention, layout, self._title_at),
            *_ancestry(node),
        ]

    def add_comparisons(self, candidates: list[Candidate], declared: list[Declared]) -> None:
        """Add how each candidate stands to the others. Of a page's own dates, the oldest is its creation."""
        months = months_in_links(self._document)
        cues: dict[dt.date, set[str]] = defaultdict(set)
        for candidate in candidates:
            cues[candidate.day].update(_SAME_DAY_FEATURES.intersection(candidate.features))
        own_days = {day for day in cues if cues[day]}
        for candidate in candidates:
            day, features = candidate.day, candidate.features
            other_cues = {cue for other in own_days - {day} for cue in cues[other]}
            features += [f"day:{cue}" for cue in sorted(cues[day])]
            features += [f"other:{cue}" for cue in sorted(other_cues)]
            features.append(f"older_own={min(sum(other < day for other in own_days), 2)},{day in own_days}")
            features.append(f"days={_step(len(self._day_counts))}")
            features.append(f"repeats={_step(self._day_counts[day])}")
            features.append(f"latest={day >= max(self._day_counts, default=day)}")
            for date in declared:
                kind = "url" if date.source == "url" else date.kind
                features.append(f"{features[0] == 'written'},{kind}:{_relation(day, date.day)}")
            features += [f"{link}_month={month == (day.year, day.month)}" for link, month in months.items()]
            candidate.features = list(dict.fromkeys(features))

    @cached_property
    def _genre(self) -> list[str]:
        """Whether the page reads like an article, or like an event's page, whose first date is the event's."""
        document, text = self._document, self._document.layout.text
        start = self._title_at or document.layout.body_start
        opening = text[start : start + _OPENING].lower()
        near = [one for one in self._mentions if -_ABOVE_TITLE < one.span.start - start < _OPENING]
        shows = sum(bool(one.end_time or one.doors or (one.time and one.time.minute % 30 == 0)) for one in near)
        words = set(_WORD.findall(opening[:_OPENING_WORDS]))
        return [
            f"og_type={document.meta.get('og:type') == 'article'}",
            f"names_author={'author' in document.meta}",
            f"event_url={is_event_url(document.url or '')}",
            f"showtimes={min(shows, 3)}",
            f"event_words={min(len(words & _EVENT_WORDS), 4)}",
            f"venue_words={min(len(words & VENUE_WORDS), 3)}",
            f"opening_lines={_step(opening.count(chr(10)))}",
            f"length={_step(len(text) // 500)}",
            f"spans={any(one.end_day for one in near)}",
        ]


def node_of(mention: Mention, layout: Layout) -> Node:
    return layout.node_at(mention.span.start)


def _markup(node: Node) -> tuple[str, str | None, int]:
    return node.tag, node.element.get("class"), node.depth


def _step(number: float) -> int:
    """The number's bucket on a doubling scale."""
    return bisect_left(_STEPS, number)


def _relation(day: dt.date, other: dt.date) -> str:
    gap = (day - other).days
    if abs(gap) <= 1:
        return "next" if gap else "same"
    return "later" if gap > 0 else "earlier"


def _form(mention: Mention) -> Iterator[str]:
    yield f"role={mention.role}"
    yield f"year={mention.has_year}"
    for flag in ("has_weekday", "numeric", "relative", "inherited", "from_attribute", "zone"):
        if getattr(mention, flag):
            yield flag
    if mention.time is not None:
        yield f"round_time={mention.time.minute % 15 == 0}"


def _wording(mention: Mention, text: str) -> Iterator[str]:
    """The paper's lexical features: the words round the date, and how near a trigger is."""
    start, end = mention.span
    before, after = text[max(start - 70, 0) : start].lower(), text[end : end + 40].lower()
    line_before, line_after = before.rpartition("\n")[2], after.partition("\n")[0]
    yield f"line_before={_step(len(line_before)) // 2}"
    yield f"line_after={_step(len(line_after)) // 2}"
    yield f"line={len(line_before) > 45},{len(line_after) > 30}"
    # Only the words since the previous date's year can label this date.
    close = re.split(r"\d{4}", before[-32:])[-1] + text[start : start + 12].lower()
    for name, trigger in _TRIGGERS.items():
        if trigger.search(before):
            yield f"{'close' if trigger.search(close) else 'before'}={name}"
        if trigger.search(after):
            yield f"after={name}"
    last_words = _WORD.findall(line_before[-30:])[-2:]
    yield from (f"word-{back}={word}" for back, word in enumerate(reversed(last_words), 1))
    yield from (f"word+1={word}" for word in _WORD.findall(line_after[:15])[:1])


def _position(mention: Mention, layout: Layout, title_at: int | None) -> Iterator[str]:
    """Where the date is on the page, and how far from the title in characters, lines and the tree."""
    start = mention.span.start
    yield f"fifth={5 * start // len(layout.text)}"
    if title_at is None:
        yield "no_title"
        return
    here, title = layout.blocks[layout.block_at(start)], layout.blocks[layout.block_at(title_at - 1)]
    side = "below" if start >= title_at else "above"
    yield f"{side}={_step(abs(start - title_at))}"
    yield f"lines_{side}={_step(abs(here.line - title.line))}"
    yield from (f"within={limit}" for limit in (3, 8, 20) if abs(here.line - title.line) <= limit)
    shared, climbed = here.node, 0
    while shared.parent and not shared.first <= title.node.first < shared.last:
        shared, climbed = shared.parent, climbed + 1
    yield f"climb={min(climbed, 8)}"
    yield f"title_climb={min(title.node.depth - shared.depth, 6)}"
    yield f"shared={_step(shared.last - shared.first)}"


def _ancestry(node: Node) -> list[str]:
    features = {f"tag={node.tag}"}
    ancestor: Node | None = node
    for level in range(12):
        if ancestor is None or ancestor.tag == "body":
            break
        if ancestor.tag in _LANDMARKS:
            features.add(f"in={ancestor.tag}")
        names = f"{ancestor.element.get('class', '')} {ancestor.element.get('id', '')}"
        reach = "own" if level < 2 else "near" if level < 5 else "far"
        features.update(_class_cues(names[:120], reach))
        ancestor = ancestor.parent
    return sorted(features)


@lru_cache(maxsize=4096)
def _class_cues(names: str, reach: str) -> tuple[str, ...]:
    names = names.lower()
    return tuple(f"{reach}={cue}" for cue in _CLASS_CUES if cue in names)

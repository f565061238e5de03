"""The dates that could be a page's creation time, each with the features that the CRF reads."""

from __future__ import annotations

import datetime as dt
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from eventspider.page.created.declared import (
    Declared,
    declared_dates,
    is_event_url,
    is_possible,
    months_in_links,
    stray_dates,
)
from eventspider.page.created.vocabulary import CLASS_CUES, EVENT_WORDS, TRIGGERS
from eventspider.page.dates import Mention, iso
from eventspider.page.document import Document
from eventspider.page.layout import Layout, Node
from eventspider.page.places import VENUE_WORDS

MOST_MENTIONS = 12
_TRIGGERS = {name: re.compile(pattern) for name, pattern in TRIGGERS.items()}
_WORD = re.compile(r"[^\W\d_]+|[^\w\s]")
_STEPS = (0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096)
_LANDMARKS = frozenset(
    {"a", "time", "li", "td", "header", "footer", "aside", "nav", "article", "main", "figure", "form"}
)


@dataclass(slots=True)
class Candidate:
    """A declared date or one in the text."""

    day: dt.date
    iso: str
    features: list[str]


@dataclass(slots=True)
class _Page:
    """What the features of all candidates share."""

    layout: Layout
    declared: list[Declared]
    months: dict[str, tuple[int, int]]
    title_at: int | None
    day_counts: Counter[dt.date]


def find_candidates(document: Document, headline: str | None, mentions: list[Mention]) -> list[Candidate]:
    """The declared dates, then the likeliest ones in the text, in page order."""
    layout = document.layout
    dated = [mention for mention in mentions if mention.day and mention.span.start >= layout.body_start]
    counts = Counter(mention.day for mention in dated if mention.day)
    declared = declared_dates(document)
    if not any(date.kind == "published" for date in declared):
        declared += stray_dates(document)
    page = _Page(layout, declared, months_in_links(document), _title_at(layout, headline), counts)
    written = [(one, day) for one in dated if (day := _past_day(one, document)) and not _is_clock(one, page, document)]
    nearest = sorted(written, key=lambda pair: _remoteness(pair[0], page))[:MOST_MENTIONS]
    ranks = {mention.span: rank for rank, (mention, _) in enumerate(nearest)}
    nearest.sort(key=lambda pair: pair[0].span)
    found = [Candidate(date.day, date.iso, list(_declared_features(date, page))) for date in page.declared]
    patterns = Counter(_pattern(_node(mention, layout)) for mention in dated[:200])
    genre = _genre(document, page, mentions) if nearest else []
    for mention, day in nearest:
        node = _node(mention, layout)
        features = [
            "written",
            f"rank={_step(ranks[mention.span])}",
            f"alike={_step(patterns[_pattern(node)])}",
            *genre,
            *_form(mention),
            *_wording(mention, layout.text),
            *_position(mention, page),
            *_ancestry(node),
        ]
        found.append(Candidate(day, iso(day, mention.time, mention.zone), features))
    _compare(found, page)
    return found


def _past_day(mention: Mention, document: Document) -> dt.date | None:
    """A page's own date is a day or a moment, never a span, and one without a year lies behind the fetch."""
    day = mention.day
    has_hours = mention.end_time and mention.time and mention.time.minute % 5 == 0  # not "10:16 - 11:42", an update
    is_span = mention.end_day or has_hours or mention.recurrence or mention.doors
    if day is None or is_span or mention.role in ("deadline", "sale"):
        return None
    if not mention.has_year and mention.role == "published" and day > document.fetched_at.date():
        day = day.replace(year=day.year - 1, day=min(day.day, 28) if day.month == 2 else day.day)
    if mention.ambiguous and day.day <= 12 and not is_possible(day, document):
        day = day.replace(month=day.day, day=day.month)
    return day if is_possible(day, document) else None


def _is_clock(mention: Mention, page: _Page, document: Document) -> bool:
    """Whether a date is the "today" that many sites show above every page."""
    is_today = mention.day is not None and (document.fetched_at.date() - mention.day).days in (0, 1)
    if not is_today or mention.role == "published" or _node(mention, page.layout).tag == "time":
        return False
    return page.title_at is None or mention.span.start < page.title_at


def _genre(document: Document, page: _Page, mentions: list[Mention]) -> list[str]:
    """Whether the page reads like an article or like an event's, where a date under the title means something else."""
    start = page.title_at or page.layout.body_start
    opening = page.layout.text[start : start + 1200].lower()
    near = [mention for mention in mentions if -300 < mention.span.start - start < 1200]
    shows = sum(bool(one.end_time or one.doors or (one.time and one.time.minute % 30 == 0)) for one in near)
    words = set(_WORD.findall(opening[:700]))
    return [
        f"og_type={document.meta.get('og:type') == 'article'}",
        f"names_author={'author' in document.meta}",
        f"event_url={is_event_url(document.url or '')}",
        f"showtimes={min(shows, 3)}",
        f"event_words={min(len(words & EVENT_WORDS), 4)}",
        f"venue_words={min(len(words & VENUE_WORDS), 3)}",
        f"opening_lines={_step(opening.count(chr(10)))}",
        f"length={_step(len(page.layout.text) // 500)}",
        f"spans={any(one.end_day for one in near)}",
    ]


def _title_at(layout: Layout, headline: str | None) -> int | None:
    """Where the headline ends in the text, as a heading if it is one anywhere."""
    if not headline:
        return None
    places: list[int] = []
    at = layout.body_start
    while len(places) < 5 and (at := layout.text.find(headline[:30], at + bool(places))) >= 0:
        places.append(at)
    if not places:
        heading = next((node for node in layout.nodes if node.tag == "h1"), None)
        return layout.span_of(heading).end if heading else None
    best = min(places, key=lambda at: _heading_rank(layout.blocks[layout.block_at(at)].node))
    return min(best + len(headline), len(layout.text))


def _heading_rank(node: Node) -> str:
    tags = (node.tag, node.parent.tag if node.parent else "")
    return min((tag for tag in tags if tag in ("h1", "h2", "h3")), default="none")


def _remoteness(mention: Mention, page: _Page) -> float:
    distance = mention.span.start - (page.title_at or 0)
    return (distance if distance >= 0 else -2 * distance) / (50 if mention.role == "published" else 1)


def _node(mention: Mention, layout: Layout) -> Node:
    return layout.blocks[layout.block_at(mention.span.start)].node


def _pattern(node: Node) -> tuple[str, str | None, int]:
    return node.tag, node.element.get("class"), node.depth


def _step(number: float) -> int:
    return bisect_left(_STEPS, number)


def _declared_features(date: Declared, page: _Page) -> Iterator[str]:
    yield f"declared={date.kind}"
    yield f"declared={date.source}.{date.kind}"
    yield f"declared,shown={date.day in page.day_counts},{date.kind}"
    yield f"declared,timed={'T' in date.iso}"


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
    close = re.split(r"\d{4}", before[-32:])[-1] + text[start : start + 12].lower()
    for name, trigger in _TRIGGERS.items():
        if trigger.search(before):
            yield f"{'close' if trigger.search(close) else 'before'}={name}"
        if trigger.search(after):
            yield f"after={name}"
    yield from (f"word-{back}={word}" for back, word in enumerate(_WORD.findall(line_before[-30:])[:-3:-1], 1))
    yield from (f"word+1={word}" for word in _WORD.findall(line_after[:15])[:1])


def _position(mention: Mention, page: _Page) -> Iterator[str]:
    layout, start = page.layout, mention.span.start
    yield f"fifth={5 * start // len(layout.text)}"
    if page.title_at is None:
        yield "no_title"
        return
    here, title = layout.blocks[layout.block_at(start)], layout.blocks[layout.block_at(page.title_at - 1)]
    side = "below" if start >= page.title_at else "above"
    yield f"{side}={_step(abs(start - page.title_at))}"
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
        if names := ancestor.element.get("class", "") + " " + ancestor.element.get("id", ""):
            features.update(_class_cues(names[:120], "own" if level < 2 else "near" if level < 5 else "far"))
        ancestor = ancestor.parent
    return sorted(features)


@lru_cache(maxsize=4096)
def _class_cues(names: str, reach: str) -> tuple[str, ...]:
    names = names.lower()
    return tuple(f"{reach}={cue}" for cue in CLASS_CUES if cue in names)


def _compare(candidates: list[Candidate], page: _Page) -> None:
    """Add how each candidate stands to the others. Of a page's own dates, the oldest is its creation."""
    sources: dict[dt.date, set[str]] = defaultdict(set)
    for candidate in candidates:
        sources[candidate.day].update(_SHARED.intersection(candidate.features))
    own = {day for day, cues in sources.items() if cues}
    for candidate in candidates:
        day, features = candidate.day, candidate.features
        kind = features[0]
        features += [f"day:{cue}" for cue in sorted(sources[day])]
        features += [f"other:{cue}" for cue in sorted({cue for other in own - {day} for cue in sources[other]})]
        features.append(f"older_own={min(sum(other < day for other in own), 2)},{day in own}")
        features.append(f"days={_step(len(page.day_counts))}")
        features.append(f"repeats={_step(page.day_counts[day])}")
        features.append(f"latest={day >= max(page.day_counts, default=day)}")
        for date in page.declared:
            gap = (day - date.day).days
            relation = "same" if gap == 0 else "next" if abs(gap) == 1 else "later" if gap > 0 else "earlier"
            features.append(f"{kind == 'written'},{'url' if date.source == 'url' else date.kind}:{relation}")
        features += [f"{link}_month={month == (day.year, day.month)}" for link, month in page.months.items()]
        candidate.features = list(dict.fromkeys(features))


_SHARED = frozenset(
    {"declared=published", "declared=created", "declared=date", "declared=modified", "declared=blog",
     "close=published", "close=updated", "within=3", "within=8"}
)  # fmt: skip
"""Features that speak for every candidate of the same day."""

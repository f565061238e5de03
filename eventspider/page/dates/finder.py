"""From a text to its mentions: tag, settle what the text leaves open, and build."""

from __future__ import annotations

import re
from datetime import date, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from eventspider.page.dates.attributes import add_marked_days, fill_from_attributes
from eventspider.page.dates.days import find_stamps
from eventspider.page.dates.evidence import Evidence, valid_day
from eventspider.page.dates.fallback import read_leftovers
from eventspider.page.dates.headings import empty_cells, inherit_months, months_from_weekdays
from eventspider.page.dates.languages import needs_fallback
from eventspider.page.dates.mention import Mention
from eventspider.page.dates.order import settle_order
from eventspider.page.dates.phrases import Phrase, find_phrases, masked
from eventspider.page.dates.roles import role_of
from eventspider.page.dates.rules import find_rules
from eventspider.page.dates.stacks import join_stacks
from eventspider.page.dates.stamp import Stamp
from eventspider.page.dates.tokens import Tokens
from eventspider.page.dates.years import settle_years
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Layout

_LINKED = re.compile(r"[.,]?~?[-a&,]~?f{0,2}").fullmatch
_LABEL = 20
"""Characters in a label such as "End date:"."""
_PROSE = 25
"""Tokens in a line that is a sentence rather than a row's label."""


def find_mentions(
    text: str, layout: Layout | None, document: Document, hints: Hints, created: date | None
) -> list[Mention]:
    """The mentions in `text`, which is `layout`'s text if there is a layout."""
    tokens = Tokens(text, document.locale[0])
    tokens.symbols = join_stacks(tokens, layout)
    fetched = (
        document.fetched_at.astimezone(ZoneInfo(hints.timezone)) if hints.timezone else document.fetched_at
    ).date()
    evidence = Evidence(document)
    marks = list(evidence.marked(layout)) if layout else []
    rules = list(find_rules(tokens))
    tokens.symbols = masked(tokens.symbols, rules, "r")
    stamps = find_stamps(tokens)
    if needs_fallback(document.locale[0]):
        stamps += read_leftovers(tokens, masked(tokens.symbols, stamps, "_"), document.locale[0])
        stamps.sort(key=lambda stamp: stamp.first)
    settle_order(stamps, document, evidence, tokens.lexicon.languages, hints.date_order)
    fill_from_attributes(stamps, marks, tokens)
    inherit_months(stamps, tokens, layout)
    _share_years(stamps, tokens)
    settle_years(stamps, evidence, created, fetched)
    months_from_weekdays(stamps, tokens, evidence.url_day or fetched)
    empty = empty_cells(stamps, tokens, layout)
    phrases = find_phrases(tokens, [stamp for stamp in stamps if stamp.is_day() and stamp.first not in empty], rules)
    mentions = [mention for phrase in phrases if (mention := _mention(phrase, tokens, created, fetched))]
    _add_ends(mentions)
    return add_marked_days(mentions, marks, layout) if layout and marks else mentions


def _share_years(stamps: list[Stamp], tokens: Tokens) -> None:
    """One year serves a whole range or list, as in "28 Dec - 2 Jan 2027"."""
    for start, end in reversed(list(pairwise(stamps))):
        if start.day and end.day and start.month and end.month and _LINKED(tokens.symbols, start.last, end.first):
            wraps = (end.month, end.day) < (start.month, start.day)
            if end.year and not start.has_year and (end.has_year or not start.year):
                start.year, start.has_year = end.year - wraps, end.has_year
            elif start.year and not end.year:
                end.year = start.year + wraps


def _add_ends(mentions: list[Mention]) -> None:
    """Give a start the end that is labelled below it."""
    for start, end in pairwise(mentions):
        if end.role != "end" or start.role not in (None, "event") or end.span.start - start.span.end > _LABEL:
            continue
        if start.day and end.day and end.day > start.day and not (start.end_day or start.recurrence):
            start.end_day = end.day
        if start.time is not None and start.end_time is None and end.day in (None, start.day, start.end_day):
            start.end_time = end.time


def _day(stamp: Stamp, today: date) -> date | None:
    if stamp.ahead is not None:
        return today + timedelta(days=stamp.ahead if stamp.weekday is None else (stamp.weekday - today.weekday()) % 7)
    return valid_day(stamp.year or 0, stamp.month or 0, stamp.day or 0)


def _last_day(phrase: Phrase, first: date, today: date) -> date | None:
    end = phrase.end
    if end is None:
        return None
    last = _day(end, today)
    if last and not end.has_year and end.ahead is None:
        wraps = (last.month, last.day) < (first.month, first.day)
        last = None if wraps and last.month == first.month else valid_day(first.year + wraps, last.month, last.day)
    return last if last and last > first else None


def _mention(phrase: Phrase, tokens: Tokens, created: date | None, fetched: date) -> Mention | None:
    mention = Mention(span=tokens.span(phrase.first, phrase.last))
    stamp, clock, rule = phrase.start, phrase.clock, phrase.rule
    today = created if created and stamp and stamp.ahead is not None and _is_prose(tokens, phrase) else fetched
    if stamp and (day := _day(stamp, today)):
        mention.day, mention.end_day = day, _last_day(phrase, day, today)
        mention.has_year, mention.has_weekday = stamp.has_year, stamp.weekday is not None
        mention.weekday_conflict = stamp.weekday not in (None, day.weekday())
        mention.numeric, mention.ambiguous, mention.relative = (
            bool(stamp.mark),
            stamp.ambiguous,
            stamp.ahead is not None,
        )
        mention.inherited, mention.from_attribute = stamp.inherited, stamp.from_attribute
    if clock:
        mention.time, mention.end_time, mention.doors = clock.start, clock.end, clock.doors
        mention.more_times, mention.zone = clock.more, clock.zone
        mention.after_midnight = clock.after_midnight
    if rule:
        _repeat(mention, phrase, fetched)
    if clock is None and (mention.day is None or (mention.relative and _is_aside(tokens, phrase))):
        return None
    mention.role = _role(tokens, phrase)
    return mention


def _role(tokens: Tokens, phrase: Phrase) -> str | None:
    if phrase.clock and not phrase.start and phrase.clock.doors == phrase.clock.start:
        return "doors"
    role = role_of(tokens, phrase.first, phrase.last)
    return None if role == "hours" and phrase.start else role


def _is_aside(tokens: Tokens, phrase: Phrase) -> bool:
    """Whether a word like "today" or "Sundays" is only part of a sentence, as in "Contact us today"."""
    is_one_word = phrase.last - phrase.first == 1
    return is_one_word and (
        tokens.symbols[phrase.first - 1] in "wf-b" or tokens.symbols[phrase.last : phrase.last + 2] == "ww"
    )


def _is_prose(tokens: Tokens, phrase: Phrase) -> bool:
    before = tokens.symbols[max(phrase.first - _PROSE, 0) : phrase.first].rpartition("\n")[2]
    after = tokens.symbols[phrase.last : phrase.last + _PROSE].partition("\n")[0]
    return (before + after).count("w") >= _PROSE / 3


def _repeat(mention: Mention, phrase: Phrase, today: date) -> None:
    """Make `mention` a series. Which weeks a fortnightly one falls in can only be told from a date."""
    rule = phrase.rule
    if rule is None or (mention.day is None and (rule.fortnightly or not (rule.weekdays or phrase.clock))):
        return
    first, until = mention.day, mention.end_day
    if phrase.until:
        first, until = None, mention.day
    if first and not rule.weekdays:
        return
    day = rule.next_from(first or today)
    if until is None or day <= until:
        mention.day, mention.end_day, mention.recurrence = day, None, rule.rrule(until)
        mention.relative = first is None

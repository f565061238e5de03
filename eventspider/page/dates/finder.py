"""From a text's settled days to its mentions, by way of the phrases that they stand in."""

from __future__ import annotations

from datetime import date

from eventspider.page.dates.context.attributes import add_attribute_days
from eventspider.page.dates.context.neighbours import (
    join_ends,
    mark_running,
    without_former_dates,
    without_whole_day_times,
)
from eventspider.page.dates.grammar.phrases import Phrase, find_phrases
from eventspider.page.dates.grammar.roles import former_role, role_of
from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.mention import Mention
from eventspider.page.dates.written import WrittenDates
from eventspider.page.dates.written_day import WrittenDay
from eventspider.text.iso import ONE_DAY

_PROSE_TOKENS = 25
"""Tokens in a line that is a sentence rather than a row's label."""


def find_mentions(dates: WrittenDates, days: list[WrittenDay], created: date | None, fetched: date) -> list[Mention]:
    """`days` are those of `dates`, as they were settled."""
    tokens, text = dates.tokens, dates.tokens.original
    phrases = find_phrases(tokens, days, dates.recurrences)
    mentions = [mention for phrase in phrases if (mention := _mention(phrase, tokens, created, fetched))]
    mentions = without_whole_day_times(join_ends(without_former_dates(mentions, text), text))
    mark_running(mentions, fetched)
    if dates.layout and dates.attributes:
        return add_attribute_days(mentions, dates.attributes, dates.layout)
    return mentions


def _day(written: WrittenDay, today: date) -> date | None:
    if written.ahead is None:
        return written.in_year(written.year)
    ahead = written.ahead if written.weekday is None else (written.weekday - today.weekday()) % 7
    return today + ahead * ONE_DAY


def _last_day(phrase: Phrase, first: date, today: date) -> date | None:
    end = phrase.end
    if end is None:
        return None
    last = _day(end, today)
    if last and not end.has_year and end.ahead is None:
        wraps = (last.month, last.day) < (first.month, first.day)
        last = None if wraps and last.month == first.month else end.in_year(first.year + wraps)
    return last if last and last > first else None


def _mention(phrase: Phrase, tokens: DateTokens, created: date | None, fetched: date) -> Mention | None:
    mention = Mention(span=tokens.span(phrase.first, phrase.last))
    written, clock = phrase.start, phrase.clock
    is_relative = written is not None and written.ahead is not None
    today = created if created and is_relative and _is_prose(tokens, phrase) else fetched
    if written and (day := _day(written, today)):
        mention.day, mention.end_day = day, _last_day(phrase, day, today)
        mention.has_year = written.has_year
        mention.has_weekday = written.weekday is not None
        mention.weekday_conflict = not written.fits_weekday(day)
        mention.numeric = bool(written.separator)
        mention.ambiguous = written.ambiguous
        mention.relative = is_relative
        mention.inherited = written.inherited
        mention.from_attribute = written.from_attribute
    if clock:
        mention.time, mention.end_time, mention.doors = clock.start, clock.end, clock.doors
        mention.more_times, mention.zone = clock.more, clock.zone
        mention.after_midnight = clock.after_midnight
    _add_recurrence(mention, phrase, fetched)
    if clock is None and (mention.day is None or (mention.relative and _is_aside(tokens, phrase))):
        return None
    mention.role = _role(tokens, phrase)
    return mention


def _role(tokens: DateTokens, phrase: Phrase) -> str | None:
    if phrase.clock and not phrase.start and phrase.clock.doors == phrase.clock.start:
        return "doors"
    if phrase.start and (former := former_role(tokens, phrase.start.first)):
        return former
    role = role_of(tokens, phrase.first, phrase.last)
    is_misnamed = (role == "hours" and phrase.start) or (role == "end" and phrase.end)
    return None if is_misnamed else role


def _is_aside(tokens: DateTokens, phrase: Phrase) -> bool:
    """Whether a word like "today" or "Sundays" is only part of a sentence, as in "Contact us today"."""
    is_one_word = phrase.last - phrase.first == 1
    follows_a_word = tokens.symbols[phrase.first - 1] in "wf-b"
    return is_one_word and (follows_a_word or tokens.symbols.startswith("ww", phrase.last))


def _is_prose(tokens: DateTokens, phrase: Phrase) -> bool:
    before = tokens.symbols[max(phrase.first - _PROSE_TOKENS, 0) : phrase.first].rpartition("\n")[2]
    after = tokens.symbols[phrase.last : phrase.last + _PROSE_TOKENS].partition("\n")[0]
    return (before + after).count("w") >= _PROSE_TOKENS / 3


def _add_recurrence(mention: Mention, phrase: Phrase, today: date) -> None:
    """Make `mention` a series. Which weeks a fortnightly one falls in can only be told from a date."""
    recurrence = phrase.recurrence
    if recurrence is None:
        return
    if mention.day is None and (recurrence.fortnightly or not (recurrence.weekdays or phrase.clock)):
        return
    first, until = mention.day, mention.end_day
    if phrase.until:
        first, until = None, mention.day
    if first and not recurrence.weekdays:
        return
    day = recurrence.next_from(first or today)
    if until is None or day <= until:
        mention.day, mention.end_day, mention.recurrence = day, None, recurrence.rrule(until)
        mention.relative = first is None

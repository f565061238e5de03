"""What mentions say about their neighbours: one ends another, or replaces it."""

from __future__ import annotations

from datetime import date, time
from itertools import pairwise

from eventspider.page.dates.grammar.clocks import LATEST_END_OF_NIGHT
from eventspider.page.dates.mention import FORMER_ROLES, OTHER_ROLES, Mention
from eventspider.page.layout import Span
from eventspider.text.iso import LAST_MINUTE, MIDNIGHT, ONE_DAY

_EARLIEST_EVENING = time(17)

# Characters between two mentions.
_LONGEST_LABEL = 20
"""Such as "End date:"."""
_LONGEST_NOTICE = 32
"""Such as "has been rescheduled to"."""
_LONGEST_EXPLANATION = 400
_LONGEST_LINK = 12
"""Such as "auf den"."""

_LABEL_WORDS = 2


def without_former_dates(mentions: list[Mention], text: str) -> list[Mention]:
    """`mentions` without the dates that an event was moved from. One with no other date near it is kept."""
    dated = [mention for mention in mentions if mention.day and mention.role not in OTHER_ROLES]
    replaced = set()
    for before, after in pairwise(dated):
        gap = after.span.start - before.span.end
        if after.role == "new" and gap <= _LONGEST_NOTICE and _is_replaced(before, after, text):
            replaced.add(before.span)
        elif gap <= _LONGEST_EXPLANATION:
            replaced |= {mention.span for mention in (before, after) if mention.role in FORMER_ROLES}
        if before.role == "moved" and after.role in (None, "end") and gap <= _LONGEST_LABEL:
            after.role = "new"
    for mention in mentions:
        if mention.role in ("new", *FORMER_ROLES):
            mention.role = "event" if mention.role == "new" else None
    return [mention for mention in mentions if mention.span not in replaced]


def _is_replaced(before: Mention, new: Mention, text: str) -> bool:
    """Whether `before` is the same event's as the new date: no more than a label stands on the lines between them."""
    gap = text[before.span.end : new.span.start]
    is_one_night = before.day and new.day == before.day + ONE_DAY and len(gap) <= _LONGEST_LINK  # vom 3. auf den 4.
    return not is_one_night and len(gap.partition("\n")[2].split()) <= _LABEL_WORDS


def join_ends(mentions: list[Mention], text: str) -> list[Mention]:
    """Give each start the end that follows it. An end in the same night becomes part of its start's mention."""
    kept = mentions[:1]
    for start, end in pairwise(mentions):
        if start is kept[-1] and _is_same_night(start, end, text):
            start.end_day, start.end_time, start.doors = end.day, end.time, start.doors or end.doors
            start.span = Span(start.span.start, end.span.end)
            continue
        kept.append(end)
        if end.role != "end" or start.role not in (None, "event") or end.span.start - start.span.end > _LONGEST_LABEL:
            continue
        if start.day and end.day and end.day > start.day and not (start.end_day or start.recurrence):
            start.end_day = end.day
        if start.time is not None and start.end_time is None and end.day in (None, start.day, start.end_day):
            start.end_time = end.time
    return kept


def _is_same_night(start: Mention, end: Mention, text: str) -> bool:
    """Whether an evening is followed at once by the small hours of the next day."""
    if not (start.day and start.time and end.time) or start.end_time or end.end_time or start.recurrence:
        return False
    if end.day != start.day + ONE_DAY or start.time < _EARLIEST_EVENING or end.time > LATEST_END_OF_NIGHT:
        return False
    gap = text[start.span.end : end.span.start]
    return len(gap) <= _LONGEST_LABEL and (end.role == "end" or not any(map(str.isalnum, gap)))


def mark_running(mentions: list[Mention], today: date) -> None:
    """Note the last days ahead that no first day goes with."""
    previous = None
    for mention in mentions:
        if mention.day is None:
            continue
        has_start = previous and mention.day in (previous.day, previous.end_day) and previous.role != "end"
        if mention.role == "end" and mention.day > today and not (has_start or mention.recurrence):
            mention.running_on = today
        previous = mention


def without_whole_day_times(mentions: list[Mention]) -> list[Mention]:
    """From midnight to 23:59, or to midnight again, is how calendar software writes "all day"."""
    whole = [one for one in mentions if one.time == MIDNIGHT and one.end_time in (MIDNIGHT, LAST_MINUTE)]
    first_days = {mention.day for mention in whole}
    last_days = {mention.end_day or mention.day for mention in whole}
    for mention in whole:
        if mention.day and mention.end_time == MIDNIGHT and mention.end_day == mention.day + ONE_DAY:
            mention.end_day = None
        mention.end_time = None
    for mention in mentions:
        is_start = mention.time == MIDNIGHT and mention.end_time is None and mention.day in first_days
        if is_start or (mention.time == LAST_MINUTE and mention.day in last_days):
            mention.time = None
    return [mention for mention in mentions if mention.day or mention.time is not None]

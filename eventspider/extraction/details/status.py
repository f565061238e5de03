"""Cancellations, postponements, and rows that are no event."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from eventspider.extraction.details.patterns import WORD_END, WORDS, Pattern, either, word
from eventspider.items import Status

_MAX_NOTICE = 300
_EDGE = " -–—:：|/*+!！.,・•~"
_OPEN, _CLOSE = r"\[(（【《<＜*", r"\])）】》>＞*"
_JOINTS = " -–—:：|/*+,・•~"
_NOUN = either(WORDS["event_nouns"])
_AUXILIARIES = rf"(?: ?{either(WORDS['auxiliaries'])}){{0,4}}"
_OFF = f"(?:(?P<cancelled>{either(WORDS['cancelled'])})|(?P<postponed>{either(WORDS['postponed'])}))"

_MOVED = (
    rf"(?:^|(?<=[-–—:|{_OPEN}])|(?<=[-–—:|] )){either(WORDS['moved'])}{WORD_END}"
    rf"[^{_CLOSE}:|–—!]{{0,60}}?(?=$|[{_CLOSE}:|–—!]| - )"
)
_NOTICE = Pattern(word([_OFF, _MOVED], WORDS["still_on"]), re.I)
_PREFIX = Pattern(rf"^{either(WORDS['title_prefixes'])} (?=\S)", re.I)
_DETERMINER = either(WORDS["determiners"])
_SUBJECT = Pattern(rf"(?:^|(?<=[{_OPEN}])|(?<=[-–—:|] )){_DETERMINER}?{_NOUN}{_AUXILIARIES} ?$", re.I)
_TRAILING_VERB = Pattern(rf" {either(WORDS['trailing_verbs'])}$", re.I)
_REASON = Pattern(rf" ?{either(WORDS['after_status'])}{WORD_END}[^{_CLOSE}:|–—]{{0,60}}?(?=$|[{_CLOSE}:|–—]| - )", re.I)
_NEGATED = Pattern(rf"(?:{word(WORDS['not_before_status'])} |{word(WORDS['conditions'])} ?)$", re.I)
_HAS_NOUN = Pattern(word(WORDS["event_nouns"]), re.I)
_STATEMENT = Pattern(
    rf"(?:^\W{{0,5}}(?:{either(WORDS['status_labels'])}\W{{1,3}})?"
    rf"|(?:^\W{{0,5}}|[.!:,。] ?){_DETERMINER}?{_NOUN}"
    rf"(?:{_AUXILIARIES} ?|[ |*–—:{_OPEN}-]{{1,6}}))"
    rf"{_OFF}(?: ?$| ?[-–—:.,/|!！。{_CLOSE}]| ?{either(WORDS['after_status'])}{WORD_END})"
)
_AFTER_DATE = Pattern(
    rf"(?:[-–—:|,/·•!{_OPEN}]|\d|\d ?[^\W\d]{{1,4}}\.?|\d \w+) ?{_OFF}"  # after a mark, a number, "7 p.m." or "6 March"
    rf"(?:$|[!.{_CLOSE}]| [-–—|·•]| (?=\D*$){either(WORDS['after_status'])}{WORD_END})"  # a reason, but no new date
)
_BEFORE_DATE = Pattern(rf"^\W{{0,5}}{_OFF} (?:\w+[.,]* ){{0,2}}\d")
_MAX_DATE_LINE = 90
_CONDITION = Pattern(word(WORDS["conditions"]))
_NOT_EVENT = Pattern(either(WORDS["not_events"]))


def clean_title(text: str) -> tuple[str, Status] | None:
    """The title without its notices, and the status that they give; None if it is no event's title."""
    title, status = split_status(text)
    return (title, status) if is_event_title(title) else None


@lru_cache(maxsize=4096)
def split_status(title: str) -> tuple[str, Status]:
    """The title without notices such as "CANCELLED:" or "(sold out)", and the status that they give."""
    status: Status = "scheduled"
    for notice in reversed(list(_NOTICE.re.finditer(title[:_MAX_NOTICE]))):
        rest = _without(title, notice)
        if rest is not None:
            title = rest or title
            if status != "cancelled" and notice.lastgroup:
                status = _status(notice)
    return _PREFIX.re.sub("", title), status


def is_event_title(title: str) -> bool:
    """False for closures, private bookings, cookie notices, a calendar's own heading and a status that stands alone."""
    text = title[:_MAX_NOTICE].lower().strip(_EDGE + "[]()（）【】")
    return any(map(str.isalnum, text)) and not _NOT_EVENT.re.fullmatch(text) and not _NOTICE.re.fullmatch(text)


def may_state_status(lowered: str) -> bool:
    return any(map(lowered.__contains__, WORDS["status_stems"]))


def stated_status(texts: Iterable[str]) -> Status:
    """The status in a badge or a plain statement. Policies and conditions ("if it rains") state none."""
    for text in texts:
        lowered = " ".join(text[:_MAX_NOTICE].lower().split())
        if may_state_status(lowered) and (found := _STATEMENT.re.search(lowered)):
            before, after = re.split("[.!。]", lowered[: found.start() + 1])[-1], lowered[found.end() - 1 :]
            if not _CONDITION.re.search(before + " " + re.split("[.!。]", after)[0]):
                return _status(found)
    return "scheduled"


def status_beside_date(lines: Iterable[str], day: int | None) -> Status:
    """The status in a short line such as "26 January, 12:00 - cancelled". With `day`, only in a line of that day."""
    has_date = re.compile(r"\d" if day is None else rf"(?<![\d:])0?{day}(?![\d:])").search
    for line in map(str.lower, lines):
        if len(line) <= _MAX_DATE_LINE and may_state_status(line) and has_date(line):
            found = _AFTER_DATE.re.search(line) or _BEFORE_DATE.re.search(line)
            if found and not _CONDITION.re.search(line):
                return _status(found)
    return "scheduled"


def _status(found: re.Match[str]) -> Status:
    return "cancelled" if found["cancelled"] else "postponed"


def _without(title: str, notice: re.Match[str]) -> str | None:
    """`title` less the notice, or None if the word belongs to the title, as in "Cancelled Plans"."""
    before, after = title[: notice.start()], title[notice.end() :]
    if _NEGATED.re.search(before):
        return None
    if (subject := _SUBJECT.re.search(before)) and (subject.start() or after.strip(_EDGE)):
        before = before[: subject.start()]
    if notice.lastgroup and (reason := _REASON.re.match(after)):
        after = after[reason.end() :]
    left, right = before.rstrip(), after.lstrip()
    if left and right and left[-1] in _OPEN and right[0] in _CLOSE:
        left, right = left.rstrip(_OPEN + " "), right.lstrip(_CLOSE + " ")
        return f"{left} {right.lstrip(_JOINTS) if left[-1:] in _JOINTS else right}".strip(_JOINTS)
    shouted = notice[0].isupper() and not title.isupper()
    apart_left, apart_right = not left or left[-1] in _EDGE, not right or right[0] in _EDGE
    if not left.strip(_EDGE):
        stands_out = apart_right or shouted or (notice.lastgroup and _HAS_NOUN.re.search(right))
        return right.lstrip(_EDGE) if stands_out else None
    if not right.strip(_EDGE):
        return _TRAILING_VERB.re.sub("", left.rstrip(_JOINTS)) if apart_left or shouted or notice.lastgroup else None
    return f"{left} {right.lstrip(_EDGE)}" if apart_left and apart_right else None

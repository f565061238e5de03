"""What the words beside a date call it: the event's, a deadline, the start of sales, the day of posting."""

from __future__ import annotations

from eventspider.page.dates.lexer.tokens import DateTokens
from eventspider.page.dates.mention import FORMER_ROLES

_REACH = 8
"""Tokens between a trigger and its date."""
_WORDS_BETWEEN = {"published": 4, "sale": 2, "deadline": 2}
"""Other words that may stand there, as in "Posted by Ann Lee on"."""
_ROLES_ACROSS_WEEKDAY = FORMER_ROLES | {"new", "end"}
"""For the other roles, a date's own weekday counts as such a word."""
_DISTINCT_TRIGGER = 6
"""Letters in a trigger that counts across other words. A shorter one, such as "by", must stand next to its date."""
_LABEL_TOKENS = 6
_CHARACTERS_AFTER = 12


def role_of(tokens: DateTokens, first: int, last: int) -> str | None:
    """The role of the date in tokens `first` up to `last`."""
    if tokens.symbols[max(first - 4, 0) : first].rstrip(":,").endswith("W-W"):  # Mon-Fri: 9-5
        return "hours"
    after, before = _role_after(tokens, last), _role_before(tokens, first)
    return (before or after) if after == "end" else (after or before)


def former_role(tokens: DateTokens, first: int) -> str | None:
    """The role of the day at token `first`, if the words before it say that it no longer holds."""
    role = _role_before(tokens, first)
    return role if role in FORMER_ROLES else None


def _role_after(tokens: DateTokens, last: int) -> str | None:
    following = tokens.lexicon.roles_after
    if not following:
        return None
    start = tokens.start(last)
    text = tokens.text[start : start + _CHARACTERS_AFTER].lstrip(" ~(")
    return next((role for trigger, role in following if text.startswith(trigger)), None)


def _role_before(tokens: DateTokens, first: int) -> str | None:
    """The nearest trigger's role. One that says that the date is not the event's wins over nearer ones."""
    symbols = tokens.symbols
    words_between = int(symbols[first] in "wW")
    nearest = None
    for index in range(first - 1, max(first - _REACH, 0), -1):
        symbol = symbols[index]
        if symbol == "\n" and not (index == first - 1 and _is_label(symbols, index)):
            break
        role = _role_ending_at(tokens, index, words_between, symbols[first] == "W")
        if role in _WORDS_BETWEEN or role in FORMER_ROLES:
            return role
        nearest = nearest or role
        if symbol in "CFYMnS|":  # another date, or a separator
            break
        words_between += symbol in "wW"
    return nearest


def _role_ending_at(tokens: DateTokens, index: int, words_between: int, has_weekday: bool) -> str | None:
    """The role of the longest trigger that ends with token `index` and is near enough to its date."""
    for trigger, role in tokens.lexicon.roles_before.get(tokens.words[index], ()):
        is_distinct = len(trigger) >= _DISTINCT_TRIGGER or not trigger.isascii()
        reach = _WORDS_BETWEEN.get(role, 0) if is_distinct else 0
        reach += has_weekday and role in _ROLES_ACROSS_WEEKDAY
        if words_between <= reach and tokens.text.endswith(trigger, 0, tokens.span(index, index + 1).end):
            return role
    return None


def _is_label(symbols: str, line_break: int) -> bool:
    """Whether the line that ends at `line_break` is short enough to label the next."""
    return symbols.rfind("\n", max(line_break - _LABEL_TOKENS, 0), line_break) >= 0

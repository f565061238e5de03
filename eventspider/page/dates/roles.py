"""What the words beside a date call it: the event's, a deadline, the start of sales, the day of posting."""

from __future__ import annotations

from eventspider.page.dates.tokens import Tokens

_REACH = 8
"""Tokens between a trigger and its date."""
_WORDS_BETWEEN = {"published": 4, "sale": 2, "deadline": 2}
"""Other words that may stand there, as in "Posted by Ann Lee on"."""
_SHORT_TRIGGER = 6
_LABEL_TOKENS = 6


def role_of(tokens: Tokens, first: int, last: int) -> str | None:
    """The role of the date in tokens `first` up to `last`."""
    if tokens.symbols[max(first - 4, 0) : first].rstrip(":,").endswith("W-W"):
        return "hours"
    return _role_after(tokens, last) or _role_before(tokens, first)


def _role_after(tokens: Tokens, last: int) -> str | None:
    following = tokens.lexicon.roles_after
    if not following:
        return None
    start = tokens.start(last)
    text = tokens.text[start : start + 12].lstrip(" ~(")
    return next((role for trigger, role in following if text.startswith(trigger)), None)


def _role_before(tokens: Tokens, first: int) -> str | None:
    symbols, triggers = tokens.symbols, tokens.lexicon.roles
    between = 0
    found = None
    for index in range(first, max(first - _REACH, 0), -1):
        symbol = symbols[index]
        if symbol == "\n" and not (index == first - 1 and _is_label(symbols, index)):
            break
        for trigger, role in triggers.get(tokens.words[index], ()) if index < first else ():
            reach = _WORDS_BETWEEN.get(role, 0) if len(trigger) >= _SHORT_TRIGGER or not trigger.isascii() else 0
            if between <= reach and _ends_with(tokens, index, trigger):
                if role in _WORDS_BETWEEN:
                    return role
                found = found or role
                break
        if index < first and symbol in "CFYMnS|":
            break
        between += symbol in "wW"
    return found


def _is_label(symbols: str, line_break: int) -> bool:
    """Whether the line that ends at `line_break` is short enough to label the next."""
    return symbols.rfind("\n", max(line_break - _LABEL_TOKENS, 0), line_break) >= 0


def _ends_with(tokens: Tokens, index: int, trigger: str) -> bool:
    return tokens.text.endswith(trigger, 0, tokens.span(index, index + 1).end)

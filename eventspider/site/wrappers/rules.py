"""A rule finds one field: an XPath to an element, and a cut within its text."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from lxml import etree

from eventspider.extraction.candidate import NEARBY_CHARACTERS
from eventspider.page.layout import Element, text_after, text_of
from eventspider.text.normalize import clean

LONGEST_VALUE = 300
ANYWHERE = -1

Unit = Literal["", "own", "undated", "first"]
"""What `Rule.line` counts: lines; the element's own text nodes; or the stretches between its dates and line ends.

For a date, time or street address, "first" takes only the first in each element.
"""
Pairing = Literal["", "after", "before", "shared after", "shared before", "all after", "all before"]
"""Which cells go with an anchor. Dates are anchored on titles; times and places on whichever of the two is repeated.

Plain "after" and "before" take the next cell on that side, up to the next anchor. A "shared" cell, such as a heading,
also serves the anchors beyond. "all" takes each cell up to the next anchor. Empty: the nearest in the tree.
"""


class Rule(NamedTuple):
    xpath: str
    """From the page's root. On a detail page it must have exactly one match; in a list, its matches are a column."""
    line: int = 0
    """How many lines of the text, or units of another kind, to pass over. -1 is the last."""
    before: str = ""
    """The label or separator that the value follows."""
    after: str = ""
    """What ends the value, if not the end of its line. Empty: it runs to the end of the element."""

    # The rest is for lists.

    unit: Unit = ""
    each_line: bool = False
    """Whether each line of a match is a cell of its own, as in a list that is one paragraph."""
    pairing: Pairing = ""
    reach: int = ANYWHERE
    """A cell must lie within the element that is this many levels above its anchor's."""

    def cut(self, text: str) -> tuple[int, int] | None:
        """Where the value stands in the element's text."""
        start = 0
        for mark in [*"\n" * self.line, self.before]:
            if (start := text.find(mark, start)) < 0:
                return None
            start += len(mark)
        ends = (text.find(mark, start) for mark in (self.after, "\n") if self.after)
        end = min((end for end in ends if end >= 0), default=len(text))
        return (start, end) if 0 < end - start <= LONGEST_VALUE else None


ROW_ADDRESS = Rule(".", unit="first")
"""The first street address in each of a list's rows."""


class Value(NamedTuple):
    """What a rule found."""

    text: str
    element: Element
    rest: str
    """What follows it within the element."""

    @property
    def line(self) -> str:
        return self.text.replace("\n", " ")

    @property
    def in_head(self) -> bool:
        return self.element.tag in ("title", "meta")

    def nearby(self) -> str:
        """The text that follows it on the page."""
        following = "" if self.in_head else text_after(self.element, NEARBY_CHARACTERS)
        return (self.rest + following)[:NEARBY_CHARACTERS]


class RuleMatcher:
    """Applies rules to one page. Rules share paths and elements, so each is followed or read once."""

    def __init__(self) -> None:
        self._only = cache(only)
        self._text_of = cache(text_of)

    def find(self, rule: Rule, context: Element) -> Value | None:
        found = self._only(rule.xpath, context)
        if found is None:
            return None
        is_attribute = not etree.iselement(found)
        element, text = (found.getparent(), clean(found)) if is_attribute else (found, self._text_of(found))
        span = rule.cut(text)
        return span and Value(text[span[0] : span[1]], element, text[span[1] :])


def select(xpath: str, context: Element) -> list[Any]:
    """Elements, or the values of attributes."""
    return _compiled(xpath)(context)


def only(xpath: str, context: Element) -> Any:
    """The one match; None if there are several."""
    found = select(xpath, context)
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=2048)
def _compiled(xpath: str) -> Any:
    return etree.XPath(xpath, regexp=False)

"""Titles that are made of parts, such as `Spring Fair – 6 March | Old Hall`, and taking labels off them."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from eventspider.text.normalize import letters

_SEPARATOR = re.compile(r"( [-–—|•·@] )")
_PAGE_SEPARATOR = re.compile(r"( (?:[-–—|•·»«>/~]|::|--|//) | ?[|｜] ?)")
"""Templates set a site's name apart with more signs. In an event's title, as in `Tides / Salt`, these join equals."""
_EDGES = " |-–—:·"
_LONGEST_TITLE = 300
_LONGEST_SITE_NAME = 1.5
"""An undeclared site name is shorter than this many times the longest other part."""


def split_title(title: str) -> list[str]:
    """The parts of an event's title."""
    return _SEPARATOR.split(title)[::2]


def page_title_parts(title: str) -> list[str]:
    """The parts of a page's title, of which the site's name is often one."""
    return _PAGE_SEPARATOR.split(title)[::2]


def trim_title(title: str, labels: Collection[str] = (), is_date: Sequence[bool] = ()) -> str:
    """An event's title without a leading date, a later date and all after it, and `labels` at its end.

    `is_date` tells which parts of `split_title` are dates. At least one part is kept.
    """
    pieces = _SEPARATOR.split(title)
    parts = pieces[::2]
    first = int(len(parts) > 1 and any(is_date[:1]))
    last = next((at for at, dated in enumerate(is_date) if dated and at > first), len(parts))
    unwanted = set(map(letters, labels))
    while last > first + 1 and letters(parts[last - 1]) in unwanted:
        last -= 1
    return _join(pieces, first, last)


def leading_name(title: str, site_name: str) -> str:
    """The first part of a page's title or heading, once `site_name` is taken out. Empty if nothing else is there."""
    return split_title(title[:_LONGEST_TITLE].replace(site_name, "").strip(_EDGES))[0]


def without_site(title: str, site_names: Collection[str]) -> str:
    """A page's title without the site's name at either end, or else without a short last part.

    `site_names` are given as `letters`.
    """
    pieces = _PAGE_SEPARATOR.split(title)
    parts = pieces[::2]
    own = [at for at, part in enumerate(parts) if part and letters(part) not in site_names]
    if len(own) == len(parts) > 1 and len(parts[-1]) < _LONGEST_SITE_NAME * max(map(len, parts[:-1])):
        own.pop()
    return _join(pieces, own[0], own[-1] + 1) if own else title


def _join(pieces: list[str], first: int, last: int) -> str:
    """Parts `first` up to, but not including, `last`. In `pieces`, parts and separators alternate."""
    return "".join(pieces[2 * first : 2 * last - 1])

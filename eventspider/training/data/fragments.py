"""Labelled pages taken apart, so that new pages can be put together from the parts of several sites."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from eventspider.model.cues import element_bits
from eventspider.model.network import DATE, PLACE, TIME, TITLE
from eventspider.model.spans import Cut
from eventspider.training.data.pages import Example

_MENU = element_bits("<nav>", "menu")
_FOOTER = element_bits("<footer>", "footer")
_REACH = range(-3, 9)
"""Which blocks round a title are in its row."""
_PROSE_CHARACTERS = range(90, 500)


class Column(NamedTuple):
    """What a site says beside its titles: genres, prices, buttons, support acts."""

    texts: list[str]
    style: int
    """Element cue bits."""
    offset: int
    """How many blocks after the title it stands."""


@dataclass
class Parts:
    """Each list has one entry for a site, or a few."""

    titles: list[list[str]] = field(default_factory=list)
    venues: list[str] = field(default_factory=list)
    streets: list[str] = field(default_factory=list)
    owners: list[str] = field(default_factory=list)
    """Names of sites that are not venues."""
    menus: list[list[str]] = field(default_factory=list)
    footers: list[list[str]] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    styles: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By field, the cue bits that a list's rows give it."""

    def suffice(self) -> bool:
        return all([*vars(self).values(), *(self.styles[name] for name in (TITLE, DATE, TIME, PLACE))])


def take_apart(examples: list[Example]) -> Parts:
    parts, seen = Parts(), set()
    for example in examples:
        if (key := (example.record["site"], example.labels.listing, bool(example.record["events"]))) not in seen:
            seen.add(key)
            _take_frame(example, parts)
            _take_events(example, parts)
    return parts


def _take_frame(example: Example, parts: Parts) -> None:
    page = example.page
    plain = np.ones(len(page.lines), bool)
    plain[page.block[(page.cuts & (Cut.MENTION | Cut.ADDRESS) > 0) | example.labels.targets.any(1)]] = False
    texts = [(page.text_of(block), page.tree.inherited[block]) for block in np.flatnonzero(plain).tolist()]
    for pool, cue in ((parts.menus, _MENU), (parts.footers, _FOOTER)):
        if lines := [text for text, bits in texts if bits & cue and len(text) < 60][:14]:
            pool.append(lines)
    if example.record["events"]:
        parts.prose += [text for text, _ in texts if len(text) in _PROSE_CHARACTERS][:4]
    elif len(page.lines) > 1 and not page.tree.path[1] and len(page.text_of(1)) < 40:
        parts.owners.append(page.text_of(1))


def _take_events(example: Example, parts: Parts) -> None:
    page, labels, events = example.page, example.labels, example.record["events"]
    if not events:
        return
    parts.titles.append(list(dict.fromkeys(event["title"] for event in events)))
    names = dict.fromkeys(event["places"][0] for event in events if event["places"])
    parts.venues += [name for name in names if not any(map(str.isdigit, name))][:5]
    streets = np.flatnonzero((page.cuts & Cut.ADDRESS > 0) & (labels.targets[:, PLACE] > 0))
    parts.streets += list(dict.fromkeys(map(page.text_of, streets.tolist())))[:3]
    titles = np.unique(page.block[list(labels.events)])
    if not labels.listing or not len(titles):
        return
    rows = np.unique((titles[:, None] + _REACH).clip(0, len(page.lines) - 1))
    for name in (TITLE, DATE, TIME, PLACE):
        if len(blocks := np.intersect1d(page.block[labels.targets[:, name] > 0], rows)) > 1:
            parts.styles[name].append(int(page.tree.tight[blocks[len(blocks) // 2]]))
    others = np.setdiff1d(rows, page.block[labels.targets.any(1) | (page.cuts & (Cut.MENTION | Cut.ADDRESS) > 0)])
    for column in np.setdiff1d(page.tree.column[others], page.tree.column[titles]):
        blocks = others[page.tree.column[others] == column]
        if 2 < len(blocks) <= 1.5 * len(events):
            gaps = blocks[1] - titles
            offset = int(gaps[np.abs(gaps - 1.5).argmin()])
            parts.columns.append(
                Column([page.text_of(block)[:300] for block in blocks], int(page.tree.tight[blocks[1]]), offset)
            )

"""Fragments of labelled pages, from which new pages that mix several sites are generated."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from eventspider.model.cues import element_bits
from eventspider.model.network import DATE, PLACE, TIME, TITLE
from eventspider.model.spans import Cut
from eventspider.training.data.pages import LabelledPage

_MENU = element_bits("<nav>", "menu")
_FOOTER = element_bits("<footer>", "footer")
_REACH = range(-3, 9)
"""Which blocks round a title are in its row."""
_PROSE_CHARACTERS = range(90, 500)


class FillerColumn(NamedTuple):
    """What a site says beside its titles: genres, prices, buttons, support acts."""

    texts: list[str]
    style: int
    """Element cue bits."""
    offset: int
    """How many blocks after the title it stands."""


@dataclass
class Fragments:
    """Each list has one entry for a site, or a few."""

    titles: list[list[str]] = field(default_factory=list)
    venues: list[str] = field(default_factory=list)
    streets: list[str] = field(default_factory=list)
    owners: list[str] = field(default_factory=list)
    """Names of sites that are not venues."""
    menus: list[list[str]] = field(default_factory=list)
    footers: list[list[str]] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    columns: list[FillerColumn] = field(default_factory=list)
    styles: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """By field, the cue bits that a list's rows give it."""

    def are_enough(self) -> bool:
        return all([*vars(self).values(), *(self.styles[name] for name in (TITLE, DATE, TIME, PLACE))])


def collect_fragments(pages: list[LabelledPage]) -> Fragments:
    fragments, seen = Fragments(), set()
    for labelled in pages:
        key = labelled.record["site"], labelled.labels.is_list, bool(labelled.record["events"])
        if key not in seen:
            seen.add(key)
            _collect_frame(labelled, fragments)
            _collect_events(labelled, fragments)
    return fragments


def _collect_frame(labelled: LabelledPage, fragments: Fragments) -> None:
    """What surrounds the events: menus, footers, prose and the site's name."""
    page = labelled.features
    plain = np.ones(page.block_count, bool)
    plain[page.block[(page.cuts & (Cut.MENTION | Cut.ADDRESS) > 0) | labelled.labels.targets.any(1)]] = False
    texts = [(page.text_of(block), page.tree.inherited[block]) for block in np.flatnonzero(plain).tolist()]
    for pool, cue in ((fragments.menus, _MENU), (fragments.footers, _FOOTER)):
        if lines := [text for text, bits in texts if bits & cue and len(text) < 60][:14]:
            pool.append(lines)
    if labelled.record["events"]:
        fragments.prose += [text for text, _ in texts if len(text) in _PROSE_CHARACTERS][:4]
    elif page.block_count > 1 and not page.tree.path[1] and len(page.text_of(1)) < 40:
        fragments.owners.append(page.text_of(1))


def _collect_events(labelled: LabelledPage, fragments: Fragments) -> None:
    """Titles and places; and from a list, the styles of its fields and its other columns."""
    page, labels, events = labelled.features, labelled.labels, labelled.record["events"]
    if not events:
        return
    fragments.titles.append(list(dict.fromkeys(event["title"] for event in events)))
    names = dict.fromkeys(event["places"][0] for event in events if event["places"])
    fragments.venues += [name for name in names if not any(map(str.isdigit, name))][:5]
    streets = np.flatnonzero(page.is_address & (labels.targets[:, PLACE] > 0))
    fragments.streets += list(dict.fromkeys(map(page.text_of, streets.tolist())))[:3]
    titles = np.unique(page.block[list(labels.events)])
    if not labels.is_list or not len(titles):
        return
    rows = np.unique((titles[:, None] + _REACH).clip(0, page.block_count - 1))
    for name in (TITLE, DATE, TIME, PLACE):
        if len(blocks := np.intersect1d(page.block[labels.targets[:, name] > 0], rows)) > 1:
            fragments.styles[name].append(int(page.tree.tight[blocks[len(blocks) // 2]]))
    others = np.setdiff1d(rows, page.block[labels.targets.any(1) | (page.cuts & (Cut.MENTION | Cut.ADDRESS) > 0)])
    for column in np.setdiff1d(page.tree.column[others], page.tree.column[titles]):
        blocks = others[page.tree.column[others] == column]
        if 2 < len(blocks) <= 1.5 * len(events):
            gaps = blocks[1] - titles
            offset = int(gaps[np.abs(gaps - 1.5).argmin()])
            fragments.columns.append(
                FillerColumn([page.text_of(block)[:300] for block in blocks], int(page.tree.tight[blocks[1]]), offset)
            )

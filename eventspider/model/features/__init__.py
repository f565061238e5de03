"""A page as named features. Training and extraction both come through `describe`."""

from __future__ import annotations

from dataclasses import dataclass

from eventspider.model.arrays import Array, prefix_sums
from eventspider.model.features import blocks, text
from eventspider.model.features.agreement import agreement
from eventspider.model.features.page import page_features, page_vectors
from eventspider.model.features.tokenized import TokenizedPage
from eventspider.model.spans import MAX_SPAN, Cut
from eventspider.model.table import Table
from eventspider.model.tree import Tree
from eventspider.model.words import WordVectors
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Layout

BLOCK_GROUPS = {"element": blocks.element, "layout": blocks.layout}
"""The groups of features with a row for each block."""
SPAN_GROUPS = {
    "shape": text.shape,
    "agreement": agreement,
    "cues": text.cue_words,
    "mention": text.mention,
    "commonness": text.commonness,
}
"""The groups with a row for each span. `words` is one more, which the page network takes separately."""
_STREET_SHARE = 0.6


@dataclass(slots=True)
class PageFeatures:
    """A page's spans and their features. A span is known by its index: first blocks, then mentions, then the rest."""

    text: str
    tree: Tree
    mentions: list[Mention]
    today: int
    """The ordinal of the day of the fetch."""

    # Per span. `TokenizedPage` explains those that it has too.
    starts: Array
    ends: Array
    cuts: Array
    block: Array
    value_id: Array
    days: Array
    minutes: Array
    is_address: Array
    in_street: Array
    """Whether most of the span is part of a street address."""
    is_text: Array
    """Whether it could be a title or a place."""

    # Per block.
    lines: Array
    neighbours: Table

    groups: dict[str, Table]
    whole: Table
    whole_vectors: Table
    """One row each, for the page as a whole."""

    @property
    def span_count(self) -> int:
        return len(self.starts)

    @property
    def block_count(self) -> int:
        return len(self.lines)

    def features(self, group: str, spans: Array) -> Table:
        """A row for each of `spans`. In a group of block features, it is that of the span's block."""
        return self.groups[group].take(self.block[spans] if group in BLOCK_GROUPS else spans)

    def text_of(self, span: int) -> str:
        return self.text[self.starts[span] : self.ends[span]].replace("\n", " ")

    def mention(self, span: int) -> Mention:
        return self.mentions[span - self.block_count]


def describe(
    document: Document, mentions: list[Mention], words: WordVectors, layout: Layout | None = None
) -> PageFeatures:
    """The features of a page that has some text, or of the part of it that `layout` holds."""
    page = TokenizedPage(document, mentions, words, layout or document.layout)
    groups = BLOCK_GROUPS | SPAN_GROUPS | {"words": text.vectors}
    in_address = prefix_sums(page.in_address)
    return PageFeatures(
        text=page.layout.text,
        tree=page.tree,
        mentions=mentions,
        today=document.fetched_at.toordinal(),
        starts=page.starts,
        ends=page.ends,
        cuts=page.cuts,
        block=page.block,
        value_id=page.value_id,
        days=page.days,
        minutes=page.minutes,
        is_address=page.is_address,
        in_street=in_address[page.ends] - in_address[page.starts] > _STREET_SHARE * page.sizes,
        is_text=(page.cuts != Cut.MENTION.value) & (page.sizes <= MAX_SPAN),
        lines=page.lines,
        neighbours=page.neighbours,
        groups={name: build(page) for name, build in groups.items()},
        whole=page_features(page),
        whole_vectors=page_vectors(page),
    )

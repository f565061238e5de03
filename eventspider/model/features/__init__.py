"""A page as numbers. Training and extraction both come through here."""

from __future__ import annotations

from dataclasses import dataclass

from eventspider.model.features import blocks, wording
from eventspider.model.features.agreement import agreement
from eventspider.model.features.survey import Survey
from eventspider.model.features.whole import whole_page
from eventspider.model.runtime import Array
from eventspider.model.spans import MAX_PIECE, Cut
from eventspider.model.tokens import running
from eventspider.model.tree import Tree
from eventspider.model.words import Words
from eventspider.page.dates import Mention
from eventspider.page.document import Document

BLOCK_GROUPS = ("element", "layout")
PIECE_GROUPS = ("shape", "agreement", "cues", "mention", "commonness")


@dataclass(slots=True)
class Candidates:
    """A page's pieces: every block, then every mention, then other stretches of text."""

    text: str
    starts: Array
    ends: Array
    cuts: Array
    street: Array
    """Per piece, whether most of it is part of a street address."""
    block: Array
    """Per piece, the block it starts in."""
    same: Array
    """Per piece, a number shared by pieces with the same text, or mentions of the same day."""
    mentions: list[Mention]
    days: Array
    minutes: Array
    """Per piece, its day's ordinal and its time in minutes, or -1."""
    today: int
    tree: Tree
    lines: Array
    neighbours: Array
    """Per block, the blocks that it takes context from."""
    features: dict[str, Array]
    """By group: `BLOCK_GROUPS` per block; `PIECE_GROUPS` and `words` per piece."""
    page: Array
    page_words: Array

    @property
    def wording(self) -> Array:
        """Which pieces could be a title or a place."""
        return (self.cuts != Cut.MENTION.value) & (self.ends - self.starts <= MAX_PIECE)

    def text_of(self, piece: int) -> str:
        return self.text[self.starts[piece] : self.ends[piece]].replace("\n", " ")

    def mention(self, piece: int) -> Mention:
        return self.mentions[piece - len(self.lines)]


def describe(document: Document, mentions: list[Mention], words: Words) -> Candidates:
    """The candidates of a page that has some text."""
    page = Survey(document, mentions, words)
    context = blocks.context_blocks(page)
    vectors, page_words = wording.vectors(page)
    features = {
        "element": blocks.element(page),
        "layout": blocks.layout(page, context),
        "shape": wording.shape(page),
        "agreement": agreement(page),
        "cues": wording.cue_words(page),
        "mention": wording.mention(page),
        "commonness": wording.commonness(page),
        "words": vectors,
    }
    in_address = running(page.covered(page.addresses))
    street = in_address[page.ends] - in_address[page.starts] > 0.6 * (page.ends - page.starts)
    return Candidates(
        page.layout.text, page.starts, page.ends, page.cuts, street, page.block, page.same, mentions, page.days,
        page.minutes, document.fetched_at.toordinal(), page.tree, page.lines, context, features, whole_page(page),
        page_words,
    )  # fmt: skip

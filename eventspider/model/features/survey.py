"""A page cut into words and pieces: what all the features start from."""

from __future__ import annotations

import numpy as np

from eventspider.model import cues
from eventspider.model.arrays import numbered
from eventspider.model.runtime import Array
from eventspider.model.spans import Cut, cut_pieces
from eventspider.model.tokens import UPPER, Tokens, joined, running
from eventspider.model.tree import HEADINGS, build_tree
from eventspider.model.words import Words
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.places import find_addresses

_H1 = cues.element_bits("<h1>")


class Survey:
    def __init__(self, document: Document, mentions: list[Mention], words: Words) -> None:
        self.document, self.mentions, self.words = document, mentions, words
        self.layout = layout = document.layout
        self.tree = build_tree(layout)
        self.tokens = Tokens(layout.text)
        self.cue_words = cues.word_cues(self.tokens.hashes)
        self.capitalised = self.tokens.kinds[self.tokens.starts] == UPPER
        venue_words = self.tokens.starts[(self.cue_words[:, -1] > 0) & self.capitalised].tolist()
        self.starts, self.ends, self.cuts = np.array(
            cut_pieces(layout, mentions, find_addresses(layout.text), venue_words)
        ).T
        self.count, self.blocks = len(self.starts), len(layout.blocks)
        self.block = np.maximum(self.starts[: self.blocks].searchsorted(self.starts, "right") - 1, 0)
        self.first, self.last = self.tokens.within(self.starts, self.ends)
        self.length = np.maximum(self.last - self.first, 1)
        self.lines = np.array([block.line for block in layout.blocks])
        self.mentioned = slice(self.blocks, self.blocks + len(mentions))
        self.days, self.minutes = np.full((2, self.count), -1)
        self.days[self.mentioned] = [mention.day.toordinal() if mention.day else -1 for mention in mentions]
        self.minutes[self.mentioned] = [m.time.hour * 60 + m.time.minute if m.time else -1 for m in mentions]
        self.hashes = hashes = self.tokens.hash(self.starts, self.ends)
        self.same = numbered(np.where(self.days > 0, self.days.astype(np.uint64), hashes))
        self.rows, self.known = words.find(self.tokens)
        self.word_cues = running(self.cue_words)
        self.addresses = (self.cuts & Cut.ADDRESS.value) > 0
        self.own_url = _own_url(document)
        self.headline = self._headline()
        self.targets = [target[:200].lower().rstrip("/") for target in self.tree.targets]
        self.link_tokens, self.link_starts, self.link_ends = joined(self.targets)

    def covered(self, pieces: Array) -> Array:
        """Per character, whether it is in one of `pieces`."""
        edges = np.zeros(len(self.tokens.kinds), np.int8)
        edges[self.starts[pieces]] = 1
        edges[self.ends[pieces]] -= 1
        return edges.cumsum() > 0

    def _headline(self) -> int:
        """The longest <h1> block, or else the first heading, or else the first block."""
        inherited = self.tree.inherited
        sizes = (self.ends - self.starts)[: self.blocks]
        return int(np.where(inherited & _H1, 1 + sizes, (inherited & HEADINGS) > 0).argmax())


def _own_url(document: Document) -> str:
    """The path of the page's URL or, if that has none, of the URL that the page gives for itself."""
    for url in (document.url, document.meta.get("og:url")):
        if path := "".join((url or "").partition("#")[0].split("/", 3)[3:]).rstrip("/"):
            return f"/{path[:300]}"
    return ""

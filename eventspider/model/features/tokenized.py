"""A page cut into words and spans: what all the features start from."""

from __future__ import annotations

import numpy as np

from eventspider.model import cues
from eventspider.model.arrays import Array, group_ids, nearest_marked, prefix_sums
from eventspider.model.spans import Cut, cut_spans
from eventspider.model.table import Table
from eventspider.model.tokens import UPPER, Tokens, tokenize_all
from eventspider.model.tree import HEADINGS, build_tree
from eventspider.model.words import VECTOR_SCALE, WordVectors
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.layout import Layout
from eventspider.page.places import find_addresses

_H1 = cues.element_bits("<h1>")
_MAX_TARGET = 200
_MAX_PATH = 300


class TokenizedPage:
    def __init__(self, document: Document, mentions: list[Mention], words: WordVectors, layout: Layout) -> None:
        self.document = document
        self.layout = layout
        self.mentions = mentions
        self.words = words
        self.tree = build_tree(layout)
        self.own_path = _own_path(document)

        # Per word.
        self.tokens = tokens = Tokens(layout.text)
        self.is_capitalised = tokens.kinds[tokens.starts] == UPPER
        vector_rows, self.is_known = words.find(tokens)
        self.vector_sums = prefix_sums(words.vectors.take(vector_rows, axis=0)) / np.float32(VECTOR_SCALE)
        word_cues = cues.word_cues(tokens.hashes)
        self.cue_sums = Table(prefix_sums(word_cues.values), word_cues.schema)

        # Per span.
        venue_words = tokens.starts[(word_cues.column("venue") > 0) & self.is_capitalised]
        spans = cut_spans(layout, mentions, find_addresses(layout.text), venue_words.tolist())
        self.span_count = len(spans)
        self.block_count = len(layout.blocks)
        self.starts, self.ends, self.cuts = np.array(spans).T
        self.sizes = self.ends - self.starts
        self.is_address = (self.cuts & Cut.ADDRESS.value) > 0
        self.block = np.maximum(self.block_at(self.starts), 0)
        """The block that the span starts in."""
        self.first, self.last = tokens.within(self.starts, self.ends)
        """Its range of words."""
        self.hashes = tokens.hash(self.starts, self.ends)
        self.mention_spans = slice(self.block_count, self.block_count + len(mentions))
        self.days, self.minutes = np.full((2, self.span_count), -1)
        """The ordinal of a mention's day, and its time in minutes. -1 for none."""
        self.days[self.mention_spans] = [m.day.toordinal() if m.day else -1 for m in mentions]
        self.minutes[self.mention_spans] = [m.time.hour * 60 + m.time.minute if m.time else -1 for m in mentions]
        self.value_id = group_ids(np.where(self.days > 0, self.days.astype(np.uint64), self.hashes))
        """A number shared by spans with the same text, and by mentions of the same day."""

        # Per character.
        self.in_address = self.characters_in(self.is_address)

        # Per block.
        self.lines = np.array([block.line for block in layout.blocks])
        self.headline = self._headline()
        self.neighbours = self._neighbours()

        # Per link.
        self.targets = [target[:_MAX_TARGET].lower().rstrip("/") for target in self.tree.targets]
        self.link_tokens, self.link_starts, self.link_ends = tokenize_all(self.targets)

    def block_at(self, offsets: Array) -> Array:
        return self.starts[: self.block_count].searchsorted(offsets, "right") - 1

    def blocks_with(self, spans: Array) -> Array:
        """Per block, whether one of `spans` starts in it."""
        return np.bincount(self.block[spans], minlength=self.block_count) > 0

    def characters_in(self, spans: Array) -> Array:
        """Per character, whether it is in one of `spans`."""
        edges = np.zeros(len(self.tokens.kinds), np.int8)
        edges[self.starts[spans]] = 1
        edges[self.ends[spans]] -= 1
        return edges.cumsum(dtype=np.int32) > 0

    def word_sums(self, by_word: Table) -> Table:
        """Per span, each feature's sum over its words."""
        totals = prefix_sums(by_word.values)
        return Table(totals.take(self.last, axis=0) - totals.take(self.first, axis=0), by_word.schema)

    def per_word(self, sums: Table) -> Table:
        """Such sums as means."""
        return Table(sums.values / np.maximum(self.last - self.first, 1)[:, None], sums.schema)

    def _headline(self) -> int:
        """The longest <h1> block, or else the first heading, or else the first block."""
        inherited = self.tree.inherited
        sizes = self.sizes[: self.block_count]
        return int(np.where(inherited & _H1, 1 + sizes, (inherited & HEADINGS) > 0).argmax())

    def _neighbours(self) -> Table:
        """The blocks that each block takes context from."""
        index = np.arange(self.block_count)
        previous = np.maximum(index - 1, 0)
        heading_before, _ = nearest_marked((self.tree.inherited & HEADINGS) > 0)
        date_before, date_after = nearest_marked(self.blocks_with(self.days > 0))
        neighbours = {
            "previous": previous,
            "next": np.minimum(index + 1, self.block_count - 1),
            "heading": heading_before[previous],
            "date_before": date_before,
            "date_after": date_after,
        }
        return Table(np.column_stack(list(neighbours.values())), tuple(neighbours))


def _own_path(document: Document) -> str:
    """The path of the page's URL or, if that has none, of the URL that the page gives for itself."""
    for url in (document.url, document.meta.get("og:url")):
        if path := "".join((url or "").partition("#")[0].split("/", 3)[3:]).rstrip("/"):
            return f"/{path[:_MAX_PATH]}"
    return ""

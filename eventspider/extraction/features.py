"""A page as numbers. Training and extraction both come through here."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from eventspider.extraction import cues
from eventspider.extraction.arrays import damped, group_mean, group_rank, group_size, group_sum, neighbours, numbered, table
from eventspider.extraction.pieces import Cut, cut_pieces
from eventspider.extraction.runtime import Array
from eventspider.extraction.tokens import DIGIT, OTHER, UNSPACED, UPPER, Tokens, joined, look_up, running
from eventspider.extraction.tree import HEADINGS, Tree, build_tree
from eventspider.extraction.words import VECTOR_SCALE, Words
from eventspider.page.dates import Mention
from eventspider.page.document import Document
from eventspider.page.places import find_addresses

_ROLES = ("event", "end", "doors", "deadline", "sale", "published", "hours")
_CONTEXT_DIMENSIONS = 24
_FIRST_WORDS = 24
_H1 = cues.element_bits("<h1>")
_MARKS = np.zeros((0x10000, 6), np.uint8)
for _number, _marks in enumerate((":：", ".。…", "!?！？", ",、", "|–—-·•/", "$€£¥円")):
    _MARKS[[ord(mark) for mark in _marks], _number] = 1


@dataclass(slots=True)
class Candidates:
    """A page's pieces: every block, then every mention, then other stretches of text."""

    text: str
    starts: Array
    ends: Array
    cuts: Array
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
    """By group: `element` and `layout` per block; `shape`, `agreement`, `cues`, `mention` and `words` per piece."""
    page: Array
    page_words: Array

    def text_of(self, piece: int) -> str:
        return self.text[self.starts[piece] : self.ends[piece]].replace("\n", " ")

    def mention(self, piece: int) -> Mention:
        return self.mentions[piece - len(self.lines)]


BLOCK_GROUPS = ("element", "layout")
PIECE_GROUPS = ("shape", "agreement", "cues", "mention")


def describe(document: Document, mentions: list[Mention], words: Words) -> Candidates:
    """The candidates of a page that has some text."""
    return _Page(document, mentions, words).candidates()


class _Page:
    def __init__(self, document: Document, mentions: list[Mention], words: Words) -> None:
        self.document, self.mentions, self.words = document, mentions, words
        self.layout = layout = document.layout
        self.tree = build_tree(layout)
        self.tokens = Tokens(layout.text)
        self.starts, self.ends, self.cuts = np.array(cut_pieces(layout, mentions, find_addresses(layout.text))).T
        self.count, self.blocks = len(self.starts), len(layout.blocks)
        self.block = np.maximum(self.starts[: self.blocks].searchsorted(self.starts, "right") - 1, 0)
        self.first, self.last = self.tokens.within(self.starts, self.ends)
        self.length = np.maximum(self.last - self.first, 1)
        self.lines = np.array([block.line for block in layout.blocks])
        self.mentioned = slice(self.blocks, self.blocks + len(mentions))
        self.days, self.minutes = np.full((2, self.count), -1)
        self.days[self.mentioned] = [mention.day.toordinal() if mention.day else -1 for mention in mentions]
        self.minutes[self.mentioned] = [m.time.hour * 60 + m.time.minute if m.time else -1 for m in mentions]
        hashes = self.tokens.hash(self.starts, self.ends)
        self.same = numbered(np.where(self.days > 0, self.days.astype(np.uint64), hashes))
        self.rows, self.known = words.find(self.tokens)
        self.word_cues = running(cues.word_cues(self.tokens.hashes))
        self.addresses = (self.cuts & Cut.ADDRESS.value) > 0
        self.own_url = _own_url(document)
        self.headline = self._headline()

    def candidates(self) -> Candidates:
        context = self._context()
        vectors, page_words = self._vectors()
        features = {
            "element": self._element(),
            "layout": self._layout(context),
            "shape": self._shape(),
            "agreement": self._agreement(),
            "cues": self._cues(),
            "mention": self._mention(),
            "words": vectors,
        }
        return Candidates(
            self.layout.text, self.starts, self.ends, self.cuts, self.block, self.same, self.mentions, self.days,
            self.minutes, self.document.fetched_at.toordinal(), self.tree, self.lines, context, features,
            self._page(), page_words,
        )  # fmt: skip

    def _headline(self) -> int:
        """The longest <h1> block, or else the first heading, or else the first block."""
        inherited = self.tree.inherited
        sizes = (self.ends - self.starts)[: self.blocks]
        return int(np.where(inherited & _H1, 1 + sizes, (inherited & HEADINGS) > 0).argmax())

    def _holding(self, pieces: Array) -> Array:
        """Per block, whether one of `pieces` starts in it."""
        return np.bincount(self.block[pieces], minlength=self.blocks) > 0

    def _context(self) -> Array:
        """Per block: the one before and after, the heading above, and the nearest dates before and after."""
        index = np.arange(self.blocks)
        before, after = np.maximum(index - 1, 0), np.minimum(index + 1, self.blocks - 1)
        heading = neighbours((self.tree.inherited & HEADINGS) > 0)[0][before]
        return np.array([before, after, heading, *neighbours(self._holding(self.days > 0))]).T.copy()

    def _element(self) -> Array:
        """Tags and class names round each block, and where its link leads."""
        tree, width = self.tree, len(cues.ELEMENT_CUES)
        return table(
            self.blocks, cues.unpack(tree.tight, width), cues.unpack(tree.inherited, width), self._links()[tree.link]
        )

    def _links(self) -> Array:
        targets = [target[:200].lower().rstrip("/") for target in self.tree.targets]
        self.link_tokens, self.link_starts, ends = joined(targets)
        host, own = self.document.host.removeprefix("www."), self.own_url.lower().rstrip("/")
        kinds = [
            (
                len(target) > 1 and bool(own) and target.endswith(own),
                not target or (target.startswith("http") and target.count("/") == 2),
                target.startswith("http") and host not in target,
            )
            for target in targets
        ]
        uses = np.bincount(self.tree.link, minlength=len(targets))
        found = cues.link_cues("\n".join(targets), self.link_starts)
        links = table(len(targets), found, np.array(kinds), damped(ends - self.link_starts, uses))
        links[0] = 0
        return links

    def _layout(self, context: Array) -> Array:
        """Where each block sits among the others, in place of the pixel positions that need a browser."""
        tree, count, index = self.tree, self.blocks, np.arange(self.blocks)
        others = [*context.T, np.full(count, self.headline)]
        shared = tree.size(tree.common(np.tile(index, len(others)), np.concatenate(others))[0]).reshape(-1, count)
        marks = [*neighbours(self._holding(self.minutes >= 0)), *neighbours(self._holding(self.addresses))]
        sizes = (self.ends - self.starts)[:count]
        repeats = group_size(self.same[:count])
        return table(
            count,
            index / count,
            self.starts[:count] / len(self.layout.text),
            index == self.headline,
            self.lines != self.lines[context[:, 0]],
            self.lines != self.lines[context[:, 1]],
            shared[-1] / count,
            group_mean(tree.column, 1 / repeats),
            group_mean(tree.column, self._holding(self.days > 0)),
            group_mean(tree.column, shared[3:5].min(0) < 20),
            damped(
                index, count - index, *shared, *(np.array(others[2:] + marks) - index),
                (tree.ancestors > 0).sum(1), tree.size(tree.ancestors[:, 0]),
                group_size(tree.column), group_size(tree.path), group_rank(tree.column, index),
                group_mean(tree.column, sizes), group_size(self.lines), group_sum(self.lines, sizes),
            ),
        )  # fmt: skip

    def _shape(self) -> Array:
        """Length, case and punctuation, and how the piece was cut."""
        tokens, starts, ends = self.tokens, self.starts, self.ends
        size = np.maximum(ends - starts, 1)
        kinds = [tokens.kinds == kind for kind in (UPPER, UNSPACED, DIGIT, OTHER)]
        covered = [self._covered(self.days > 0), self._covered(self.minutes >= 0), self._covered(self.addresses)]
        totals = np.zeros((7, len(tokens.kinds) + 1), np.int32)
        np.cumsum([*kinds, *covered], axis=1, out=totals[:, 1:])
        by_word = running(table(len(self.known), tokens.kinds[tokens.starts] == UPPER, self.known))
        block_starts, block_ends = starts[self.block], ends[self.block]
        return table(
            self.count,
            cues.unpack(self.cuts, len(Cut)),
            ((totals[:, ends] - totals[:, starts]) / size).T,
            (by_word[self.last] - by_word[self.first]) / self.length[:, None],
            tokens.kinds[starts] == UPPER,
            _MARKS[tokens.codes[ends - 1]],
            _MARKS[tokens.codes[np.maximum(starts - 2, 0)]],
            _MARKS[tokens.codes[ends]],
            starts == block_starts,
            ends == block_ends,
            damped(size, self.last - self.first, starts - block_starts, block_ends - ends),
        )

    def _covered(self, pieces: Array) -> Array:
        edges = np.zeros(len(self.tokens.kinds), np.int8)
        edges[self.starts[pieces]] = 1
        edges[self.ends[pieces]] -= 1
        return edges.cumsum() > 0

    def _agreement(self) -> Array:
        """How far the piece shares its words with <title>, og:title, URL, headline, site name, its link, the page."""
        document, hashes = self.document, self.tokens.hashes
        references = [
            document.head_title,
            document.meta.get("og:title", ""),
            unquote(self.own_url).rpartition("/")[2],
            self.layout.blocks[self.headline].text,
            document.meta.get("og:site_name", ""),
            document.meta.get("description") or document.meta.get("og:description", ""),
        ]
        known, starts, ends = joined([reference[:300] for reference in references])
        first, last = known.within(starts, ends)
        found = [look_up(np.sort(known.hashes[a:b]), hashes) >= 0 for a, b in zip(first, last, strict=True)]
        rarity = 1 / group_size(numbered(hashes))
        totals = running(table(len(hashes), *found, self._in_own_link(), rarity))
        shared = totals[self.last] - totals[self.first]
        host, text = document.host.replace("-", ""), self.layout.text
        in_host = np.zeros(self.count)
        short = np.flatnonzero((self.ends - self.starts < 45) & (self.ends - self.starts > 3))
        in_host[short] = [
            text[start:end].lower().removeprefix("the ").replace(" ", "")[:12] in host
            for start, end in zip(self.starts[short].tolist(), self.ends[short].tolist(), strict=True)
        ]
        return table(
            self.count,
            shared / self.length[:, None],
            np.minimum(shared[:, :5] / np.maximum(last - first, 1)[:5], 1),
            in_host,
            damped(group_size(self.same), group_rank(self.same, self.starts)),
        )

    def _in_own_link(self) -> Array:
        """Per word, whether the target of the link round it has that word too."""
        link_of_word = self.tree.link[self.starts[: self.blocks].searchsorted(self.tokens.starts, "right") - 1]
        owners = self.link_starts.searchsorted(self.link_tokens.starts, "right") - 1
        in_targets = np.sort(self.link_tokens.hashes + owners.astype(np.uint64))
        return look_up(in_targets, self.tokens.hashes + link_of_word.astype(np.uint64)) >= 0

    def _cues(self) -> Array:
        """Cue words in the piece, and in the three words before it."""
        totals = self.word_cues
        here = totals[self.first]
        inside = totals[np.minimum(self.last, self.first + _FIRST_WORDS)] - here
        return np.minimum(table(self.count, inside, here - totals[np.maximum(self.first - 3, 0)]), 1)

    def _mention(self) -> Array:
        """What the date grammar made of it, and how its day stands among the page's others."""
        rows = [
            (
                m.day is not None, m.time is not None, m.end_day not in (None, m.day), m.end_time is not None,
                m.doors is not None, m.doors is not None and m.doors == m.time, bool(m.more_times), bool(m.recurrence),
                m.has_year, m.has_weekday, m.weekday_conflict, m.numeric, m.ambiguous, m.relative, m.inherited,
                m.from_attribute, *[m.role == role for role in _ROLES],
            )
            for m in self.mentions
        ]  # fmt: skip
        days, minutes = self.days[self.mentioned], self.minutes[self.mentioned]
        order = numbered(days) - (days.min(initial=1) < 0)
        features = np.zeros((self.count, 21 + len(_ROLES)), np.float32)
        if rows:
            features[self.mentioned] = table(
                len(rows), np.array(rows), (order + 1) / max(order.max() + 1, 1), minutes.clip(0) / 1440,
                (minutes > 0) & (minutes % 5 > 0), minutes == 0, damped(group_size(numbered(minutes)) * (minutes >= 0)),
            )  # fmt: skip
        return features

    def _vectors(self) -> tuple[Array, Array]:
        """Per piece, the mean vector of its words and of the two before; and the page's title, URL and text."""
        totals = running(self.words.vectors[self.rows]) / np.float32(VECTOR_SCALE)
        last = np.minimum(self.last, self.first + _FIRST_WORDS)
        inside = (totals[last] - totals[self.first]) / np.maximum(last - self.first, 1)[:, None].astype(np.float32)
        narrow = totals[:, :_CONTEXT_DIMENSIONS]
        before = (narrow[self.first] - narrow[np.maximum(self.first - 2, 0)]) / 2
        named = self.words.embed([self.document.head_title[:200], unquote(self.own_url)])
        page = [*named[:, :_CONTEXT_DIMENSIONS], 3 * totals[-1] / len(totals)]
        return np.concatenate([inside, before], axis=1), np.concatenate(page)

    def _page(self) -> Array:
        """Counts, and cues in the URL, the title and the outermost elements."""
        days, path, meta = self.days[self.days > 0], self.own_url.lower(), self.document.meta
        tokens, starts, ends = joined([path, self.document.head_title[:200]])
        first, last = tokens.within(starts, ends)
        totals = running(cues.word_cues(tokens.hashes))
        counts = np.array([
            self.blocks, len(self.layout.text), len(days), len(np.unique(days)), (self.minutes >= 0).sum(),
            self.addresses.sum(), len(self.tree.targets), np.ptp(days) if len(days) else 0, path.strip("/").count("/"),
            len(path), sum(map(str.isdigit, path)), (self.ends - self.starts).max(),
        ])  # fmt: skip
        return np.concatenate(
            [
                damped(counts)[:, 0],
                cues.link_cues(path, starts[:1])[0],
                np.minimum(totals[last] - totals[first], 1).ravel(),
                np.sqrt(100 * self.word_cues[-1] / len(self.word_cues)),
                cues.unpack(np.array([self.tree.page_bits]), len(cues.ELEMENT_CUES))[0],
                [meta.get("og:type") == "article", "event" in meta.get("og:type", "")],
            ],
            dtype=np.float32,
        )


def _own_url(document: Document) -> str:
    """The path of the page's URL or, if that has none, of the URL that the page gives for itself."""
    for url in (document.url, document.meta.get("og:url")):
        if path := "".join((url or "").partition("#")[0].split("/", 3)[3:]).rstrip("/"):
            return f"/{path[:300]}"
    return ""

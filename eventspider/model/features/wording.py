"""Features of what each piece says, and how it is written."""

from __future__ import annotations

from urllib.parse import unquote

import numpy as np

from eventspider.model import cues
from eventspider.model.arrays import (
    damped,
    group_size,
    numbered,
    table,
)
from eventspider.model.features.survey import Survey
from eventspider.model.runtime import Array
from eventspider.model.spans import Cut
from eventspider.model.tokens import DIGIT, OTHER, UNSPACED, UPPER, running
from eventspider.model.words import VECTOR_SCALE

_ROLES = ("event", "end", "doors", "deadline", "sale", "published", "hours")
_CONTEXT_DIMENSIONS = 24
_RIM_DIMENSIONS = 12
_FIRST_WORDS = 24
_MARKS = np.zeros((0x10000, 6), np.uint8)
for _number, _marks in enumerate((":：", ".。…", "!?！？", ",、", "|–—-·•/", "$€£¥円")):
    _MARKS[[ord(mark) for mark in _marks], _number] = 1


def shape(page: Survey) -> Array:
    """Length, case and punctuation, and how the piece was cut."""
    tokens, starts, ends = page.tokens, page.starts, page.ends
    size = np.maximum(ends - starts, 1)
    kinds = [tokens.kinds == kind for kind in (UPPER, UNSPACED, DIGIT, OTHER)]
    covered = [page.covered(page.days > 0), page.covered(page.minutes >= 0), page.covered(page.addresses)]
    totals = np.zeros((7, len(tokens.kinds) + 1), np.int32)
    np.cumsum([*kinds, *covered], axis=1, out=totals[:, 1:])
    by_word = running(table(len(page.known), page.capitalised, page.known))
    block_starts, block_ends = starts[page.block], ends[page.block]
    return table(
        page.count,
        cues.unpack(page.cuts, len(Cut)),
        ((totals[:, ends] - totals[:, starts]) / size).T,
        (by_word[page.last] - by_word[page.first]) / page.length[:, None],
        tokens.kinds[starts] == UPPER,
        _MARKS[tokens.codes[ends - 1]],
        _MARKS[tokens.codes[np.maximum(starts - 2, 0)]],
        _MARKS[tokens.codes[ends]],
        starts == block_starts,
        ends == block_ends,
        damped(size, page.last - page.first, starts - block_starts, block_ends - ends),
    )


def commonness(page: Survey) -> Array:
    """Whether the piece, or its words, are what any site says; and whether they name a town."""
    traits = np.vstack([page.words.traits(page.tokens.hashes), np.zeros((1, 3), np.float32)])
    totals = running(table(len(traits), traits, traits[:, 0] == 0))
    ends = [traits[word][:, ::2] for word in (page.first, np.maximum(page.last - 1, page.first), page.last)]
    means = (totals[page.last] - totals[page.first]) / page.length[:, None]
    return table(page.count, page.words.traits(page.hashes)[:, 1:], means, *ends)


def cue_words(page: Survey) -> Array:
    """Cue words in the piece, and in the three words before it."""
    totals = page.word_cues
    here = totals[page.first]
    inside = totals[np.minimum(page.last, page.first + _FIRST_WORDS)] - here
    venue = totals[:, -1]
    rims = (
        venue[np.minimum(page.first + 1, page.last)] - here[:, -1],
        venue[page.last] - venue[np.maximum(page.last - 1, page.first)],
    )
    return np.minimum(table(page.count, *rims, inside, here - totals[np.maximum(page.first - 3, 0)]), 1)


def mention(page: Survey) -> Array:
    """What the date grammar made of it, and how its day stands among the page's others."""
    rows = [
        (
            m.day is not None, m.time is not None, m.end_day not in (None, m.day), m.end_time is not None,
            m.doors is not None, m.doors is not None and m.doors == m.time, bool(m.more_times), bool(m.recurrence),
            m.has_year, m.has_weekday, m.weekday_conflict, m.numeric, m.ambiguous, m.relative, m.inherited,
            m.from_attribute, *[m.role == role for role in _ROLES],
        )
        for m in page.mentions
    ]  # fmt: skip
    days, minutes = page.days[page.mentioned], page.minutes[page.mentioned]
    order = numbered(days) - (days.min(initial=1) < 0)
    features = np.zeros((page.count, 21 + len(_ROLES)), np.float32)
    if rows:
        features[page.mentioned] = table(
            len(rows), np.array(rows), (order + 1) / max(order.max() + 1, 1), minutes.clip(0) / 1440,
            (minutes > 0) & (minutes % 5 > 0), minutes == 0, damped(group_size(numbered(minutes)) * (minutes >= 0)),
        )  # fmt: skip
    return features


def vectors(page: Survey) -> tuple[Array, Array]:
    """Per piece, the mean vector of its words and of the two before; and the page's title, URL and text."""
    totals = running(page.words.vectors[page.rows]) / np.float32(VECTOR_SCALE)
    last = np.minimum(page.last, page.first + _FIRST_WORDS)
    inside = (totals[last] - totals[page.first]) / np.maximum(last - page.first, 1)[:, None].astype(np.float32)
    narrow = totals[:, :_CONTEXT_DIMENSIONS]
    before = (narrow[page.first] - narrow[np.maximum(page.first - 2, 0)]) / 2
    named = page.words.embed([page.document.head_title[:200], unquote(page.own_url)])
    whole = [*named[:, :_CONTEXT_DIMENSIONS], 3 * totals[-1] / len(totals)]
    rims = [
        narrow[np.minimum(page.first + 1, last)] - narrow[page.first],
        narrow[last] - narrow[np.maximum(last - 1, page.first)],
    ]
    return np.concatenate([inside, before, *(rim[:, :_RIM_DIMENSIONS] for rim in rims)], axis=1), np.concatenate(whole)

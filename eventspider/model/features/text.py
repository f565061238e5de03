"""Features of what each span says, and how it is written."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import Array, group_ids, group_size, log_scale, prefix_sums
from eventspider.model.cues import WORD_CUES, unpack_bits
from eventspider.model.features.tokenized import TokenizedPage
from eventspider.model.spans import Cut
from eventspider.model.table import Table, join_tables, log_table, table, vector_table
from eventspider.model.tokens import DIGIT, LOWER, OTHER, UNSPACED, UPPER
from eventspider.model.words import TRAITS

MINUTES_A_DAY = 24 * 60
_CUTS = tuple(name.lower() for name in Cut.__members__)
_ROLES = ("event", "end", "doors", "deadline", "sale", "published", "hours")
_FIRST_WORDS = 24
"""Only so many of a span's words count for its cues and its vector."""
_CUE_WORDS_BEFORE = 3
_VECTOR_WORDS_BESIDE = 2
_BEFORE_DIMENSIONS = 24
_EDGE_DIMENSIONS = 16
_MARKS = {
    "colon": ":：",
    "stop": ".。…",
    "exclamation": "!?！？",
    "comma": ",、",
    "separator": "|–—-·•/",
    "currency": "$€£¥円",
    "opening": "([（【「『«“„",
    "closing": ")]）】」』»”",
    "copyright": "©®™",
}


def _mark_table() -> Table:
    """A row for each 16-bit character."""
    values = np.zeros((0x10000, len(_MARKS)), np.uint8)
    for column, marks in enumerate(_MARKS.values()):
        values[[ord(mark) for mark in marks], column] = 1
    return Table(values, tuple(_MARKS))


_MARK_TABLE = _mark_table()


def shape(page: TokenizedPage) -> Table:
    """Length, case and punctuation, and how the span was cut."""
    kinds, codes = page.tokens.kinds, page.tokens.codes
    starts, ends = page.starts, page.ends
    block_starts, block_ends = starts[page.block], ends[page.block]
    by_character = {
        "upper": kinds == UPPER,
        "unspaced": kinds == UNSPACED,
        "digit": kinds == DIGIT,
        "symbol": kinds == OTHER,
        "in_date": page.characters_in(page.days > 0),
        "in_time": page.characters_in(page.minutes >= 0),
        "in_address": page.in_address,
    }
    by_word = table(len(page.is_known), {"capitalised": page.is_capitalised, "known": page.is_known})
    counts = {
        "characters": np.maximum(page.sizes, 1),
        "words": page.last - page.first,
        "block_before": starts - block_starts,
        "block_after": block_ends - ends,
    }
    features = {
        "cut": unpack_bits(page.cuts, _CUTS),
        "characters": _character_shares(page, by_character),
        "words": page.per_word(page.word_sums(by_word)),
        "starts_upper": kinds[starts] == UPPER,
        "starts_lower": kinds[starts] == LOWER,
        "starts_digit": kinds[starts] == DIGIT,
        "ends_digit": kinds[ends - 1] == DIGIT,
        "capital_before": _is_capital_beside(page, page.first - 1, page.tokens.ends, starts - 1),
        "capital_after": _is_capital_beside(page, page.last, page.tokens.starts - 1, ends),
        "holds": _marks_inside(page),
        "first_mark": _MARK_TABLE.take(codes[starts]),
        "last_mark": _MARK_TABLE.take(codes[ends - 1]),
        "mark_before": _MARK_TABLE.take(codes[np.maximum(starts - 2, 0)]),
        "mark_after": _MARK_TABLE.take(codes[ends]),
        "starts_block": starts == block_starts,
        "ends_block": ends == block_ends,
        "log": log_table(counts),
    }
    return table(page.span_count, features)


def _is_capital_beside(page: TokenizedPage, words: Array, word_edges: Array, gaps: Array) -> Array:
    """Whether only the space at `gaps` parts each span from a capitalised word, so that it may cut a name short."""
    if not len(word_edges):
        return np.zeros(page.span_count, bool)
    touches = (word_edges.take(words, mode="clip") == gaps) & (page.tokens.codes[gaps] == ord(" "))
    return touches & page.is_capitalised.take(words, mode="clip")


def _marks_inside(page: TokenizedPage) -> Table:
    """How many marks of each kind a span holds, up to two."""
    offsets = np.flatnonzero(page.tokens.kinds == OTHER)
    totals = prefix_sums(_MARK_TABLE.values[page.tokens.codes[offsets]])
    counts = totals[offsets.searchsorted(page.ends)] - totals[offsets.searchsorted(page.starts)]
    return Table(np.minimum(counts, 2) / 2, _MARK_TABLE.schema)


def _character_shares(page: TokenizedPage, by_character: dict[str, Array]) -> Table:
    """Per span, the share of its characters that have each property."""
    offsets = [has_property.nonzero()[0] for has_property in by_character.values()]
    counts = np.array([found.searchsorted(page.ends) - found.searchsorted(page.starts) for found in offsets])
    return Table((counts / np.maximum(page.sizes, 1)).T, tuple(by_character))


def commonness(page: TokenizedPage) -> Table:
    """Whether the span, or its words, are what any site says; and whether they name a town."""
    past_the_end = np.zeros((1, len(TRAITS)), np.float32)
    traits = Table(np.vstack([page.words.traits(page.tokens.hashes), past_the_end]), TRAITS)
    by_word = table(len(traits.values), {"trait": traits, "rare": traits.column("sites_as_word") == 0})
    word_traits = traits.without("sites_as_block")
    features = {
        "text": Table(page.words.traits(page.hashes), TRAITS).without("sites_as_word"),
        "words": page.per_word(page.word_sums(by_word)),
        "first_word": word_traits.take(page.first),
        "last_word": word_traits.take(np.maximum(page.last - 1, page.first)),
        "next_word": word_traits.take(page.last),
    }
    return table(page.span_count, features)


def cue_words(page: TokenizedPage) -> Table:
    """Whether the span, and the words just before it, hold each kind of cue word."""
    first, last = page.first, page.last
    totals, venues = page.cue_sums.values, page.cue_sums.column("venue")
    at_start = totals.take(first, axis=0)
    features = {
        "starts_with_venue": venues[np.minimum(first + 1, last)] - venues[first],
        "ends_with_venue": venues[last] - venues[np.maximum(last - 1, first)],
        "inside": Table(totals.take(np.minimum(last, first + _FIRST_WORDS), axis=0) - at_start, WORD_CUES),
        "before": Table(at_start - totals.take(np.maximum(first - _CUE_WORDS_BEFORE, 0), axis=0), WORD_CUES),
    }
    counts = table(page.span_count, features)
    return Table(np.minimum(counts.values, 1), counts.schema)


def mention(page: TokenizedPage) -> Table:
    """What the date grammar made of a mention, and how it compares with the page's others. Zero for other spans."""
    mentions = page.mentions
    days, minutes = page.days[page.mention_spans], page.minutes[page.mention_spans]
    day_number = group_ids(days) + (days.min(initial=1) > 0)  # from 1 for the earliest day; 0 for none
    roles = np.array([m.role or "" for m in mentions], str)
    features = {
        "has_day": days > 0,
        "has_time": minutes >= 0,
        "has_end_day": [m.end_day not in (None, m.day) for m in mentions],
        "has_end_time": [m.end_time is not None for m in mentions],
        "running_on": [m.running_on is not None for m in mentions],
        "has_doors": [m.doors is not None for m in mentions],
        "only_doors": [m.doors is not None and m.doors == m.time for m in mentions],
        "has_more_times": [bool(m.more_times) for m in mentions],
        "recurs": [bool(m.recurrence) for m in mentions],
        "has_year": [m.has_year for m in mentions],
        "has_weekday": [m.has_weekday for m in mentions],
        "weekday_conflict": [m.weekday_conflict for m in mentions],
        "numeric": [m.numeric for m in mentions],
        "ambiguous": [m.ambiguous for m in mentions],
        "relative": [m.relative for m in mentions],
        "inherited": [m.inherited for m in mentions],
        "from_attribute": [m.from_attribute for m in mentions],
        "role": Table(roles[:, None] == _ROLES, _ROLES),
        "day_order": day_number / day_number.max(initial=1),
        "time_of_day": minutes.clip(0) / MINUTES_A_DAY,
        "odd_minute": (minutes > 0) & (minutes % 5 > 0),
        "midnight": minutes == 0,
        "log.same_time": log_scale((group_size(group_ids(minutes)) * (minutes >= 0)).astype(np.float32)),
    }
    by_mention = table(len(mentions), features)
    values = np.zeros((page.span_count, len(by_mention.names)), np.float32)
    values[page.mention_spans] = by_mention.values
    return Table(values, by_mention.schema)


def vectors(page: TokenizedPage) -> Table:
    """The mean vector of the span's words and of those on either side, and the vectors of its first and last word."""
    first, last = page.first, np.minimum(page.last, page.first + _FIRST_WORDS)
    totals = page.vector_sums
    counts = np.maximum(last - first, 1)[:, None].astype(np.float32)
    for_before, for_edges = totals[:, :_BEFORE_DIMENSIONS], totals[:, :_EDGE_DIMENSIONS]
    before = np.maximum(first - _VECTOR_WORDS_BESIDE, 0)
    after = np.minimum(page.last + _VECTOR_WORDS_BESIDE, len(totals) - 1)
    features = {
        "mean": vector_table((totals.take(last, axis=0) - totals.take(first, axis=0)) / counts),
        "before": vector_table((for_before[first] - for_before[before]) / _VECTOR_WORDS_BESIDE),
        "after": vector_table((for_edges[after] - for_edges[page.last]) / _VECTOR_WORDS_BESIDE),
        "first": vector_table(for_edges[np.minimum(first + 1, last)] - for_edges[first]),
        "last": vector_table(for_edges[last] - for_edges[np.maximum(last - 1, first)]),
    }
    return join_tables(features)

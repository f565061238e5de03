"""How far each span agrees with what the page says of itself."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import unquote

import numpy as np

from eventspider.model.arrays import Array, distinct, group_ids, group_rank, group_size, look_up
from eventspider.model.features.tokenized import TokenizedPage
from eventspider.model.spans import Cut
from eventspider.model.table import Table, log_table, table
from eventspider.model.tokens import Tokens, tokenize_all

_MAX_REFERENCE = 300
_MAX_HOST = 40
_STEM = 4
_TITLE_SEPARATOR = re.compile(r" (?:[-–—/•·»«>~]|::) |[|｜]")


def agreement(page: TokenizedPage) -> Table:
    """The words that a span shares with the page's titles, URL, site name and description, and with its own link."""
    hashes = page.tokens.hashes
    references = _reference_words(page)
    host_share = _host_share(page)
    by_word = {
        **dict(zip(references, _are_among(hashes, list(references.values())), strict=True)),
        "own_link": _in_own_link(page),
        "rarity": 1 / group_size(group_ids(hashes)),
        "host": host_share > 0,
        "host_share": host_share,
    }
    sums = page.word_sums(table(len(hashes), by_word))
    shared = sums.select(*references)
    lengths = np.array([max(len(words), 1) for words in references.values()])
    features = {
        "words_in": page.per_word(sums.without("host_share")),
        "covers": Table(np.minimum(shared.values / lengths, 1), shared.schema).without("description"),
        "covers.host": np.minimum(sums.column("host_share"), 1.5),
        "log": log_table(
            {"copies": group_size(page.value_id), "copies_before": group_rank(page.value_id, page.starts)}
        ),
    }
    return table(page.span_count, features)


def _are_among(hashes: Array, references: list[Array]) -> Array:
    """[references, hashes]: whether the reference has the word."""
    words = distinct(np.concatenate(references))
    has_word = np.zeros((len(references), len(words) + 1), bool)  # column -1: any other word
    for row, reference in zip(has_word, references, strict=True):
        row[words.searchsorted(reference)] = True
    return has_word.take(look_up(words, hashes), axis=1)


def _reference_words(page: TokenizedPage) -> dict[str, Array]:
    """The word hashes of each text in which the page describes itself."""
    meta = page.document.meta
    head_title = page.document.head_title[:_MAX_REFERENCE]
    parts = _TITLE_SEPARATOR.split(head_title)
    texts = {
        "head_title": head_title,
        "head_title_start": parts[0],
        "head_title_end": parts[-1] if len(parts) > 1 else "",
        "owner": _text_of_last(page, (page.cuts & Cut.OWNER.value) > 0),
        "home_link": _home_link_text(page),
        "og_title": meta.get("og:title", ""),
        "url": unquote(page.own_path).rpartition("/")[2],
        "headline": page.layout.blocks[page.headline].text,
        "site_name": meta.get("og:site_name", ""),
        "description": meta.get("description") or meta.get("og:description", ""),
    }
    tokens, starts, ends = tokenize_all([text[:_MAX_REFERENCE] for text in texts.values()])
    ranges = zip(texts, *tokens.within(starts, ends), strict=True)
    return {name: tokens.hashes[first:last] for name, first, last in ranges}


def _text_of_last(page: TokenizedPage, spans: Array) -> str:
    return page.layout.text[page.starts[spans][-1] : page.ends[spans][-1]] if spans.any() else ""


def _home_link_text(page: TokenizedPage) -> str:
    """The first text that links to the site's home page, which is usually the site's name."""
    host = page.document.host.removeprefix("www.")
    leads_home = np.array([not target or target.endswith(host) for target in page.targets])
    blocks = np.flatnonzero(leads_home[page.tree.link] & (page.tree.link > 0))
    return page.layout.blocks[blocks[0]].text if len(blocks) else ""


def _host_share(page: TokenizedPage) -> Array:
    """Per word, the share of the host's name that it spells, judged by the whole word or its first letters."""
    tokens = page.tokens
    labels = page.document.host.removeprefix("www.").replace("-", "").split(".")
    name = max(labels[:-1] or labels, key=len)[:_MAX_HOST]
    substrings = _substrings(name)
    sizes = tokens.ends - tokens.starts
    stems = tokens.hash(tokens.starts, tokens.starts + np.minimum(sizes, _STEM))
    has_word = look_up(substrings, tokens.hashes) >= 0
    has_stem = look_up(substrings, stems) >= 0
    return np.where(has_word, sizes, _STEM * has_stem) / max(len(name), 1)


@lru_cache(maxsize=256)
def _substrings(name: str) -> Array:
    """The sorted hashes of those of two or more characters."""
    return np.sort(Tokens(name).hash(*np.triu_indices(len(name) + 1, 2)))


def _in_own_link(page: TokenizedPage) -> Array:
    """Per word, whether the target of the link round it has that word too."""
    link_of_word = page.tree.link[page.block_at(page.tokens.starts)]
    link_of_target_word = page.link_starts.searchsorted(page.link_tokens.starts, "right") - 1
    in_targets = np.sort(page.link_tokens.hashes + link_of_target_word.astype(np.uint64))
    return look_up(in_targets, page.tokens.hashes + link_of_word.astype(np.uint64)) >= 0

"""How far each piece agrees with what the page says of itself."""

from __future__ import annotations

from urllib.parse import unquote

import numpy as np

from eventspider.model.arrays import (
    damped,
    group_rank,
    group_size,
    numbered,
    table,
)
from eventspider.model.features.survey import Survey
from eventspider.model.runtime import Array
from eventspider.model.tokens import Tokens, joined, look_up, running


def agreement(page: Survey) -> Array:
    """How far the piece shares its words with <title>, og:title, URL, headline, site name, its link, the page."""
    document, hashes = page.document, page.tokens.hashes
    references = [
        document.head_title,
        document.meta.get("og:title", ""),
        unquote(page.own_url).rpartition("/")[2],
        page.layout.blocks[page.headline].text,
        document.meta.get("og:site_name", ""),
        document.meta.get("description") or document.meta.get("og:description", ""),
    ]
    known, starts, ends = joined([reference[:300] for reference in references])
    first, last = known.within(starts, ends)
    found = [look_up(np.sort(known.hashes[a:b]), hashes) >= 0 for a, b in zip(first, last, strict=True)]
    rarity = 1 / group_size(numbered(hashes))
    letters = _letters_in_host(page)
    totals = running(table(len(hashes), *found, _in_own_link(page), rarity, letters > 0, letters))
    shared = totals[page.last] - totals[page.first]
    shared, of_host = shared[:, :-1], np.minimum(shared[:, -1], 1.5)
    return table(
        page.count,
        shared / page.length[:, None],
        np.minimum(shared[:, :5] / np.maximum(last - first, 1)[:5], 1),
        of_host,
        damped(group_size(page.same), group_rank(page.same, page.starts)),
    )


def _letters_in_host(page: Survey) -> Array:
    """Per word, the share of the site's name that it spells, judged by the whole word or its first letters."""
    labels = page.document.host.removeprefix("www.").replace("-", "").split(".")
    name, tokens = max(labels[:-1] or labels, key=len)[:40], page.tokens
    starts, ends = np.triu_indices(len(name) + 1, 2)
    parts, sizes = np.sort(Tokens(name).hash(starts, ends)), tokens.ends - tokens.starts
    stems = tokens.hash(tokens.starts, tokens.starts + np.minimum(sizes, 4))
    return np.where(look_up(parts, tokens.hashes) >= 0, sizes, 4 * (look_up(parts, stems) >= 0)) / max(len(name), 1)


def _in_own_link(page: Survey) -> Array:
    """Per word, whether the target of the link round it has that word too."""
    link_of_word = page.tree.link[page.starts[: page.blocks].searchsorted(page.tokens.starts, "right") - 1]
    owners = page.link_starts.searchsorted(page.link_tokens.starts, "right") - 1
    in_targets = np.sort(page.link_tokens.hashes + owners.astype(np.uint64))
    return look_up(in_targets, page.tokens.hashes + link_of_word.astype(np.uint64)) >= 0

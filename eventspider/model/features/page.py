"""Features of the page as a whole. Each table has one row."""

from __future__ import annotations

from urllib.parse import unquote

import numpy as np

from eventspider.model.arrays import distinct, prefix_sums
from eventspider.model.cues import ELEMENT_CUES, WORD_CUES, link_cues, unpack_bits, word_cues
from eventspider.model.features.tokenized import TokenizedPage
from eventspider.model.table import Table, log_table, table, vector_table
from eventspider.model.tokens import tokenize_all

_MAX_TITLE = 200
_NAME_DIMENSIONS = 24


def page_features(page: TokenizedPage) -> Table:
    """Counts, and cues in the URL, the title, the text and the outermost elements."""
    days = page.days[page.days > 0]
    path = page.own_path.lower()
    og_type = page.document.meta.get("og:type", "")
    tokens, starts, ends = tokenize_all([path, page.document.head_title[:_MAX_TITLE]])
    first, last = tokens.within(starts, ends)
    totals = prefix_sums(word_cues(tokens.hashes).values)
    in_path, in_title = np.minimum(totals[last] - totals[first], 1)[:, None]
    in_text = page.cue_sums.values
    counts = {
        "blocks": page.block_count,
        "characters": len(page.layout.text),
        "dates": len(days),
        "distinct_days": len(distinct(days)),
        "times": (page.minutes >= 0).sum(),
        "addresses": page.is_address.sum(),
        "links": len(page.tree.targets),
        "day_range": np.ptp(days) if len(days) else 0,
        "path_depth": path.strip("/").count("/"),
        "path_length": len(path),
        "path_digits": sum(map(str.isdigit, path)),
        "longest_span": page.sizes.max(),
    }
    features = {
        "log": log_table(counts),
        "path_cue": link_cues(path, starts[:1]),
        "path_word": Table(in_path, WORD_CUES),
        "title_word": Table(in_title, WORD_CUES),
        "word_rate": Table(np.sqrt(100 * in_text[-1:] / len(in_text)), WORD_CUES),
        "outer_element": unpack_bits(np.array([page.tree.page_bits]), ELEMENT_CUES),
        "og_type_article": og_type == "article",
        "og_type_event": "event" in og_type,
    }
    return table(1, features)


def page_vectors(page: TokenizedPage) -> Table:
    """The mean word vectors of the page's title, URL and text."""
    title, path = page.words.embed([page.document.head_title[:_MAX_TITLE], unquote(page.own_path)])
    features = {
        "title": vector_table(title[None, :_NAME_DIMENSIONS]),
        "path": vector_table(path[None, :_NAME_DIMENSIONS]),
        "text": vector_table(3 * page.vector_sums[-1:] / len(page.vector_sums)),
    }
    return table(1, features)

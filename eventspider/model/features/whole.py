"""Features of the page as a whole."""

from __future__ import annotations

import numpy as np

from eventspider.model import cues
from eventspider.model.arrays import (
    damped,
)
from eventspider.model.features.survey import Survey
from eventspider.model.runtime import Array
from eventspider.model.tokens import joined, running


def whole_page(page: Survey) -> Array:
    """Counts, and cues in the URL, the title and the outermost elements."""
    days, path, meta = page.days[page.days > 0], page.own_url.lower(), page.document.meta
    tokens, starts, ends = joined([path, page.document.head_title[:200]])
    first, last = tokens.within(starts, ends)
    totals = running(cues.word_cues(tokens.hashes))
    counts = np.array([
        page.blocks, len(page.layout.text), len(days), len(np.unique(days)), (page.minutes >= 0).sum(),
        page.addresses.sum(), len(page.tree.targets), np.ptp(days) if len(days) else 0, path.strip("/").count("/"),
        len(path), sum(map(str.isdigit, path)), (page.ends - page.starts).max(),
    ])  # fmt: skip
    return np.concatenate(
        [
            damped(counts)[:, 0],
            cues.link_cues(path, starts[:1])[0],
            np.minimum(totals[last] - totals[first], 1).ravel(),
            np.sqrt(100 * page.word_cues[-1] / len(page.word_cues)),
            cues.unpack(np.array([page.tree.page_bits]), len(cues.ELEMENT_CUES))[0],
            [meta.get("og:type") == "article", "event" in meta.get("og:type", "")],
        ],
        dtype=np.float32,
    )

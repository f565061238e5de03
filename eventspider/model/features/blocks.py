"""Features of each block: the elements round it, and where it sits."""

from __future__ import annotations

import numpy as np

from eventspider.model import cues
from eventspider.model.arrays import (
    damped,
    group_mean,
    group_rank,
    group_size,
    group_sum,
    neighbours,
    table,
)
from eventspider.model.features.survey import Survey
from eventspider.model.runtime import Array
from eventspider.model.tree import HEADINGS


def context_blocks(page: Survey) -> Array:
    """Per block: the one before and after, the heading above, and the nearest dates before and after."""
    index = np.arange(page.blocks)
    before, after = np.maximum(index - 1, 0), np.minimum(index + 1, page.blocks - 1)
    heading = neighbours((page.tree.inherited & HEADINGS) > 0)[0][before]
    return np.array([before, after, heading, *neighbours(_holding(page, page.days > 0))]).T.copy()


def element(page: Survey) -> Array:
    """Tags and class names round each block, and where its link leads."""
    tree, width = page.tree, len(cues.ELEMENT_CUES)
    return table(
        page.blocks, cues.unpack(tree.tight, width), cues.unpack(tree.inherited, width), _links(page)[tree.link]
    )


def _links(page: Survey) -> Array:
    targets, ends = page.targets, page.link_ends
    host, own = page.document.host.removeprefix("www."), page.own_url.lower().rstrip("/")
    kinds = [
        (
            len(target) > 1 and bool(own) and target.endswith(own),
            not target or (target.startswith("http") and target.count("/") == 2),
            target.startswith("http") and host not in target,
        )
        for target in targets
    ]
    uses = np.bincount(page.tree.link, minlength=len(targets))
    found = cues.link_cues("\n".join(targets), page.link_starts)
    links = table(len(targets), found, np.array(kinds), damped(ends - page.link_starts, uses))
    links[0] = 0
    return links


def layout(page: Survey, context: Array) -> Array:
    """Where each block sits among the others, in place of the pixel positions that need a browser."""
    tree, count, index = page.tree, page.blocks, np.arange(page.blocks)
    others = [*context.T, np.full(count, page.headline)]
    shared = tree.size(np.array([tree.common(index, other)[0] for other in others]))
    marks = [*neighbours(_holding(page, page.minutes >= 0)), *neighbours(_holding(page, page.addresses))]
    sizes = (page.ends - page.starts)[:count]
    repeats = group_size(page.same[:count])
    return table(
        count,
        index / count,
        page.starts[:count] / len(page.layout.text),
        index == page.headline,
        page.lines != page.lines[context[:, 0]],
        page.lines != page.lines[context[:, 1]],
        shared[-1] / count,
        group_mean(tree.column, 1 / repeats),
        group_mean(tree.column, _holding(page, page.days > 0)),
        group_mean(tree.column, shared[3:5].min(0) < 20),
        damped(
            index, count - index, *shared, *(np.array(others[2:] + marks) - index),
            (tree.ancestors > 0).sum(1), tree.size(tree.ancestors[:, 0]),
            group_size(tree.column), group_size(tree.path), group_rank(tree.column, index),
            group_mean(tree.column, sizes), group_size(page.lines), group_sum(page.lines, sizes),
        ),
    )  # fmt: skip


def _holding(page: Survey, pieces: Array) -> Array:
    """Per block, whether one of `pieces` starts in it."""
    return np.bincount(page.block[pieces], minlength=page.blocks) > 0

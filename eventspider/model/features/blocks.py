"""Features of each block: the elements round it, and where it sits."""

from __future__ import annotations

import numpy as np

from eventspider.model.arrays import group_mean, group_rank, group_size, group_sum, nearest_marked
from eventspider.model.cues import ELEMENT_CUES, link_cues, unpack_bits
from eventspider.model.features.tokenized import TokenizedPage
from eventspider.model.table import Table, log_table, table

_NEAR_DATE = 20
"""A block is near a date if they share an element with fewer blocks than this."""


def element(page: TokenizedPage) -> Table:
    """Tags and class names round each block, and where its link leads."""
    features = {
        "tight": unpack_bits(page.tree.tight, ELEMENT_CUES),
        "inherited": unpack_bits(page.tree.inherited, ELEMENT_CUES),
        "link": _links(page).take(page.tree.link),
    }
    return table(page.block_count, features)


def _links(page: TokenizedPage) -> Table:
    """A row for each link target. The first stands for no link."""
    targets = page.targets
    host = page.document.host.removeprefix("www.")
    own_path = page.own_path.lower().rstrip("/")
    counts = {
        "length": page.link_ends - page.link_starts,
        "blocks": np.bincount(page.tree.link, minlength=len(targets)),
    }
    features = {
        "cue": link_cues("\n".join(targets), page.link_starts),
        "to_this_page": [len(url) > 1 and bool(own_path) and url.endswith(own_path) for url in targets],
        "to_home_page": [not url or (url.startswith("http") and url.count("/") == 2) for url in targets],
        "to_other_site": [url.startswith("http") and host not in url for url in targets],
        "log": log_table(counts),
    }
    links = table(len(targets), features)
    links.values[0] = 0
    return links


def layout(page: TokenizedPage) -> Table:
    """Where each block sits among the others, in place of the pixel positions that need a browser."""
    tree, count = page.tree, page.block_count
    index = np.arange(count)
    sizes = page.sizes[:count]
    others = {name: page.neighbours.column(name) for name in page.neighbours.names}
    others["headline"] = np.full(count, page.headline)
    distances = {name: tree.distance(index, other) for name, other in others.items()}
    is_near_date = np.minimum(distances["date_before"], distances["date_after"]) < _NEAR_DATE
    time_before, time_after = nearest_marked(page.blocks_with(page.minutes >= 0))
    address_before, address_after = nearest_marked(page.blocks_with(page.is_address))
    counts = {
        "blocks_before": index,
        "blocks_to_end": count - index,
        **{f"tree_distance.{name}": distance for name, distance in distances.items()},
        "offset.heading": others["heading"] - index,
        "offset.date_before": others["date_before"] - index,
        "offset.date_after": others["date_after"] - index,
        "offset.headline": page.headline - index,
        "offset.time_before": time_before - index,
        "offset.time_after": time_after - index,
        "offset.address_before": address_before - index,
        "offset.address_after": address_after - index,
        "depth": (tree.ancestors > 0).sum(1),
        "element_blocks": tree.size(tree.ancestors[:, 0]),
        "column_blocks": group_size(tree.column),
        "path_blocks": group_size(tree.path),
        "rank_in_column": group_rank(tree.column, index),
        "column_mean_length": group_mean(tree.column, sizes),
        "line_blocks": group_size(page.lines),
        "line_length": group_sum(page.lines, sizes),
    }
    features = {
        "position": index / count,
        "text_position": page.starts[:count] / len(page.layout.text),
        "is_headline": index == page.headline,
        "starts_line": page.lines != page.lines[others["previous"]],
        "ends_line": page.lines != page.lines[others["next"]],
        "headline_distance_share": distances["headline"] / count,
        "column_variety": group_mean(tree.column, 1 / group_size(page.value_id[:count])),
        "column_with_date": group_mean(tree.column, page.blocks_with(page.days > 0)),
        "column_near_date": group_mean(tree.column, is_near_date),
        "log": log_table(counts),
    }
    return table(count, features)

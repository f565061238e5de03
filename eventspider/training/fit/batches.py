"""Pages as the page network learns from them: trimmed, augmented and joined into batches."""

from __future__ import annotations

from typing import Any, NamedTuple, cast

import numpy as np
import torch

from eventspider.model.arrays import Array, group_ids, group_rank, nearest_marked
from eventspider.model.bundle import input_arrays
from eventspider.model.cues import ELEMENT_CUES, TAG_CUES
from eventspider.model.network import DATE, DETAIL, FIELDS, LIST, MODES, TITLE, network_inputs
from eventspider.model.table import Table
from eventspider.training.data.pages import LabelledPage

_COLUMN_SAMPLE = 8
_NEAR_LABEL = 6
_INDEXES = {
    "neighbours": "blocks",
    "rows": "blocks",
    "columns": "blocks",
    "value_id": "spans",
    "block_of_span": "blocks",
}
"""Inputs that hold row numbers, and the input whose rows they stay below."""
_DROPOUT = {"blocks": 0.35, "spans": 0.2, "words": 0.45}
_WORDLESS, _CLASSLESS = 0.2, 0.2
"""How often a page is shown as if in an unknown language, and as if its class names said nothing."""
_CLASS_FEATURES = {
    f"element.{scope}.{cue}" for scope in ("tight", "inherited") for cue in ELEMENT_CUES[len(TAG_CUES) :]
}
_WORD_NOISE = 0.35
_LIST_DAMPING = np.float32(0.75)
"""A long list counts for little more than a short one."""


class TrainingSample(NamedTuple):
    inputs: dict[str, Array]
    targets: Array
    weights: Array
    page_targets: Array
    page_weights: Array
    class_columns: Array
    """Which columns of the `blocks` input come from class names and styles."""


def make_sample(labelled: LabelledPage) -> TrainingSample:
    """The mode that does not suit a page learns only that a list has no title of its own."""
    labels, kind = labelled.labels, labelled.record["kind"]
    known = 0.5 * labels.weights / np.maximum(labels.targets.sum(0), 2) ** _LIST_DAMPING
    targets, weights = np.zeros((2, len(known), len(MODES), len(FIELDS)), np.float32)
    has_events, is_real = kind != "none", labelled.record["labelled_by"] != "generator"
    own_mode = LIST if labels.is_list else DETAIL
    for mode in [own_mode] if has_events else [DETAIL, LIST]:
        targets[:, mode] = labels.targets
        weights[:, mode] = known
    if labels.is_list:
        weights[:, DETAIL, TITLE] = 0.1
    named = network_inputs(labelled.features)
    inputs, spans = _trimmed(labelled, input_arrays(named))
    return TrainingSample(
        inputs=inputs,
        targets=targets[spans],
        weights=weights[spans],
        page_targets=np.array([[has_events, kind == "multi", labels.is_list]], np.float32),
        page_weights=np.array([[1, 0.4, 0.4]], np.float32) * [is_real, has_events, has_events],
        class_columns=np.flatnonzero([name in _CLASS_FEATURES for name in cast(Table, named["blocks"]).names]),
    )


def _trimmed(labelled: LabelledPage, inputs: dict[str, Array]) -> tuple[dict[str, Array], Array]:
    """The inputs without the far rows of long menus and lists, which teach little; and the spans kept."""
    page = labelled.features
    index = np.arange(page.block_count)
    has_label = np.isin(index, page.block[labelled.labels.targets[:, [TITLE, DATE]].any(1)])
    near = np.abs(np.array(nearest_marked(has_label)) - index).min(0) <= _NEAR_LABEL
    blocks = near | (group_rank(page.tree.column, index) < _COLUMN_SAMPLE)
    spans, moved = blocks[page.block], blocks.cumsum() - 1
    return inputs | {
        **{name: inputs[name][blocks] for name in ("blocks", "page_of_block")},
        **{name: inputs[name][spans] for name in ("spans", "words")},
        "neighbours": moved[inputs["neighbours"][blocks]],
        "rows": np.append(0, moved + 1)[inputs["rows"][blocks]],
        "columns": group_ids(page.tree.column[blocks]),
        "value_id": group_ids(page.value_id[spans]),
        "block_of_span": moved[page.block[spans]],
    }, spans


def augmented(sample: TrainingSample, random: np.random.Generator) -> TrainingSample:
    """The page as another site might have made it: a feature that is dropped is missing all over the page."""
    masks: dict[str, Any] = {
        name: (random.random(sample.inputs[name].shape[1], np.float32) > rate) / np.float32(1 - rate)
        for name, rate in _DROPOUT.items()
    }
    masks["words"] *= random.random() > _WORDLESS
    masks["blocks"][sample.class_columns] *= random.random() > _CLASSLESS
    thinned = {
        name: torch.from_numpy(sample.inputs[name]).float().mul_(torch.from_numpy(mask)).numpy()
        for name, mask in masks.items()
    }
    noise = random.standard_normal((32, thinned["words"].shape[1]), np.float32) * np.float32(_WORD_NOISE)
    thinned["words"] += noise[sample.inputs["value_id"] % len(noise)]
    return sample._replace(inputs=sample.inputs | thinned)


def join(pages: list[dict[str, Array]]) -> dict[str, torch.Tensor]:
    """Several pages' inputs as one, with their row numbers moved along."""
    moved, offsets = [], {"blocks": 0, "spans": 0}
    for number, inputs in enumerate(pages):
        rows = {name: inputs[name] + offsets[of] for name, of in _INDEXES.items()}
        moved.append(inputs | rows | {"page_of_block": inputs["page_of_block"] + number})
        offsets = {of: offset + len(inputs[of]) for of, offset in offsets.items()}
    joined = {name: torch.from_numpy(np.concatenate([inputs[name] for inputs in moved])) for name in pages[0]}
    return {name: values.float() if values.is_floating_point() else values for name, values in joined.items()}

"""Examples as the page network is taught them: trimmed, disguised and joined into batches."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import torch

from eventspider.model.arrays import group_rank, neighbours, numbered
from eventspider.model.cues import ELEMENT_CUES
from eventspider.model.network import DATE, OWN, ROW, TITLE, network_inputs
from eventspider.model.runtime import Array
from eventspider.training.data.pages import Example

_COLUMN_SAMPLE = 8
_NEAR_LABEL = 6
_INDEXES = {"neighbours": "blocks", "rows": "blocks", "columns": "blocks", "same": "pieces", "block_of_piece": "blocks"}
"""Inputs that hold row numbers, and the input whose rows they stay below."""
_DROPOUT = {"blocks": 0.2, "pieces": 0.1, "words": 0.3}
_WORDLESS, _CLASSLESS = 0.2, 0.2
"""How often a page is shown as if in an unknown language, and as if its class names said nothing."""
_CLASS_NAMES = np.flatnonzero([not cue.startswith("<") for cue in ELEMENT_CUES * 2])
_WORD_NOISE = 0.35


class Lesson(NamedTuple):
    inputs: dict[str, Array]
    targets: Array
    weights: Array
    page_targets: Array
    page_weights: Array


def make_lesson(example: Example) -> Lesson:
    """The reading that does not suit a page learns only that a list has no title of its own."""
    labels, kind = example.labels, example.record["kind"]
    known = (
        0.5 * labels.weights / np.maximum(labels.targets.sum(0), 2) ** np.float32(0.75)
    )  # long lists count little more
    targets, weights = np.zeros((2, len(known), 2, 4), np.float32)
    for reading in (OWN, ROW) if kind == "none" else (ROW,) if labels.listing else (OWN,):
        targets[:, reading], weights[:, reading] = labels.targets, known
    if labels.listing:
        weights[:, OWN, TITLE] = 0.1
    inputs, pieces = _trimmed(example)
    page_targets = np.array([[kind != "none", kind == "multi", labels.listing]], np.float32)
    page_weights = np.array([[1, 0.4, 0.4]], np.float32) * [
        example.record["labelled_by"] != "generator",
        kind != "none",
        kind != "none",
    ]
    return Lesson(inputs, targets[pieces], weights[pieces], page_targets, page_weights)


def _trimmed(example: Example) -> tuple[dict[str, Array], Array]:
    """The inputs without the far rows of long menus and lists, which teach little; and the pieces kept."""
    page, inputs = example.page, network_inputs(example.page)
    index, labelled = np.arange(len(page.lines)), np.zeros(len(page.lines), bool)
    labelled[page.block[example.labels.targets[:, [TITLE, DATE]].any(1)]] = True
    near = np.abs(np.array(neighbours(labelled)) - index).min(0) <= _NEAR_LABEL
    blocks = near | (group_rank(page.tree.column, index) < _COLUMN_SAMPLE)
    pieces, moved = blocks[page.block], blocks.cumsum() - 1
    return inputs | {
        **{name: inputs[name][blocks] for name in ("blocks", "page_of_block")},
        **{name: inputs[name][pieces] for name in ("pieces", "words")},
        "neighbours": moved[page.neighbours[blocks]],
        "rows": np.append(0, moved + 1)[inputs["rows"][blocks]],
        "columns": numbered(page.tree.column[blocks]),
        "same": numbered(page.same[pieces]),
        "block_of_piece": moved[page.block[pieces]],
    }, pieces


def augmented(lesson: Lesson, random: np.random.Generator) -> Lesson:
    """The page as another site might have made it: a feature that is dropped is missing all over the page."""
    masks: dict[str, Any] = {
        name: (random.random(lesson.inputs[name].shape[1], np.float32) > rate) / np.float32(1 - rate)
        for name, rate in _DROPOUT.items()
    }
    masks["words"] *= random.random() > _WORDLESS
    masks["blocks"][_CLASS_NAMES] *= random.random() > _CLASSLESS
    thinned = {
        name: torch.from_numpy(lesson.inputs[name]).float().mul_(torch.from_numpy(mask)).numpy()
        for name, mask in masks.items()
    }
    noise = random.standard_normal((32, thinned["words"].shape[1]), np.float32) * np.float32(_WORD_NOISE)
    thinned["words"] += noise[lesson.inputs["same"] % len(noise)]
    return lesson._replace(inputs=lesson.inputs | thinned)


def join(pages: list[dict[str, Array]]) -> dict[str, torch.Tensor]:
    """Several pages' inputs as one, with their row numbers moved along."""
    moved, offsets = [], {"blocks": 0, "pieces": 0}
    for number, inputs in enumerate(pages):
        rows = {name: inputs[name] + offsets[of] for name, of in _INDEXES.items()}
        moved.append(inputs | rows | {"page_of_block": inputs["page_of_block"] + number})
        offsets = {of: offset + len(inputs[of]) for of, offset in offsets.items()}
    joined = {name: torch.from_numpy(np.concatenate([inputs[name] for inputs in moved])) for name in pages[0]}
    return {name: values.float() if values.is_floating_point() else values for name, values in joined.items()}

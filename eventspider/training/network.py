"""The page network and its training."""

from __future__ import annotations

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from eventspider.extraction.network import DATE, PLACE, TITLE, network_inputs
from eventspider.extraction.runtime import Array
from eventspider.training.examples import Example

WIDTH = 48
BATCH_PAGES = 8
PAGES_PER_EPOCH = 900
_INDEXES = {"neighbours": "blocks", "columns": "blocks", "same": "pieces", "block_of_piece": "blocks"}
"""Inputs that hold row numbers, and the input whose rows they stay below."""


def _sum_by(values: Tensor, groups: Tensor, like: Tensor) -> Tensor:
    totals = values.new_zeros(like.shape[0], values.shape[1])
    if torch.jit.is_tracing():  # index_add is the faster, but exports wrongly when an index repeats
        return totals.scatter_add(0, groups[:, None].expand_as(values), values)
    return totals.index_add(0, groups, values)


def _mean_by(values: Tensor, groups: Tensor, like: Tensor) -> Tensor:
    return _sum_by(values, groups, like) / _sum_by(torch.ones_like(values[:, :1]), groups, like).clamp(min=1)


class PageNetwork(nn.Module):
    """Two feed-forward layers over each block, which also see its neighbours, its column and the whole page."""

    def __init__(self, sample: dict[str, Array]) -> None:
        super().__init__()
        width = {name: values.shape[-1] for name, values in sample.items()}
        self.piece = nn.Linear(width["pieces"], WIDTH)
        self.word = nn.Linear(width["words"], WIDTH, bias=False)
        self.block = nn.Linear(width["blocks"], WIDTH)
        self.page = nn.Linear(width["pages"] + width["page_words"], WIDTH)
        self.context = nn.ModuleList(nn.Linear(WIDTH * (width["neighbours"] + 2), WIDTH) for _ in range(2))
        self.whole = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.evidence = nn.Linear(WIDTH, WIDTH)
        self.page_head = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 2))
        self.piece_head = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 4))
        nn.init.constant_(self.piece_head[2].bias, -3)

    def forward(
        self, blocks: Tensor, pieces: Tensor, words: Tensor, pages: Tensor, page_words: Tensor, neighbours: Tensor,
        columns: Tensor, same: Tensor, block_of_piece: Tensor, page_of_block: Tensor,
    ) -> tuple[Tensor, Tensor]:  # fmt: skip
        piece = torch.relu(self.piece(self._thinned(pieces, 0.05)) + self.word(self._thinned(words, 0.2)))
        page = torch.relu(self.page(functional.dropout(torch.cat([pages, page_words], 1), 0.4, self.training)))
        block = torch.relu(self.block(self._thinned(blocks, 0.15))) + _mean_by(piece, block_of_piece, blocks)
        for context, whole, norm in zip(self.context, self.whole, self.norms, strict=False):
            seen = norm(block)
            column = _mean_by(seen, columns, blocks).index_select(0, columns)
            around = seen.index_select(0, neighbours.flatten()).reshape(-1, WIDTH * neighbours.shape[1])
            overall = whole(_mean_by(seen, page_of_block, pages) + page).index_select(0, page_of_block)
            block = block + self._thinned(torch.relu(context(torch.cat([seen, column, around], 1)) + overall), 0.1)
        block = self.norms[2](block)
        evidence = torch.log1p(_sum_by(torch.relu(self.evidence(block) - 1), page_of_block, pages))
        summary = torch.cat([page, _mean_by(block, page_of_block, pages), 0.5 * evidence], 1)
        placed = block.index_select(0, block_of_piece)
        elsewhere = _mean_by(placed, same, pieces).index_select(0, same)
        return self.piece_head(torch.cat([piece, placed, elsewhere], 1)), self.page_head(self._thinned(summary, 0.2))

    def _thinned(self, values: Tensor, rate: float) -> Tensor:
        """Dropout with a few masks that rows share: drawing one for each row would take most of the time."""
        if not self.training:
            return values
        masks = functional.dropout(values.new_ones(16, values.shape[1]), rate)
        return values * masks[torch.arange(len(values)) // 64 % 16]


class Committee(nn.Module):
    """The mean of several networks."""

    def __init__(self, networks: list[PageNetwork]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        pieces, pages = zip(*(network(*inputs) for network in self.networks), strict=True)
        return torch.stack(pieces).mean(0), torch.stack(pages).mean(0)


def _batch(examples: list[Example]) -> dict[str, Tensor]:
    """Several pages as one, with their row numbers moved along."""
    pages = [network_inputs(example.page) for example in examples]
    offsets = {"blocks": 0, "pieces": 0}
    for number, inputs in enumerate(pages):
        inputs |= {name: inputs[name] + offsets[rows] for name, rows in _INDEXES.items()}
        inputs["page_of_block"] += number
        offsets = {rows: offset + len(inputs[rows]) for rows, offset in offsets.items()}
    joined = {name: torch.from_numpy(np.concatenate([inputs[name] for inputs in pages])) for name in pages[0]}
    return {name: values.float() if values.is_floating_point() else values for name, values in joined.items()}


def _loss(network: PageNetwork, examples: list[Example]) -> Tensor:
    pieces, pages = network(**_batch(examples))
    kinds = [example.record["kind"] for example in examples]
    page_targets = torch.tensor([[kind != "none", kind == "multi"] for kind in kinds]).float()
    page_weights = torch.tensor([[1, 0.7 * (kind != "none")] for kind in kinds])
    loss = functional.binary_cross_entropy_with_logits(pages, page_targets, page_weights, reduction="sum")
    targets = torch.from_numpy(np.concatenate([example.labels.targets for example in examples]))
    weights = torch.from_numpy(np.concatenate([_piece_weights(example) for example in examples]))
    loss = loss + functional.binary_cross_entropy_with_logits(pieces, targets, weights, reduction="sum")
    return (loss + _listwise_loss(pieces, targets, weights > 0, examples)) / len(examples)


def _piece_weights(example: Example) -> Array:
    """A long list counts for little more than a short one."""
    labels = example.labels
    return 0.5 * labels.weights / np.maximum(labels.targets.sum(0), 2) ** np.float32(0.75)


def _listwise_loss(logits: Tensor, targets: Tensor, known: Tensor, examples: list[Example]) -> Tensor:
    """Low when a page's best-scored title, date and place are right ones."""
    sizes = torch.tensor([len(example.page.starts) for example in examples])
    page_of_piece = torch.repeat_interleave(sizes)
    odds = (logits.clamp(-20, 20).exp() * known)[:, [TITLE, DATE, PLACE]]
    right = _sum_by(odds * targets[:, [TITLE, DATE, PLACE]], page_of_piece, sizes)
    return 0.5 * (torch.log(_sum_by(odds, page_of_piece, sizes)[right > 0]) - torch.log(right[right > 0])).sum()


def fit_network(examples: list[Example], epochs: int, seed: int) -> PageNetwork:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = PageNetwork(network_inputs(examples[0].page))
    chances = np.array([example.weight for example in examples])
    steps = max(epochs * min(PAGES_PER_EPOCH, len(examples)) // BATCH_PAGES, 20)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=steps, pct_start=0.1)
    for chosen in random.choice(len(examples), (steps, BATCH_PAGES), p=chances / chances.sum()):
        optimizer.zero_grad()
        _loss(network, [examples[index] for index in chosen]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        schedule.step()
    return network.eval()


def predict(network: nn.Module, example: Example) -> tuple[Array, Array]:
    """The piece logits and the page logits."""
    with torch.inference_mode():
        pieces, pages = network(*_batch([example]).values())
    return pieces.numpy(), pages.numpy()[0]


def export_networks(networks: list[PageNetwork], sample: Example, path: Path) -> None:
    inputs = _batch([sample])
    axes = {name: {0: f"{name}_rows"} for name in [*inputs, "piece_logits"]}
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but needs no onnxscript
        torch.onnx.export(
            Committee(networks).eval(), tuple(inputs.values()), path, input_names=list(inputs), dynamic_axes=axes,
            output_names=["piece_logits", "page_logits"], opset_version=17, dynamo=False,
        )  # fmt: skip

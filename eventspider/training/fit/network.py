"""The page network and its training."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from eventspider.model.network import network_inputs
from eventspider.model.runtime import Array
from eventspider.training.data.pages import Example
from eventspider.training.fit.batches import Lesson, augmented, join, make_lesson

WIDTH = 48
BATCH_PAGES = 8
PAGES_PER_EPOCH = 900
ARTICLE_SHARE = 0.2
"""Articles are many and easily told from events, so they are drawn less often."""
GENERATED_SHARE = 0.3
"""How many generated pages are drawn for each real one."""


class _AddRows(torch.autograd.Function):
    """`index_add` for export: torch's own is wrong when an index repeats, and its `scatter_add` slow."""

    @staticmethod
    def forward(context: Any, totals: Tensor, groups: Tensor, values: Tensor) -> Tensor:
        return totals.index_add(0, groups[:, 0], values)

    @staticmethod
    def symbolic(graph: Any, totals: Any, groups: Any, values: Any) -> Any:
        return graph.op("ScatterND", totals, groups, values, reduction_s="add")


def _sum_by(values: Tensor, groups: Tensor, like: Tensor) -> Tensor:
    """A row for each row of `like`: the sum of the values whose group has that number."""
    totals = values.new_zeros(like.shape[0], int(values.shape[1]))
    if torch.onnx.is_in_onnx_export():
        return _AddRows.apply(totals, groups[:, None], values)
    return totals.index_add(0, groups, values)


def _mean_by(values: Tensor, groups: Tensor, like: Tensor) -> Tensor:
    sizes = _sum_by(torch.ones_like(groups, dtype=torch.float32)[:, None], groups, like)
    return _sum_by(values, groups, like) / sizes.clamp(min=1)


def _mean_within(values: Tensor, ranges: Tensor) -> Tensor:
    totals = torch.cat([values.new_zeros(1, WIDTH), values]).cumsum(0)
    starts, ends = ranges[:, 0], ranges[:, 1]
    return (totals.index_select(0, ends) - totals.index_select(0, starts)) / (ends - starts)[:, None]


class PageNetwork(nn.Module):
    """Two feed-forward layers over each block, which also see its neighbours, its row, its column and the page."""

    def __init__(self, sample: dict[str, Array]) -> None:
        super().__init__()
        width = {name: values.shape[-1] for name, values in sample.items()}
        self.piece = nn.Linear(width["pieces"], WIDTH)
        self.word = nn.Linear(width["words"], WIDTH, bias=False)
        self.block = nn.Linear(width["blocks"], WIDTH)
        self.page = nn.Linear(width["pages"] + width["page_words"], WIDTH)
        self.context = nn.ModuleList(nn.Linear(WIDTH * (width["neighbours"] + 3), WIDTH) for _ in range(2))
        self.whole = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.evidence = nn.Linear(WIDTH, WIDTH)
        self.page_head = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 3))
        self.piece_head = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 3 * 4))
        nn.init.constant_(self.piece_head.get_parameter("2.bias"), -1.5)

    def forward(
        self, blocks: Tensor, pieces: Tensor, words: Tensor, pages: Tensor, page_words: Tensor, neighbours: Tensor,
        rows: Tensor, columns: Tensor, same: Tensor, block_of_piece: Tensor, page_of_block: Tensor,
    ) -> tuple[Tensor, Tensor]:  # fmt: skip
        piece = torch.relu(self.piece(pieces) + self.word(words))
        page = torch.relu(self.page(functional.dropout(torch.cat([pages, page_words], 1), 0.4, self.training)))
        block = torch.relu(self.block(blocks)) + _mean_by(piece, block_of_piece, blocks)
        for context, whole, norm in zip(self.context, self.whole, self.norms, strict=False):
            seen = norm(block)
            column = _mean_by(seen, columns, blocks).index_select(0, columns)
            around = seen.index_select(0, neighbours.flatten()).reshape(-1, WIDTH * neighbours.shape[1])
            overall = whole(_mean_by(seen, page_of_block, pages) + page).index_select(0, page_of_block)
            block = block + self._thinned(
                torch.relu(context(torch.cat([seen, column, _mean_within(seen, rows), around], 1)) + overall), 0.1
            )
        block = self.norms[2](block)
        evidence = torch.log1p(_sum_by(torch.relu(self.evidence(block) - 1), page_of_block, pages))
        summary = torch.cat([page, _mean_by(block, page_of_block, pages), 0.5 * evidence], 1)
        placed = block.index_select(0, block_of_piece)
        elsewhere = _mean_by(placed, same, pieces).index_select(0, same)
        logits = self.piece_head(torch.cat([piece, placed, elsewhere], 1)).reshape(-1, 3, 4)
        return logits[:, :1] + logits[:, 1:], self.page_head(self._thinned(summary, 0.2))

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
        # With one tensor from each, onnxruntime finishes a network, and frees its memory, before it starts the next.
        outputs = [torch.cat([logits.flatten() for logits in network(*inputs)]) for network in self.networks]
        mean = torch.stack(outputs).mean(0)
        return mean[:-3].reshape(-1, 2, 4), mean[None, -3:]


def _loss(network: PageNetwork, lessons: list[Lesson]) -> Tensor:
    pieces, pages = network(**join([lesson.inputs for lesson in lessons]))
    targets, weights, page_targets, page_weights = (
        torch.from_numpy(np.concatenate(arrays)) for arrays in zip(*(lesson[1:] for lesson in lessons), strict=True)
    )
    loss = functional.binary_cross_entropy_with_logits(pages, page_targets, page_weights, reduction="sum")
    loss = loss + functional.binary_cross_entropy_with_logits(pieces, targets, weights, reduction="sum")
    sizes = torch.tensor([len(lesson.targets) for lesson in lessons])
    return (loss + _listwise_loss(pieces, targets, weights > 0, sizes)) / len(lessons)


def _listwise_loss(logits: Tensor, targets: Tensor, known: Tensor, sizes: Tensor) -> Tensor:
    """Low when a page's best-scored piece for each field is a right one."""
    page_of_piece = torch.repeat_interleave(sizes)
    odds = logits.clamp(-20, 20).exp() * known
    total, right = (_sum_by(values.flatten(1), page_of_piece, sizes) for values in (odds, odds * targets))
    return 0.5 * (torch.log(total[right > 0]) - torch.log(right[right > 0])).sum()


def fit_network(examples: list[Example], epochs: int, seed: int) -> PageNetwork:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    lessons = [make_lesson(example) for example in examples]
    network = PageNetwork(lessons[0].inputs)
    chances = np.array([e.weight * (ARTICLE_SHARE if e.record["labelled_by"] == "benchmark" else 1) for e in examples])
    generated = np.array([e.record["labelled_by"] == "generator" for e in examples])
    chances[generated] = GENERATED_SHARE * chances[~generated].sum() / max(generated.sum(), 1)
    steps = max(epochs * min(PAGES_PER_EPOCH, len(examples)) // BATCH_PAGES, 20)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=steps, pct_start=0.1)
    for chosen in random.choice(len(examples), (steps, BATCH_PAGES), p=chances / chances.sum()):
        optimizer.zero_grad()
        _loss(network, [augmented(lessons[index], random) for index in chosen]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimizer.step()
        schedule.step()
    return network.eval()


def predict(network: nn.Module, example: Example) -> tuple[Array, Array]:
    """The piece logits and the page logits."""
    with torch.inference_mode():
        pieces, pages = network(*join([network_inputs(example.page)]).values())
    return pieces.numpy(), pages.numpy()[0]


def export_networks(networks: list[PageNetwork], sample: Example, path: Path) -> None:
    inputs = join([network_inputs(sample.page)])
    axes = {name: {0: f"{name}_rows"} for name in [*inputs, "piece_logits"]}
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but needs no onnxscript
        torch.onnx.export(
            Committee(networks).eval(), tuple(inputs.values()), path, input_names=list(inputs), dynamic_axes=axes,
            output_names=["piece_logits", "page_logits"], opset_version=17, dynamo=False,
        )  # fmt: skip

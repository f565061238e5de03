"""The page network and its training."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from eventspider.model.arrays import Array
from eventspider.model.bundle import input_arrays, record_features
from eventspider.model.network import FIELDS, MODES, PAGE_LOGITS, PAGE_MODEL, network_inputs
from eventspider.training.data.pages import LabelledPage
from eventspider.training.fit.batches import TrainingSample, augmented, join, make_sample

WIDTH = 48
BATCH_PAGES = 8
PAGES_PER_EPOCH = 900
ARTICLE_SHARE = 0.2
"""Articles are many and easily told from events, so they are drawn less often."""
GENERATED_SHARE = 0.3
"""How many generated pages are drawn for each real one."""
_DECAY = 0.2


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
        self.span = nn.Linear(width["spans"], WIDTH)
        self.word = nn.Linear(width["words"], WIDTH, bias=False)
        self.block = nn.Linear(width["blocks"], WIDTH)
        self.page = nn.Linear(width["pages"] + width["page_words"], WIDTH)
        self.context = nn.ModuleList(nn.Linear(WIDTH * (width["neighbours"] + 3), WIDTH) for _ in range(2))
        self.whole = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(2))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(3))
        self.evidence = nn.Linear(WIDTH, WIDTH)
        self.page_head = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, len(PAGE_LOGITS)))
        self.span_head = nn.Sequential(
            nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, (1 + len(MODES)) * len(FIELDS))
        )
        nn.init.constant_(self.span_head.get_parameter("2.bias"), -1.5)

    def forward(
        self,
        blocks: Tensor,
        spans: Tensor,
        words: Tensor,
        pages: Tensor,
        page_words: Tensor,
        neighbours: Tensor,
        rows: Tensor,
        columns: Tensor,
        value_id: Tensor,
        block_of_span: Tensor,
        page_of_block: Tensor,
    ) -> tuple[Tensor, Tensor]:
        span = torch.relu(self.span(spans) + self.word(words))
        page = torch.relu(self.page(functional.dropout(torch.cat([pages, page_words], 1), 0.4, self.training)))
        block = torch.relu(self.block(blocks)) + _mean_by(span, block_of_span, blocks)
        for context, whole, norm in zip(self.context, self.whole, self.norms, strict=False):
            seen = norm(block)
            column = _mean_by(seen, columns, blocks).index_select(0, columns)
            around = seen.index_select(0, neighbours.flatten()).reshape(-1, WIDTH * neighbours.shape[1])
            overall = whole(_mean_by(seen, page_of_block, pages) + page).index_select(0, page_of_block)
            block = block + self._dropout(
                torch.relu(context(torch.cat([seen, column, _mean_within(seen, rows), around], 1)) + overall), 0.1
            )
        block = self.norms[2](block)
        evidence = torch.log1p(_sum_by(torch.relu(self.evidence(block) - 1), page_of_block, pages))
        summary = torch.cat([page, _mean_by(block, page_of_block, pages), 0.5 * evidence], 1)
        placed = block.index_select(0, block_of_span)
        elsewhere = _mean_by(placed, value_id, spans).index_select(0, value_id)
        logits = self.span_head(torch.cat([span, placed, elsewhere], 1)).reshape(-1, 1 + len(MODES), len(FIELDS))
        shared, by_mode = logits[:, :1], logits[:, 1:]
        return shared + by_mode, self.page_head(self._dropout(summary, 0.2))

    def _dropout(self, values: Tensor, rate: float) -> Tensor:
        """Dropout with a few masks that rows share: drawing one for each row would take most of the time."""
        if not self.training:
            return values
        masks = functional.dropout(values.new_ones(16, values.shape[1]), rate)
        return values * masks[torch.arange(len(values)) // 64 % 16]


class MeanNetwork(nn.Module):
    """The mean of several networks."""

    def __init__(self, networks: list[PageNetwork]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        # With one tensor from each, onnxruntime finishes a network, and frees its memory, before it starts the next.
        outputs = [torch.cat([logits.flatten() for logits in network(*inputs)]) for network in self.networks]
        mean = torch.stack(outputs).mean(0)
        split = -len(PAGE_LOGITS)
        return mean[:split].reshape(-1, len(MODES), len(FIELDS)), mean[None, split:]


def _loss(network: PageNetwork, samples: list[TrainingSample]) -> Tensor:
    spans, pages = network(*join([sample.inputs for sample in samples]).values())
    targets, weights, page_targets, page_weights = (
        torch.from_numpy(np.concatenate([getattr(sample, name) for sample in samples]))
        for name in ("targets", "weights", "page_targets", "page_weights")
    )
    loss = functional.binary_cross_entropy_with_logits(pages, page_targets, page_weights, reduction="sum")
    loss = loss + functional.binary_cross_entropy_with_logits(spans, targets, weights, reduction="sum")
    sizes = torch.tensor([len(sample.targets) for sample in samples])
    return (loss + _listwise_loss(spans, targets, weights > 0, sizes)) / len(samples)


def _listwise_loss(logits: Tensor, targets: Tensor, known: Tensor, sizes: Tensor) -> Tensor:
    """Low when a page's best-scored span for each field is a right one."""
    page_of_span = torch.repeat_interleave(sizes)
    odds = logits.clamp(-20, 20).exp() * known
    total, right = (_sum_by(values.flatten(1), page_of_span, sizes) for values in (odds, odds * targets))
    return 0.5 * (torch.log(total[right > 0]) - torch.log(right[right > 0])).sum()


def fit_network(pages: list[LabelledPage], epochs: int, seed: int) -> PageNetwork:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    samples = [make_sample(labelled) for labelled in pages]
    network = PageNetwork(samples[0].inputs)
    chances = np.array(
        [one.weight * (ARTICLE_SHARE if one.record["labelled_by"] == "benchmark" else 1) for one in pages]
    )
    generated = np.array([one.record["labelled_by"] == "generator" for one in pages])
    chances[generated] = GENERATED_SHARE * chances[~generated].sum() / max(generated.sum(), 1)
    steps = max(epochs * min(PAGES_PER_EPOCH, len(pages)) // BATCH_PAGES, 20)
    optimizer = torch.optim.AdamW(
        [
            {"params": [weights for weights in network.parameters() if weights.ndim > 1], "weight_decay": _DECAY},
            {"params": [biases for biases in network.parameters() if biases.ndim == 1], "weight_decay": 0},
        ],
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=steps, pct_start=0.1)
    for chosen in random.choice(len(pages), (steps, BATCH_PAGES), p=chances / chances.sum()):
        optimizer.zero_grad()
        _loss(network, [augmented(samples[index], random) for index in chosen]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimizer.step()
        schedule.step()
    return network.eval()


def predict(network: nn.Module, labelled: LabelledPage) -> tuple[Array, Array]:
    """The span logits and the page logits."""
    with torch.inference_mode():
        spans, pages = network(*join([input_arrays(network_inputs(labelled.features))]).values())
    return spans.numpy(), pages.numpy()[0]


def export_networks(networks: list[PageNetwork], sample: LabelledPage, folder: Path) -> None:
    """Write the networks' mean as the page model. Any page serves as the `sample` to trace them with."""
    named = network_inputs(sample.features)
    inputs = join([input_arrays(named)])
    axes = {name: {0: f"{name}_rows"} for name in [*inputs, "span_logits"]}
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but needs no onnxscript
        torch.onnx.export(
            MeanNetwork(networks).eval(),
            tuple(inputs.values()),
            folder / f"{PAGE_MODEL}.onnx",
            input_names=list(inputs),
            dynamic_axes=axes,
            output_names=["span_logits", "page_logits"],
            opset_version=17,
            dynamo=False,
        )
    record_features(folder, PAGE_MODEL, named)

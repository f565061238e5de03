"""A step's model: a two-layer network and boosted trees, averaged."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from eventspider.model.arrays import Array
from eventspider.model.bundle import record_features
from eventspider.model.table import Table
from eventspider.training.fit.export import Layers, export_ensemble

NETWORK_SHARE = 0.5
_BATCH = 256
_TREES = {
    "objective": "cross_entropy",
    "learning_rate": 0.07,
    "num_leaves": 16,
    "min_data_in_leaf": 30,
    "lambda_l2": 10,
    "feature_fraction": 0.25,
    "max_bin": 31,
    "extra_trees": True,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass
class Ensemble:
    layers: Layers
    booster: lightgbm.Booster
    features: Table
    """With no rows."""

    def predict(self, rows: Array) -> Array:
        hidden = rows
        for number, (weight, bias) in enumerate(self.layers):
            hidden = (hidden.clip(0) if number else hidden) @ weight + bias
        trees = self.booster.predict(rows, raw_score=True, num_threads=1) if len(rows) else np.zeros(0)
        return (NETWORK_SHARE * hidden[:, 0] + (1 - NETWORK_SHARE) * np.asarray(trees)).astype(np.float32)

    def export(self, folder: Path, model: str) -> None:
        export_ensemble(self.layers, self.booster, NETWORK_SHARE, folder / f"{model}.onnx")
        record_features(folder, model, {"x": self.features})


def fit_ensemble(features: Table, targets: Array, weights: Array, seed: int) -> Ensemble:
    rows = features.values
    weights = weights / weights.mean()
    data = lightgbm.Dataset(rows, targets, weight=weights)
    booster = lightgbm.train(_TREES | {"seed": seed}, data, 150 if len(rows) > 3000 else 80)
    return Ensemble(_fit_network(rows, targets, weights, seed), booster, features.take([]))


def _fit_network(rows: Array, targets: Array, weights: Array, seed: int) -> Layers:
    torch.manual_seed(seed)
    mean, deviation = rows.mean(0), rows.std(0) + 0.3
    inputs, answers = torch.from_numpy((rows - mean) / deviation), torch.from_numpy(targets)
    linears = [nn.Linear(rows.shape[1], 48), nn.Linear(48, 16), nn.Linear(16, 1)]
    network = nn.Sequential(linears[0], nn.ReLU(), nn.Dropout(0.3), linears[1], nn.ReLU(), linears[2])
    steps = int(np.clip(8 * len(rows) / _BATCH, 60, 600))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=4.0, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=steps)
    for batch in torch.multinomial(torch.from_numpy(weights), steps * _BATCH, replacement=True).view(steps, _BATCH):
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(
            network(inputs[batch] * functional.dropout(torch.ones(rows.shape[1]), 0.1))[:, 0], answers[batch]
        ).backward()
        optimizer.step()
        schedule.step()
    (weight, bias), *rest = [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in linears]
    return [(weight / deviation[:, None], bias - (mean / deviation) @ weight), *rest]

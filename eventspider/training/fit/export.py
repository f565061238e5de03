"""Writing dense networks and boosted trees as ONNX."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from eventspider.model.arrays import Array

Layers = list[tuple[Array, Array]]
"""Weights [inputs, outputs] and biases, with a ReLU between layers."""


def export_dense(layers: Layers, path: Path) -> None:
    """A network from the input "x" to the output "y"."""
    nodes, weights = _dense(layers, "y")
    _save(nodes, weights, len(layers[0][0]), path)


def export_ensemble(layers: Layers, booster: Any, network_share: float, path: Path) -> None:
    """The weighted mean of a network's and a LightGBM booster's logits, from "x" to "y"."""
    weight, bias = layers[-1]
    nodes, weights = _dense([*layers[:-1], (weight * network_share, bias * network_share)], "network")
    nodes += [_trees(booster, 1 - network_share, "trees"), helper.make_node("Add", ["network", "trees"], ["y"])]
    _save(nodes, weights, len(layers[0][0]), path)


def export_boosters(boosters: list[Any], path: Path) -> None:
    """The mean of LightGBM boosters' raw scores, from "x" to "y"."""
    names = [f"trees{number}" for number in range(len(boosters))]
    nodes = [_trees(booster, 1 / len(boosters), name) for booster, name in zip(boosters, names, strict=True)]
    _save([*nodes, helper.make_node("Sum", names, ["y"])], [], boosters[0].num_feature(), path)


def _dense(layers: Layers, output: str) -> tuple[list[onnx.NodeProto], list[TensorProto]]:
    nodes, weights, value = [], [], "x"
    for number, (weight, bias) in enumerate(layers):
        weights.append(numpy_helper.from_array(np.asarray(weight, np.float32), f"w{number}"))
        weights.append(numpy_helper.from_array(np.asarray(bias, np.float32), f"b{number}"))
        last = number == len(layers) - 1
        total = output if last else f"sum{number}"
        nodes.append(helper.make_node("Gemm", [value, f"w{number}", f"b{number}"], [total]))
        if not last:
            value = f"hidden{number}"
            nodes.append(helper.make_node("Relu", [total], [value]))
    return nodes, weights


def _trees(booster: Any, scale: float, output: str) -> onnx.NodeProto:
    """The booster's raw score times `scale`. onnxmltools does not convert the `cross_entropy` objective."""
    branches: list[tuple[Any, ...]] = []
    leaves: list[tuple[Any, ...]] = []
    for tree, info in enumerate(booster.dump_model()["tree_info"]):
        queue = [info["tree_structure"]]
        for number, node in enumerate(queue):
            if "leaf_value" in node:
                branches.append((tree, number, "LEAF", 0, 0.0, 0, 0))
                leaves.append((tree, number, 0, node["leaf_value"] * scale))
            else:
                test = node["split_feature"], float(node["threshold"])
                branches.append((tree, number, "BRANCH_LEQ", *test, len(queue), len(queue) + 1))
                queue += [node["left_child"], node["right_child"]]
    node_fields = ("treeids", "nodeids", "modes", "featureids", "values", "truenodeids", "falsenodeids")
    attributes: dict[str, Any] = {}
    for prefix, fields, rows in (
        ("nodes", node_fields, branches),
        ("target", (*node_fields[:2], "ids", "weights"), leaves),
    ):
        attributes |= {f"{prefix}_{name}": column for name, column in zip(fields, zip(*rows, strict=True), strict=True)}
    return helper.make_node("TreeEnsembleRegressor", ["x"], [output], domain="ai.onnx.ml", n_targets=1, **attributes)


def _save(nodes: list[onnx.NodeProto], weights: list[TensorProto], width: int, path: Path) -> None:
    inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, [None, width])]
    outputs = [helper.make_tensor_value_info("y", TensorProto.FLOAT, [None, None])]
    graph = helper.make_graph(nodes, path.stem, inputs, outputs, weights)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)

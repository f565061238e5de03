"""Loading and running the trained models.

A folder of models has a manifest, which lists the features that each was trained on. A model is checked against the
features that the code gives it when it first runs. Files that a folder lacks are taken from the bundled models.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeAlias

from eventspider.errors import EventspiderError
from eventspider.model.arrays import Array
from eventspider.model.table import Table

Inputs: TypeAlias = Mapping[str, Table | Array]
"""By the name of the ONNX input: features, or plain arrays of row numbers."""

MANIFEST = "manifest.json"

_sessions: dict[tuple[str, str | None], Any] = {}


def run_model(model: str, inputs: Inputs, models: str | None = None) -> list[Array]:
    """The outputs of `model`. Raises `EventspiderError` if it was trained on other features."""
    if (model, models) not in _sessions:
        folder = _folder_with(f"{model}.onnx", models)
        _check_features(folder, model, feature_names(inputs))
        _sessions[model, models] = _open_session((folder / f"{model}.onnx").read_bytes())
    return _sessions[model, models].run(None, input_arrays(inputs))


def model_bytes(file: str, models: str | None = None) -> bytes:
    """The file from the folder `models` if it is there, else the bundled one."""
    return (_folder_with(file, models) / file).read_bytes()


def input_arrays(inputs: Inputs) -> dict[str, Array]:
    return {name: part.values if isinstance(part, Table) else part for name, part in inputs.items()}


def feature_names(inputs: Inputs) -> list[str]:
    """The name of every column, as `input:feature`."""
    return [f"{key}:{name}" for key, part in inputs.items() if isinstance(part, Table) for name in part.names]


def record_features(folder: Path, model: str, inputs: Inputs) -> None:
    """Enter a newly trained model in its folder's manifest. The entries of the folder's other models stay."""
    manifest = _read_manifest(folder) | {model: feature_names(inputs)}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1, sort_keys=True) + "\n", "utf-8")


def _folder_with(file: str, models: str | None) -> Traversable:
    if models and not Path(models).is_dir():
        raise EventspiderError(f"the models folder {models} does not exist")
    return Path(models) if models and Path(models, file).exists() else _bundled_folder()


@cache
def _bundled_folder() -> Traversable:
    return resources.files("eventspider.models")


def _read_manifest(folder: Traversable) -> dict[str, list[str]]:
    file = folder / MANIFEST
    try:
        manifest = json.loads(file.read_bytes()) if file.is_file() else {}
        return {model: list(names) for model, names in manifest.items()}
    except (ValueError, TypeError, AttributeError):
        raise EventspiderError(f"{file} is damaged: delete it and run `eventspider train` again") from None


def _check_features(folder: Traversable, model: str, given: list[str]) -> None:
    trained = _read_manifest(folder).get(model)
    if trained == given:
        return
    if trained is None:
        cause = f"it is in no {MANIFEST}, so it dates from before the features changed"
    else:
        pairs = enumerate(zip_longest(trained, given, fillvalue="nothing"), 1)
        number, (old, new) = next((number, pair) for number, pair in pairs if pair[0] != pair[1])
        cause = f"as feature {number} it expects {old}, but gets {new}"
    raise EventspiderError(
        f"the {model} model in {folder} does not fit this version of eventspider: {cause}. "
        "Train it again with `eventspider train`, or use the version that trained it"
    )


def _open_session(onnx: bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # pages are the unit of parallel work
    options.enable_cpu_mem_arena = False  # an arena would keep the largest page's memory for ever
    options.enable_mem_pattern = options.enable_mem_reuse = False  # each buffer is freed after its last use
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])

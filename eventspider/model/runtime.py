"""Loading and running the trained models."""

from __future__ import annotations

from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, TypeAlias

from numpy.typing import NDArray

from eventspider.errors import EventspiderError

Array: TypeAlias = NDArray[Any]


def model_bytes(name: str, models: str | None = None) -> bytes:
    """The file `name` from the folder `models` if it is there, else the bundled one."""
    if models:
        folder = Path(models)
        if not folder.is_dir():
            raise EventspiderError(f"the models folder {models} does not exist")
        if (folder / name).exists():
            return (folder / name).read_bytes()
    return resources.files("eventspider.models").joinpath(name).read_bytes()


def run(name: str, inputs: dict[str, Array], models: str | None = None) -> list[Array]:
    """The outputs of the ONNX file `name`."""
    return _session(name, models).run(None, inputs)


@cache
def _session(name: str, models: str | None) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # pages are the unit of parallel work
    options.enable_cpu_mem_arena = False  # an arena would keep the largest page's memory for ever
    options.enable_mem_pattern = options.enable_mem_reuse = False  # each buffer is freed after its last use
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model_bytes(name, models), options, providers=["CPUExecutionProvider"])

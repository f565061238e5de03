"""Work spread over processes that share one large value."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
_shared: list[Any] = []


def parallel_map(
    function: Callable[[Any, Any], T], shared: Any, items: Iterable[Any], jobs: int, chunk: int = 1
) -> list[T]:
    """`function(shared, item)` for each item, in order. `shared` reaches each process once."""
    if jobs == 1:
        return [function(shared, item) for item in items]
    with ProcessPoolExecutor(jobs, initializer=_keep, initargs=(shared,)) as pool:
        return list(pool.map(partial(_call, function), items, chunksize=chunk))


def _keep(shared: Any) -> None:
    _shared[:] = [shared]


def _call(function: Callable[[Any, Any], T], item: Any) -> T:
    return function(_shared[0], item)

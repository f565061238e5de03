"""Long lists, a screenful at a time."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from flask import request

Row = TypeVar("Row")

ROWS_AT_ONCE = 100
_LARGEST_NUMBER = 100_000


@dataclass(frozen=True)
class Paged(Generic[Row]):
    rows: list[Row]
    number: int
    has_more: bool


def paged(rows: Iterable[Row]) -> Paged[Row]:
    """The part that the request's `page` names. No row beyond it is read."""
    number = number_argument("page")
    found = list(islice(rows, (number - 1) * ROWS_AT_ONCE, rows_needed()))
    return Paged(found[:ROWS_AT_ONCE], number, len(found) > ROWS_AT_ONCE)


def rows_needed() -> int:
    """How many of a list's first rows `paged` reads."""
    return number_argument("page") * ROWS_AT_ONCE + 1


def number_argument(name: str) -> int:
    """A position in a list, counted from 1."""
    return min(max(request.args.get(name, 1, type=int), 1), _LARGEST_NUMBER)

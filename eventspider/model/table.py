"""Feature matrices whose columns have names.

    table(rows, {"is_first": index == 0, "log": log_table({"length": ends - starts})})

has the columns `is_first` and `log.length`. Full names are worked out only when asked for, and then remembered.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from eventspider.model.arrays import Array, log_scale

Schema: TypeAlias = tuple["str | tuple[str, Schema]", ...]
"""Each entry is a column's name, or a prefix with the schema of the columns under it."""


@dataclass(slots=True)
class Table:
    values: Array
    """[rows, columns]."""
    schema: Schema

    @property
    def names(self) -> tuple[str, ...]:
        return _flatten(self.schema)

    def column(self, name: str) -> Array:
        return self.values[:, self.names.index(name)]

    def take(self, rows: Array | list[int]) -> Table:
        return Table(self.values.take(rows, axis=0), self.schema)

    def select(self, *names: str) -> Table:
        """The columns with these names or prefixes, in the table's order."""
        columns, schema = _find(self.schema, names, keep=True)
        return Table(self.values[:, columns], schema)

    def without(self, *names: str) -> Table:
        """All but the columns with these names or prefixes."""
        columns, schema = _find(self.schema, names, keep=False)
        return Table(self.values[:, columns], schema)


def table(rows: int, features: dict[str, Any]) -> Table:
    """Features side by side, as floats. Each is a column, a constant, or a table, for which the key is a prefix."""
    width = sum(part.values.shape[1] if type(part) is Table else 1 for part in features.values())
    values = np.empty((rows, width), np.float32)
    schema: list[str | tuple[str, Schema]] = []
    start = 0
    for name, part in features.items():
        if type(part) is Table:
            end = start + part.values.shape[1]
            values[:, start:end] = part.values
            schema.append((name, part.schema))
            start = end
        else:
            values[:, start] = part
            schema.append(name)
            start += 1
    return Table(values, tuple(schema))


def log_table(features: dict[str, Any]) -> Table:
    """Counts and distances on a signed logarithmic scale. They are all columns, or all numbers for a single row."""
    values = np.array(list(features.values()), np.float32).reshape(len(features), -1)
    return Table(log_scale(values).T, tuple(features))


def join_tables(tables: dict[str, Table]) -> Table:
    """Tables side by side. Unlike `table`, it keeps their type of number."""
    values = np.concatenate([part.values for part in tables.values()], axis=1)
    return Table(values, tuple((name, part.schema) for name, part in tables.items()))


def vector_table(vectors: Array) -> Table:
    """Vectors, with their dimensions' numbers as names."""
    return Table(vectors, _numbers(vectors.shape[1]))


@cache
def _numbers(count: int) -> Schema:
    return tuple(map(str, range(count)))


@cache
def _flatten(schema: Schema) -> tuple[str, ...]:
    names: list[str] = []
    for entry in schema:
        if isinstance(entry, str):
            names.append(entry)
        else:
            prefix, inner = entry
            names += [f"{prefix}.{name}" for name in _flatten(inner)]
    return tuple(names)


@cache
def _find(schema: Schema, wanted: tuple[str, ...], keep: bool) -> tuple[Array, Schema]:
    """The indexes and names of the columns that are wanted, or of the others."""
    names = _flatten(schema)
    found: set[int] = set()
    for prefix in wanted:
        matches = {index for index, name in enumerate(names) if f"{name}.".startswith(f"{prefix}.")}
        if not matches:
            raise KeyError(f"no feature is named {prefix}")
        found |= matches
    columns = [index for index in range(len(names)) if (index in found) == keep]
    return np.array(columns), tuple(names[index] for index in columns)

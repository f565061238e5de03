"""What a database must do to hold a store: keep rows by key, and find them by a few fields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.tables import FORMAT, Table

Condition = tuple[str, Literal["=", "in", ">=", "<=", "contains"], Any]


class StoreUnavailable(EventspiderError):
    """The store cannot be used just now; the same call may work later."""


class RowRejected(EventspiderError):
    """The store works, but will never take one of the rows."""


class Backend(Protocol):
    """Safe to share between threads. A change can be read as soon as its call returns."""

    name: str
    """Where the store is, without secrets."""

    def put(self, table: Table, rows: Iterable[Json]) -> None:
        """Add the rows, replacing any with the same key."""

    def delete(self, table: Table, keys: Iterable[str]) -> None: ...

    def get(self, table: Table, keys: Iterable[str]) -> dict[str, Json]:
        """The rows that exist, by key."""

    def find(self, table: Table, *where: Condition, order: str | None = None) -> Iterator[Json]:
        """Stream the rows that meet every condition; with `order`, sorted by that field and then by key."""

    def distinct(self, table: Table, field: str, *where: Condition) -> list[str]:
        """The field's values, sorted, among the rows that meet every condition."""

    def counts(self, table: Table, field: str, *where: Condition) -> dict[str, int]:
        """For each of the field's values, the number of rows that have it and meet every condition."""

    def transaction(self) -> AbstractContextManager[None]:
        """Make the changes inside all or nothing, if the database can. Callers order them so that it need not."""

    def lock(self, wait: bool) -> AbstractContextManager[bool]:
        """Hold the store's one lock; gives False if another has it. The death of its holder frees it."""

    def read_format(self) -> int:
        """The store's format version. The pages and events of an older one can be read as they are."""

    def add_missing_schema(self) -> None:
        """Add the tables and fields that an older format lacks. It needs no lock."""

    def has_table(self, table: Table) -> bool: ...

    def drop_table(self, table: Table) -> None:
        """Remove a table of an older format. It must not share its index."""

    def write_format(self, version: int) -> None: ...

    def close(self) -> None: ...


def check_format(name: str, found: object) -> int:
    if not isinstance(found, int) or found < 1:
        raise EventspiderError(f"{name} is not an eventspider store: it holds other data")
    if found > FORMAT:
        raise EventspiderError(
            f"{name} has store format {found}, but this eventspider reads {FORMAT}: upgrade eventspider"
        )
    return found


def batches(values: Iterable[Any], size: int) -> Iterator[Sequence[Any]]:
    batch = []
    for value in values:
        batch.append(value)
        if len(batch) == size:
            yield batch
            batch = []
    if batch:
        yield batch

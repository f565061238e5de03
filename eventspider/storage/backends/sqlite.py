"""A store in one SQLite file."""

from __future__ import annotations

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.base import Condition, RowRejected, StoreUnavailable, check_format
from eventspider.storage.backends.tables import FORMAT, SCHEMAS, TABLES, Table

_APPLICATION_ID = int.from_bytes(b"EvSp")
_BUSY_SECONDS = 60
_CACHE_KILOBYTES = 8_000
_TESTS = {
    "=": "{} = ?",
    ">=": "{} >= ?",
    "<=": "{} <= ?",
    "in": "{} IN (SELECT value FROM json_each(?))",
    "contains": "instr({}, ?)",
}
_CORRUPT = "the file is corrupt; restore a backup, or move it away and crawl again"
_FAILURES: dict[int, tuple[type[EventspiderError], str]] = {
    sqlite3.SQLITE_BUSY: (StoreUnavailable, "another program keeps it locked"),
    sqlite3.SQLITE_FULL: (StoreUnavailable, "the disk is full"),
    sqlite3.SQLITE_IOERR: (StoreUnavailable, "the disk is full or failing"),
    sqlite3.SQLITE_READONLY: (EventspiderError, "the file or its folder is read-only"),
    sqlite3.SQLITE_CANTOPEN: (EventspiderError, "no permission to open the file or to write in its folder"),
    sqlite3.SQLITE_CORRUPT: (EventspiderError, _CORRUPT),
    sqlite3.SQLITE_NOTADB: (EventspiderError, "the file is not a SQLite database, or is corrupt"),
}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class SqliteBackend:
    """Each table has a column for each field of its schema, and the rest of the row as JSON."""

    def __init__(self, target: str, create: bool) -> None:
        self._path = Path(target).expanduser().resolve()
        self.name = str(self._path)
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        if self._path.is_dir():
            raise EventspiderError(f"the store {self.name} is a folder: name a file, such as events.db")
        if not create and not self._path.exists():
            raise EventspiderError(f"there is no store at {self.name}: crawl first, or name one with --store")
        if not self._path.parent.is_dir():
            raise EventspiderError(f"cannot create the store {self.name}: its folder does not exist")
        try:
            self._prepare(create)
        except EventspiderError:
            self.close()
            raise

    def put(self, table: Table, rows: Iterable[Json]) -> None:
        columns = ("key", *SCHEMAS[table].fields)
        values = []
        for row in rows:
            rest = dict(row)
            values.append([*(rest.pop(column, None) for column in columns), _encode(rest)])
        with self._database() as database, self.transaction():
            database.executemany(
                f"REPLACE INTO {table} ({', '.join(columns)}, data) VALUES ({'?, ' * len(columns)}?)", values
            )

    def delete(self, table: Table, keys: Iterable[str]) -> None:
        values = [(key,) for key in keys]
        with self._database() as database, self.transaction():
            database.executemany(f"DELETE FROM {table} WHERE key = ?", values)

    def get(self, table: Table, keys: Iterable[str]) -> dict[str, Json]:
        return {row["key"]: row for row in self.find(table, ("key", "in", keys))}

    def find(self, table: Table, *where: Condition, order: str | None = None) -> Iterator[Json]:
        tests, values = _sql(where)
        ordering = f"ORDER BY {order}, key" if order else ""
        with self._database() as database:
            cursor = database.execute(f"SELECT * FROM {table} WHERE {tests} {ordering}", values)
            columns = [column[0] for column in cursor.description]  # an older format has fewer
            for found in cursor:
                fields = dict(zip(columns, found, strict=True))
                row = json.loads(fields.pop("data"))
                row.update(fields)
                yield row

    def distinct(self, table: Table, field: str, *where: Condition) -> list[str]:
        tests, values = _sql(where)
        with self._database() as database:
            found = database.execute(f"SELECT DISTINCT {field} FROM {table} WHERE {tests}", values)
            return sorted(value for (value,) in found if value is not None)

    def counts(self, table: Table, field: str, *where: Condition) -> dict[str, int]:
        tests, values = _sql(where)
        with self._database() as database:
            found = database.execute(f"SELECT {field}, count(*) FROM {table} WHERE {tests} GROUP BY {field}", values)
            return {value: number for value, number in found if value is not None}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database() as database:
            if database.in_transaction:
                yield
                return
            database.execute("BEGIN IMMEDIATE")
            with database:
                yield

    @contextmanager
    def lock(self, wait: bool) -> Iterator[bool]:
        lock = FileLock(f"{self._path}-lock")
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            yield False
            return
        except OSError as error:
            raise EventspiderError(f"cannot write beside the store {self.name}: {error.strerror}") from None
        try:
            yield True
        finally:
            lock.release()

    def read_format(self) -> int:
        with self._database() as database:
            (application,) = database.execute("PRAGMA application_id").fetchone()
            (version,) = database.execute("PRAGMA user_version").fetchone()
        return check_format(self.name, version if application == _APPLICATION_ID else None)

    def add_missing_schema(self) -> None:
        with self._database() as database, self.transaction():
            for table in TABLES:
                fields = SCHEMAS[table].fields
                columns = "".join(f"{field} TEXT, " for field in fields)
                database.execute(
                    f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, {columns}data TEXT NOT NULL)"
                )
                present = {column[1] for column in database.execute(f"PRAGMA table_info({table})")}
                for field in fields:
                    if field not in present:
                        database.execute(f"ALTER TABLE {table} ADD COLUMN {field} TEXT")
                for number, indexed in enumerate(SCHEMAS[table].lookups):
                    database.execute(f"CREATE INDEX IF NOT EXISTS {table}_{number} ON {table} ({indexed})")

    def has_table(self, table: Table) -> bool:
        with self._database() as database:
            return bool(database.execute(f"PRAGMA table_info({table})").fetchall())

    def drop_table(self, table: Table) -> None:
        with self._database() as database:
            database.execute(f"DROP TABLE {table}")

    def write_format(self, version: int) -> None:
        with self._database() as database:
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {version}")

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()
        self._local = threading.local()

    def _prepare(self, create: bool) -> None:
        with self._database() as database:
            if create and self._is_empty(database):
                with self.lock(wait=True):  # two crawlers may start at once, and a change of journal does not wait
                    database.execute("PRAGMA journal_mode = WAL")
                    with self.transaction():
                        if self._is_empty(database):
                            self.add_missing_schema()
                            self.write_format(FORMAT)
            self.read_format()
            if create:  # a read-only store should fail now, not at the first batch
                self.delete("pages", [""])

    @staticmethod
    def _is_empty(database: sqlite3.Connection) -> bool:
        return database.execute("SELECT 1 FROM sqlite_master").fetchone() is None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """This thread's connection, with SQLite's errors put into words."""
        try:
            if not hasattr(self._local, "connection"):
                self._local.connection = self._connect()
            yield self._local.connection
        except sqlite3.DatabaseError as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            kind, cause = _FAILURES.get(primary_code, (EventspiderError, str(error)))
            raise kind(f"cannot use the store {self.name}: {cause}") from None
        except json.JSONDecodeError:
            raise EventspiderError(f"cannot use the store {self.name}: {_CORRUPT}") from None
        except UnicodeEncodeError:
            raise RowRejected(f"the store {self.name} cannot take text that is not valid Unicode") from None

    def _connect(self) -> sqlite3.Connection:
        writable = os.access(self._path.parent, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
        # Reading in WAL mode makes files beside the database, unless SQLite is told that nobody is writing.
        frozen = self._path.exists() and not writable and not Path(f"{self._path}-wal").exists()
        uri = self._path.as_uri() + ("?immutable=1" if frozen else "")
        connection = sqlite3.connect(
            uri, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        self._connections.append(connection)
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        return connection


def _sql(where: Iterable[Condition]) -> tuple[str, list[str]]:
    tests = [_TESTS[test].format(field) for field, test, _ in where]
    values = [_encode(list(value)) if test == "in" else value for _, test, value in where]
    return " AND ".join(tests) or "1", values

"""A store in Elasticsearch or OpenSearch: one index for each table, behind an alias."""

from __future__ import annotations

import json
import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from uuid import uuid4

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.base import (
    FIELDS,
    FIRST_FORMATS,
    FORMAT,
    Condition,
    StoreUnavailable,
    Table,
    batches,
    check_format,
)
from eventspider.storage.backends.mappings import DEFAULT_PREFIX, index_definition, properties
from eventspider.storage.backends.server import Address, Server

LEASE_SECONDS = 30.0
"""How long the lock outlives a worker that died with it."""
_PAGE_SIZE = 2_000
_LAST_MIGRATED: Table = "pages"


class ElasticsearchBackend:
    """The URL's path names the store, so that one server can hold several."""

    def __init__(self, url: str, api_key: str | None, ca_file: str | None, create: bool) -> None:
        address = Address.parse(url, api_key)
        self._prefix = index_prefix(address)
        self.name = f"{address.origin}/{self._prefix}"
        self._server = Server(address, ca_file)
        try:
            self._prepare(create)
        except EventspiderError:
            self.close()
            raise

    def put(self, table: Table, rows: Iterable[Json]) -> None:
        self._server.bulk([self._action("index", table, row["key"]) + _line(row) for row in rows])

    def delete(self, table: Table, keys: Iterable[str]) -> None:
        self._server.bulk([self._action("delete", table, key) for key in keys])

    def get(self, table: Table, keys: Iterable[str]) -> dict[str, Json]:
        found = (self.find(table, ("key", "in", some)) for some in batches(keys, _PAGE_SIZE))
        return {row["key"]: row for rows in found for row in rows}

    def find(self, table: Table, *where: Condition, order: str | None = None) -> Iterator[Json]:
        body = {"query": _query(where), "size": _PAGE_SIZE, "sort": [order, "key"] if order else ["key"]}
        while True:
            hits = self._search(table, body)["hits"]["hits"]
            yield from (hit["_source"] for hit in hits)
            if len(hits) < _PAGE_SIZE:
                return
            body["search_after"] = hits[-1]["sort"]

    def distinct(self, table: Table, field: str, *where: Condition) -> list[str]:
        composite: Json = {"size": _PAGE_SIZE, "sources": [{"value": {"terms": {"field": field}}}]}
        body = {"query": _query(where), "size": 0, "aggs": {"values": {"composite": composite}}}
        values: list[str] = []
        while True:
            found = self._search(table, body)["aggregations"]["values"]
            values += [bucket["key"]["value"] for bucket in found["buckets"]]
            if len(found["buckets"]) < _PAGE_SIZE:
                return sorted(values)
            composite["after"] = found["after_key"]

    def transaction(self) -> AbstractContextManager[None]:
        return nullcontext()

    @contextmanager
    def lock(self, wait: bool) -> Iterator[bool]:
        lease = _Lease(self._server, f"/{self._alias('notes')}/_doc/lock")
        while not (held := lease.take()) and wait:
            time.sleep(0.25)
        with lease.kept() if held else nullcontext():
            yield held

    def read_format(self) -> int:
        """That of the index which is migrated last."""
        return self._format_of(_LAST_MIGRATED) or FORMAT

    def add_missing_schema(self) -> None:
        version = self.read_format()
        for table in FIELDS:
            if self._format_of(table):
                self._server.call("PUT", f"/{self._alias(table)}/_mapping", {"properties": properties(table)})
            else:
                self._create(table, version)

    def write_format(self, version: int) -> None:
        for table in sorted(FIELDS, key=lambda table: table == _LAST_MIGRATED):
            self._server.call("PUT", f"/{self._alias(table)}/_mapping", {"_meta": {"eventspider_format": version}})

    def close(self) -> None:
        self._server.close()

    def _prepare(self, create: bool) -> None:
        """Only the store's own indices are asked, so no cluster privilege is needed."""
        formats = {table: self._format_of(table) for table in FIELDS}
        version = min(filter(None, formats.values()), default=FORMAT)
        missing = [table for table in FIELDS if not formats[table] and FIRST_FORMATS.get(table, 1) <= version]
        if missing and not create:
            raise EventspiderError(f"there is no store at {self.name}: crawl first, or name one with --store")
        for table in missing:
            self._create(table, version)

    def _create(self, table: Table, version: int) -> None:
        alias = self._alias(table)
        try:
            self._server.call("PUT", f"/{alias}-v1", index_definition(table, alias, version))
        except EventspiderError:
            if not self._format_of(table):  # else another worker made it first
                raise

    def _format_of(self, table: Table) -> int | None:
        """None if there is no such index."""
        indices = self._server.call("GET", f"/{self._alias(table)}/_mapping", allow=[404])
        if indices is None:
            return None
        if not indices or not all(isinstance(index, dict) and "mappings" in index for index in indices.values()):
            raise EventspiderError(f"{self._server.name} is not an Elasticsearch or OpenSearch server")
        metas = [index["mappings"].get("_meta", {}) for index in indices.values()]
        return min(check_format(self.name, meta.get("eventspider_format")) for meta in metas)

    def _search(self, table: Table, body: Json) -> Json:
        path = f"/{self._alias(table)}/_search?allow_partial_search_results=false&track_total_hits=false"
        return self._server.fetch("POST", path, body)

    def _alias(self, table: Table) -> str:
        return f"{self._prefix}-{table}"

    def _action(self, action: str, table: Table, key: str) -> bytes:
        return _line({action: {"_index": self._alias(table), "_id": key}})


def index_prefix(address: Address) -> str:
    if address.path and not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", address.path):
        raise EventspiderError("the path of the store's URL names its indices: use lower-case letters, digits, - and _")
    return address.path or DEFAULT_PREFIX


class _Lease:
    """A document that says who holds the lock and until when. It changes only if nobody changed it meanwhile."""

    def __init__(self, server: Server, path: str) -> None:
        self._server, self._path, self._holder = server, path, uuid4().hex

    def take(self, release: bool = False) -> bool:
        """Take or renew the lease; with `release`, let it end now."""
        current = self._server.call("GET", self._path, allow=[404])
        if current is None:
            condition = "op_type=create"
        else:
            lease = current["_source"]["value"]
            if lease["holder"] != self._holder and lease["until"] > time.time():
                return False
            condition = f"if_seq_no={current['_seq_no']}&if_primary_term={current['_primary_term']}"
        until = 0 if release else time.time() + LEASE_SECONDS
        row = {"key": "lock", "kind": "lock", "value": {"holder": self._holder, "until": until}}
        return self._server.call("PUT", f"{self._path}?{condition}&require_alias=true", row, allow=[409]) is not None

    @contextmanager
    def kept(self) -> Iterator[None]:
        done = threading.Event()

        def renew() -> None:
            while not done.wait(LEASE_SECONDS / 4):
                with suppress(EventspiderError):
                    self.take()

        renewer = threading.Thread(target=renew, daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()
            with suppress(StoreUnavailable):  # then it runs out by itself
                self.take(release=True)


def _line(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _query(where: Iterable[Condition]) -> Json:
    return {"bool": {"filter": [_clause(*condition) for condition in where]}}


def _clause(field: str, test: str, value: str | Iterable[str]) -> Json:
    if test == "in":
        return {"terms": {field: list(value)}}
    if test == "=":
        return {"term": {field: value}}
    if test == "contains":  # the value is one folded word, so it holds no wildcard
        return {"wildcard": {field: f"*{value}*"}}
    return {"range": {field: {"gte" if test == ">=" else "lte": value}}}

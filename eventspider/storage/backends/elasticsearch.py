"""A store in Elasticsearch or OpenSearch: each index holds one table or several, behind an alias."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext

from eventspider.errors import EventspiderError
from eventspider.records import Json
from eventspider.storage.backends.base import Condition, batches, check_format
from eventspider.storage.backends.lease import Lease
from eventspider.storage.backends.mappings import DEFAULT_PREFIX, INDICES, index_definition, index_of, properties
from eventspider.storage.backends.server import Server, ServerUrl
from eventspider.storage.backends.tables import FORMAT, SCHEMAS, Table

_PAGE_SIZE = 2_000
_LAST_MIGRATED = "pages"
_LOCK_INDEX = "consolidation"


class ElasticsearchBackend:
    """The URL's path names the store, so that one server can hold several."""

    def __init__(self, url: str, api_key: str | None, ca_file: str | None, create: bool) -> None:
        address = ServerUrl.parse(url, api_key)
        self._prefix = index_prefix(address)
        self.name = f"{address.origin}/{self._prefix}"
        self._server = Server(address, ca_file)
        try:
            self._prepare(create)
        except EventspiderError:
            self.close()
            raise

    def put(self, table: Table, rows: Iterable[Json]) -> None:
        label = {"table": table} if SCHEMAS[table].shared_index else {}
        self._server.bulk([self._action("index", table, row["key"]) + _line(row | label) for row in rows])

    def delete(self, table: Table, keys: Iterable[str]) -> None:
        self._server.bulk([self._action("delete", table, key) for key in keys])

    def get(self, table: Table, keys: Iterable[str]) -> dict[str, Json]:
        found = (self.find(table, ("key", "in", some)) for some in batches(keys, _PAGE_SIZE))
        return {row["key"]: row for rows in found for row in rows}

    def find(self, table: Table, *where: Condition, order: str | None = None) -> Iterator[Json]:
        body = {"query": _query(table, where), "size": _PAGE_SIZE, "sort": [order, "key"] if order else ["key"]}
        while True:
            hits = self._search(table, body)["hits"]["hits"]
            for hit in hits:
                hit["_source"].pop("table", None)
                yield hit["_source"]
            if len(hits) < _PAGE_SIZE:
                return
            body["search_after"] = hits[-1]["sort"]

    def distinct(self, table: Table, field: str, *where: Condition) -> list[str]:
        return sorted(self.counts(table, field, *where))

    def counts(self, table: Table, field: str, *where: Condition) -> dict[str, int]:
        composite: Json = {"size": _PAGE_SIZE, "sources": [{"value": {"terms": {"field": field}}}]}
        body = {"query": _query(table, where), "size": 0, "aggs": {"values": {"composite": composite}}}
        counts: dict[str, int] = {}
        while True:
            found = self._search(table, body)["aggregations"]["values"]
            counts |= {bucket["key"]["value"]: bucket["doc_count"] for bucket in found["buckets"]}
            if len(found["buckets"]) < _PAGE_SIZE:
                return counts
            composite["after"] = found["after_key"]

    def transaction(self) -> AbstractContextManager[None]:
        return nullcontext()

    def lock(self, wait: bool) -> AbstractContextManager[bool]:
        return Lease(self._server, f"/{self._alias(_LOCK_INDEX)}/_doc/lock").hold(wait)

    def read_format(self) -> int:
        """That of the index which is migrated last."""
        return self._format_of(_LAST_MIGRATED) or FORMAT

    def add_missing_schema(self) -> None:
        version = self.read_format()
        for index in INDICES:
            if self._format_of(index):
                self._server.call("PUT", f"/{self._alias(index)}/_mapping", {"properties": properties(index)})
            else:
                self._create(index, version)

    def has_table(self, table: Table) -> bool:
        return self._format_of(index_of(table)) is not None

    def drop_table(self, table: Table) -> None:
        for name in self._server.fetch("GET", f"/{self._alias(table)}/_mapping"):  # DELETE takes no alias
            self._server.call("DELETE", f"/{name}", allow=[404])

    def write_format(self, version: int) -> None:
        for index in sorted(INDICES, key=lambda index: index == _LAST_MIGRATED):
            self._server.call("PUT", f"/{self._alias(index)}/_mapping", {"_meta": {"eventspider_format": version}})

    def close(self) -> None:
        self._server.close()

    def _prepare(self, create: bool) -> None:
        """Only the store's own indices are asked, so no cluster privilege is needed."""
        formats = {index: self._format_of(index) for index in INDICES}
        version = min(filter(None, formats.values()), default=FORMAT)
        for index, tables in INDICES.items():
            if formats[index] or all(SCHEMAS[table].first_format > version for table in tables):
                continue
            if not create:
                raise EventspiderError(f"there is no store at {self.name}: crawl first, or name one with --store")
            self._create(index, version)

    def _create(self, index: str, version: int) -> None:
        alias = self._alias(index)
        try:
            self._server.call("PUT", f"/{alias}-v1", index_definition(index, alias, version))
        except EventspiderError:
            if not self._format_of(index):  # else another worker made it first
                raise

    def _format_of(self, index: str) -> int | None:
        """None if there is no such index."""
        found = self._server.call("GET", f"/{self._alias(index)}/_mapping", allow=[404])
        if found is None:
            return None
        if not found or not all(isinstance(one, dict) and "mappings" in one for one in found.values()):
            raise EventspiderError(f"{self._server.name} is not an Elasticsearch or OpenSearch server")
        metas = [one["mappings"].get("_meta", {}) for one in found.values()]
        return min(check_format(self.name, meta.get("eventspider_format")) for meta in metas)

    def _search(self, table: Table, body: Json) -> Json:
        path = f"/{self._alias(index_of(table))}/_search?allow_partial_search_results=false&track_total_hits=false"
        return self._server.fetch("POST", path, body)

    def _alias(self, index: str) -> str:
        return f"{self._prefix}-{index}"

    def _action(self, action: str, table: Table, key: str) -> bytes:
        document = f"{table}:{key}" if SCHEMAS[table].shared_index else key
        return _line({action: {"_index": self._alias(index_of(table)), "_id": document}})


def index_prefix(address: ServerUrl) -> str:
    if address.path and not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,99}", address.path):
        raise EventspiderError("the path of the store's URL names its indices: use lower-case letters, digits, - and _")
    return address.path or DEFAULT_PREFIX


def _line(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _query(table: Table, where: Iterable[Condition]) -> Json:
    if SCHEMAS[table].shared_index:
        where = [("table", "=", table), *where]
    return {"bool": {"filter": [_clause(*condition) for condition in where]}}


def _clause(field: str, test: str, value: str | Iterable[str]) -> Json:
    if test == "in":
        return {"terms": {field: list(value)}}
    if test == "=":
        return {"term": {field: value}}
    if test == "contains":  # the value is one folded word, so it holds no wildcard
        return {"wildcard": {field: f"*{value}*"}}
    return {"range": {field: {"gte" if test == ">=" else "lte": value}}}

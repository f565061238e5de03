"""Saved objects for Kibana, in the legacy form that Kibana 8 and OpenSearch Dashboards both import."""

from __future__ import annotations

import json
from contextlib import closing
from uuid import uuid4

from eventspider.errors import EventspiderError
from eventspider.records import Json

_VERSIONS = {"index-pattern": "7.6.0", "search": "7.9.3", "visualization": "7.10.0", "dashboard": "7.9.3"}
_LISTED = {"language": "lucene", "query": "listing:listed"}
_COLUMNS = ["start", "title", "location.name", "location.city", "category", "status", "url"]
_INDEX_REFERENCE = "kibanaSavedObjectMeta.searchSourceJSON.index"
_TOP_TEN = {"size": 10, "order": "desc", "orderBy": "1"}

# name: title, chart type, aggregation type, its role in the chart, its parameters
_CHARTS: dict[str, tuple[str, str, str, str, Json]] = {
    "days": ("Events by day", "histogram", "date_histogram", "segment", {"field": "days", "interval": "d"}),
    "categories": ("Categories", "pie", "terms", "segment", {"field": "category", **_TOP_TEN}),
    "cities": ("Cities", "table", "terms", "bucket", {"field": "location.city", **_TOP_TEN}),
    "venues": ("Venues", "table", "terms", "bucket", {"field": "location.name", **_TOP_TEN}),
}
# x, y, width, height, on a grid 48 wide
_PANELS = {
    "days": (0, 0, 48, 10),
    "categories": (0, 10, 16, 14),
    "cities": (16, 10, 16, 14),
    "venues": (32, 10, 16, 14),
    "search": (0, 24, 48, 24),
}


def saved_objects(prefix: str) -> str:
    """A data view, a saved search, charts and a dashboard for the store with this index prefix, as NDJSON."""
    view = _object("index-pattern", f"{prefix}-view", {"title": f"{prefix}-events", "timeFieldName": "days"}, [])
    search = {"title": "Upcoming events", "columns": _COLUMNS, "sort": [["start", "asc"]]}
    panels = {name: _on_view("visualization", f"{prefix}-{name}", _chart(name), view) for name in _CHARTS}
    panels["search"] = _on_view("search", f"{prefix}-search", search, view)
    objects = [view, *panels.values(), _dashboard(prefix, panels)]
    return "".join(json.dumps(saved) + "\n" for saved in objects)


def install(objects: str, url: str, api_key: str | None, ca_file: str | None) -> None:
    """Import the objects into the Kibana at the URL, replacing earlier ones."""
    from eventspider.storage.backends.server import Server, ServerUrl

    address = ServerUrl.parse(url, api_key)
    boundary = uuid4().hex
    part = 'Content-Disposition: form-data; name="file"; filename="eventspider.ndjson"'
    body = f"--{boundary}\r\n{part}\r\nContent-Type: application/ndjson\r\n\r\n{objects}\r\n--{boundary}--\r\n"
    headers = {"content-type": f"multipart/form-data; boundary={boundary}", "kbn-xsrf": "true", "osd-xsrf": "true"}
    path = f"/{address.path}".rstrip("/") + "/api/saved_objects/_import?overwrite=true"
    with closing(Server(address, ca_file)) as server:
        reply = server.send("POST", path, body, headers=headers) or {}
    if not reply.get("success"):
        causes = [f"{error.get('id')} ({error.get('error', {}).get('type')})" for error in reply.get("errors", [])]
        raise EventspiderError(f"{address.origin} did not import {', '.join(causes) or 'the dashboard: is it Kibana?'}")


def _chart(name: str) -> Json:
    title, chart, aggregation, schema, parameters = _CHARTS[name]
    aggregations = [
        {"id": "1", "enabled": True, "type": "count", "schema": "metric", "params": {}},
        {"id": "2", "enabled": True, "type": aggregation, "schema": schema, "params": parameters},
    ]
    state = {"title": title, "type": chart, "params": {}, "aggs": aggregations}
    return {"title": title, "visState": json.dumps(state), "uiStateJSON": "{}"}


def _dashboard(prefix: str, panels: dict[str, Json]) -> Json:
    layout = [
        {
            "version": _VERSIONS["dashboard"],
            "panelIndex": name,
            "panelRefName": f"panel_{name}",
            "gridData": {"i": name, **dict(zip("xywh", box, strict=True))},
            "embeddableConfig": {},
        }
        for name, box in _PANELS.items()
    ]
    attributes = {
        "title": f"Events ({prefix})",
        "panelsJSON": json.dumps(layout),
        "optionsJSON": json.dumps({"useMargins": True, "hidePanelTitles": False}),
        "timeRestore": True,
        "timeFrom": "now-1d",
        "timeTo": "now+90d",
        **_source({"query": {"language": "lucene", "query": ""}}),
    }
    references = [_reference(f"panel_{name}", panel) for name, panel in panels.items()]
    return _object("dashboard", f"{prefix}-dashboard", attributes, references)


def _on_view(kind: str, key: str, attributes: Json, view: Json) -> Json:
    source = _source({"query": _LISTED, "indexRefName": _INDEX_REFERENCE})
    return _object(kind, key, attributes | source, [_reference(_INDEX_REFERENCE, view)])


def _source(source: Json) -> Json:
    return {"kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps(source | {"filter": []})}}


def _reference(name: str, target: Json) -> Json:
    return {"name": name, "type": target["type"], "id": target["id"]}


def _object(kind: str, key: str, attributes: Json, references: list[Json]) -> Json:
    version = {kind: _VERSIONS[kind]}
    return {"type": kind, "id": key, "attributes": attributes, "references": references, "migrationVersion": version}

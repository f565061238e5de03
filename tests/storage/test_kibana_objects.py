"""The saved objects, against the real mapping and server. Kibana itself is not run."""

import json
from datetime import date, timedelta
from email import message_from_bytes

import pytest
from support.opensearch import Gateway, request
from support.sightings import page, show
from support.site import in_days

from eventspider.cli import main
from eventspider.storage import open_store


def written(capsys, *arguments):
    assert main(["kibana", *arguments]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_every_reference_resolves(capsys):
    objects = written(capsys)
    known = {(saved["type"], saved["id"]) for saved in objects}
    assert {kind for kind, _ in known} == {"index-pattern", "search", "visualization", "dashboard"}
    assert {(link["type"], link["id"]) for saved in objects for link in saved["references"]} < known
    panels = json.loads(objects[-1]["attributes"]["panelsJSON"])
    assert {panel["panelRefName"] for panel in panels} == {link["name"] for link in objects[-1]["references"]}


def test_fields_and_queries_work_on_the_server(elasticsearch_url, capsys):
    soon = (date.today() + timedelta(days=9)).isoformat()
    shows = [show(title, soon, city="Lyon", category="music") for title in ("Listed", "Hidden")]
    record = page("https://hall.example/", *shows, show("Past", "2020-01-01"))
    with open_store(elasticsearch_url) as store:
        store.write([record])
        store.fix(record.events[1].id, hidden=True)
    view, *panels, dashboard = (saved["attributes"] for saved in written(capsys, "--store", elasticsearch_url))
    fields = request("GET", f"/{view['title']}/_field_caps?fields=*")[1]["fields"]
    assert list(fields[view["timeFieldName"]]) == ["date"]
    period = {"range": {view["timeFieldName"]: {"gte": dashboard["timeFrom"], "lte": dashboard["timeTo"]}}}
    for panel in panels:
        query = json.loads(panel["kibanaSavedObjectMeta"]["searchSourceJSON"])["query"]["query"]
        body = {"query": {"bool": {"filter": [period, {"query_string": {"query": query}}]}}}
        if "visState" in panel:
            chart = json.loads(panel["visState"])["aggs"][1]
            interval = {"calendar_interval": "1d"} if chart["type"] == "date_histogram" else {}
            body["aggs"] = {"chart": {chart["type"]: {"field": chart["params"]["field"], **interval}}}
        else:
            assert set(panel["columns"]) <= set(fields)
            body["sort"] = [{field: order} for field, order in panel["sort"]]
        reply = request("POST", f"/{view['title']}/_search", body)[1]
        assert [hit["_source"]["title"] for hit in reply["hits"]["hits"]] == ["Listed"]
        if "aggs" in body:
            assert [bucket["doc_count"] for bucket in reply["aggregations"]["chart"]["buckets"]] == [1]


def test_the_dashboard_has_running_events_and_old_series(elasticsearch_url, capsys):
    shows = [
        show("Running", str(in_days(-200)), end=str(in_days(3))),
        show("Old series", str(in_days(-900)), recurrence="FREQ=WEEKLY"),
        show("Ended series", str(in_days(-900)), recurrence="FREQ=WEEKLY;COUNT=3"),
        show("Far off", str(in_days(200)), end=str(in_days(300))),
    ]
    with open_store(elasticsearch_url) as store:
        store.write([page("https://hall.example/", *shows)])
        store.consolidate()
    view, *_, dashboard = (saved["attributes"] for saved in written(capsys, "--store", elasticsearch_url))
    period = {"range": {view["timeFieldName"]: {"gte": dashboard["timeFrom"], "lte": dashboard["timeTo"]}}}
    hits = request("POST", f"/{view['title']}/_search", {"query": period})[1]["hits"]["hits"]
    assert {hit["_source"]["title"] for hit in hits} == {"Running", "Old series"}


def test_install_posts_the_file_and_checks_the_reply(capsys):
    pytest.importorskip("elasticsearch")
    objects, calls = written(capsys), []
    replies = [{"success": False, "errors": [{"id": "x", "error": {"type": "conflict"}}]}, {"success": True}]
    with Gateway() as kibana:
        kibana.intercept = lambda *call: calls.append(call) or (200, replies.pop())
        assert [main(["kibana", "--install", f"{kibana.url}/s/team/"]) for _ in range(2)] == [0, 1]
    assert "did not import x (conflict)" in capsys.readouterr().err
    method, path, headers, body = calls[0]
    assert (method, path, headers["kbn-xsrf"]) == ("POST", "/s/team/api/saved_objects/_import?overwrite=true", "true")
    (part,) = message_from_bytes(f"Content-Type: {headers['content-type']}\r\n\r\n".encode() + body).get_payload()
    assert [json.loads(line) for line in part.get_payload().splitlines()] == objects


def test_a_sqlite_store_is_refused(capsys):
    assert main(["kibana", "--store", "mine.db"]) == 1
    assert "cannot read the SQLite store" in capsys.readouterr().err

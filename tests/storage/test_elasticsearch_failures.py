"""An Elasticsearch store that is down, overloaded, guarded or someone else's."""

import json
import socket
import threading
import time
from base64 import b64encode

import pytest
from support.certificates import self_signed
from support.opensearch import Gateway, request
from support.sightings import page, show

from eventspider.cli import main
from eventspider.errors import EventspiderError
from eventspider.storage import StoreUnavailable, Writer, open_store

PAGES = [page(f"https://hall.example/{number}", show(f"Talk {number}")) for number in range(4)]


def prefix_of(url):
    return url.rpartition("/")[2]


def test_indices_are_mapped_explicitly_behind_aliases(elasticsearch_url):
    open_store(elasticsearch_url).close()
    prefix = prefix_of(elasticsearch_url)
    fields = request("GET", f"/{prefix}-events/_mapping")[1][f"{prefix}-events-v1"]["mappings"]["properties"]
    types = [fields[name]["type"] for name in ("start", "day", "start_utc", "point", "category")]
    assert types == ["keyword", "date", "date", "geo_point", "keyword"]


@pytest.mark.parametrize(("meta", "cause"), [({"eventspider_format": 3}, "format 3"), ({}, "not an eventspider store")])
def test_newer_and_foreign_indices_are_refused(elasticsearch_url, meta, cause):
    prefix = prefix_of(elasticsearch_url)
    request("PUT", f"/{prefix}-events", {"mappings": {"_meta": meta}})
    with pytest.raises(EventspiderError, match=cause):
        open_store(elasticsearch_url)
    assert list(request("GET", f"/{prefix}-*/_alias")[1]) == [f"{prefix}-events"]


def test_unreachable_at_the_start(gateway, caplog):
    caplog.set_level("DEBUG")
    gateway.stop()
    with pytest.raises(StoreUnavailable, match=r"cannot reach the server at http://127\.0\.0\.1:\d+$") as error:
        open_store(gateway.url.replace("//", "//me:hunter2@"))
    assert "hunter2" not in str(error.value) + caplog.text


@pytest.mark.parametrize("login", ["me:hunter2/x@", "me:hunter2#x@", "me:12/hunter2@", "me:hunter2["])
def test_a_malformed_url_is_not_repeated(elasticsearch_url, login):
    with pytest.raises(EventspiderError, match="the URL is not like") as error:
        open_store(elasticsearch_url.replace("//", f"//{login}"))
    assert "hunter2" not in str(error.value)


def test_password_and_api_key(gateway, monkeypatch):
    valid = {f"Basic {b64encode(b'me:p@ss/word').decode()}", "ApiKey a2V5"}
    gateway.intercept = lambda method, path, headers, body: None if headers["authorization"] in valid else (401, {})
    with pytest.raises(EventspiderError, match="needs a valid API key, or user and password"):
        open_store(gateway.url.replace("//", "//me:wrong@"))
    with open_store(gateway.url.replace("//", "//me:p%40ss%2Fword@")) as store:
        assert store.name == gateway.url
    monkeypatch.setenv("EVENTSPIDER_STORE_API_KEY", "a2V5\n")
    open_store(gateway.url).close()


def test_a_private_certificate_needs_its_ca_file(elasticsearch_url, tmp_path):
    tls = self_signed(tmp_path)
    with Gateway(elasticsearch_url, tls) as gateway:
        for ca_file, cause in [
            (None, "no trusted TLS"),
            ("none.pem", "does not exist"),
            ("key.pem", "CA.FILE|CA file"),
        ]:
            with pytest.raises(EventspiderError, match=cause):
                open_store(gateway.url, ca_file=ca_file and str(tmp_path / ca_file))
        with open_store(gateway.url, ca_file=str(tmp_path / "ca.pem")) as store:
            assert store.sites() == []


def test_a_connection_that_is_closed_in_the_handshake_may_work_later(elasticsearch_url, monkeypatch):
    monkeypatch.setattr("eventspider.storage.backends.server.PAUSES", (0.01,))

    def hang_up():
        for _ in range(2):
            with listener.accept()[0] as connection:
                connection.recv(65536)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=hang_up, daemon=True).start()
        with pytest.raises(StoreUnavailable, match="cannot reach the server"):
            open_store(f"https://127.0.0.1:{listener.getsockname()[1]}")


def test_https_to_a_plain_server_is_a_mistake_that_stays(elasticsearch_url):
    with Gateway(elasticsearch_url) as gateway, pytest.raises(EventspiderError, match="check the scheme"):
        open_store(gateway.url.replace("http", "https"))


def test_a_serverless_project_and_a_key_for_the_store_s_indices_alone_will_do(gateway):
    def refuse(method, path, headers, body):
        if not path.startswith((f"/{prefix_of(gateway.url)}-", "/_bulk")):
            return 403, {"error": {"reason": "action [cluster:monitor/main] is unauthorized"}}
        if b"number_of_" in body or b"auto_expand_replicas" in body:
            return 400, {"error": {"reason": "Settings are not available when running in serverless mode"}}
        return None

    gateway.intercept = refuse
    with open_store(gateway.url) as store:
        store.write(PAGES)
        assert store.consolidate().events == 4


def test_another_kind_of_server_is_named_as_such(gateway):
    gateway.intercept = lambda *_: (200, {"status": "ok"})
    with pytest.raises(EventspiderError, match="is not an Elasticsearch or OpenSearch server"):
        open_store(gateway.url)


def test_requests_that_are_too_large_are_split_and_a_page_that_is_does_not_jam_the_spool(gateway):
    huge = page("https://hall.example/huge", show(description="word " * 2000))
    with open_store(gateway.url) as store:
        gateway.intercept = lambda method, path, headers, body: (413, {}) if len(body) > 2000 else None
        writer = Writer(store)
        writer.write([*PAGES[:2], huge, *PAGES[2:]])
        writer.close()
        assert (store.consolidate().events, writer.rejected) == (4, 1)
    assert [path.suffix for path in writer.folder.iterdir()] == [".rejected"]


def test_429_and_5xx_are_tried_again(gateway):
    with open_store(gateway.url) as store:
        statuses = [429, 503, 502]
        gateway.intercept = lambda method, path, *_: (statuses.pop(), {}) if statuses and "_bulk" in path else None
        store.write(PAGES)
        assert (statuses, len(list(store.sightings()))) == ([], 4)


def test_only_the_items_that_failed_are_sent_again(gateway):
    sizes = []

    def take_half(method, path, headers, body):
        if b'-sightings"' not in body:
            return None
        lines = body.splitlines(keepends=True)
        sizes.append(len(lines) // 2)
        reply = request(method, path, b"".join(lines[:4]), "application/x-ndjson")[1]
        reply["items"] += [{"index": {"status": 429, "error": {"reason": "queue full"}}}] * (sizes[-1] - 2)
        return 200, reply

    with open_store(gateway.url) as store:
        gateway.intercept = take_half
        store.write(PAGES)
        assert (sizes, len(list(store.sightings()))) == ([4, 2], 4)


def test_a_page_that_is_refused_does_not_hold_up_the_rest(elasticsearch_url):
    bad = page("https://hall.example/bad", show(confidence=float("nan")))
    with open_store(elasticsearch_url) as store:
        writer = Writer(store)
        writer.write([*PAGES[:2], bad, *PAGES[2:]])
        writer.close()
        assert store.consolidate().events == 4
    (kept,) = writer.folder.iterdir()
    assert (writer.rejected, json.loads(kept.read_text())[0]["url"]) == (1, bad.url)


def test_pages_wait_on_disk_while_the_server_is_down(gateway, capsys):
    with open_store(gateway.url) as store:
        writer = Writer(store)
        writer.write(PAGES[:1])
        gateway.stop()
        writer.write(PAGES[1:3])
        writer.write(PAGES[3:])
        with pytest.raises(StoreUnavailable, match="eventspider consolidate"):
            writer.close()
    gateway.start()
    assert main(["consolidate", "--store", gateway.url]) == 0
    assert "Events: 4." in capsys.readouterr().out
    assert (writer.spooled, list(writer.folder.iterdir())) == (3, [])


@pytest.mark.parametrize(("block", "cause"), [("write", "is read-only"), ("read_only_allow_delete", "disk is full")])
def test_a_blocked_index_names_the_cause_and_loses_nothing(gateway, block, cause):
    settings = f"/{prefix_of(gateway.url)}-sightings/_settings"
    with open_store(gateway.url) as store:
        writer = Writer(store)
        request("PUT", settings, {f"index.blocks.{block}": True})
        with pytest.raises(EventspiderError, match=cause):
            writer.write(PAGES)
            writer.close()
        request("PUT", settings, {f"index.blocks.{block}": None})
        writer.close()
        assert store.consolidate().events == 4


def test_the_lock_is_renewed_by_the_living_and_taken_from_the_dead(elasticsearch_url, monkeypatch):
    monkeypatch.setattr("eventspider.storage.backends.lease.LEASE_SECONDS", 2)
    with open_store(elasticsearch_url) as store:
        with store.backend.lock(wait=True):
            time.sleep(2.2)
            assert store.consolidate(wait=False) is None
        orphan = {"holder": "dead", "until": time.time() + 0.5}
        request("PUT", f"/{prefix_of(elasticsearch_url)}-consolidation/_doc/lock", orphan)
        assert store.consolidate() is not None
        assert time.time() >= orphan["until"]

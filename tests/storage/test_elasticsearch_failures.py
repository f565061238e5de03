"""An Elasticsearch store that is down, overloaded, guarded or someone else's."""

import datetime
import ipaddress
import json
import ssl
import time
from base64 import b64encode

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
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


@pytest.mark.parametrize(("meta", "cause"), [({"eventspider_format": 2}, "format 2"), ({}, "not an eventspider store")])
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
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = builder.add_extension(names, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (tmp_path / "ca.pem").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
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
    monkeypatch.setattr("eventspider.storage.elasticsearch.LEASE_SECONDS", 2)
    with open_store(elasticsearch_url) as store:
        with store.backend.lock(wait=True):
            time.sleep(2.2)
            assert store.consolidate(wait=False) is None
        orphan = {"key": "lock", "kind": "lock", "value": {"holder": "dead", "until": time.time() + 0.5}}
        request("PUT", f"/{prefix_of(elasticsearch_url)}-notes/_doc/lock", orphan)
        assert store.consolidate() is not None
        assert time.time() >= orphan["value"]["until"]

import pytest
from support.opensearch import Gateway, elasticsearch_url  # noqa: F401
from support.two_sites import Nights

from eventspider.storage import open_store


@pytest.fixture(params=["sqlite", "elasticsearch"])
def target(request, tmp_path):
    """A test that uses this, or `store`, is part of the contract of both stores."""
    return str(tmp_path / "events.db") if request.param == "sqlite" else request.getfixturevalue("elasticsearch_url")


@pytest.fixture
def store(target):
    with open_store(target) as store:
        yield store


@pytest.fixture
def crawl(store):
    """Writes pages, consolidates, and gives the listed events."""

    def crawl(*pages):
        store.write(pages)
        store.consolidate()
        return list(store.events())

    return crawl


@pytest.fixture
def nights(store):
    return Nights(store)


@pytest.fixture
def sqlite_nights(tmp_path):
    """For the variants of what `nights` tests on both stores."""
    with open_store(tmp_path / "events.db") as store:
        yield Nights(store)


@pytest.fixture
def gateway(request, monkeypatch):
    url = request.getfixturevalue("elasticsearch_url")
    monkeypatch.setattr("eventspider.storage.backends.server.PAUSES", (0.01, 0.01, 0.01))
    with Gateway(url) as gateway:
        yield gateway

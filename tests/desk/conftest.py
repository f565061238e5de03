import shutil
from contextlib import closing

import pytest
from support import town
from support.keeper import Keeper
from support.opensearch import elasticsearch_url  # noqa: F401

from eventspider.desk.state import Desk
from eventspider.extraction.options import Options
from eventspider.storage import open_store


def pytest_generate_tests(metafunc):
    if metafunc.function.__name__.endswith("_on_both_stores"):
        metafunc.parametrize("store", ["sqlite", "elasticsearch"], indirect=True)


@pytest.fixture(scope="session")
def town_original(tmp_path_factory):
    path = tmp_path_factory.mktemp("town") / "events.db"
    with open_store(path) as store:
        town.fill(store)
    return path


@pytest.fixture
def town_path(town_original, tmp_path):
    return shutil.copy(town_original, tmp_path / "events.db")


@pytest.fixture
def store(request):
    """The sample town's."""
    if getattr(request, "param", "sqlite") == "sqlite":
        with open_store(request.getfixturevalue("town_path")) as store:
            yield store
    else:
        with open_store(request.getfixturevalue("elasticsearch_url")) as store:
            town.fill(store)
            yield store


@pytest.fixture
def keeper(store):
    with closing(Desk(store, Options(), title="Millbrook Events")) as desk:
        yield Keeper(desk)

"""A SQLite store that cannot be used says why, and loses nothing."""

import os
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from support.sightings import page, show

from eventspider.errors import EventspiderError
from eventspider.storage import StoreUnavailable, Writer, open_store

PAGES = [page(f"https://hall.example/{number}", show(f"Talk {number}", description="x" * 9000)) for number in range(9)]


def filled(path):
    with open_store(path) as store:
        store.write(PAGES)
        store.consolidate()
    return path


@contextmanager
def bound_by_permissions():
    """Root may write anywhere."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_newer_and_foreign_files_are_refused_untouched(tmp_path):
    with closing(sqlite3.connect(filled(tmp_path / "newer.db"))) as database:
        database.execute("PRAGMA user_version = 3")
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.execute("CREATE TABLE orders (id)")
    (tmp_path / "events.csv").write_text("title,start\n" * 50)
    causes = {"newer.db": "format 3.*upgrade", "shop.db": "not an eventspider store", "events.csv": "not a SQLite"}
    for name, cause in causes.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(EventspiderError, match=cause):
            open_store(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize(("name", "cause"), [("", "is a folder"), ("no/events.db", "folder does not exist")])
def test_a_path_that_cannot_be_a_store(tmp_path, name, cause):
    with pytest.raises(EventspiderError, match=cause):
        open_store(tmp_path / name)


def test_an_unknown_scheme_is_refused_without_repeating_it():
    with pytest.raises(EventspiderError, match="path of a SQLite file") as error:
        open_store("postgres://me:hunter2@127.0.0.1/events")
    assert "hunter2" not in str(error.value)


def test_a_name_with_url_characters_is_only_a_name(tmp_path):
    assert filled(tmp_path / "my events?mode=ro#100%.db").stat().st_size > 0


def test_a_corrupt_file(tmp_path):
    path = filled(tmp_path / "events.db")
    path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"\xff"))
    with pytest.raises(EventspiderError, match="is corrupt"), open_store(path, create=False) as store:
        list(store.events())


def test_a_read_only_store_can_be_listed_but_not_crawled_into():
    with tempfile.TemporaryDirectory() as folder:
        path = filled(Path(folder, "events.db"))
        path.chmod(0o444)
        os.chmod(folder, 0o555)
        with bound_by_permissions():
            with open_store(path, create=False) as store:
                assert len(list(store.events())) == len(PAGES)
            with pytest.raises(EventspiderError, match="read-only"):
                open_store(path)
            with pytest.raises(EventspiderError, match="no permission"):
                open_store(Path(folder, "new.db"))


def test_a_full_disk_spools_until_there_is_room(tmp_path):
    with open_store(tmp_path / "events.db") as store:
        store.backend._local.connection.execute("PRAGMA max_page_count = 1")
        writer = Writer(store)
        writer.write(PAGES)
        with pytest.raises(StoreUnavailable, match="the disk is full"):
            writer.close()
        assert store.sites() == []
    with open_store(tmp_path / "events.db") as store:
        writer.folder.joinpath("0-torn.json").write_text('[{"url": ')
        Writer(store).close()
        assert len(list(store.sightings())) == len(PAGES)
    assert [path.name for path in writer.folder.iterdir()] == ["0-torn.rejected"]


def test_no_room_for_the_spool_either(tmp_path):
    (tmp_path / "file").touch()
    with open_store(tmp_path / "events.db") as store:
        store.backend._local.connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(EventspiderError, match="the disk is full, and cannot spool to"):
            Writer(store, str(tmp_path / "file")).write(PAGES)

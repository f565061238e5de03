"""A store of format 1 opens whole. `format-1/` has one, with its listing, mappings and a spool file."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from support.opensearch import request

from eventspider.cli import main
from eventspider.storage import Query, Writer, migration, open_store

FOLDER = Path(__file__).with_name("format-1")
LISTING = [json.loads(line) for line in (FOLDER / "listing.jsonl").read_text("utf-8").splitlines()]
FIXED = "The Marlow String Quartet"
MORE_NOTES = [
    ("browser", "club.example", "", True),
    ("browser", "hall.example", "", False),
    ("report", "hall.example", "a", {"crawl": "monday", "at": 1.0, "report": {"pages": 3}}),
    ("report", "hall.example", "b", {"crawl": "monday", "at": 2.0, "report": {"pages": 4}}),
    ("wrapper", "club.example", "w", {"id": "w", "site": "club.example", "urls": ["*"], "dropped": 1.0}),
    ("redoing", "", "2027-03-06", None),
]
"""The kinds of note that the file lacks."""


@pytest.fixture
def old(target, tmp_path):
    """The store's target. On the search server, it has the file's rows under the mappings of format 1."""
    path = tmp_path / "old.db" if "://" in target else target
    shutil.copyfile(FOLDER / "store.sqlite", path)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.row_factory = sqlite3.Row
        for kind, site, name, value in MORE_NOTES:
            row = (kind + site + name, kind, site, json.dumps({"name": name, "value": value}))
            database.execute("INSERT INTO notes VALUES (?, ?, ?, ?)", row)
        if "://" in target:
            copy_to_server(database, prefix=target.rpartition("/")[2])
    return target


def copy_to_server(database, prefix):
    for table, mappings in json.loads((FOLDER / "mappings.json").read_text()).items():
        request("PUT", f"/{prefix}-{table}-v1", {"aliases": {f"{prefix}-{table}": {}}, "mappings": mappings})
        rows = [dict(row) for row in database.execute(f"SELECT * FROM {table}")]
        lines = [line for row in rows for line in ({"index": {"_id": row["key"]}}, json.loads(row.pop("data")) | row)]
        body = "".join(json.dumps(line) + "\n" for line in lines)
        _, reply = request("POST", f"/{prefix}-{table}/_bulk?refresh=true", body, "application/x-ndjson")
        assert not reply["errors"]
    request("PUT", f"/{prefix}-notes/_doc/lock?refresh=true", {"key": "lock", "kind": "lock", "value": {"until": 0}})


def listed(target, capsys):
    capsys.readouterr()
    assert main(["events", "--store", target, "--from", "2027-01-01", "--to", "2027-12-31", "--format", "jsonl"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def remembered(store):
    hidden, vanished = (list(store.events(Query(listed=False, **{name: True}))) for name in ("hidden", "vanished"))
    browsers = [site for site in store.sites() if store.needs_browser(site)]
    return hidden, vanished, store.all_wrappers(), store.forgotten(), store.reports(), browsers, store.sites()


def test_it_is_listed_as_it_is_and_the_same_after_its_migration(old, capsys, tmp_path):
    files = [str(tmp_path / name) for name in ("events.html", "events.ics")]
    assert listed(old, capsys) == LISTING
    with open_store(old, create=False) as store:
        for command in (["publish", str(tmp_path / "site")], ["changes"], *(["events", "-O", name] for name in files)):
            assert main([*command, "--store", old]) == 0
        of_hall = list(store.events(Query(site="hall.example")))
        assert of_hall and store.backend.read_format() == 1
        before = remembered(store)
        assert before[0] and before[2] and before[3]
        assert before[4:6] == ({"hall.example": [{"pages": 7}]}, ["club.example"])
    assert main(["consolidate", "--all", "--store", old]) == 0
    assert listed(old, capsys) == LISTING
    with open_store(old) as store:
        assert (store.backend.read_format(), remembered(store)) == (2, before)
        assert not store.backend.has_table("notes")
        assert (list(store.events(Query(site="hall.example"))), store.changes()) == (of_hall, [])
        revisions = store.revisions(event["id"] for event in LISTING)
        assert {revisions[event["id"]].sequence for event in LISTING} == {0}
        assert [len(list(store.backend.find(table))) for table in ("venues", "dropped_wrappers")] == [3, 1]


@pytest.mark.parametrize("step", ["put", "drop_table", "delete", "consolidate", "write_format"])
def test_a_migration_that_was_cut_short_is_finished_by_the_next(old, capsys, monkeypatch, step):
    def cut_short(*arguments, **options):
        raise KeyboardInterrupt

    with open_store(old, create=False) as store:
        before = remembered(store)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(migration.days if step == "consolidate" else store.backend, step, cut_short)
            store.upgrade()
    with open_store(old, create=False) as store:
        assert (store.backend.read_format(), remembered(store)) == (1, before)
    assert main(["consolidate", "--all", "--store", old]) == 0
    assert listed(old, capsys) == LISTING
    with open_store(old) as store:
        assert remembered(store) == before


@pytest.mark.parametrize("command", [["forget", "--undo", "gone.example"], ["wrappers", "drop", "hall.example"]])
def test_a_command_that_changes_one_row_migrates_it_first(old, command):
    with open_store(old, create=False) as store:
        before = remembered(store)
        assert main([*command, "--store", old]) == 0
        assert store.backend.read_format() == 2 and remembered(store) != before


def test_its_ids_and_fixes_follow_the_next_crawl(old):
    with open_store(old) as store:
        before = {event.id: event.title for event in store.events(Query(hidden=True))}
        sightings = list(store.sightings("hall.example"))
        records = []
        for page in store.pages("hall.example"):
            events = [event for event in sightings if event.source_url == page.url]
            events = [
                replace(event, start="2027-11" + event.start[7:], first_seen=None, last_seen=None) for event in events
            ]
            records.append(replace(page, events=events, crawl="", fetched_at=page.fetched_at + timedelta(days=1)))
        store.write(records)
        store.consolidate()
        moved = {event.id: event.title for event in store.events(Query(hidden=True)) if event.start[:7] == "2027-11"}
        assert moved.items() <= before.items() and FIXED in moved.values() and len(moved) >= 8
        assert [event.start[:7] for event in store.events(Query(listed=False, hidden=True))] == ["2027-11"]


def test_its_spool_is_delivered(old):
    with open_store(old) as store:
        writer = Writer(store)
        writer.folder.mkdir(parents=True)
        shutil.copyfile(FOLDER / "spool.json", writer.folder / "1.json")
        writer.close()
        store.consolidate()
        assert [event.start for event in store.events(Query(search="spooled"))] == ["2027-09-01T19:00:00"]

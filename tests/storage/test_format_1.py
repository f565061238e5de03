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


@pytest.fixture
def old(target):
    """The store's target. On the search server, it has the file's rows under the mappings of format 1."""
    if "://" not in target:
        shutil.copyfile(FOLDER / "store.sqlite", target)
        return target
    prefix = target.rpartition("/")[2]
    with closing(sqlite3.connect(f"{(FOLDER / 'store.sqlite').as_uri()}?immutable=1", uri=True)) as database:
        database.row_factory = sqlite3.Row
        for table, mappings in json.loads((FOLDER / "mappings.json").read_text()).items():
            request("PUT", f"/{prefix}-{table}-v1", {"aliases": {f"{prefix}-{table}": {}}, "mappings": mappings})
            rows = [dict(row) for row in database.execute(f"SELECT * FROM {table}")]
            lines = [
                line for row in rows for line in ({"index": {"_id": row["key"]}}, json.loads(row.pop("data")) | row)
            ]
            body = "".join(json.dumps(line) + "\n" for line in lines)
            assert not request("POST", f"/{prefix}-{table}/_bulk?refresh=true", body, "application/x-ndjson")[1][
                "errors"
            ]
    return target


def listed(target, capsys):
    capsys.readouterr()
    assert main(["events", "--store", target, "--from", "2027-01-01", "--to", "2027-12-31", "--format", "jsonl"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def remembered(store):
    hidden, vanished = (list(store.events(Query(listed=False, **{name: True}))) for name in ("hidden", "vanished"))
    return hidden, vanished, store.all_wrappers(), store.forgotten(), store.reports(), store.sites()


def test_it_is_listed_as_it_is_and_the_same_after_its_migration(old, capsys):
    assert listed(old, capsys) == LISTING
    with open_store(old, create=False) as store:
        assert store.backend.read_format() == 1
        before = remembered(store)
        assert before[0] and before[2] and before[3]
    assert main(["consolidate", "--all", "--store", old]) == 0
    assert listed(old, capsys) == LISTING
    with open_store(old) as store:
        assert (store.backend.read_format(), remembered(store)) == (2, before)


def test_a_migration_that_was_cut_short_is_finished_by_the_next(old, capsys, monkeypatch):
    def cut_short(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(migration.days, "consolidate", cut_short)
        open_store(old)
    assert main(["consolidate", "--all", "--store", old]) == 0
    assert listed(old, capsys) == LISTING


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

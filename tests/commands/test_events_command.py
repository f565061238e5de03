import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support.site import in_days

from eventspider.cli import main
from eventspider.items import Event, Location
from eventspider.records import PageRecord
from eventspider.storage import open_store


def page(title, days, seen_hours_ago=100, city="Leeds", **fields):
    url = f"https://hall.example/{days}"
    place = Location(name="Corn Hall", city=city)
    event = Event(
        id=f"id{days}", title=title, start=f"{in_days(days)}T19:00:00", location=place, source_url=url, **fields
    )
    return PageRecord(url=url, fetched_at=datetime.now(UTC) - timedelta(hours=seen_hours_ago), events=[event])


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EVENTSPIDER_STORE", raising=False)
    with open_store("events.db") as store:
        store.write(
            [
                page("Harvest Supper", -3),
                page("Chess", -5, recurrence="FREQ=WEEKLY;COUNT=3"),
                page("Café Jazz", 1, category="music"),
                page("Poetry Slam", 20, seen_hours_ago=2, city="München"),
            ]
        )
        store.consolidate()


@pytest.mark.parametrize(
    ("arguments", "titles"),
    [
        ("", ["Café Jazz", "Chess", "Chess", "Poetry Slam"]),
        ("--to tomorrow", ["Café Jazz"]),
        ("--from 3d --to 2w", ["Chess"]),
        (f"--from {in_days(-3)} --to today", ["Harvest Supper"]),
        ("--all --to today", ["Chess", "Harvest Supper"]),
        ("--city munchen", ["Poetry Slam"]),
        ("--category Music", ["Café Jazz"]),
        ("--search CAFE", ["Café Jazz"]),
        ("--new-since 12h", ["Poetry Slam"]),
        ("--new-since yesterday", ["Poetry Slam"]),
        ("--new-since 1h", []),
    ],
)
def test_filters(capsys, arguments, titles):
    assert main(["events", "--format", "jsonl", *arguments.split()]) == 0
    assert [json.loads(line)["title"] for line in capsys.readouterr().out.splitlines()] == titles


def test_the_table_shows_the_id_that_fix_takes(capsys):
    main(["events", "--search", "jazz"])
    header, row = capsys.readouterr().out.splitlines()
    assert header.split() == ["DAY", "TIME", "EVENT", "PLACE", "ID"]
    assert row.endswith("19:00  Café Jazz  Corn Hall, Leeds  id1")


@pytest.mark.parametrize(("name", "mark"), [("a.ics", "BEGIN:VEVENT"), ("a.HTML", "<article"), ("a.csv", "Corn Hall")])
def test_a_file_takes_its_format_from_its_name(capsys, name, mark):
    assert main(["events", "-O", name]) == 0
    assert Path(name).read_text(encoding="utf-8").count(mark) == 4
    assert capsys.readouterr() == ("", f"Wrote 4 events to {name}.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("-O a.xlsx", "give --format"), ("--to yesterday", "give an earlier --from"), ("--store typo.db", "typo.db")],
)
def test_errors(capsys, arguments, cause):
    assert main(["events", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err
    assert not Path(arguments.split()[1]).exists()


def test_an_ambiguous_day_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["events", "--from", "03/04/2027"])
    assert "not a day such as 2027-03-06" in capsys.readouterr().err

"""`eventspider consolidate`, `fix` and `forget`."""

import json

import pytest
from support.sightings import page, show

from eventspider.cli import main
from eventspider.storage import open_store

RECORD = page("https://xn--mnchen-3ya.example/", show(end="2027-03-06T22:00:00"))
ID = RECORD.events[0].id


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_store("events.db") as store:
        store.write([RECORD])
        yield store


def test_consolidate(store, capsys):
    assert [main(["consolidate", *flags]) for flags in ([], [], ["--all"])] == [0, 0, 0]
    done = "Days redone: 1. Sightings: 1. Events: 1."
    assert capsys.readouterr().out.splitlines() == [done, "Nothing has changed since the last consolidation.", done]


def test_the_environment_names_the_store_and_the_option_wins(store, monkeypatch, capsys):
    monkeypatch.setenv("EVENTSPIDER_STORE", "elsewhere.db")
    assert (main(["consolidate"]), main(["consolidate", "--store", "events.db"])) == (1, 0)
    assert "no store at" in capsys.readouterr().err


def test_fix_prints_the_corrected_event(store, capsys):
    changes = ["title=2 + 2 = 5", "price=10-25 usd", "Status=Cancelled", "location.name=", "start=2027-03-06T23:00"]
    assert main(["fix", ID, *(f"--set={change}" for change in changes)]) == 0
    event = json.loads(capsys.readouterr().out)
    assert (event["title"], event["status"], event["location"], event["end"]) == ("2 + 2 = 5", "cancelled", None, None)
    assert event["price"] == {"min": 10, "max": 25, "currency": "USD"}


def test_hide_show_and_undo(store):
    for flag, listed in [("--hide", 0), ("--show", 1), ("--hide", 0), ("--undo", 1)]:
        assert main(["fix", ID, flag]) == 0
        assert len(list(store.events())) == listed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fix", "nothing", "--hide"], "no event 'nothing'"),
        (["fix", ID], "give --hide"),
        (["fix", ID, "--set", "title"], "FIELD=VALUE"),
        (["fix", ID, "--set", "titel=x"], "did you mean title?"),
        (["fix", ID, "--set", "city=x"], "did you mean location.city?"),
        (["fix", ID, "--set", "title= "], "title cannot be empty"),
        (["fix", ID, "--set", "start=2027-02-30"], "as in 2027-03-06"),
        (["fix", ID, "--set", "end=2027-03-05"], "before it starts"),
        (["fix", ID, "--set", "timezone=Mars/Base"], "an IANA name"),
        (["fix", ID, "--set", "recurrence=weekly"], "an RRULE"),
        (["fix", ID, "--set", "location.lat=nan"], "degrees"),
        (["fix", ID, "--set", "url=javascript:alert(1)"], "http or https"),
        (["forget", ""], "not a domain"),
        (["forget", "other.example", "--undo"], "not among the forgotten"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(store, capsys, arguments, cause):
    store.consolidate()
    before = list(store.events())
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(store.events()) == before


def test_forget_list_and_undo(store, capsys):
    assert main(["forget", "München.example"]) == main(["forget"]) == 0
    assert capsys.readouterr().out.endswith("Pages removed: 1.\nxn--mnchen-3ya.example\n")
    assert main(["forget", "--undo", "münchen.example"]) == 0
    assert store.forgotten() == set()

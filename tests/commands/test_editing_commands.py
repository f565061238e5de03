"""`changes`, `fix` with filters, `merge`, `add`, `venue`, `undo`, and `eventspider.events`."""

import json
import shlex
from datetime import datetime, time
from pathlib import Path

import pytest
from support.opensearch import elasticsearch_url  # noqa: F401
from support.site import in_days
from support.two_sites import GUIDE, HALL, Nights, at, show

import eventspider
from eventspider.cli import main
from eventspider.records import crawl_id
from eventspider.storage import SourceRules, open_store

PAGES = {
    HALL: [show(), show("Rota", 2, confidence=0.3)],
    GUIDE: [show("Haydn \x1b[2J Evening", venue="Corn Hall", confidence=0.9)],
}


class Keeper:
    def __init__(self, store, capsys):
        self.nights, self._capsys = Nights(store), capsys
        store.set_rules({"guide.example": SourceRules(name="Town Guide")})
        self.ids = {event.title.split()[0]: event.id for event in self.nights.crawl(PAGES)}

    def run(self, line, status=0):
        """Gives standard output and error. `{Marlow}` stands for that event's id."""
        assert main(shlex.split(line.format(**self.ids))) == status
        out, err = self._capsys.readouterr()
        assert "\x1b" not in out + err
        return out, err

    def titles(self, flags=""):
        lines = self.run(f"events --format jsonl {flags}")[0].splitlines()
        return [json.loads(line)["title"].split()[0] for line in lines]


@pytest.fixture
def keeper(request, tmp_path, monkeypatch, capsys):
    on_server = getattr(request, "param", "") == "elasticsearch"
    target = request.getfixturevalue("elasticsearch_url") if on_server else "events.db"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENTSPIDER_STORE", target)
    with open_store(target) as store:
        yield Keeper(store, capsys)


@pytest.mark.parametrize("keeper", ["sqlite", "elasticsearch"], indirect=True)
def test_a_week_of_edits_and_taking_them_all_back(keeper):
    before = keeper.titles()
    out, err = keeper.run("fix --site hall.example --max-confidence 0.5 --hide")
    assert "Rota" in out and err == "Hid “Rota”. To take it back: eventspider undo 1\n"
    assert keeper.titles("--hidden") == ["Rota"]
    keeper.run(f"merge {keeper.ids['Marlow'][:7]} {keeper.ids['Haydn'][:7].upper()}")
    keeper.run(f"add --title 'Jumble Sale' --start '{in_days(1)} 22:00' --end 1:00 --place 'Scout Hut'")
    keeper.run("venue 'The Hut' 'scout hut'")
    keeper.nights.crawl(PAGES)
    keeper.run("consolidate --all")
    jumble, marlow = eventspider.events(end=in_days(10))
    assert (jumble.place_name, jumble.end, marlow.sources) == ("The Hut", at(2, "01:00"), [GUIDE, HALL])
    table = keeper.run("events --long --to 10d")[0].splitlines()
    assert table[1].endswith("1.00        added by hand") and table[2].endswith("0.97        Town Guide, hall.example")
    assert "The Hut        1       scout hut" in keeper.run("venue")[0]
    assert [line.split()[0] for line in keeper.run("undo")[0].splitlines()] == ["NUMBER", "4", "3", "2", "1"]
    for number in (2, 4, 1, 3):
        assert keeper.run(f"undo {number}")[0].startswith("Undone: ")
    assert keeper.titles() == before


def test_each_command_has_its_own_way_back(keeper):
    before = keeper.titles()
    keeper.run("merge {Marlow} {Haydn}")
    assert len(keeper.run("merge --split {Marlow} {Haydn}")[0].splitlines()) == 3
    keeper.run("fix {Marlow} {Rota} --hide --set category=film")
    keeper.run("fix --search rota --show")
    keeper.run("fix --category film --undo")
    added = keeper.run(f"add --title Fete --start '{in_days(3)} 9:00'")[0].split()[-1]
    keeper.run(f"add --undo {added}")
    assert "No upcoming event is at “Corn Hal”" in keeper.run("venue Hall 'Corn Hal'")[1]
    keeper.run("venue --undo hall")
    assert keeper.titles() == before and keeper.titles("--category film") == []


@pytest.mark.parametrize(
    ("flags", "titles"),
    [
        ("--site hall.example", ["Rota", "Marlow"]),
        ("--site HTTPS://www.Hall.example/on/1", ["Rota", "Marlow"]),
        ("--site 'town guide'", ["Haydn"]),
        ("--min-confidence 0.7", ["Haydn", "Marlow"]),
        ("--min-confidence 50% --site hall.example", ["Marlow"]),
    ],
)
def test_filters(keeper, flags, titles):
    assert keeper.titles(f"--to 2w {flags}") == titles


def test_changes(keeper):
    keeper.nights.crawl({HALL: [show(ahead=11), show("Tango", 3)]})
    report = {"crawled_at": datetime.now().astimezone().isoformat(), "pages": 0, "problems": {"blocked": 1}}
    keeper.nights.store.add_report("pier.example", keeper.nights.last_crawl, report)
    lines = [json.loads(line) for line in keeper.run("changes --format jsonl")[0].splitlines()]
    assert [list(line) for line in lines] == [["change", "event", "before"]] * 3
    assert [line["change"] for line in lines] == ["moved", "removed", "new"]
    assert (lines[0]["before"]["start"], lines[0]["event"]["start"], lines[2]["before"]) == (at(10), at(11), None)
    mail = keeper.run("changes")[0]
    assert mail.startswith("1 moved, 1 removed, 1 new\n") and "no page lists it any more" in mail
    assert f"was {in_days(10):%a} {in_days(10).day}" in mail
    assert "pier.example" in mail.partition("Sites that need attention:")[2]
    assert keeper.run("changes --since 1d")[0].startswith("8 new\n")
    keeper.nights.store.add_report("pier.example", crawl_id(), report | {"pages": 1, "events": 1, "problems": {}})
    assert keeper.run("changes") == ("", "No events have changed.\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fix --hide", "either by their ids, or by filters"),
        ("fix --all --hide", "either by their ids, or by filters"),
        ("fix {Rota} --site hall.example --hide", "either by their ids, or by filters"),
        ("fix --search ' ' --hide", "a filter is empty"),
        ("fix --site hal.example --hide", "did you mean hall.example?"),
        ("fix --site example --hide", "names several sites"),
        ("fix '' --hide", "no event ''"),
        ("fix {Rota} nothing --hide", "no event 'nothing'"),
        (f"fix --site hall.example --set end={in_days(5)}", "before it starts"),
        ("merge {Rota} {Rota}", "name two or more"),
        ("merge --split {Rota}", "cannot be split"),
        ("merge --split {Rota} --page news.example", "not among the event's sources"),
        ("add --title Fete", "--title and --start"),
        ("add --title Fete --start 03/04/2027", "as in 2027-03-06"),
        ("add --title Fete --start 2027-03-06 --end 2027-03-05", "before it starts"),
        ("add --title Fete --start 2027-03-06 --end 25:00", "end cannot be"),
        ("add --undo {Rota}", "hide it instead"),
        ("venue ! 'Corn Hall'", "no name for a venue"),
        ("venue --undo Hall", "no venue was given the name"),
        ("undo 7", "no action '7'"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(keeper, line, cause):
    before = eventspider.events()
    (message,) = keeper.run(line, status=1)[1].splitlines()
    assert cause in message
    assert (eventspider.events(), keeper.nights.store.edit.history()) == (before, [])


def test_the_start_of_several_ids_is_refused(keeper):
    keeper.nights.crawl({f"{HALL}/more": [show(f"Class {number}", 30) for number in range(17)]})
    firsts = [event.id[0] for event in eventspider.events()]
    assert "events have an id that starts with" in keeper.run(f"fix {max(firsts, key=firsts.count)} --hide", 1)[1]


def test_the_python_call(keeper):
    tomorrow = datetime.combine(in_days(1), time.min)
    found = eventspider.events(Path("events.db"), start=tomorrow, site="Town Guide", search="haydn", min_confidence=0.8)
    assert [event.id for event in found] == [keeper.ids["Haydn"]]
    with pytest.raises(eventspider.EventspiderError, match="no store at"):
        eventspider.events("typo.db")

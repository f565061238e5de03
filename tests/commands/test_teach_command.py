"""`eventspider teach` and `eventspider examples`, on saved and stored pages."""

import codecs
import io
import json
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support.chat import ChatEndpoint, answer
from support.club import SERIES, SHOWS, acts, programme
from support.hall import ROWS, listing, page, single
from support.site import in_days

from eventspider.cli import main
from eventspider.extraction.options import Options
from eventspider.site.recording import ReadTask, read_for_store
from eventspider.storage import open_store
from eventspider.training.data.examples import label_examples

URL = "https://club.example/on"
EXAMPLE = ["--title", "Paper Lanterns", "--date", str(in_days(10))]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder whose store has the misread programme. Gives all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, typed=None):
        monkeypatch.setattr(sys, "stdin", io.StringIO() if typed is None else Terminal(typed))
        assert main(list(arguments)) == status, capsys.readouterr()
        return "".join(capsys.readouterr())

    save(run, programme(SHOWS))
    assert set(titles()) == set(SERIES)
    return run


def save(run, html, url=URL, *flags):
    Path("page.html").write_text(html, encoding="utf-8")
    run("extract", "page.html", "--url", url, "--store", "events.db", *flags)


def events(path="events.db"):
    with open_store(path, create=False) as store:
        return list(store.events())


def titles(path="events.db"):
    return sorted(event.title for event in events(path))


def examples():
    with open_store("events.db", create=False) as store:
        return store.examples()


def test_an_example_takes_effect_at_once_and_can_be_undone(run):
    before = events()
    printed = run("teach", "club.example/on/", *EXAMPLE, "--time", "9pm", "--yes")
    assert "Red Kite Trio" in printed and titles() == acts(SHOWS)
    assert [(event.id, event.method) for event in events()] == [(event.id, "taught") for event in before]
    assert "Paper Lanterns" in run("examples")
    run("examples", "undo", examples()[0].id)
    assert events() == before and examples() == []


def test_an_example_corrects_the_other_pages_of_its_template_only(run):
    more = [("Ana Reyes", 50), ("Tin Orchard", 53), ("Kofi Lund", 56)]
    save(run, programme(more), "https://club.example/later")
    save(run, single("Marlow Quartet", 70), "https://club.example/events/marlow")
    assert "corrected 2 pages" in run("teach", URL, *EXAMPLE, "--yes")
    assert titles() == sorted([*acts(SHOWS + more), "Marlow Quartet"])


def test_a_saved_page_makes_a_store_without_scrapy_or_a_terminal(tmp_path):
    (tmp_path / "page.html").write_bytes(codecs.BOM_UTF8 + programme(SHOWS).encode())
    code = "import sys; from eventspider.cli import main; sys.exit(main() or 'scrapy' in sys.modules)"
    command = [sys.executable, "-c", code, "teach", "page.html", "--url", URL, *EXAMPLE, "--yes"]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    assert titles(tmp_path / "events.db") == acts(SHOWS)


def test_an_older_saved_page_corrects_the_stored_one(run):
    Path("old.html").write_text(programme([("Tin Orchard", 2), *SHOWS[:3]]), encoding="utf-8")
    run("teach", "old.html", "--url", URL, "--fetched-at", str(in_days(-3)), *EXAMPLE, "--yes")
    assert titles() == acts(SHOWS)


def test_pages_are_read_again_with_their_own_hints(run):
    save(run, programme(SHOWS), URL, "--timezone", "Asia/Tokyo")
    run("teach", URL, *EXAMPLE, "--yes")
    assert {event.timezone for event in events()} == {"Asia/Tokyo"}


def test_only_pages_that_could_hold_events_are_copied(run):
    save(run, page("About us", "<p>We are run by volunteers.</p>"), "https://club.example/about")
    save(run, page("Our history", "<p>We opened on 3 May 2019.</p>"), "https://club.example/history")
    with open_store("events.db") as store:
        assert {copy.url for copy in store.copies("club.example")} == {URL, "https://club.example/history"}


def test_a_page_that_is_too_large_is_read_but_not_copied(run, monkeypatch):
    monkeypatch.setattr("eventspider.rereading.MAX_COPY_BYTES", 10)
    run("teach", "page.html", "--url", "https://bar.example/", *EXAMPLE, "--yes")
    with open_store("events.db") as store:
        assert store.copy_of("https://bar.example/") is None and len(list(store.sightings("bar.example"))) == 7


def test_a_page_without_events(run):
    run("teach", URL, "--none", "--yes")
    assert events() == [] and "no events" in run("examples")
    save(run, programme(SHOWS))
    assert events() == []


@pytest.mark.parametrize("typed", [None, "q\n", "what?\n"])
def test_nothing_is_saved_without_a_yes(run, typed):
    assert "Nothing was saved" in run("teach", URL, *EXAMPLE, status=1, typed=typed)
    assert examples() == [] and set(titles()) == set(SERIES)


def test_the_dialogue_adds_an_example_and_leaves_out_a_row(run):
    second = f"a\nIda Brand's Band\n{in_days(13)}\n\n\na\nIda Brandt\n{in_days(13)}\n21:00\nMill Hall\n"
    printed = run("teach", URL, *EXAMPLE, typed=f"{second}n\nlast\nn 99\nn 7\ns\n")
    assert "does not show the title" in printed and "no row 99" in printed
    assert titles() == acts(SHOWS[:-1]) and events()[1].place_name == "Mill Hall"


def test_each_reading_gives_other_events_and_the_flag_picks_the_same(run):
    run("teach", URL, *EXAMPLE, "--yes")
    first = events()
    run("teach", URL, *EXAMPLE, typed="r\ns\n")
    second = events()
    assert [(event.title, event.start) for event in second] != [(event.title, event.start) for event in first]
    run("examples", "undo", URL)
    run("teach", URL, *EXAMPLE, "--reading", "2", "--yes")
    assert events() == second


def test_teaching_again_keeps_the_events_that_are_still_shown(run):
    run("teach", URL, *EXAMPLE, "--title", "Ida Brandt", "--date", str(in_days(13)), "--yes")
    save(run, programme(SHOWS[1:]))
    run("teach", URL, "--title", "June Alder", "--date", str(in_days(28)), "--yes")
    assert [event.title for event in examples()[0].events] == ["Ida Brandt", "June Alder"]


def test_leaving_out_a_row_leaves_the_others_their_days(run):
    run("teach", URL, *EXAMPLE, "--not-row", "2", "--yes")
    others = [SHOWS[0], *SHOWS[2:]]
    assert [(event.title, event.first_day) for event in events()] == [(act, in_days(ahead)) for act, ahead in others]


def test_a_row_can_be_left_out_after_the_example_has_gone(run):
    run("teach", URL, *EXAMPLE, "--yes")
    save(run, programme(SHOWS[1:]))
    run("teach", URL, "--not-row", "1", "--yes")
    assert titles() == acts(SHOWS[2:])


def test_teaching_a_right_page_keeps_it_right(run):
    save(run, listing(ROWS), "https://hall.example/")
    before = [(event.id, event.title, event.start, event.location) for event in events()]
    run("teach", "https://hall.example/", "--title", ROWS[0][0], "--date", str(in_days(ROWS[0][1])), "--yes")
    assert [(event.id, event.title, event.start, event.location) for event in events()] == before


def test_extract_asks_a_teacher_whom_the_user_outranks(run, monkeypatch):
    with ChatEndpoint(answer([(act, ahead, None) for act, ahead in SHOWS], time="21:00")) as endpoint:
        for name, value in endpoint.settings().items():
            monkeypatch.setenv(name, value)
        printed = run("extract", "page.html", "--url", URL, "--store", "events.db")
    assert "1 example for 1 request and 107 tokens" in printed and titles() == acts(SHOWS)
    run("teach", URL, "--none", "--yes")
    assert titles() == []
    run("examples", "undo", next(example.id for example in examples() if example.author == "user"))
    assert titles() == acts(SHOWS)


def test_training_gets_the_taught_copy_with_all_its_events(run):
    run("teach", URL, *EXAMPLE, "--time", "21:00", "--place", "Main Hall", "--yes")
    save(run, programme(SHOWS[3:]))
    save(run, listing(ROWS), "https://hall.example/news")
    run("teach", "https://hall.example/news", "--none", "--yes")
    with open_store("events.db") as store:
        taught, empty = label_examples(store)
    labels = [{"title": act, "date": str(in_days(n)), "time": "21:00", "places": ["Main Hall"]} for act, n in SHOWS]
    assert (taught["html"], taught["events"], taught["complete"]) == (programme(SHOWS), labels, True)
    assert (empty["kind"], empty["labelled_by"]) == ("none", "user")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([URL, "--title", "Paper Lantrens", "--date", str(in_days(10))], "Paper Lanterns"),
        ([URL, "--title", "Paper Lanterns"], "one --date"),
        ([URL, "--title", " ", "--date", "2027-01-08"], "title is empty"),
        ([URL, "--title", "Paper Lanterns", "--date", "8/1/27"], "not a day"),
        ([URL, *EXAMPLE, "--time", "late"], "not a time"),
        ([URL, *EXAMPLE, "--none"], "takes no example"),
        ([URL, *EXAMPLE, "--reading", "9999"], "no reading 9999"),
        ([URL], "nothing to teach"),
        (["page.html", "--none"], "--url"),
        (["missing.html", "--none"], "no such file"),
        (["empty.html", "--url", URL, "--none"], "the page is empty"),
        (["feed.ics", "--url", URL, "--none"], "or a feed"),
        (["feed.json", "--url", URL, "--none"], "or a feed"),
        (["page.html", "--url", "https://www.gone.example/", "--none"], "forget --undo gone.example"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(run, arguments, message):
    Path("empty.html").touch()
    Path("feed.ics").write_text("BEGIN:VCALENDAR\nEND:VCALENDAR\n")
    Path("feed.json").write_text('{"events": []}')
    run("forget", "gone.example")
    assert message in run("teach", *arguments, "--yes", status=1)
    assert examples() == []


@pytest.fixture
def exported(run):
    run("teach", URL, *EXAMPLE, "--yes")
    text = run("examples", "export")
    run("examples", "undo", "club.example")
    return text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_works_after_its_event_has_gone(run, exported, encoding):
    assert "Ida Brandt" not in exported and len(exported) < 3000
    Path("shared.jsonl").write_text(exported + "\n", encoding=encoding, newline="\r\n")
    save(run, programme(SHOWS[1:]))
    run("examples", "import", "shared.jsonl")
    assert titles() == acts(SHOWS[1:]) and run("examples", "export") == exported


def test_an_example_is_shared_between_a_host_and_a_site_that_is_part_of_it(run, exported):
    task = ReadTask(
        body=programme(SHOWS),
        url=URL,
        fetched_at=datetime.now(UTC),
        options=Options(),
        site="club.example/on",
        wrappers=[],
    )
    with open_store("events.db") as store:
        store.write([read_for_store(task).record])
    Path("shared.jsonl").write_text(exported)
    run("examples", "import", "shared.jsonl")
    assert [example.site for example in examples()] == ["club.example/on"] and titles() == acts(SHOWS)
    assert run("examples", "export") == exported


def test_an_import_replaces_an_example_only_when_told_to(run, exported):
    Path("shared.jsonl").write_text(exported)
    run("teach", URL, "--none", "--yes")
    assert "--replace" in run("examples", "import", "shared.jsonl") and titles() == []
    run("examples", "import", "shared.jsonl", "--replace")
    assert titles() == acts(SHOWS)


FAULTS = [
    ("eventspider_example", 2, "upgrade eventspider"),
    ("example", [], "wrong form"),
    ("example/url", "file:///page.html", "example.url"),
    ("example/site", "club.example/on", "example.site"),
    ("example/author", "admin", "example.author"),
    ("example/events/0/title", 7, "example.events.title"),
    ("example/events/0/date", "soon", "wrong form"),
    ("wrapper/page", "https://hall.example/", "not the example's"),
    ("wrapper/place", "x" * 5000, "wrapper.place"),
    ("wrapper/confirmed", float("nan"), "wrapper.confirmed"),
    ("wrapper/template", "f" * 5000, "wrapper.template"),
    ("wrapper/loose", ["price"], "unknown field"),
    ("wrapper/rules", {"title": ["//h3"]}, "lack a field"),
    ("wrapper/rules/title/1", 10**9, "counts too far"),
    ("wrapper/pins/0/lead", "0", "wrapper.pins.lead"),
    *(("wrapper/rules/title/0", path, "XPath") for path in ("//p[", "count(//p)", "//p[nope()]", "//p[$x]", "//p/a:b")),
]


def test_a_faulty_file_is_refused_whole(run, exported):
    for path, value, message in FAULTS:
        values = json.loads(exported)
        *outer, last = (int(step) if step.isdigit() else step for step in path.split("/"))
        holder = values
        for step in outer:
            holder = holder[step]
        holder[last] = value
        Path("shared.jsonl").write_text(exported + json.dumps(values))
        printed = run("examples", "import", "shared.jsonl", status=1)
        assert "line 2" in printed and message in printed, path
    for data, message in [(b"", "no examples"), (b"\xff\xd8\xff", "not UTF-8"), (b"[" * 100_000, "not an example")]:
        Path("shared.jsonl").write_bytes(data)
        assert message in run("examples", "import", "shared.jsonl", status=1)
    assert examples() == []

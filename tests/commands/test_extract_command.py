import json
import os
import pty
import subprocess
import sys
import termios
from datetime import UTC, date, datetime

import pytest
from support.archives import archive
from support.feeds import feed
from support.site import event_page

import eventspider
from eventspider.cli import main
from eventspider.limits import MAX_PAGE_BYTES
from eventspider.storage import open_store

GALA = event_page("Gala für Zoë", date(2027, 7, 9))
CONCERTS = [(f"https://hall.example/e/{day}", event_page(f"Recital {day}", date(2027, 3, day))) for day in range(1, 29)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gala.html").write_text(GALA, encoding="utf-8")


@pytest.fixture
def extract(capsys):
    def run(*arguments, status=0):
        assert main(["extract", *arguments]) == status
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    return run


def test_a_file_gives_what_the_function_gives(extract):
    events, message = extract("gala.html", "--url", "hall.example/gala", "--fetched-at", "2026-12-25")
    expected = eventspider.extract(GALA, "https://hall.example/gala", datetime(2026, 12, 25, tzinfo=UTC))
    assert events == expected.to_dict()["events"]
    assert (events[0]["title"], message) == ("Gala für Zoë", "Found 1 event on 1 page.\n")


def test_events_from_a_folder_name_their_file(extract, tmp_path):
    (tmp_path / "copy.html").write_text(GALA, encoding="utf-8")
    events, _ = extract(".")
    assert [event["source_url"] for event in events] == [(tmp_path / n).as_uri() for n in ("copy.html", "gala.html")]
    assert events[0]["id"] != events[1]["id"]


def test_standard_input_and_utf8_output_whatever_the_locale():
    command = [sys.executable, "-m", "eventspider", "extract", "-"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, input=GALA.encode("utf-16"), capture_output=True, env=environment, check=True)
    assert json.loads(done.stdout.decode())["title"] == "Gala für Zoë"


def test_a_flag_goes_before_its_environment_variable(extract, monkeypatch):
    monkeypatch.setenv("EVENTSPIDER_TIMEZONE", "Europe/Berlin")
    assert extract("gala.html")[0][0]["start"] == "2027-07-09T19:30:00+02:00"
    assert extract("gala.html", "--timezone", "Asia/Tokyo")[0][0]["start"] == "2027-07-09T19:30:00+09:00"
    assert extract("gala.html", "--min-confidence", "1")[0] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.html"], "no such file or folder: gone.html"),
        (["--timezone", "Mars/Olympus"], "unknown time zone"),
        (["--date-order", "DDD"], "unknown date order"),
        (["--min-confidence", "80%"], "from 0 to 1"),
        (["--models", "nowhere"], "no folder of models"),
    ],
)
def test_bad_arguments_stop_it_before_any_work(extract, arguments, cause):
    events, message = extract("gala.html", *arguments, status=1)
    assert not events
    assert cause in message
    assert message.count("\n") == 1


def test_a_skipped_page_is_named_and_stops_nothing(extract, tmp_path):
    (tmp_path / "big.html").write_bytes(b" " * (MAX_PAGE_BYTES + 1))
    events, message = extract("big.html", "gala.html")
    assert len(events) == 1
    assert "skipped big.html: the page is larger than" in message
    extract("big.html", status=1)


def test_two_jobs_give_the_same_lines_in_the_same_order(extract, tmp_path):
    (tmp_path / "crawl.warc.gz").write_bytes(archive(CONCERTS))
    events, _ = extract("crawl.warc.gz")
    assert [event["source_url"] for event in events] == [url for url, _ in CONCERTS]
    assert extract("crawl.warc.gz", "--jobs", "2")[0] == events


def test_a_truncated_archive_is_stored_as_far_as_it_goes(extract, tmp_path):
    content = archive(CONCERTS[:5]) + archive(CONCERTS[5:6])[:400]
    (tmp_path / "crawl.warc.gz").write_bytes(content)
    events, message = extract("crawl.warc.gz", "gala.html", "--store", "events.db", status=1)
    assert (
        "crawl.warc.gz is cut short or damaged in record 11; the last page read was https://hall.example/e/5" in message
    )
    with open_store("events.db") as store:
        assert [event.id for event in store.events()] == [event["id"] for event in events]
    assert len(events) == 6


def test_a_stored_archive_teaches_wrappers_and_a_second_run_adds_nothing(extract, tmp_path):
    (tmp_path / "crawl.warc.gz").write_bytes(archive(CONCERTS))
    for _ in range(2):
        extract("crawl.warc.gz", "--store", "events.db")
    with open_store("events.db") as store:
        assert len(list(store.events())) == len(list(store.sightings())) == len(CONCERTS)
        assert all(page.wrapper for page in store.pages("hall.example"))


def test_a_terminal_shows_the_progress_through_an_archive(tmp_path):
    (tmp_path / "crawl.warc.gz").write_bytes(archive(CONCERTS))
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "eventspider", "extract", "crawl.warc.gz"]
    environment = os.environ | {"TQDM_MININTERVAL": "0", "TQDM_MINITERS": "1"}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment, check=True)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert "Reading: 100%" in shown
    assert len(done.stdout.splitlines()) == len(CONCERTS)


def test_feeds_are_read_from_files_and_archives_and_what_is_left_out_is_counted(extract, tmp_path):
    body = feed("SUMMARY:Frühlingsfest\nDTSTART:21270301", "SUMMARY:No day")
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved" / "hall.ics").write_bytes(body)
    served = ("https://hall.example/c", body.decode().encode("cp1252"), {"Content-Type": "text/plain; charset=cp1252"})
    (tmp_path / "saved" / "crawl.warc").write_bytes(archive([served]))
    events, errors = extract("saved")
    assert [event["title"] for event in events] == ["Frühlingsfest"] * 2
    assert "hall.ics: left out entries without a usable start (1)" in errors


def test_a_page_that_takes_too_long_is_skipped(extract, monkeypatch):
    monkeypatch.setenv("EVENTSPIDER_READ_TIMEOUT", "0.001")
    assert "skipped gala.html: reading it takes more than 0.001 seconds" in extract("gala.html", status=1)[1]


def test_an_archive_s_missing_pages_withdraw_their_events(extract, tmp_path):
    pages = [(f"https://hall.example/e/{day}", event_page(f"Recital {day}", date(2127, 3, day))) for day in range(1, 6)]
    moved = (pages[1][0], "", {"Location": "/"}, "301 Moved")
    for responses in (pages, [(pages[0][0], "", {}, "404 Not Found"), moved, *pages[2:]]):
        (tmp_path / "crawl.warc").write_bytes(archive(responses))
        extract("crawl.warc", "--store", "events.db")
    with open_store("events.db") as store:
        assert [event.title for event in store.events()] == ["Recital 3", "Recital 4", "Recital 5"]

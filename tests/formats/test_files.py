import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from eventspider.errors import EventspiderError
from eventspider.formats.files import replace_files

NAMES = ("events.ics", "events.json", "index.html")


def version(text):
    return {name: lambda file, name=name: file.write(f"{text} {name}\r\n") for name in NAMES}


def versions(folder):
    return {(folder / name).read_text().split()[0] for name in NAMES}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def site(tmp_path):
    replace_files(folder := tmp_path / "www" / "site", version("old"))
    return folder


def test_other_files_and_permissions_stay(site):
    (site / "CNAME").write_text("events.example")
    (site / "index.html").chmod(0o640)
    replace_files(site, version("new"))
    assert versions(site) == {"new"}
    assert (site / "CNAME").read_text() == "events.example"
    assert (site / "index.html").stat().st_mode & 0o777 == 0o640


def test_a_failure_while_writing_changes_nothing(site):
    def fill_the_disk(file):
        file.write("new")
        raise OSError("No space left on device")

    before = contents(site)
    with pytest.raises(OSError, match="No space"):
        replace_files(site, version("new") | {"index.html": fill_the_disk})
    assert contents(site) == before


@pytest.mark.parametrize("failing", NAMES)
@pytest.mark.parametrize("error", [PermissionError, KeyboardInterrupt])
def test_a_failure_while_moving_puts_the_old_files_back(site, monkeypatch, failing, error):
    def replace(path, target):
        if path.parts[-2:] == ("new", failing):
            raise error
        return os.replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(Path, "replace", replace)
        replace_files(site, {"added.ics": lambda file: None} | version("new"))
    assert versions(site) == {"old"} and not (site / "added.ics").exists()
    replace_files(site, version("next"))
    assert versions(site) == {"next"}


def test_a_killed_run_leaves_the_old_site_and_does_not_hinder_the_next(site):
    code = (
        "import os, pathlib, sys; from eventspider.formats.files import replace_files; "
        "files = {'events.ics': lambda file: file.write('new'), 'index.html': lambda _: os.kill(os.getpid(), 9)}; "
        "replace_files(pathlib.Path(sys.argv[1]), files)"
    )
    assert subprocess.run([sys.executable, "-c", code, site]).returncode == -signal.SIGKILL
    assert versions(site) == {"old"}
    replace_files(site, version("next"))
    assert versions(site) == {"next"}


def test_runs_at_the_same_time_take_turns(site):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: replace_files(site, version(number)), range(4)))
    assert len(versions(site)) == 1 and versions(site) != {"old"}


@pytest.mark.parametrize(
    "make",
    [lambda path: path.write_text("The town's home page"), Path.mkdir, lambda path: path.symlink_to("missing.html")],
    ids=["file", "folder", "link"],
)
def test_a_folder_with_its_own_index_is_left_alone(tmp_path, make):
    make(tmp_path / "index.html")
    before = contents(tmp_path)
    with pytest.raises(EventspiderError, match=r"index\.html was not written by"):
        replace_files(tmp_path, version("new"))
    assert contents(tmp_path) == before


def test_an_edited_file_is_left_alone(site):
    (site / "index.html").write_text("edited by hand")
    before = contents(site)
    with pytest.raises(EventspiderError, match="changed since"):
        replace_files(site, version("new"))
    assert contents(site) == before


def test_converted_line_ends_are_no_edit(site):
    (site / "events.ics").write_bytes(b"old events.ics\n")
    replace_files(site, version("new"))
    assert versions(site) == {"new"}


def test_a_link_to_the_folder_stays_a_link(site, tmp_path):
    (link := tmp_path / "link").symlink_to(site)
    replace_files(link, version("new"))
    assert link.is_symlink() and versions(site) == {"new"}


def test_a_file_is_no_folder(site):
    with pytest.raises(EventspiderError, match="is a file"):
        replace_files(site / "index.html", version("new"))
    assert versions(site) == {"old"}

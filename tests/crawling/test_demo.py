import runpy
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

from support.site import environment

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_demo_shows_each_event_of_the_sample_site_once_and_nothing_else(tmp_path):
    command = [sys.executable, str(EXAMPLES / "demo.py")]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stderr
    rows = done.stdout.split("\n\n")[1].splitlines()[1:]
    shows = runpy.run_path(str(EXAMPLES / "sample_site.py"))["SHOWS"]
    for show in shows:
        day = date.today() + timedelta(days=show.in_days)
        (row,) = [row for row in rows if show.title in row]
        assert f"{day.day} {day:%b}" in row and show.room in row
    assert sum("Life Drawing Class" in row for row in rows) == 3 == len(rows) - len(shows)
    assert list(tmp_path.iterdir()) == []

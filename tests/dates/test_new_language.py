"""A folder of vocabulary is all that a new language needs."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import eventspider

MADE_UP = """
common = ["blorp", "snee", "wug"]
range = ["unto"]
at = ["zat"]
hour = ["klonk"]
every = ["omni"]

[months]
3 = ["thawmoon"]

[weekdays]
2 = ["twoday"]

[days_ahead]
1 = ["nextsun"]

[roles]
deadline = ["lastcall"]
"""
READ = """
import json, sys
from datetime import UTC, datetime
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints

for html in json.load(sys.stdin):
    for mention in find_dates(Document(html, None, datetime(2026, 12, 25, tzinfo=UTC)), Hints()):
        print(*filter(None, (mention.day, mention.end_day, mention.time, mention.recurrence, mention.role)))
"""
PAGES = {
    "<html lang=qq><p>Twoday 9 Thawmoon zat 19 klonk": "2027-03-09 19:00:00",
    "<html lang=qq><p>Lastcall: 9 Thawmoon 2027": "2027-03-09 deadline",
    "<html lang=qq><p>Omni Twoday": "2026-12-29 FREQ=WEEKLY;BYDAY=TU",
    "<p>9 unto 13 Thawmoon 2027": "2027-03-09 2027-03-13",  # recognised by a month's name
    "<p>blorp snee wug<p>Nextsun zat 19 klonk": "2026-12-26 19:00:00",  # and by its common words
}


def test_a_new_folder_is_read(tmp_path):
    package = shutil.copytree(Path(eventspider.__file__).parent, tmp_path / "eventspider")
    folder = package / "text/vocabulary/qq"
    folder.mkdir()
    (folder / "dates.toml").write_text(MADE_UP)
    command = [sys.executable, "-c", READ]
    result = subprocess.run(command, cwd=tmp_path, input=json.dumps([*PAGES]), capture_output=True, text=True)
    assert result.stdout.splitlines() == [*PAGES.values()], result.stderr

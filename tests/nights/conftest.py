import json
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.site import Site, crawl_command

from eventspider.cli import main


class Keeper:
    """Somebody who runs the `eventspider` command in an empty folder, against sites on loopback."""

    def __init__(self, stack, capsys):
        self._stack, self._capsys = stack, capsys

    def serve(self, pages, **options):
        return self._stack.enter_context(Site(pages, **options))

    def crawl(self, *arguments, **env):
        done = crawl_command(Path.cwd(), *arguments, **env)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def run(self, *arguments):
        self._capsys.readouterr()
        assert main(list(arguments)) == 0
        return self._capsys.readouterr().out

    def save(self, html, url, *flags):
        Path("page.html").write_text(html, encoding="utf-8")
        self.run("extract", "page.html", "--url", url, "--store", "events.db", *flags)

    def events(self, *flags):
        return [json.loads(line) for line in self.run("events", "--format", "jsonl", *flags).splitlines()]

    def titles(self, *flags):
        return sorted(event["title"] for event in self.events(*flags))

    def days_of(self, title):
        return [event["start"][:10] for event in self.events() if event["title"] == title]

    def notes(self):
        return [json.loads(line)["note"] for line in self.run("sites", "--format", "jsonl").splitlines()]


@pytest.fixture
def keeper(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:
        yield Keeper(stack, capsys)

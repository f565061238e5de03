"""The product as a user installs it. Its dependencies are this environment's, which keeps the test quick."""

import json
import os
import subprocess
import sys

import pytest
from support.host_project import run_host_spider
from support.site import FAST, Site, environment
from support.venues import ACTS, venue

pytestmark = pytest.mark.skipif(
    not (os.environ.get("EVENTSPIDER_TEST_INSTALL") or os.environ.get("CI")), reason="set EVENTSPIDER_TEST_INSTALL=1"
)
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
WHERE = """
import importlib.resources, sys, eventspider.settings
eventspider.extract(open("page.html").read())
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("eventspider")), sep="\\n")
print(importlib.resources.files("eventspider.models"))
"""


def run(folder, *command, **env):
    done = subprocess.run(command, cwd=folder, env=environment(**env), capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    run(source, sys.executable, "-m", "pip", "wheel", *OFFLINE, "-w", "dist", ".")
    return str(next(source.glob("dist/*.whl")))


def git_url(source):
    run(source, "git", "init", "-q")
    run(source, "git", "add", ".")
    run(source, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Copy")
    return f"git+{source.as_uri()}"


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_commands_and_add_on_work_outside_the_checkout(tmp_path, source_copy, package):
    target, work = tmp_path / "installed", tmp_path / "work"
    work.mkdir()
    options = [*OFFLINE, "--no-compile", "--target", str(target)]
    run(work, sys.executable, "-m", "pip", "install", *options, package(source_copy))
    assert files_in(source_copy / "eventspider") <= files_in(target / "eventspider")
    assert files_in(source_copy / "models") == files_in(target / "eventspider/models")

    env, command, pages = {"PYTHONPATH": str(target)}, str(target / "bin/eventspider"), venue(ACTS[:2])
    (work / "page.html").write_text(pages["/e/0"])
    assert all(line.startswith(str(target)) for line in run(work, sys.executable, "-c", WHERE, **env).splitlines())
    assert ACTS[0] in run(work, command, "extract", "page.html", **env)
    with Site(pages) as site:
        run(work, command, "crawl", site.url, "-O", "a.jsonl", *(f"-s{name}={FAST[name]}" for name in FAST), **env)
        _, items = run_host_spider(site.url, work, **env)
    assert {json.loads(line)["title"] for line in (work / "a.jsonl").read_text().splitlines()} == set(ACTS[:2])
    assert {item["title"] for item in items if "title" in item} == set(ACTS[:2])

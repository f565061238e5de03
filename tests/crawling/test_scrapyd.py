import json
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from support.site import FAST, Site, environment, wait_until
from support.venues import ACTS, venue

from eventspider.storage import open_store

pytest.importorskip("scrapyd", reason="needs the deploy extra")
pytest.importorskip("scrapyd_client", reason="needs the deploy extra")


@pytest.fixture
def scrapyd(tmp_path, free_port):
    (tmp_path / "scrapyd.conf").write_text(
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {free_port}\npoll_interval = 0.2\nmax_proc = 1\n"
    )
    log = tmp_path / "scrapyd.log"
    command = [sys.executable, "-m", "scrapyd", "--pidfile="]
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=tmp_path, env=environment(), stdout=output, stderr=output)
    try:
        wait_until(lambda: "Site starting" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{free_port}/"
    finally:
        process.terminate()
        process.wait()


def call(url, form=None):
    with build_opener(ProxyHandler({})).open(url, form and urlencode(form, doseq=True).encode()) as response:
        return json.load(response)


def test_the_deployed_egg_crawls_into_the_store(tmp_path, source_copy, scrapyd):
    config, settings = source_copy / "scrapy.cfg", source_copy / "eventspider/settings.py"
    config.write_text(config.read_text().replace("http://localhost:6800/", scrapyd))
    settings.write_text(settings.read_text() + "\nimport eventspider.models as m\nUSER_AGENT = m.__file__\n")
    deploy = [sys.executable, "-c", "from scrapyd_client.deploy import main; main()"]
    done = subprocess.run(deploy, cwd=source_copy, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0 and '"spiders": 1' in done.stdout, done.stdout + done.stderr
    store = tmp_path / "deployed.db"
    with Site(venue(ACTS[:3])) as site:
        chosen = [f"{name}={value}" for name, value in (FAST | {"EVENTSPIDER_STORE": store}).items()]
        call(
            f"{scrapyd}schedule.json",
            {"project": "eventspider", "spider": "events", "url": site.url, "setting": chosen},
        )
        wait_until(lambda: call(f"{scrapyd}daemonstatus.json")["finished"])
    (log,) = [path.read_text() for path in tmp_path.glob("logs/**/*.log")]
    assert "Found 3 events" in log and "Traceback" not in log, log
    assert ".egg/eventspider/models" in site.headers[0]["User-Agent"]
    with open_store(str(store)) as opened:
        assert {event.title for event in opened.events()} == set(ACTS[:3])

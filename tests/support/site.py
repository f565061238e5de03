"""A website on loopback, and real crawls of it in a process of their own."""

import json
import os
import re
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from datetime import date, timedelta
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FAST = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False, "EVENTSPIDER_BROWSER": "none"}
_VALIDATORS = ("ETag", "Last-Modified")
_TRAVEL = "import datetime, time_machine; time_machine.travel(datetime.timedelta(days={})).start()"


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    delay: float = 0


def redirect(url):
    return Reply(status=302, headers={"Location": url})


class Site:
    """`with Site({"/": "<html>…"}) as site`. A page is text, bytes, a `Reply`, or a function from the path to one.

    `pages` may be changed between crawls. `fallback(path)` answers for other paths; None means 404.
    """

    def __init__(self, pages=None, fallback=None, host="127.0.0.1", tls=None):
        self.pages = dict(pages or {})
        self.fallback = fallback
        self.requests = []  # paths, in order of arrival
        self.not_modified = []  # those that were answered with 304
        self.times = []
        self.headers = []
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        self.host = f"{host}:{self._server.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def reply(self, path):
        page = self.pages.get(path, self.fallback)
        page = page(path) if callable(page) else page
        if page is None:
            return Reply("Not found", 404)
        return page if isinstance(page, Reply) else Reply(page)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError | ssl.SSLError):  # crawlers do hang up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.requests.append(self.path)
        site.times.append(time.monotonic())
        site.headers.append(self.headers)
        reply = site.reply(self.path)
        asked = (self.headers["If-None-Match"], self.headers["If-Modified-Since"])
        if any(value and value == reply.headers.get(name) for name, value in zip(_VALIDATORS, asked, strict=True)):
            reply = Reply(status=304, headers=reply.headers)
            site.not_modified.append(self.path)
        time.sleep(reply.delay)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def in_days(days):
    return date.today() + timedelta(days=days)


def page(title, body="", head=""):
    """A page with the furniture of a real one, whose own links lead nowhere."""
    menu = links(*((f"#{name.lower()}", name) for name in ("Home", "Visit", "Hire", "Support")))
    return (
        f'<!doctype html><html lang="en-GB"><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>'
        f"<body><header><nav>{menu}</nav></header><main><h1>{escape(title)}</h1>{body}</main>"
        "<footer><p>A registered charity, run by volunteers. All rights reserved.</p></footer></body></html>"
    )


def links(*hrefs):
    """A list of links, each a URL or a (URL, text) pair."""
    pairs = [(href, "Open") if isinstance(href, str) else href for href in hrefs]
    return "<ul>" + "".join(f'<li><a href="{escape(url)}">{escape(text)}</a></li>' for url, text in pairs) + "</ul>"


def _markup(title, day, venue, url=None):
    event = {"@context": "https://schema.org", "@type": "Event", "name": title, "startDate": f"{day}T19:30"}
    event |= {"location": {"@type": "Place", "name": venue}} if venue else {}
    event |= {"url": url} if url else {}
    return f'<script type="application/ld+json">{json.dumps(event)}</script>'


def _when_and_where(day, venue):
    when = f'<p class="date">{day:%A} {day.day} {day:%B %Y}, 7:30pm</p>'
    return when + (f'<p class="venue">{escape(venue)}</p>' if venue else "")


def event_page(title, day=None, venue="Corn Exchange", extra=""):
    """One event at 19:30, as JSON-LD and as visible text."""
    day = day or in_days(30)
    return page(title, _when_and_where(day, venue) + extra, _markup(title, day, venue))


def list_page(events, venue="Corn Exchange", extra=""):
    """Events given as (title, day, URL or None), as JSON-LD and as visible rows."""
    rows = head = ""
    for title, day, url in events:
        heading = f'<a href="{escape(url)}">{escape(title)}</a>' if url else escape(title)
        rows += f'<li class="event"><h2 class="title">{heading}</h2>{_when_and_where(day, venue)}</li>'
        head += _markup(title, day, venue, url)
    return page("What's on", f'<ul class="events">{rows}</ul>{extra}', head)


@dataclass
class Crawl:
    returncode: int
    log: str
    events: list

    @property
    def titles(self):
        return {event["title"] for event in self.events}

    @property
    def stats(self):
        """The whole-number stats that Scrapy logs at the end."""
        return {name: int(value) for name, value in re.findall(r"^[{ ]'([^']+)': (\d+)[,}]", self.log, re.M)}


class RunningCrawl:
    """`scrapy crawl events` in `folder`, where the store is events.db. `arguments` become `-a` options."""

    def __init__(self, url, folder, settings=None, output=None, days_ahead=0, **arguments):
        handle, log = tempfile.mkstemp(".log", dir=folder)
        self._log = Path(log)
        self._feed = self._log.with_suffix(".jsonl")
        command = [sys.executable, "-m", "scrapy", "crawl", "events", "-O", str(self._feed)]
        command += ["-O", str(output)] if output else []
        for name, value in ({"url": url} if url else {}).items() | arguments.items():
            command += ["-a", f"{name}={value}"]
        for name, value in (FAST | (settings or {})).items():
            command += ["-s", f"{name}={value}"]
        env = environment(SCRAPY_SETTINGS_MODULE="eventspider.settings")
        if days_ahead:  # for the reading processes too
            clock = Path(tempfile.mkdtemp(dir=folder))
            (clock / "sitecustomize.py").write_text(_TRAVEL.format(days_ahead))
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(clock), env.get("PYTHONPATH")]))
        self.process = subprocess.Popen(command, cwd=folder, env=env, stdout=handle, stderr=handle)
        os.close(handle)

    def wait(self, timeout=180):
        try:
            self.process.wait(timeout)
        finally:
            self.process.kill()
        lines = self._feed.read_text("utf-8").splitlines(keepends=True) if self._feed.exists() else []
        events = [json.loads(line) for line in lines if line.endswith("\n")]
        return Crawl(self.process.returncode, self._log.read_text("utf-8"), events)


def crawl(url, folder, settings=None, output=None, **arguments):
    """Run a crawl to its end, without delays or a browser, and insist that it succeeds."""
    result = RunningCrawl(url, folder, settings, output, **arguments).wait()
    assert result.returncode == 0 and "Traceback" not in result.log, result.log
    return result


def crawl_command(folder, *arguments, **env):
    """`eventspider crawl` in `folder`, without delays or a browser, as a finished process."""
    fast = [part for name, value in FAST.items() for part in ("-s", f"{name}={value}")]
    command = [sys.executable, "-m", "eventspider", "crawl", *fast, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment(**env), capture_output=True, text=True, timeout=180)


def environment(**extra):
    """This process's environment, without proxies and the user's own eventspider settings."""
    unwanted = re.compile(r"EVENTSPIDER_(?!SPOOL_DIR)|SCRAPY_|.*_proxy$", re.I)
    return {name: value for name, value in os.environ.items() if not unwanted.match(name)} | extra


def wait_until(condition, timeout=90):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)

"""Pages a second and peak memory in a crawl on loopback, beside Scrapy spiders that only follow the links.

    python benchmarks/crawl.py ../shared/corpus/dev-events.jsonl.xz [--pages 2000] [--rounds 3] [--long 20000] [--etags]

The pages are the corpus's, without schema.org markup, dealt in order into sites of 100 pages and repeated as often as
needed. Every link is pointed at a page of the same site, and frames are removed. A second process serves them from
memory. All spiders run with eventspider's project settings, without delays or a browser:

- plain: yields a request for each distinct link on a page, and leaves repeats to Scrapy. The target is set against it.
- lean: remembers the links it has seen, so it builds each request once. It is about the fastest that Scrapy gets.
- eventspider: ranks links, extracts, stores in SQLite, learns wrappers and consolidates. It may give up on some links.

eventspider crawls the same unchanged sites into one store on three nights, with its clock put forward a day each time.
The second night is the first with the wrappers that the first has learned. The server answers every request with the
whole page, unless `--etags` lets it say "not modified". The plain spider never asks that.

CPU time and peak memory are summed over a crawl's processes. Wall time runs from the spider's opening to its close, so
it too includes loading the models and the last consolidation. Each round runs all the crawls, with a new store. The
figures at the end are medians of the rounds.
"""

from __future__ import annotations

import argparse
import asyncio
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from math import inf
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

SITE_PAGES = 100
NIGHTS = [f"eventspider, night {number}" for number in (1, 2, 3)]
HEADING = "| spider | pages | unchanged | sightings | pages a second | CPU ms a page | peak MB |\n" + "| --- " * 7 + "|"
SETTINGS = {
    "DOWNLOAD_DELAY": "0",
    "AUTOTHROTTLE_ENABLED": "0",
    "CONCURRENT_REQUESTS": "16",
    "CONCURRENT_REQUESTS_PER_DOMAIN": "16",
    "EVENTSPIDER_BROWSER": "none",
}
_ON_NIGHT = (
    "import datetime, os, time_machine\n"
    "time_machine.travel(datetime.timedelta(days=int(os.environ['NIGHT']))).start()\n"
)
"""A `sitecustomize` module, so that the reading processes have the same clock. All crawls load it, as it costs time."""
_HREF = re.compile(r"""\bhref\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.I)
_LEADS_OUT = re.compile(r"<(?:i?frame|base|link)\b[^>]*>|<meta\b[^>]*refresh[^>]*>", re.I)


class Run(NamedTuple):
    pages: int
    unchanged: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    events: int
    store_bytes: int

    @property
    def rate(self) -> float:
        return self.pages / self.seconds

    @property
    def cpu_a_page(self) -> float:
        return self.cpu_seconds / self.pages


def relinked(html: str, number: int) -> bytes:
    """The page with its links turned inwards, and one more so that the whole site is connected."""
    html = _HREF.sub(
        lambda href: f'href="/events/{zlib.crc32(href[1].encode()) % SITE_PAGES}"', _LEADS_OUT.sub("", html)
    )
    return f'{html}<a href="/events/{(number + 1) % SITE_PAGES}"></a>'.encode(errors="replace")


async def _serve(corpus: str, largest: float, sites: int, etags: bool, pipe: Connection) -> None:
    from eventspider.training.data.records import read_records, strip_markup

    pages = [relinked(strip_markup(record["html"]), at) for at, record in enumerate(read_records([corpus]))]
    pages = [page for page in pages if len(page) <= 1000 * largest]

    async def answer(site: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while line := await reader.readline():
            if line.startswith(b"GET"):
                match = re.match(rb"GET /events/(\d+) ", line)
                status = 200 if match else 404
            elif line.lower().startswith(b"if-none-match"):
                status = 304
            elif line == b"\r\n":
                body = pages[(site * SITE_PAGES + int(match[1])) % len(pages)] if match and status == 200 else b""
                head = f"HTTP/1.1 {status} -\r\nContent-Type: text/html; charset=utf-8\r\n"
                head += 'ETag: "1"\r\n' if etags else ""
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    servers = [
        await asyncio.start_server(lambda *streams, site=site: answer(site, *streams), "127.0.0.1", 0)
        for site in range(sites)
    ]
    pipe.send(([server.sockets[0].getsockname()[1] for server in servers], sum(map(len, pages)) / len(pages)))
    await asyncio.Event().wait()


def serve(corpus: str, largest: float, sites: int, etags: bool, pipe: Connection) -> None:
    asyncio.run(_serve(corpus, largest, sites, etags, pipe))


def follow_links(kind: str, sites: str) -> None:
    import scrapy
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings

    seen: set[tuple[str, str]] = set()

    class Follower(scrapy.Spider):
        name = kind

        async def start(self) -> AsyncIterator[Any]:
            for url in Path(sites).read_text().split():
                yield scrapy.Request(url)

        def parse(self, response: Any) -> Iterator[Any]:
            host = response.url.split("/")[2]
            for href in set(response.xpath("//a/@href").getall()):
                if (host, href) not in seen:
                    yield response.follow(href)
                if kind == "lean":
                    seen.add((host, href))

    settings = Settings()
    settings.setmodule("eventspider.settings")
    settings.setdict(SETTINGS, "cmdline")
    del settings["ADDONS"]["eventspider.Addon"]
    process = AsyncCrawlerProcess(settings)
    process.crawl(Follower)
    process.start()


def watch_memory(pid: int, peaks: dict[str, int]) -> None:
    """Keep each of the crawl's processes' peak memory, in kilobytes, until it ends. Needs Linux."""
    while Path(f"/proc/{pid}").exists():
        time.sleep(0.2)
        with suppress(OSError, TypeError):  # a thread or process has just ended
            children = [
                child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
            ]
            for process in (str(pid), *children):
                peaks[process] = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])


def measure(kind: str, ports: list[int], folder: str, night: int = 0) -> Run:
    if kind == "eventspider":
        command = ["-m", "scrapy", "crawl", "events", "-a", "sites=sites.txt", "-s", "EVENTSPIDER_STORE=events.db"]
        command += [f"-s{name}={value}" for name, value in SETTINGS.items()]
    else:
        command = [str(Path(__file__).resolve()), "sites.txt", "--follow", kind]
    env = os.environ | {"SCRAPY_SETTINGS_MODULE": "eventspider.settings", "no_proxy": "*"}
    Path(folder, "sitecustomize.py").write_text(_ON_NIGHT)
    env |= {"NIGHT": str(night), "PYTHONPATH": os.pathsep.join(filter(None, [folder, env.get("PYTHONPATH")]))}
    Path(folder, "sites.txt").write_text("".join(f"http://127.0.0.1:{port}/events/0\n" for port in ports))
    with subprocess.Popen([sys.executable, *command], cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as crawl:
        peaks: dict[str, int] = {}
        threading.Thread(target=watch_memory, args=(crawl.pid, peaks), daemon=True).start()
        log = crawl.stderr.read()
        _, status, usage = os.wait4(crawl.pid, 0)
    if status or "Traceback" in log:
        sys.exit(f"The {kind} crawl failed:\n{log[max(log.find('Traceback'), 0) :][:4000]}")
    stats = dict(re.findall(r"^[{ ]'([^']+)': ([\d.]+)[,}]", log, re.M))
    return Run(
        pages=sum(int(stats.get(f"downloader/response_status_count/{status}", 0)) for status in (200, 304)),
        unchanged=int(stats.get("eventspider/pages/unchanged", 0)),
        seconds=float(stats["elapsed_time_seconds"]),
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        megabytes=sum(peaks.values()) * 1024 / 1e6,
        events=int(stats.get("item_scraped_count", 0)),
        store_bytes=sum(path.stat().st_size for path in Path(folder).glob("events.db*")),
    )


def show(name: str, run: Run) -> Run:
    counts = f"{run.pages:,} | {run.unchanged:,} | {run.events:,}"
    print(f"| {name} | {counts} | {run.rate:.1f} | {1000 * run.cpu_a_page:.1f} | {run.megabytes:.0f} |", flush=True)
    return run


def run_round(ports: list[int]) -> dict[str, Run]:
    with tempfile.TemporaryDirectory() as folder:
        runs = {kind: show(kind, measure(kind, ports, folder)) for kind in ("plain", "lean")}
        return runs | {name: show(name, measure("eventspider", ports, folder, at)) for at, name in enumerate(NIGHTS)}


def compare(rounds: list[dict[str, Run]]) -> None:
    print(f"\nMedians of {len(rounds)} rounds:\n\n{HEADING}")
    runs = {name: show(name, Run(*map(median, zip(*(one[name] for one in rounds), strict=True)))) for name in rounds[0]}
    plain, (first, *later) = runs["plain"], (runs[name] for name in NIGHTS)
    print(f"\nThe store takes {first.store_bytes / first.pages / 1000:.1f} KB a page.")
    for name, run in [("plain spider's (must 0.5, goal 0.8)", plain), ("lean spider's", runs["lean"])]:
        by_wall, by_cpu = first.rate / run.rate, run.cpu_a_page / first.cpu_a_page
        print(f"First night's pages a second: {by_wall:.2f} in wall time, {by_cpu:.2f} in CPU time, of the {name}.")
    for name, run in zip(("Second", "Third"), later, strict=True):
        share = (run.cpu_a_page - plain.cpu_a_page) / (first.cpu_a_page - plain.cpu_a_page)
        print(f"{name} night's CPU a page beyond the plain spider's: {share:.1%} of the first's (must 15%, goal 5%).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", help="a file of labelled pages")
    parser.add_argument("--pages", type=int, default=2_000, help="the size of the crawls that are compared")
    parser.add_argument("--rounds", type=int, default=3, help="how often to run them")
    parser.add_argument("--long", type=int, default=20_000, help="the size of a further crawl, for memory; 0 for none")
    parser.add_argument("--largest", type=float, default=inf, metavar="KB", help="leave out larger pages")
    parser.add_argument("--etags", action="store_true", help="let the server answer conditional requests")
    parser.add_argument("--follow", choices=("plain", "lean"), help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.follow:
        follow_links(args.follow, args.corpus)
        return
    ours, theirs = multiprocessing.Pipe()
    sites = max(args.pages, args.long) // SITE_PAGES
    serving = (args.corpus, args.largest, sites, args.etags, theirs)
    multiprocessing.Process(target=serve, args=serving, daemon=True).start()
    theirs.close()
    ports, mean_bytes = ours.recv()
    print(f"Pages average {mean_bytes / 1000:.0f} KB.\n")
    print(HEADING)
    rounds = [run_round(ports[: args.pages // SITE_PAGES]) for _ in range(args.rounds)]
    if args.long:
        with tempfile.TemporaryDirectory() as folder:
            show(NIGHTS[0], measure("eventspider", ports[: args.long // SITE_PAGES], folder))
    compare(rounds)


if __name__ == "__main__":
    main()

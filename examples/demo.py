"""Crawl a site and show its events: `python examples/demo.py [URL]`.

Without a URL it serves the sample site on loopback and crawls that. The events go to a temporary store.
"""

import signal
import subprocess
import sys
import tempfile
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import sample_site

PAGES = sample_site.pages(date.today())
CONTENT_TYPES = {".ics": "text/calendar", ".txt": "text/plain"}
REAL_SITE_PAGES = 100


class SampleHandler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = PAGES.get(self.path, "Not found").encode()
        self.send_response(200 if self.path in PAGES else 404)
        self.send_header("Content-Type", f"{CONTENT_TYPES.get(Path(self.path).suffix, 'text/html')}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def crawl_and_show(url: str, *settings: str) -> int:
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C ends the crawl, and what it found is still shown
    eventspider = [sys.executable, "-m", "eventspider"]
    with tempfile.TemporaryDirectory() as folder:
        store = ["--store", str(Path(folder, "events.db"))]
        status = subprocess.call([*eventspider, "crawl", url, *store, *(f"-s{setting}" for setting in settings)])
        if status == 0:
            print(flush=True)
            status = subprocess.call([*eventspider, "events", *store])
            print("\nTo keep a site's events, run `eventspider crawl URL`, then `eventspider events`.")
    return status


def main() -> int:
    if url := "".join(sys.argv[1:2]):
        print(f"Crawling up to {REAL_SITE_PAGES} pages of {url}, politely. Ctrl-C stops early.", flush=True)
        return crawl_and_show(url, f"EVENTSPIDER_MAX_PAGES={REAL_SITE_PAGES}")
    with ThreadingHTTPServer(("127.0.0.1", 0), SampleHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        print(f"Crawling the sample site at {url}", flush=True)
        return crawl_and_show(url, "DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=0", "EVENTSPIDER_BROWSER=none")


if __name__ == "__main__":
    sys.exit(main())

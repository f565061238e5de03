"""Somebody else's spider, with the add-on switched on."""

import json
import subprocess
import sys

from support.site import environment

SPIDER = """
import scrapy

class Headings(scrapy.Spider):
    name = "headings"
    custom_settings = {"ADDONS": {"eventspider.Addon": 500}, "TELNETCONSOLE_ENABLED": False,
                       "REMOTE_CONTROL_ENABLED": False, "COOKIES_ENABLED": False}

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"heading": response.css("h1::text").get()}
        yield from response.follow_all(css="a", callback=self.parse)
"""


def run_host_spider(url, folder, settings=None, spider=SPIDER, **env):
    """The finished process and the items."""
    (folder / "headings.py").write_text(spider)
    command = [sys.executable, "-m", "scrapy", "runspider", "headings.py", "-a", f"url={url}", "-O", "items.jsonl"]
    command += [f"-s{name}={value}" for name, value in (settings or {}).items()]
    done = subprocess.run(command, cwd=folder, env=environment(**env), capture_output=True, text=True, timeout=180)
    feed = folder / "items.jsonl"
    return done, [json.loads(line) for line in feed.read_text().splitlines()] if feed.exists() else []

"""What the store is given when a host project's components change, delay or drop events."""

import json

import pytest
from support.host_project import SPIDER, run_host_spider
from support.site import Site, page
from support.venues import ACTS, venue

HOST = f"""
import asyncio, json, os, dataclasses
from scrapy.exceptions import DropItem
from eventspider import Event
from eventspider.storage import Writer

def write(self, batch, write=Writer.write):
    for record in batch:
        with open("written.jsonl", "a") as log:
            print(json.dumps([record.complete, sorted(event.title for event in record.events)]), file=log)
    write(self, batch)
Writer.write = write

def is_first(item):
    return isinstance(item, Event) and item.title == {ACTS[0]!r}

class Withholding:
    async def process_spider_output(self, response, result):
        async for item in result:
            if not is_first(item):
                yield item

class Dropping:
    def process_item(self, item):
        if is_first(item):
            raise DropItem("unwanted")
        return item

class SlowlyRenaming:
    async def process_item(self, item):
        if not is_first(item):
            return item
        await asyncio.sleep(2.5)
        return dataclasses.replace(item, title="Renamed")

{SPIDER}
    def parse(self, response):
        yield scrapy.Request(response.urljoin("/blank"), self.wait_for_the_store)

    async def wait_for_the_store(self, response):
        for _ in range(200):
            if os.path.exists("written.jsonl") and {ACTS[1]!r} in open("written.jsonl").read():
                yield {{"stored": "during the crawl"}}
                return
            await asyncio.sleep(0.1)
"""


@pytest.mark.parametrize(
    ("setting", "component", "is_complete", "extra_titles"),
    [
        ("SPIDER_MIDDLEWARES", {"headings.Withholding": 10}, False, []),
        ("ITEM_PIPELINES", {"headings.Dropping": 100}, True, []),
        ("ITEM_PIPELINES", {"headings.Dropping": 900}, True, [ACTS[0]]),
        ("ITEM_PIPELINES", {"headings.SlowlyRenaming": 100}, True, ["Renamed"]),
    ],
)
def test_a_page_is_written_at_once_with_what_was_let_through(tmp_path, setting, component, is_complete, extra_titles):
    settings = {setting: json.dumps(component)}
    with Site({"/": venue(ACTS[:3])["/whats-on"], "/blank": page("Blank")}) as site:
        done, items = run_host_spider(site.url, tmp_path, settings, HOST, EVENTSPIDER_STORE="kept.db")
    assert "Traceback" not in done.stderr, done.stderr
    assert {"stored": "during the crawl"} in items
    written = [json.loads(line) for line in (tmp_path / "written.jsonl").read_text().splitlines()]
    assert [record for record in written if record[1]] == [[is_complete, sorted([*ACTS[1:3], *extra_titles])]]

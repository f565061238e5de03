"""A crawl with only the two pipelines, for tests to disturb: `python paced_crawl.py FIRST LAST [SETTING=VALUE...]`.

It reads one made-up page for each number, and stops half-way until a line arrives on standard input.
"""

import json
import sys

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import DropItem
from scrapy.utils.asyncio import run_in_thread
from support.sightings import page, show

from eventspider.items import Event
from eventspider.signals import page_read


class HostPipeline:
    def process_item(self, item):
        if isinstance(item, Event) and item.title == "Unwanted":
            raise DropItem("unwanted")
        return item


class Paced(Spider):
    name = "paced"

    async def start(self):
        numbers = range(int(sys.argv[1]), int(sys.argv[2]))
        for number in numbers:
            if number == numbers[len(numbers) // 2]:
                await run_in_thread(sys.stdin.readline)
            record = page(f"https://hall.example/{number}", show("Unwanted"), show(f"Talk {number}"), show())
            self.crawler.signals.send_catch_log(page_read, record=record)
            for event in record.events:
                yield event
        yield {"title": "not an event"}
        yield show("The spider's own", source_url="https://hall.example/own")


if __name__ == "__main__":
    pipelines = {
        HostPipeline: 100,
        "eventspider.pipelines.StorePipeline": 800,
        "eventspider.pipelines.ConsolidationPipeline": 810,
    }
    quiet = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess(
        {"ITEM_PIPELINES": pipelines, **quiet, **dict(pair.split("=", 1) for pair in sys.argv[3:])}
    )
    crawler = process.create_crawler(Paced)
    process.crawl(crawler)
    process.start()
    print(json.dumps(crawler.stats.get_stats(), default=str))

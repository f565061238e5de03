"""The Scrapy add-on."""

from __future__ import annotations

from scrapy.settings import BaseSettings

from eventspider.crawling.config import complete_settings
from eventspider.middlewares import EventsMiddleware, ReadingMiddleware
from eventspider.pipelines import ConsolidationPipeline, StorePipeline


class Addon:
    """`ADDONS = {"eventspider.Addon": 500}` makes every spider also yield the events on its pages."""

    def update_settings(self, settings: BaseSettings) -> None:
        """Raises `EventspiderError` for an unknown `EVENTSPIDER_` setting or a bad value."""
        complete_settings(settings)
        add = settings.setdefault_in_component_priority_dict
        add("DOWNLOADER_MIDDLEWARES", ReadingMiddleware, 530)  # after retries, redirects and decompression
        add("SPIDER_MIDDLEWARES", EventsMiddleware, 40)  # after the middlewares that expect the spider's own output
        if settings.get("EVENTSPIDER_STORE"):
            add("ITEM_PIPELINES", StorePipeline, 800)
            add("ITEM_PIPELINES", ConsolidationPipeline, 810)

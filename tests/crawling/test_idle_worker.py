"""A worker whose requests are all taken by others."""

from unittest.mock import Mock

import pytest
from scrapy.exceptions import DontCloseSpider

from eventspider.crawling.frontier.dispatcher import CrawlProgress, Dispatcher
from eventspider.spiders.events import EventsSpider


def test_it_stays_until_it_has_sent_all_its_links():
    site = Mock(take=Mock(side_effect=["/a", "/b", "/c", None]))
    progress, sent = CrawlProgress({"hall.example": site}, ["hall.example"]), []
    spider = Mock(_progress=progress, _dispatcher=Dispatcher(progress, 1, sent.append))
    spider._dispatcher.start_waiting_sites()
    for _ in range(2):
        with pytest.raises(DontCloseSpider):
            EventsSpider._idle(spider)
    EventsSpider._idle(spider)
    assert sent == ["/a", "/b", "/c"]

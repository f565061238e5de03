"""The parts of the Scrapy shell that choose, fetch and account for pages."""

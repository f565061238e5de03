"""Scrapy signals between eventspider's components."""

page_read = object()
"""A page was read. Sent with `record`, a `PageRecord`, before its events are yielded as items."""

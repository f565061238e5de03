"""Scrapy signals between eventspider's components."""

page_read = object()
"""A page was read. Sent with `record`, a `PageRecord`, before its events are yielded as items."""

wrappers_learned = object()
"""A site's wrappers were learned anew and stored. Sent with `learned`, an `induction.Learned`."""

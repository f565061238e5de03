"""Scrapy signals between eventspider's components."""

page_read = object()
"""A page was read. Sent with `record`, a `PageRecord`, before its events are yielded as items."""

page_gone = object()
"""A URL answered 404 or 410, or redirected elsewhere. Sent with `record`, a `PageRecord`."""

wrappers_learned = object()
"""A site's wrappers were learned anew and stored. Sent with `learned`, an `induction.Learned`."""

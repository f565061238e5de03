"""Scrapy signals between eventspider's components."""

page_read = object()
"""A page was read. Sent before its events are yielded, with `record`, a `PageRecord`, and the `request` for it."""

page_gone = object()
"""A URL answered 404 or 410, or redirected elsewhere; or a source is empty. Sent with `record`, a `PageRecord`."""

wrappers_learned = object()
"""A site's wrappers were learned anew and stored. Sent with `learned`, a `Learned`."""

"""Sparing a crawl the pages that have not changed since an earlier one read them."""

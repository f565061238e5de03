"""The data behind pages: finding it, paging through it, and remembering it for the next crawl."""

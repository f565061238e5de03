"""One crawl by several workers, through Redis. Needs the `redis` extra."""

"""Politeness and safety: the downloader middlewares and the download handler of the events spider."""

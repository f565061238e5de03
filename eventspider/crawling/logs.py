"""Keeping passwords, and the characters that steer a terminal, out of a crawl's log."""

from __future__ import annotations

import logging

from eventspider.terminal import harmless


def clean_logs() -> None:
    """Filter all that reaches the root logger's handlers, as Scrapy's own messages quote URLs and pages too."""
    for handler in logging.getLogger().handlers:
        handler.addFilter(_clean)


def _clean(record: logging.LogRecord) -> bool:
    record.msg, record.args = harmless(record.getMessage()), None
    if record.exc_info:
        record.exc_text = harmless(logging.Formatter().formatException(record.exc_info))
    return True

"""The Scrapy project's settings: polite and safe on sites that nobody has looked at."""

import os

from eventspider.limits import MAX_PAGE_BYTES

BOT_NAME = "eventspider"
SPIDER_MODULES = ["eventspider.spiders"]
COMMANDS_MODULE = "eventspider.crawling.commands"
ADDONS = {"eventspider.Addon": 500}
EVENTSPIDER_STORE = os.environ.get("EVENTSPIDER_STORE") or "events.db"

USER_AGENT = "eventspider/0.1 (a crawler of public event listings)"
ROBOTSTXT_USER_AGENT = "eventspider"
ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS = 64
CONCURRENT_REQUESTS_PER_DOMAIN = 2
DOWNLOAD_DELAY = 0.5
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1.0
AUTOTHROTTLE_MAX_DELAY = 30.0

RESPONSE_MAX_ACTIVE_SIZE = 100_000_000  # pages stay in memory while their sources are fetched
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
DNS_TIMEOUT = 20
REDIRECT_MAX_TIMES = 8
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
METAREFRESH_MAXDELAY = 15  # a page that waits longer is meant to be read
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}
COOKIES_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# A language preference would get translated pages, or redirects to them.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,text/calendar,application/xml;q=0.9,*/*;q=0.8"}
# The spider ranks links itself, and hands them over in the order it wants.
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"
SCHEDULER_DISK_QUEUE = "scrapy.squeues.PickleFifoDiskQueue"

LOG_LEVEL = "INFO"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {
    "csv": "eventspider.exporters.CsvExporter",
    "html": "eventspider.exporters.HtmlExporter",
    "ics": "eventspider.exporters.IcsExporter",
    **dict.fromkeys(("jl", "jsonl", "jsonlines"), "eventspider.exporters.JsonLinesExporter"),
}
FEED_STORAGES = dict.fromkeys(("", "file"), "eventspider.crawling.output.ReplacingFileStorage")

"""The calendars that robots.txt keeps a crawl from, and that the user could subscribe to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from urllib.parse import unquote

from eventspider.crawling.frontier.link import Link
from eventspider.crawling.frontier.ranking import word_score
from eventspider.crawling.frontier.urls import group_shape, looks_like_feed
from eventspider.crawling.report import Report
from eventspider.text.urls import plain_url, site_of

_ANY_FEED = "ICS"
_MAX_FEEDS_OF_A_SHAPE = 3
"""More are those of single events."""
_MAX_REPORTED = 20


class ForbiddenCalendars:
    """Of one site."""

    def __init__(self, host: str) -> None:
        self._host = host
        self._feeds: dict[str, str] = {}
        """By URL, the name of its platform."""
        self._frame = ""

    def add_feed(self, url: str, name: str = _ANY_FEED) -> None:
        self._feeds.setdefault(url, name)

    def add_link(self, link: Link) -> None:
        if link.role == "feed" or (link.role == "start" and looks_like_feed(link.url)):
            self.add_feed(link.url)
        elif link.role == "embed" and word_score(link.url.lower()) > 0:
            self._frame = link.url

    def write_to(self, report: Report, subscribed: Collection[str]) -> None:
        """`subscribed` are plain URLs. A feed on the site itself only repeats its pages, if those gave events."""
        known = set(map(unquote, subscribed))
        shapes = Counter(map(group_shape, self._feeds))
        for url, name in self._feeds.items():
            is_single = name == _ANY_FEED and shapes[group_shape(url)] > _MAX_FEEDS_OF_A_SHAPE
            is_repeat = site_of(url) == self._host and report.events
            is_wanted = not is_single and not is_repeat and unquote(plain_url(url)) not in known
            if is_wanted and len(report.calendars) < _MAX_REPORTED:
                report.calendars[f"webcal://{url.partition('://')[2]}"] = name
        hosts_with_feeds = {*map(site_of, self._feeds), *(site_of(f"//{url}") for url in subscribed)}
        if site_of(self._frame) not in hosts_with_feeds:
            report.forbidden_frame = self._frame

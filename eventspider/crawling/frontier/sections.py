"""Which pages are whose, where several sites share a host."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from eventspider.crawling.sources.platforms import shared_hosts
from eventspider.crawling.starts import StartUrl
from eventspider.text.urls import plain_url, site_of


@dataclass(frozen=True)
class Section:
    """One site's part of its host. Start URLs are given as `plain_url` has them."""

    own: tuple[str, ...]
    others: tuple[str, ...] = ()
    """The start URLs of the host's other sites."""
    is_first: bool = True
    """Whether it comes first among them."""
    is_shared: bool = False
    """Whether the host also has pages that are none of the site's."""

    def holds(self, url: str) -> bool:
        """Whether the nearest start URL above the page is one of its own."""
        return _longest_above(url, self.own) > _longest_above(url, self.others)

    def is_foreign(self, url: str) -> bool:
        """Whether the nearest start URL above the page is another site's."""
        return bool(self.others) and _longest_above(url, self.others) > _longest_above(url, self.own)


def sections_of(starts: Iterable[StartUrl]) -> dict[str, Section]:
    """By site."""
    hosts: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for start in starts:
        hosts[site_of(f"//{start.site}")][start.site].append(plain_url(start.url))
    sections = {}
    for host, sites in hosts.items():
        is_shared = len(sites) > 1 or host in shared_hosts()
        for number, (site, own) in enumerate(sites.items()):
            others = (url for other, urls in sites.items() if other != site for url in urls)
            sections[site] = Section(tuple(own), tuple(others), is_first=number == 0, is_shared=is_shared)
    return sections


def _longest_above(url: str, starts: tuple[str, ...]) -> int:
    page = plain_url(url)
    above = (start for start in starts if page.startswith(start) and page[len(start) :][:1] in ("", "/", "?", "&"))
    return max(map(len, above), default=0)

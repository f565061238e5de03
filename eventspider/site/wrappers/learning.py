"""Learning a site's wrappers from its stored pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from eventspider.records import Json, PageRecord
from eventspider.site.wrappers.induce.induction import VotingPage, induce_wrappers, supports, would_read
from eventspider.site.wrappers.induce.votes import PageVotes
from eventspider.site.wrappers.wrapper import Wrapper, in_use
from eventspider.text.urls import has_shape, url_shape


class WrapperStore(Protocol):
    """The part of a store that learning needs."""

    def pages(self, site: str) -> Iterator[PageRecord]: ...
    def wrappers(self, site: str) -> dict[str, Json]: ...
    def put_wrapper(self, site: str, wrapper_id: str, wrapper: Json) -> None: ...
    def drop_wrapper(self, site: str, wrapper_id: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Learned:
    site: str
    wrappers: list[Json]
    reread: list[str]
    """The URLs of pages that the models missed or got wrong, or that a wrapper read after a redesign."""


def learn_wrappers(store: WrapperStore, sites: Iterable[str]) -> list[Learned]:
    """Bring the sites' stored wrappers up to date with their pages' votes."""
    return [_learn(store, site) for site in sites]


def _learn(store: WrapperStore, site: str) -> Learned:
    stored = store.wrappers(site)
    dropped = [values for values in stored.values() if "dropped" in values]
    records = list(store.pages(site))
    voters = [page for record in records if (page := _voting_page(record)) and not _is_void(page, dropped)]
    active = {wrapper.id: wrapper for wrapper in in_use(list(stored.values()))}
    induced = {wrapper.id: wrapper for wrapper in induce_wrappers(site, voters, active)}
    for wrapper in induced.values():
        if wrapper != active.get(wrapper.id):
            store.put_wrapper(site, wrapper.id, wrapper.to_json())
    retired = [wrapper for wrapper in active.values() if wrapper.id not in induced]
    for wrapper in retired:
        store.drop_wrapper(site, wrapper.id)
    wrapped = {record.url for record in records if record.wrapper}
    reread = [page.url for page in voters if page.url not in wrapped and _disagrees(page, induced.values())]
    reread += [url for wrapper in retired for url in _read_unchecked(wrapper, records, voters)]
    return Learned(site, [wrapper.to_json() for wrapper in induced.values()], reread)


def _voting_page(record: PageRecord) -> VotingPage | None:
    if not record.votes or not record.template:
        return None
    return VotingPage(record.url, url_shape(record.url), int(record.template, 16), PageVotes.from_json(record.votes))


def _is_void(page: VotingPage, dropped: list[Json]) -> bool:
    """Votes from before a user dropped a wrapper would only bring it back."""
    return any(page.votes.at <= old["dropped"] and has_shape(page.shape, tuple(old["urls"])) for old in dropped)


def _disagrees(page: VotingPage, wrappers: Iterable[Wrapper]) -> bool:
    fitting = [wrapper for wrapper in wrappers if would_read(wrapper, page)]
    return bool(fitting) and not any(_reads_alike(page, wrapper) for wrapper in fitting)


def _reads_alike(page: VotingPage, wrapper: Wrapper) -> bool:
    votes = page.votes
    shared = (name for name in ("time", "venue") if name in wrapper.rules and name in votes.rules)
    return (
        supports(page, wrapper) and not votes.missed_rows and all(votes.supports(n, wrapper.rules[n]) for n in shared)
    )


def _read_unchecked(wrapper: Wrapper, records: list[PageRecord], voters: list[VotingPage]) -> list[str]:
    """The pages that a wrapper has read since a page last bore it out. The store keeps whole seconds."""
    confirmed = int(max((page.votes.at for page in voters if supports(page, wrapper)), default=0))
    return [
        record.url for record in records if record.wrapper == wrapper.id and record.fetched_at.timestamp() >= confirmed
    ]

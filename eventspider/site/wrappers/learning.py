"""Learning a site's wrappers from its stored pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from eventspider.records import Json, PageRecord
from eventspider.site.wrappers.ballot import Ballot
from eventspider.site.wrappers.election import Voter, backs, elect, would_read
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
    voters = [voter for record in records if (voter := _voter(record)) and not _is_void(voter, dropped)]
    sitting = {wrapper.id: wrapper for wrapper in in_use(list(stored.values()))}
    elected = {wrapper.id: wrapper for wrapper in elect(site, voters, sitting)}
    for wrapper in elected.values():
        if wrapper != sitting.get(wrapper.id):
            store.put_wrapper(site, wrapper.id, wrapper.to_json())
    retired = [wrapper for wrapper in sitting.values() if wrapper.id not in elected]
    for wrapper in retired:
        store.drop_wrapper(site, wrapper.id)
    wrapped = {record.url for record in records if record.wrapper}
    reread = [voter.url for voter in voters if voter.url not in wrapped and _is_outvoted(voter, elected.values())]
    reread += [url for wrapper in retired for url in _read_unchecked(wrapper, records, voters)]
    return Learned(site, [wrapper.to_json() for wrapper in elected.values()], reread)


def _voter(record: PageRecord) -> Voter | None:
    if not record.votes or not record.template:
        return None
    return Voter(record.url, url_shape(record.url), int(record.template, 16), Ballot.from_json(record.votes))


def _is_void(voter: Voter, dropped: list[Json]) -> bool:
    """Votes from before a user dropped a wrapper would only bring it back."""
    return any(voter.ballot.at <= old["dropped"] and has_shape(voter.shape, tuple(old["urls"])) for old in dropped)


def _is_outvoted(voter: Voter, wrappers: Iterable[Wrapper]) -> bool:
    fitting = [wrapper for wrapper in wrappers if would_read(wrapper, voter)]
    return bool(fitting) and not any(_reads_alike(voter, wrapper) for wrapper in fitting)


def _reads_alike(voter: Voter, wrapper: Wrapper) -> bool:
    ballot = voter.ballot
    shared = (name for name in ("time", "venue") if name in wrapper.rules and name in ballot.rules)
    return backs(voter, wrapper) and not ballot.missed_rows and all(ballot.backs(n, wrapper.rules[n]) for n in shared)


def _read_unchecked(wrapper: Wrapper, records: list[PageRecord], voters: list[Voter]) -> list[str]:
    """The pages that a wrapper has read since a page last bore it out. The store keeps whole seconds."""
    confirmed = int(max((voter.ballot.at for voter in voters if backs(voter, wrapper)), default=0))
    return [
        record.url for record in records if record.wrapper == wrapper.id and record.fetched_at.timestamp() >= confirmed
    ]

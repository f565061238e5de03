"""Learning a site's wrappers from its stored pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from eventspider.records import Json, PageRecord
from eventspider.site.wrappers.induce.induction import (
    VotingPage,
    induce_wrappers,
    reads_alike,
    refined,
    supports,
    would_read,
)
from eventspider.site.wrappers.induce.votes import PageVotes
from eventspider.site.wrappers.retirement import StoredPage, WrapperPages
from eventspider.site.wrappers.wrapper import SHARED_VOTES, Wrapper, in_use
from eventspider.text.urls import has_shape, url_shape

MOST_LISTS = 100
"""A site has at most this many wrappers for lists, as each of its pages is matched against them all."""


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
    """All that are in use, the taught ones too."""
    reread: list[str]
    """The URLs of pages that the models missed or got wrong, or that a wrapper read after a redesign."""


def learn_wrappers(store: WrapperStore, sites: Iterable[str]) -> list[Learned]:
    """Bring the sites' stored wrappers up to date with their pages' votes. Taught ones are left as they are."""
    return [_learn(store, site) for site in sites]


def _learn(store: WrapperStore, site: str) -> Learned:
    stored = store.wrappers(site)
    dropped = [values for values in stored.values() if "dropped" in values]
    wrappers = in_use(stored.values())
    before = {wrapper.id: wrapper for wrapper in wrappers if not wrapper.author}
    pages = [StoredPage(record, _voter(record, before, dropped)) for record in store.pages(site)]
    voters = [page.voter for page in pages if page.voter]
    active = [wrapper for wrapper in before.values() if not _is_void(wrapper.confirmed, wrapper.urls, dropped)]
    histories = {wrapper.id: WrapperPages(wrapper, pages) for wrapper in active}
    retired = {wrapper_id for wrapper_id, history in histories.items() if history.is_retired()}
    active = [wrapper for wrapper in active if wrapper.id not in retired]

    details = [refined(wrapper, voters) for wrapper in active if wrapper.kind == "single"]
    notes = {key: values for key, values in stored.items() if "retired" in values}
    notes |= {key: stored[key] | {"retired": max((page.votes.at for page in voters), default=0)} for key in retired}
    induced = induce_wrappers(site, voters, details)
    notes = {one.id: notes[one.id] for one in induced if one.id in notes and one.confirmed <= notes[one.id]["retired"]}
    details += [wrapper for wrapper in induced if wrapper.id not in notes]
    lists = _list_wrappers(site, voters, [wrapper for wrapper in active if wrapper.kind == "multi"])
    after = {wrapper.id: WrapperPages(wrapper, pages).remembered() for wrapper in details + lists}
    _save(store, site, stored, notes | {key: wrapper.to_json() for key, wrapper in after.items()})

    unwrapped = [page.voter for page in pages if page.voter and not page.record.wrapper]
    reread = [page.url for page in unwrapped if _disagrees(page, details)]
    reread += [url for wrapper_id in retired for url in histories[wrapper_id].misread()]
    taught = [wrapper for wrapper in wrappers if wrapper.author]
    return Learned(site, [wrapper.to_json() for wrapper in (*taught, *after.values())], reread)


def _save(store: WrapperStore, site: str, stored: dict[str, Json], learned: dict[str, Json]) -> None:
    """A retired wrapper is among the `learned`, as a note, for as long as old votes would bring it back."""
    for wrapper_id, values in learned.items():
        if values != stored.get(wrapper_id):
            store.put_wrapper(site, wrapper_id, values)
    for wrapper_id, values in stored.items():
        if wrapper_id not in learned and "dropped" not in values and not values.get("author"):
            store.drop_wrapper(site, wrapper_id)


def _voter(record: PageRecord, learned: dict[str, Wrapper], dropped: list[Json]) -> VotingPage | None:
    """A page keeps its votes while wrappers read it. They count only while they are for that wrapper's rules."""
    if not record.votes or not record.template:
        return None
    page = VotingPage(record.url, url_shape(record.url), int(record.template, 16), PageVotes.from_json(record.votes))
    if record.wrapper:
        wrapper = learned.get(record.wrapper)
        if wrapper is None or not (wrapper.kind == page.votes.kind == "multi" or supports(page, wrapper)):
            return None
    return None if _is_void(page.votes.at, page.shape, dropped) else page


def _is_void(at: float, shape: tuple[str, ...], dropped: list[Json]) -> bool:
    """Votes from before a user dropped a wrapper would only bring it back."""
    return any(at <= old["dropped"] and has_shape(shape, tuple(old["urls"])) for old in dropped)


def _list_wrappers(site: str, voters: list[VotingPage], active: list[Wrapper]) -> list[Wrapper]:
    """Each good list has its own, unless a shared one reads it alike. A list that was read anew renews its own."""
    wrappers = {wrapper.id: wrapper for wrapper in active}
    proposed = [
        (page, replace(Wrapper.from_json(page.votes.proposal), site=site))
        for page in sorted(voters, key=lambda page: (len(page.url), page.url))
        if page.votes.proposal
    ]
    for page, wrapper in proposed:
        if old := wrappers.get(wrapper.id):
            if wrapper.id in page.votes.misfits and wrapper.confirmed >= old.confirmed:
                wrappers[wrapper.id] = replace(wrapper, pages=old.pages, votes=old.votes, voters=old.voters)
        elif len(wrappers) < MOST_LISTS and not any(_shares(other, page, wrapper) for other in wrappers.values()):
            wrappers[wrapper.id] = _counted(wrapper, proposed)
    return [_counted(wrapper, proposed) for wrapper in wrappers.values()]


def _counted(wrapper: Wrapper, proposed: list[tuple[VotingPage, Wrapper]]) -> Wrapper:
    """With the votes of the lists of its URL shape and template."""
    shared = replace(wrapper, votes=SHARED_VOTES)
    others = [other for page, other in proposed if shared.covers(page.shape, page.fingerprint)]
    votes = sum((other.rules, other.place) == (wrapper.rules, wrapper.place) for other in others)
    return replace(wrapper, votes=max(votes, wrapper.votes), voters=max(len(others), wrapper.voters))


def _shares(wrapper: Wrapper, page: VotingPage, own: Wrapper) -> bool:
    """Whether the wrapper would read the page as the page's `own` does, without a doubt and without the models."""
    if not (wrapper.baseline and own.baseline and would_read(wrapper, page)):
        return False
    return (
        (wrapper.rules, wrapper.place) == (own.rules, own.place)
        and own.baseline.spare_dates <= wrapper.baseline.spare_dates
        and set(own.usual) <= set(wrapper.usual)
    )


def _disagrees(page: VotingPage, wrappers: list[Wrapper]) -> bool:
    fitting = [wrapper for wrapper in wrappers if wrapper.is_proven and would_read(wrapper, page)]
    return bool(fitting) and not any(reads_alike(page, wrapper) for wrapper in fitting)

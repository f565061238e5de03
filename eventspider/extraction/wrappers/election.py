"""From a site's ballots to its wrappers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

from eventspider.extraction.wrappers.ballot import Ballot
from eventspider.extraction.wrappers.rules import Rule
from eventspider.extraction.wrappers.template import ANY, has_shape, similarity
from eventspider.extraction.wrappers.wrapper import FIELDS, Wrapper, key_fields

FEWEST_VOTES = 3
MOST_VOTERS = 60
"""Of a larger cluster, the newest pages vote."""
REDESIGN_PAGES = 4
"""This many pages in a row against all earlier ones are a redesign."""
SAME_TEMPLATE = 0.6
DATE_MAJORITY = 0.75
"""A wrong date does the most harm, so half the pages are not enough for it."""
EVENT_SHARE = 0.7
"""How many of the pages that a wrapper would read must be event pages."""


@dataclass(frozen=True, slots=True, eq=False)
class Voter:
    url: str
    shape: tuple[str, ...]
    fingerprint: int
    ballot: Ballot


def elect(site: str, voters: list[Voter], sitting: Collection[str] = ()) -> list[Wrapper]:
    """The wrappers that the votes bear out. `sitting` are the ids of those in use, whose own pages seldom vote."""
    voters = sorted(voters, key=lambda voter: (-voter.ballot.at, voter.url))
    found: dict[str, Wrapper] = {}
    for kind in ("single", "multi"):
        for urls, group in _by_url([voter for voter in voters if voter.ballot.kind == kind]):
            for cluster in _by_template(group):
                cluster = _since_redesign(cluster[:MOST_VOTERS])
                wrapper = _nominate(Wrapper(site=site, kind=kind, urls=urls, rules={}), cluster)
                if wrapper and (wrapper := _confirm(wrapper, cluster, voters, wrapper.id in sitting)):
                    found.setdefault(wrapper.id, wrapper)
    return list(found.values())


def backs(voter: Voter, wrapper: Wrapper) -> bool:
    ballot = voter.ballot
    return ballot.kind == wrapper.kind and all(
        ballot.backs(name, wrapper.rules[name]) for name in key_fields(ballot.kind)
    )


def would_read(wrapper: Wrapper, voter: Voter) -> bool:
    return wrapper.covers(voter.shape, voter.fingerprint) and wrapper.id not in voter.ballot.misfits


def _by_url(voters: list[Voter]) -> Iterator[tuple[tuple[str, ...], list[Voter]]]:
    """Pages of one URL shape. Rare shapes of one depth are pooled, as where each event has a folder."""
    shapes: dict[tuple[str, ...], list[Voter]] = {}
    for voter in voters:
        shapes.setdefault(voter.shape, []).append(voter)
    yield from ((shape, group) for shape, group in shapes.items() if len(group) >= FEWEST_VOTES)
    pools: dict[tuple[int, str], list[Voter]] = {}
    for voter in voters:
        if len(shapes[voter.shape]) < FEWEST_VOTES and len(voter.shape) > 2:
            pools.setdefault((len(voter.shape), voter.shape[0]), []).append(voter)
    for pool in pools.values():
        columns = zip(*(voter.shape for voter in pool), strict=True)
        yield tuple(column[0] if len(set(column)) == 1 else ANY for column in columns), pool


def _by_template(voters: list[Voter]) -> list[list[Voter]]:
    clusters: list[list[Voter]] = []
    for voter in voters:
        like = (c for c in clusters[:MOST_VOTERS] if similarity(c[0].fingerprint, voter.fingerprint) >= SAME_TEMPLATE)
        if cluster := next(like, None):
            cluster.append(voter)
        else:
            clusters.append([voter])
    return [cluster for cluster in clusters if len(cluster) >= FEWEST_VOTES]


def _since_redesign(cluster: list[Voter]) -> list[Voter]:
    """The newest pages alone, if they back none of the rules that most pages before them chose for some field."""
    for name in FIELDS[1:]:
        newer: set[Rule] = set()
        older = Counter(rule for voter in cluster for rule in voter.ballot.rules.get(name, ()))
        for count, voter in enumerate(cluster[:-FEWEST_VOTES], 1):
            newer.update(voter.ballot.rules.get(name, ()))
            older.subtract(voter.ballot.rules.get(name, ()))
            if count >= REDESIGN_PAGES and voter.ballot.at > cluster[count].ballot.at:
                chosen = {rule for rule, votes in older.items() if votes >= DATE_MAJORITY * (len(cluster) - count)}
                if chosen and chosen.isdisjoint(newer):
                    return cluster[:count]
    return cluster


def _nominate(blank: Wrapper, cluster: list[Voter]) -> Wrapper | None:
    """The rule with the most votes for each field. None if it would lose a time or place that most pages give."""
    rules: dict[str, Rule] = {}
    backers = cluster
    for name in key_fields(blank.kind):
        if (rule := _winner(backers, name)) is None:
            return None
        rules[name] = rule
        backers = [voter for voter in backers if voter.ballot.backs(name, rule)]
    for name in FIELDS:
        if name not in rules and (rule := _winner(backers, name)):
            giving = [voter for voter in backers if name in voter.ballot.rules]
            if 2 * sum(voter.ballot.backs(name, rule) for voter in giving) >= max(len(giving), FEWEST_VOTES):
                rules[name] = rule
    for names in (("time",), ("venue", "address")):
        giving = [voter for voter in backers if not voter.ballot.rules.keys().isdisjoint(names)]
        if rules.keys().isdisjoint(names) and 2 * len(giving) >= len(backers):
            return None
    required = [name for name in ("time", "venue", "address") if all(name in voter.ballot.rules for voter in backers)]
    return replace(
        blank,
        rules=rules,
        template=reduce(and_, (voter.fingerprint for voter in backers)),
        required=tuple(name for name in required if name in rules),
        votes=len(backers),
    )


def _winner(voters: list[Voter], name: str) -> Rule | None:
    """Between equals, the one that the pages put first."""
    votes: Counter[Rule] = Counter()
    places: Counter[Rule] = Counter()
    for voter in voters:
        for place, rule in enumerate(voter.ballot.rules.get(name, ())):
            votes[rule] += 1
            places[rule] += place
    return min(votes, key=lambda rule: (-votes[rule], places[rule], rule), default=None)


def _confirm(wrapper: Wrapper, cluster: list[Voter], site: list[Voter], sitting: bool) -> Wrapper | None:
    """The wrapper with its confidence, if the pages that it would read bear it out."""
    fitting = [voter for voter in cluster if would_read(wrapper, voter)]
    dated = sum(voter.ballot.backs("date", wrapper.rules["date"]) for voter in fitting)
    others = [voter for voter in site if voter.ballot.kind != wrapper.kind and would_read(wrapper, voter)]
    same_kind = sum(voter.ballot.kind == wrapper.kind and would_read(wrapper, voter) for voter in site)
    if (
        wrapper.votes < FEWEST_VOTES
        or 2 * wrapper.votes < len(fitting if sitting else cluster)
        or dated < DATE_MAJORITY * len(fitting)
        or same_kind < EVENT_SHARE * (same_kind + len(others))
        or _is_abandoned(wrapper, site)
    ):
        return None
    voters = max(len(fitting), wrapper.votes)
    return replace(wrapper, voters=voters, confidence=round(0.6 + 0.35 * wrapper.votes / (voters + 1), 2))


def _is_abandoned(wrapper: Wrapper, site: list[Voter]) -> bool:
    """Whether the latest event pages at its URLs all have another template."""
    latest = [voter for voter in site if voter.ballot.kind == wrapper.kind and has_shape(voter.shape, wrapper.urls)]
    latest = latest[:REDESIGN_PAGES]
    return len(latest) == REDESIGN_PAGES and all(
        similarity(wrapper.template, voter.fingerprint & wrapper.template) < SAME_TEMPLATE for voter in latest
    )

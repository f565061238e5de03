"""From a site's ballots to its wrappers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from statistics import fmean

from eventspider.site.wrappers.ballot import POSTED, Ballot
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.template import similarity
from eventspider.site.wrappers.wrapper import FIELDS, Wrapper, key_fields
from eventspider.text.urls import ANY, has_shape

FEWEST_VOTES = 3
MOST_VOTERS = 60
"""Of a larger cluster, the newest pages vote."""
REDESIGN_PAGES = 4
"""This many pages in a row against all earlier ones are a redesign."""
SAME_TEMPLATE = 0.6
DATE_MAJORITY = 0.75
"""A wrong date does the most harm, so half the pages are not enough for it."""
POSTED_VETO = 2
"""A date rule is refused if it gives this many pages the day they were posted, and not their event's."""
MOST_LOST = 0.1
"""If more of the pages have a time or place for which there is no rule, the models are asked on every page."""
LEAST_CONFIDENCE = 0.45
"""The models' mean confidence on the pages that back a wrapper."""
MOST_DOUBT_REMOVED = 0.5
"""The share of the models' doubt that many unanimous pages remove. The rest is for errors common to them all."""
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
            unserved = [voter for voter in group if not any(_serves(other, voter) for other in found.values())]
            for cluster in _by_template(group if unserved else []):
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


def _serves(wrapper: Wrapper, voter: Voter) -> bool:
    return would_read(wrapper, voter) and backs(voter, wrapper)


def _by_url(voters: list[Voter]) -> Iterator[tuple[tuple[str, ...], list[Voter]]]:
    """Pages that differ in one folder's name, as where each event has a folder; then pages of one shape."""
    by_folder: dict[tuple[str, ...], list[Voter]] = defaultdict(list)
    by_shape: dict[tuple[str, ...], list[Voter]] = defaultdict(list)
    for voter in voters:
        shape = voter.shape
        by_shape[shape].append(voter)
        for index in range(1, len(shape)):
            if shape[index] != ANY and not shape[index].startswith("?"):
                by_folder[(*shape[:index], ANY, *shape[index + 1 :])].append(voter)
    yield from (item for item in by_folder.items() if len({voter.shape for voter in item[1]}) >= FEWEST_VOTES)
    yield from by_shape.items()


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
    """The rule with the most votes for each field."""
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
            if sum(voter.ballot.backs(name, rule) for voter in giving) >= max(len(giving) / 2, 2):
                rules[name] = rule
    ballots = [voter.ballot for voter in backers]
    extras = ("time", "venue", "address")
    always = [name for name in extras if name in rules and all(ballot.backs(name, rules[name]) for ballot in ballots)]
    lost = Counter(name for ballot in ballots for name in extras if _loses(ballot, name, rules))
    return replace(
        blank,
        rules=rules,
        template=reduce(and_, (voter.fingerprint for voter in backers)),
        required=tuple(always) if blank.kind == "single" else (),
        loose=tuple(name for name in extras if lost[name] > (0 if name in rules else MOST_LOST * len(ballots))),
        votes=len(ballots),
        confirmed=ballots[0].at,
    )


def _loses(ballot: Ballot, name: str, rules: dict[str, Rule]) -> bool:
    """Whether the page has a value that the rules do not give. An address counts only where there is no venue."""
    if name not in ballot.rules or (name == "address" and "venue" in ballot.rules):
        return False
    return name not in rules or not ballot.backs(name, rules[name])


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
    backing = [voter.ballot for voter in cluster if backs(voter, wrapper)]
    certainty = fmean(ballot.confidence for ballot in backing)
    dated = sum(voter.ballot.backs("date", wrapper.rules["date"]) for voter in fitting)
    others = [voter for voter in site if voter.ballot.kind != wrapper.kind and would_read(wrapper, voter)]
    same_kind = sum(voter.ballot.kind == wrapper.kind and would_read(wrapper, voter) for voter in site)
    if (
        len({ballot.starts for ballot in backing}) < max(FEWEST_VOTES, len(backing) / 3)
        or certainty < LEAST_CONFIDENCE
        or 2 * wrapper.votes < len(fitting if sitting else cluster)
        or dated < DATE_MAJORITY * len(fitting)
        or sum(voter.ballot.backs(POSTED, wrapper.rules["date"]) for voter in fitting) >= POSTED_VETO
        or same_kind < EVENT_SHARE * (same_kind + len(others))
        or _is_abandoned(wrapper, site)
    ):
        return None
    voters = max(len(fitting), wrapper.votes)
    doubt = (1 - certainty) * (1 - MOST_DOUBT_REMOVED * wrapper.votes / (voters + FEWEST_VOTES))
    return replace(wrapper, voters=voters, confidence=round(1 - doubt, 2))


def _is_abandoned(wrapper: Wrapper, site: list[Voter]) -> bool:
    """Whether the latest event pages at its URLs all have another template."""
    latest = [voter for voter in site if voter.ballot.kind == wrapper.kind and has_shape(voter.shape, wrapper.urls)]
    latest = latest[:REDESIGN_PAGES]
    return len(latest) == REDESIGN_PAGES and all(
        similarity(wrapper.template, voter.fingerprint & wrapper.template) < SAME_TEMPLATE for voter in latest
    )

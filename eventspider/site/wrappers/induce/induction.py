"""From a site's votes to its wrappers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from statistics import fmean

from eventspider.page.template import similarity
from eventspider.site.wrappers.induce.votes import POSTED, PageVotes
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import FIELDS, Wrapper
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
"""The models' mean confidence on the pages that support a wrapper."""
MOST_DOUBT_REMOVED = 0.5
"""The share of the models' doubt that many unanimous pages remove. The rest is for errors common to them all."""
EVENT_SHARE = 0.7
"""How many of the pages that a wrapper would read must be event pages."""


@dataclass(frozen=True, slots=True, eq=False)
class VotingPage:
    url: str
    shape: tuple[str, ...]
    fingerprint: int
    votes: PageVotes


def induce_wrappers(site: str, voters: list[VotingPage], active: Collection[str] = ()) -> list[Wrapper]:
    """The wrappers that the votes bear out. `active` are the ids of those in use, whose own pages seldom vote."""
    voters = sorted(voters, key=lambda page: (-page.votes.at, page.url))
    found: dict[str, Wrapper] = {}
    for kind in ("single",):
        for urls, group in _by_url([page for page in voters if page.votes.kind == kind]):
            unserved = [page for page in group if not any(_serves(other, page) for other in found.values())]
            for cluster in _by_template(group if unserved else []):
                cluster = _since_redesign(cluster[:MOST_VOTERS])
                wrapper = _choose_rules(Wrapper(site=site, kind=kind, urls=urls, rules={}), cluster)
                if wrapper and (wrapper := _validated(wrapper, cluster, voters, wrapper.id in active)):
                    found.setdefault(wrapper.id, wrapper)
    return list(found.values())


def supports(page: VotingPage, wrapper: Wrapper) -> bool:
    votes = page.votes
    return votes.kind == wrapper.kind and all(votes.supports(name, wrapper.rules[name]) for name in ("title", "date"))


def would_read(wrapper: Wrapper, page: VotingPage) -> bool:
    return wrapper.covers(page.shape, page.fingerprint) and wrapper.id not in page.votes.misfits


def _serves(wrapper: Wrapper, page: VotingPage) -> bool:
    return would_read(wrapper, page) and supports(page, wrapper)


def _by_url(voters: list[VotingPage]) -> Iterator[tuple[tuple[str, ...], list[VotingPage]]]:
    """Pages that differ in one folder's name, as where each event has a folder; then pages of one shape."""
    by_folder: dict[tuple[str, ...], list[VotingPage]] = defaultdict(list)
    by_shape: dict[tuple[str, ...], list[VotingPage]] = defaultdict(list)
    for page in voters:
        shape = page.shape
        by_shape[shape].append(page)
        for index in range(1, len(shape)):
            if shape[index] != ANY and not shape[index].startswith("?"):
                by_folder[(*shape[:index], ANY, *shape[index + 1 :])].append(page)
    yield from (item for item in by_folder.items() if len({page.shape for page in item[1]}) >= FEWEST_VOTES)
    yield from by_shape.items()


def _by_template(voters: list[VotingPage]) -> list[list[VotingPage]]:
    clusters: list[list[VotingPage]] = []
    for page in voters:
        like = (c for c in clusters[:MOST_VOTERS] if similarity(c[0].fingerprint, page.fingerprint) >= SAME_TEMPLATE)
        if cluster := next(like, None):
            cluster.append(page)
        else:
            clusters.append([page])
    return [cluster for cluster in clusters if len(cluster) >= FEWEST_VOTES]


def _since_redesign(cluster: list[VotingPage]) -> list[VotingPage]:
    """The newest pages alone, if they support none of the rules that most pages before them chose for some field."""
    for name in FIELDS[1:]:
        newer: set[Rule] = set()
        older = Counter(rule for page in cluster for rule in page.votes.rules.get(name, ()))
        for count, page in enumerate(cluster[:-FEWEST_VOTES], 1):
            newer.update(page.votes.rules.get(name, ()))
            older.subtract(page.votes.rules.get(name, ()))
            if count >= REDESIGN_PAGES and page.votes.at > cluster[count].votes.at:
                chosen = {rule for rule, votes in older.items() if votes >= DATE_MAJORITY * (len(cluster) - count)}
                if chosen and chosen.isdisjoint(newer):
                    return cluster[:count]
    return cluster


def _choose_rules(blank: Wrapper, cluster: list[VotingPage]) -> Wrapper | None:
    """The rule with the most votes for each field."""
    rules: dict[str, Rule] = {}
    supporters = cluster
    for name in ("title", "date"):
        if (rule := _most_voted(supporters, name)) is None:
            return None
        rules[name] = rule
        supporters = [page for page in supporters if page.votes.supports(name, rule)]
    for name in FIELDS:
        if name not in rules and (rule := _most_voted(supporters, name)):
            giving = [page for page in supporters if name in page.votes.rules]
            if sum(page.votes.supports(name, rule) for page in giving) >= max(len(giving) / 2, 2):
                rules[name] = rule
    all_votes = [page.votes for page in supporters]
    extras = ("time", "venue", "address")
    always = [
        name for name in extras if name in rules and all(votes.supports(name, rules[name]) for votes in all_votes)
    ]
    lost = Counter(name for votes in all_votes for name in extras if _loses(votes, name, rules))
    return replace(
        blank,
        rules=rules,
        template=reduce(and_, (page.fingerprint for page in supporters)),
        required=tuple(always) if blank.kind == "single" else (),
        loose=tuple(name for name in extras if lost[name] > (0 if name in rules else MOST_LOST * len(all_votes))),
        votes=len(all_votes),
        confirmed=all_votes[0].at,
    )


def _loses(votes: PageVotes, name: str, rules: dict[str, Rule]) -> bool:
    """Whether the page has a value that the rules do not give. An address counts only where there is no venue."""
    if name not in votes.rules or (name == "address" and "venue" in votes.rules):
        return False
    return name not in rules or not votes.supports(name, rules[name])


def _most_voted(voters: list[VotingPage], name: str) -> Rule | None:
    """Between equals, the one that the pages put first."""
    votes: Counter[Rule] = Counter()
    places: Counter[Rule] = Counter()
    for page in voters:
        for place, rule in enumerate(page.votes.rules.get(name, ())):
            votes[rule] += 1
            places[rule] += place
    return min(votes, key=lambda rule: (-votes[rule], places[rule], rule), default=None)


def _validated(wrapper: Wrapper, cluster: list[VotingPage], site: list[VotingPage], is_active: bool) -> Wrapper | None:
    """The wrapper with its confidence, if the pages that it would read bear it out."""
    fitting = [page for page in cluster if would_read(wrapper, page)]
    supporting = [page.votes for page in cluster if supports(page, wrapper)]
    certainty = fmean(votes.confidence for votes in supporting)
    has_varied_dates = len({votes.starts for votes in supporting}) >= max(FEWEST_VOTES, len(supporting) / 3)
    has_majority = 2 * wrapper.votes >= len(fitting if is_active else cluster)
    if not (has_varied_dates and has_majority and certainty >= LEAST_CONFIDENCE):
        return None
    if not _has_sound_date(wrapper, fitting) or not _reads_own_kind(wrapper, site) or _is_abandoned(wrapper, site):
        return None
    voters = max(len(fitting), wrapper.votes)
    doubt = (1 - certainty) * (1 - MOST_DOUBT_REMOVED * wrapper.votes / (voters + FEWEST_VOTES))
    return replace(wrapper, voters=voters, confidence=round(1 - doubt, 2))


def _has_sound_date(wrapper: Wrapper, fitting: list[VotingPage]) -> bool:
    rule = wrapper.rules["date"]
    event_days = sum(page.votes.supports("date", rule) for page in fitting)
    posting_days = sum(page.votes.supports(POSTED, rule) for page in fitting)
    return event_days >= DATE_MAJORITY * len(fitting) and posting_days < POSTED_VETO


def _reads_own_kind(wrapper: Wrapper, site: list[VotingPage]) -> bool:
    kinds = [page.votes.kind for page in site if would_read(wrapper, page)]
    return kinds.count(wrapper.kind) >= EVENT_SHARE * len(kinds)


def _is_abandoned(wrapper: Wrapper, site: list[VotingPage]) -> bool:
    """Whether the latest event pages at its URLs all have another template."""
    latest = [page for page in site if page.votes.kind == wrapper.kind and has_shape(page.shape, wrapper.urls)]
    latest = latest[:REDESIGN_PAGES]
    return len(latest) == REDESIGN_PAGES and all(
        similarity(wrapper.template, page.fingerprint & wrapper.template) < SAME_TEMPLATE for page in latest
    )

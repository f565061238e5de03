"""From the votes of a site's detail pages to its wrappers for them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from statistics import fmean

from eventspider.extraction.sources.wrapper import UNCONFIRMED
from eventspider.page.template import similarity
from eventspider.records import id_of
from eventspider.site.wrappers.changes import Baseline, some, variety
from eventspider.site.wrappers.induce.votes import POSTED, PageVotes
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import FIELDS, Wrapper
from eventspider.text.urls import ANY, has_shape

FEWEST_VOTES = 2
FEWEST_ALIKE = 3
"""How many pages it takes to call a folder's name variable, or a place the usual one."""
MOST_VOTERS = 60
"""Of a larger cluster, the newest pages vote."""
REDESIGN_PAGES = 4
"""This many pages in a row against all earlier ones are a redesign."""
SAME_TEMPLATE = 0.6
POSTED_VETO = 2
"""A date rule is refused if it gives this many pages the day they were posted, and not their event's."""
MOST_LOST = 0.1
"""If more of the pages have a time or place for which there is no rule, the models are asked for it."""
SETTLED_VOTES = 8
"""With fewer, a later page may well have a time or place where none of them had one."""
USUAL_PAGES = 2
"""A cue is usual if it meant nothing on this many pages, and on half of those that had no need of the models."""
PROVEN_VOTES = 4
PROVEN_SHARE = 0.7
PROVEN_CONFIDENCE = 0.45
"""A proven wrapper reads so many pages with different dates as the models did, which is this share of those that it
would read, and on which the models had this mean confidence."""
MOST_DOUBT_REMOVED = 0.5
"""The share of the models' doubt that many unanimous pages remove. The rest is for errors common to them all."""
_UNSEEN_VOTERS = 3
_MOST_REPEATS = 3
"""Pages that give one date more often than this, on average, are about the same few events."""


@dataclass(frozen=True, slots=True, eq=False)
class VotingPage:
    url: str
    shape: tuple[str, ...]
    fingerprint: int
    votes: PageVotes


def induce_wrappers(site: str, voters: list[VotingPage], active: Sequence[Wrapper] = ()) -> list[Wrapper]:
    """New wrappers, for the detail pages that those in use do not read."""
    voters = _newest_first(voters)
    found = {wrapper.id: wrapper for wrapper in active}
    for urls, group in _by_url([page for page in voters if page.votes.kind == "single"]):
        unserved = [page for page in group if not any(_serves(other, page) for other in found.values())]
        for cluster in _by_template(unserved):
            whole, cluster = cluster[:MOST_VOTERS], _since_redesign(cluster[:MOST_VOTERS])
            since = cluster[-1].votes.since if cluster != whole else float("-inf")
            near = [page for page in voters if has_shape(page.shape, urls) and page.votes.since >= since]
            blank, left = Wrapper(site=site, kind="single", urls=urls, rules={}), cluster
            while (wrapper := _choose_rules(blank, left)) and _is_sound(wrapper, cluster):
                wrapper = _rated(wrapper, near)
                found.setdefault(wrapper.id, wrapper)
                left = [page for page in left if not (supports(page, wrapper) or _serves(wrapper, page))]
    for wrapper in [wrapper for wrapper in found.values() if not wrapper.is_variant]:
        for variant in _variants(wrapper, voters, list(found.values())):
            found.setdefault(variant.id, variant)
    return list(found.values())[len(active) :]


def _variants(wrapper: Wrapper, voters: list[VotingPage], others: list[Wrapper]) -> Iterator[Wrapper]:
    """For the pages that it leaves to the models, where several have their time and place in the same spots."""
    own = [page for page in voters if wrapper.covers(page.shape, page.fingerprint) and supports(page, wrapper)]
    left = [
        page
        for page in _since_redesign(own[:MOST_VOTERS])
        if (not wrapper.is_proven or reads_alike(page, wrapper)) and not any(_reads_alone(page, one) for one in others)
    ]
    while len(left) >= FEWEST_VOTES:
        group = left
        for name in ("venue", "address", "time"):
            rule = _most_voted(group, name)
            agreeing = [page for page in group if rule and page.votes.supports(name, rule)]
            group = agreeing if len(agreeing) >= FEWEST_VOTES else group
        variant = _with_details(replace(wrapper, pages=()), group)
        served = [page for page in group if _reads_alone(page, variant)]
        if _is_sound(variant, served):
            key = ascii((wrapper.id, variant.place, [variant.rules.get(name) for name in FIELDS[3:]]))
            yield replace(_rated(variant, served), fixed_id=id_of(key)[: len(wrapper.id)], is_proven=False)
        left = [page for page in left if page not in group]


def refined(wrapper: Wrapper, voters: list[VotingPage]) -> Wrapper:
    """With what new votes add about its template, times and places. Its title and date, and so its id, stay."""
    near = [page for page in _newest_first(voters) if has_shape(page.shape, wrapper.urls)]
    supporters = [page for page in near if supports(page, wrapper) and _has_most_of(wrapper.template, page)]
    whole, supporters = supporters[:MOST_VOTERS], _since_redesign(supporters[:MOST_VOTERS])
    if supporters != whole:
        near = [page for page in near if page.votes.since >= supporters[-1].votes.since]
    is_news = len(supporters) > wrapper.votes or any(page.votes.at > wrapper.confirmed for page in supporters)
    if len(supporters) < FEWEST_VOTES or not is_news or wrapper.is_variant:
        return wrapper
    return _rated(_with_details(wrapper, supporters), near)


def _newest_first(voters: list[VotingPage]) -> list[VotingPage]:
    return sorted(voters, key=lambda page: (-page.votes.since, page.url))


def _has_most_of(template: int, page: VotingPage) -> bool:
    return similarity(template, page.fingerprint & template) >= SAME_TEMPLATE


def supports(page: VotingPage, wrapper: Wrapper) -> bool:
    votes = page.votes
    return votes.kind == wrapper.kind and all(votes.supports(name, wrapper.rules[name]) for name in ("title", "date"))


def reads_alike(page: VotingPage, wrapper: Wrapper) -> bool:
    """Whether it gives the page the time and place that were found there too, by a rule or by asking the models."""
    votes, rules = page.votes, wrapper.rules

    def asks(name: str) -> bool:
        is_cued = not set(votes.cues.get(name, ())) <= set(wrapper.usual)
        return name not in rules and name in wrapper.loose and is_cued

    has_time = "time" not in votes.rules or _finds(votes, "time", rules) or asks("time")
    name = "venue" if "venue" in votes.rules else "address"
    is_default = "venue" not in rules and votes.place == wrapper.place
    has_none = not (_has_place(votes) or wrapper.place or {"venue", "address"} & set(wrapper.required))
    has_place = _finds(votes, name, rules) or is_default or asks("venue") or has_none
    has_address = _finds(votes, "address", rules) or asks("venue") or not _may_have_address(votes, rules.get("address"))
    return supports(page, wrapper) and has_time and has_place and has_address


def _may_have_address(votes: PageVotes, rule: Rule | None) -> bool:
    """Whether an address was found on the page, or `rule` may give it one."""
    return "address" in votes.rules or (rule is not None and (votes.shows_address or rule.unit != "first"))


def _reads_alone(page: VotingPage, wrapper: Wrapper) -> bool:
    return wrapper.covers(page.shape, page.fingerprint) and reads_alike(page, replace(wrapper, loose=()))


def would_read(wrapper: Wrapper, page: VotingPage) -> bool:
    return wrapper.covers(page.shape, page.fingerprint) and wrapper.id not in page.votes.misfits


def _serves(wrapper: Wrapper, page: VotingPage) -> bool:
    """Whether the wrapper reads the page, or another with the page's own rules would do no better."""
    is_own_kind = wrapper.covers(page.shape, page.fingerprint) and supports(page, wrapper)
    return is_own_kind or (wrapper.is_proven and would_read(wrapper, page))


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
    yield from (item for item in by_folder.items() if len({page.shape for page in item[1]}) >= FEWEST_ALIKE)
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
        for count, page in enumerate(cluster[:-FEWEST_ALIKE], 1):
            newer.update(page.votes.rules.get(name, ()))
            older.subtract(page.votes.rules.get(name, ()))
            if count >= REDESIGN_PAGES and page.votes.since > cluster[count].votes.since:
                chosen = {rule for rule, votes in older.items() if votes >= PROVEN_SHARE * (len(cluster) - count)}
                if chosen and chosen.isdisjoint(newer):
                    return cluster[:count]
    return cluster


def _choose_rules(blank: Wrapper, cluster: list[VotingPage]) -> Wrapper | None:
    """The title and date with the most votes."""
    rules: dict[str, Rule] = {}
    supporters = cluster
    for name in ("title", "date"):
        if (rule := _most_voted(supporters, name)) is None:
            return None
        rules[name] = rule
        supporters = [page for page in supporters if page.votes.supports(name, rule)]
    return _with_details(replace(blank, rules=rules), supporters)


def _with_details(wrapper: Wrapper, supporters: list[VotingPage]) -> Wrapper:
    """All that follows from the pages that chose its title and date."""
    rules = {name: wrapper.rules[name] for name in ("title", "date")}
    for name in FIELDS:
        if name not in rules and (rule := _most_voted(supporters, name)):
            giving = [page for page in supporters if _has_a_say(page.votes, name, rule)]
            if sum(page.votes.supports(name, rule) for page in giving) >= max(len(giving) / 2, 2):
                rules[name] = rule
    all_votes = [page.votes for page in supporters]
    extras = ("time", "venue", "address")
    always = [name for name in extras if all(_finds(votes, name, rules) for votes in all_votes)]
    unplaced = [votes for votes in all_votes if not any(_finds(votes, name, rules) for name in ("venue", "address"))]
    place = _usual_place(unplaced)
    untimed = [votes for votes in all_votes if not _finds(votes, "time", rules)]
    needless = {
        "time": [votes for votes in untimed if "time" not in votes.rules],
        "venue": [votes for votes in unplaced if (votes.place == place if place else not _has_place(votes))],
    }
    lost = {"time": len(untimed) - len(needless["time"]), "venue": len(unplaced) - len(needless["venue"])}
    return replace(
        wrapper,
        rules=rules,
        place=place,
        template=reduce(and_, (page.fingerprint for page in supporters)),
        required=tuple(always),
        loose=tuple(name for name in lost if name not in always and _is_loose(name, lost[name], rules, all_votes)),
        usual=tuple(sorted(cue for name in needless for cue in _usual_cues(name, needless[name]))),
        baseline=_baseline(all_votes),
        votes=len(all_votes),
        confirmed=max(votes.at for votes in all_votes),
    )


def _has_a_say(votes: PageVotes, name: str, rule: Rule) -> bool:
    """A page without an address speaks against a rule that may give it one, such as the site's office."""
    return _may_have_address(votes, rule) if name == "address" else name in votes.rules


def _finds(votes: PageVotes, name: str, rules: dict[str, Rule]) -> bool:
    return name in rules and votes.supports(name, rules[name])


def _has_place(votes: PageVotes) -> bool:
    return "venue" in votes.rules or "address" in votes.rules


def _usual_place(unplaced: list[PageVotes]) -> str | None:
    """The place of most of the pages on which no rule finds one."""
    for place, count in Counter(votes.place for votes in unplaced).most_common(1):
        if count >= FEWEST_ALIKE and 2 * count > len(unplaced):
            return place
    return None


def _is_loose(name: str, lost: int, rules: dict[str, Rule], all_votes: list[PageVotes]) -> bool:
    return len(all_votes) < SETTLED_VOTES or lost > (0 if name in rules else MOST_LOST * len(all_votes))


def _usual_cues(name: str, all_votes: list[PageVotes]) -> list[int]:
    seen = Counter(cue for votes in all_votes for cue in votes.cues.get(name, ()))
    return [cue for cue, pages in seen.items() if pages >= max(USUAL_PAGES, len(all_votes) / 2)]


def _baseline(all_votes: list[PageVotes]) -> Baseline | None:
    """Votes from an earlier store format have no titles."""
    if not (titled := [votes for votes in all_votes if votes.title]):
        return None
    titles = [votes.title for votes in titled]
    return Baseline(
        variety=variety(titles),
        places=some(votes.place for votes in titled if votes.place not in titles),
        names_page=all(votes.names_page for votes in titled),
    )


def _most_voted(voters: list[VotingPage], name: str) -> Rule | None:
    """Between equals, the one that the pages put first."""
    votes: Counter[Rule] = Counter()
    places: Counter[Rule] = Counter()
    for page in voters:
        for place, rule in enumerate(page.votes.rules.get(name, ())):
            votes[rule] += 1
            places[rule] += place
    return min(votes, key=lambda rule: (-votes[rule], places[rule], rule), default=None)


def _is_sound(wrapper: Wrapper, cluster: list[VotingPage]) -> bool:
    """Whether its rules give different dates on different pages, and not the days of posting."""
    starts = {page.votes.starts for page in cluster if supports(page, wrapper)}
    posted = sum(page.votes.supports(POSTED, wrapper.rules["date"]) for page in cluster)
    return min(len(starts), wrapper.votes) >= FEWEST_VOTES and posted < POSTED_VETO


def _rated(wrapper: Wrapper, pages: list[VotingPage]) -> Wrapper:
    """With its confidence, and whether the `pages` at its URLs prove it."""
    supporters = [page for page in pages if supports(page, wrapper)]
    certainty = fmean(page.votes.confidence for page in supporters)
    tried = (would_read(wrapper, page) or page.votes.doubts.get(wrapper.id) == UNCONFIRMED for page in pages)
    voters = max(sum(tried), len(supporters))
    alike = [page.votes for page in supporters if reads_alike(page, wrapper)]
    is_proven = (
        len({votes.starts for votes in alike}) >= max(PROVEN_VOTES, len(alike) / _MOST_REPEATS)
        and len(alike) >= PROVEN_SHARE * voters
        and certainty >= PROVEN_CONFIDENCE
    )
    doubt = (1 - certainty) * (1 - MOST_DOUBT_REMOVED * len(supporters) / (voters + _UNSEEN_VOTERS))
    return replace(wrapper, votes=len(supporters), voters=voters, confidence=round(1 - doubt, 2), is_proven=is_proven)

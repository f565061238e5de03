"""The wrapper for one list, from the models' reading of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from statistics import fmean

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import Reading, agreement, resolve_wrapped
from eventspider.limits import PageSkipped
from eventspider.page.template import similarity
from eventspider.site.wrappers.changes import Baseline
from eventspider.site.wrappers.columns import PageColumns
from eventspider.site.wrappers.cues import GAPS, PageCues
from eventspider.site.wrappers.induce.fitting import fit_list
from eventspider.site.wrappers.rules import ROW_ADDRESS
from eventspider.site.wrappers.wrapper import SAME_TEMPLATE, Wrapper
from eventspider.text.urls import url_shape

FEWEST_ROWS = 2
LEAST_CONFIDENCE = 0.45
"""The models' mean confidence in the rows."""
SAME_EVENTS = 0.8
"""The share of the events that the rules and the models must have in common, with their times and places."""
_FITTED_ROWS = 24
"""The rules are fitted to the head of a longer list, and then tried on all of it."""
_MOST_BORROWED = 2


def list_wrapper(reading: Reading, page: ParsedPage) -> Wrapper | None:
    """None unless the list is good and the rules reproduce it. The wrapper lacks its site."""
    kept = {candidate.spans.get("date") for candidate in reading.resolved}
    least = page.options.min_confidence
    known = [found for found in reading.found if found.spans["date"] in kept and found.confidence >= least]
    if len(known) < FEWEST_ROWS or not page.document.url:
        return None
    blank = Wrapper(
        site="",
        kind="multi",
        urls=url_shape(page.document.url),
        rules={},
        page=page.document.url,
        template=page.template,
        votes=1,
        voters=1,
        confidence=round(fmean(found.confidence for found in known), 2),
        confirmed=page.document.fetched_at.timestamp(),
    )
    if blank.confidence < LEAST_CONFIDENCE:
        return None
    try:
        for wrapper, share in _options(blank, known, reading, page):
            found = wrapper.find(page)
            if found and agreement(resolve_wrapped(page, wrapper, found), reading.resolved) >= share:
                return _with_baseline(wrapper, found, page)
    except PageSkipped:  # the rules give more rows than a page may have
        pass
    return None


def _options(
    blank: Wrapper, known: list[EventCandidate], reading: Reading, page: ParsedPage
) -> Iterator[tuple[Wrapper, float]]:
    """Each with the share of events that it must reproduce. Fitting is slow, so the site's known rules go first."""
    lists = [one for one in reading.wrappers if isinstance(one, Wrapper) and one.kind == "multi" and not one.author]
    yield from (
        (replace(blank, rules=one.rules, place=one.place), SAME_EVENTS) for one in lists if one.is_own(blank.page)
    )
    alike = (one for one in lists if similarity(one.template, blank.template) >= SAME_TEMPLATE)
    distinct = {(*one.rules.items(), one.place): one for one in alike if not one.is_own(blank.page)}
    for one in list(distinct.values())[:_MOST_BORROWED]:
        yield replace(blank, rules=one.rules, place=one.place), 1.0
    head = known[:_FITTED_ROWS]
    end = known[_FITTED_ROWS].spans["title"].start if len(known) > len(head) else None
    fit = fit_list(_columns_before(end, head, page), head, SAME_EVENTS * len(head))
    if fit and len(fit.covered) >= SAME_EVENTS * len(head):
        if any(row.excerpt and row.excerpt.venue and row.excerpt.address for row in known):
            yield replace(blank, rules=fit.rules | {"address": ROW_ADDRESS}, place=fit.place), SAME_EVENTS
        yield replace(blank, rules=fit.rules, place=fit.place), SAME_EVENTS


def _columns_before(end: int | None, head: list[EventCandidate], page: ParsedPage) -> PageColumns:
    """Without the elements that start from the offset `end` on, unless the `head` has its parts there."""
    columns = PageColumns(page.document.layout, page.facts.mentions)
    if end is not None:
        parts = (span.end for row in head for name, span in row.spans.items() if name in ("title", "date", "time"))
        last, all_nodes = page.document.layout.block_at(max(end - 1, *parts)), columns.nodes
        columns.nodes = cache(lambda xpath: tuple(node for node in all_nodes(xpath) if node.first <= last))
    return columns


def _with_baseline(wrapper: Wrapper, found: list[EventCandidate], page: ParsedPage) -> Wrapper:
    """The rules did without the models, so all cues that the rows have now are usual."""
    cues = PageCues(page)
    usual = {cue for row in found if row.excerpt for name in GAPS for cue in cues.of(row.excerpt, name)}
    return replace(wrapper, loose=GAPS, usual=tuple(sorted(usual)), baseline=Baseline.of_list(found, page))

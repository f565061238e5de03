"""A taught wrapper for an event's own page."""

from __future__ import annotations

from dataclasses import replace

from eventspider.extraction.candidate import EventCandidate
from eventspider.page.layout import Node
from eventspider.site.teaching.locate import TaughtPage
from eventspider.site.wrappers.induce.targets import row_targets
from eventspider.site.wrappers.induce.voting import RuleTester
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import Wrapper


def for_detail_page(taught: TaughtPage, wrapper: Wrapper, event: EventCandidate) -> Wrapper | None:
    """Rules that have one match each, so that they serve the template's other pages.

    None if there are no such rules, or if the page is not named after the event: it may be a list with one row.
    """
    layout = taught.columns.layout
    titles = taught.search.find(event.title)
    headings = [span for span in titles if _is_in(taught.columns.layout.node_at(span.start), "h1")]
    if not headings and not any(span.start < layout.body_start for span in titles):
        return None
    if headings:
        event = replace(event, title=layout.read(headings[0]), spans=event.spans | {"title": headings[0]})
    tester, targets = RuleTester(taught.page), row_targets(event)
    working = tester.page_rules(targets, None)
    working["date"] = [rule for rule in working["date"] if not tester.mistimes(rule, targets.get("time"))]
    working["venue"] = [rule for rule in working.get("venue", []) if not _cuts_prose(rule)]
    rules = {name: found[0] for name, found in working.items() if found}
    if not {"title", "date"} <= rules.keys():
        return None
    loose = tuple(name for name in ("time", "venue") if name not in rules)
    place = event.excerpt.venue if event.excerpt and "venue" not in rules else None
    required = tuple(name for name in ("time", "venue") if name in rules)
    return replace(wrapper, kind="single", rules=rules, loose=loose, place=place, required=required)


def _is_in(node: Node, tag: str) -> bool:
    return node.tag == tag or next(node.element.iterancestors(tag), None) is not None


def _cuts_prose(rule: Rule) -> bool:
    """Whether it cuts at a word, such as "at". In another page's sentence that gives anything."""
    return any(mark.strip()[-1:].isalpha() for mark in (rule.before, rule.after))

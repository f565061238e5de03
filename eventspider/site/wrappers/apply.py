"""What a wrapper's rules find on a detail page."""

from __future__ import annotations

from eventspider.extraction.candidate import NEARBY_CHARACTERS, EventCandidate, Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.wrapper import lacks
from eventspider.page.layout import Element
from eventspider.site.wrappers.cues import PageCues
from eventspider.site.wrappers.dates import DateReader
from eventspider.site.wrappers.rules import Rule, RuleMatcher, only


def detail_candidates(page: ParsedPage, rules: dict[str, Rule], required: tuple[str, ...]) -> list[EventCandidate]:
    """The page's one event, or none if it does not fit. Only the texts that the rules find are read."""
    root, matcher = page.document.root, RuleMatcher()
    cuts = {name: rule for name, rule in rules.items() if name != "scope" and rule.unit != "first"}
    values = {name: value for name, rule in cuts.items() if (value := matcher.find(rule, root))}
    title, venue, address = values.get("title"), values.get("venue"), values.get("address")
    if title is None or "date" not in values or not any(map(str.isalpha, title.text)):
        return []
    dates = DateReader(page)
    dates.read(values[name].text for name in ("date", "time") if name in values)
    if (date := dates.date_in(values["date"].text)) is None:
        return []
    time = dates.time_in(values["time"].text) if "time" in values else None
    if "time" in rules and "time" not in cuts:
        first = PageCues(page).first_time(only(rules["time"].xpath, root))
        time = first if first and first.day in (None, date.day) else None
    content = only(rules["scope"].xpath, root) if "scope" in rules else None
    place = address or venue
    excerpt = Excerpt(
        date=date,
        time=time or (date if date.time is not None else None),
        venue=venue and venue.line,
        address=address and address.line,
        nearby=place.nearby() if place else "",
        scope=root if content is None else content,
        title_element=None if title.in_head else title.element,
        is_detail_page=True,
    )
    if "address" in rules and "address" not in cuts:
        take_first_address(excerpt, only(rules["address"].xpath, root), page)
    if any(lacks(excerpt, name) for name in required):
        return []
    return [EventCandidate(method="wrapper", title=title.line, start=excerpt.start, excerpt=excerpt)]


def take_first_address(excerpt: Excerpt, element: Element | None, page: ParsedPage) -> None:
    """Give the excerpt the first street address in `element`, if that has one."""
    if span := PageCues(page).first_address(element):
        layout = page.document.layout
        excerpt.address, excerpt.nearby = layout.read(span), layout.text[span.end : span.end + NEARBY_CHARACTERS]

"""What a wrapper's rules find on a page."""

from __future__ import annotations

from eventspider.extraction.candidate import EventCandidate, Excerpt
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.sources.wrapper import lacks
from eventspider.items import Kind
from eventspider.limits import check_count
from eventspider.page.layout import Element
from eventspider.site.wrappers.dates import DateReader
from eventspider.site.wrappers.rules import Rule, RuleMatcher, Value, only, select

_WHOLE_ROWS = 0.8
"""The share of a list's rows with a title that must have a date."""


def apply_rules(
    page: ParsedPage, kind: Kind, rules: dict[str, Rule], required: tuple[str, ...], confidence: float
) -> list[EventCandidate]:
    """Empty if the page does not fit."""
    rows = _titled_rows(page.document.root, kind, rules)
    if not rows:
        return []
    dates = DateReader(page, kind)
    dates.read(values[name].text for _, values in rows for name in ("date", "time") if name in values)
    candidates = [
        EventCandidate(
            method="wrapper", title=values["title"].line, start=excerpt.start, confidence=confidence, excerpt=excerpt
        )
        for scope, values in rows
        if (excerpt := _excerpt(scope, values, dates, kind)) and not any(lacks(excerpt, name) for name in required)
    ]
    return candidates if len(candidates) >= _WHOLE_ROWS * len(rows) else []


def _titled_rows(root: Element, kind: Kind, rules: dict[str, Rule]) -> list[tuple[Element, dict[str, Value]]]:
    """Each event's element, with its values by field."""
    scope, matcher = rules.get("scope"), RuleMatcher()
    columns = {name: rule for name, rule in rules.items() if name != "scope"}

    def values(context: Element) -> dict[str, Value]:
        return {name: value for name, rule in columns.items() if (value := matcher.find(rule, context))}

    if scope and kind == "multi":
        elements = select(scope.xpath, root)
        check_count(len(elements), "events")
        rows = [(element, values(element)) for element in elements]
    else:
        content = only(scope.xpath, root) if scope else None
        rows = [(root if content is None else content, values(root))]
    return [(element, row) for element, row in rows if "title" in row and any(map(str.isalpha, row["title"].text))]


def _excerpt(scope: Element, values: dict[str, Value], dates: DateReader, kind: Kind) -> Excerpt | None:
    """None without a date."""
    date = dates.date_in(values["date"].text) if "date" in values else None
    if date is None:
        return None
    time = dates.time_in(values["time"].text) if "time" in values else None
    title, venue, address = values["title"], values.get("venue"), values.get("address")
    place = address or venue
    return Excerpt(
        date=date,
        time=time or (date if date.time is not None else None),
        venue=venue and venue.line,
        address=address and address.line,
        nearby=place.nearby() if place else "",
        scope=scope,
        title_element=None if title.in_head else title.element,
        is_detail_page=kind == "single",
    )

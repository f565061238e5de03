"""A list's rows, from the columns that a wrapper's rules find."""

from __future__ import annotations

from collections import defaultdict

from eventspider.extraction.candidate import NEARBY_CHARACTERS, EventCandidate, Excerpt
from eventspider.extraction.sources.model import row_of
from eventspider.limits import check_count
from eventspider.page.layout import Span
from eventspider.site.wrappers.columns import Column, PageColumns
from eventspider.site.wrappers.pairing import pair
from eventspider.site.wrappers.rules import ROW_ADDRESS, Rule


def list_candidates(page: PageColumns, rules: dict[str, Rule]) -> list[EventCandidate]:
    """Raises `PageSkipped`."""
    titles, dates, rule = page.texts(rules["title"]), page.dates(rules["date"]), rules["date"]
    owners, cells = pair(page, titles, dates, rule.pairing, rule.reach)
    check_count(len(owners), "events")
    titles, dates = titles.take(owners), dates.take(cells)
    anchors = anchors_of(titles, dates, rule)
    rows = titled_rows(page, titles, dates)
    for name in ("venue", "address"):
        if name in rules and rules[name] != ROW_ADDRESS:
            for row, cell in _paired(page, anchors, page.texts(rules[name]), rules[name]):
                _set_place(page, rows[row], name, cell.spans()[0])
    times = defaultdict(list)
    if "time" in rules:
        for row, cell in _paired(page, anchors, page.times(rules["time"]), rules["time"]):
            times[row].append(page.mentions[cell.mentions[0]])
    return [showing for row, candidate in enumerate(rows) for showing in candidate.at_times(times[row])]


def anchors_of(titles: Column, dates: Column, date_rule: Rule) -> Column:
    """For each row, the cell that is its own: the title, unless a title may have several dates."""
    return dates if date_rule.pairing.startswith("all") else titles


def titled_rows(page: PageColumns, titles: Column, dates: Column) -> list[EventCandidate]:
    """A candidate for each title and the date beside it."""
    layout = page.layout
    title_blocks = [layout.block_at(start) for start in titles.starts.tolist()]
    date_blocks = [layout.block_at(start) for start in dates.starts.tolist()]
    all_titles, all_dates = sorted(set(title_blocks)), sorted(set(date_blocks))
    starts = titles.starts.tolist()
    rows = []
    for row, (title, mention) in enumerate(zip(titles.spans(), dates.mentions.tolist(), strict=True)):
        has_more_dates = title.start in (starts[max(row - 1, 0) : row] + starts[row + 1 : row + 2])
        scope = (
            row_of(layout, date_blocks[row], all_dates)
            if has_more_dates
            else row_of(layout, title_blocks[row], all_titles)
        )
        date = page.mentions[mention]
        excerpt = Excerpt(
            date=date,
            time=date if date.time is not None else None,
            scope=scope.element,
            title_element=layout.blocks[title_blocks[row]].node.element,
        )
        spans = {"title": title, "date": date.span}
        rows.append(
            EventCandidate(
                method="wrapper", title=layout.read(title), start=excerpt.start, spans=spans, excerpt=excerpt
            )
        )
    return rows


def _paired(page: PageColumns, anchors: Column, column: Column, rule: Rule) -> list[tuple[int, Column]]:
    rows, cells = pair(page, anchors, column, rule.pairing, rule.reach)
    return [(row, column.take(cells[at : at + 1])) for at, row in enumerate(rows.tolist())]


def _set_place(page: PageColumns, row: EventCandidate, name: str, span: Span) -> None:
    assert row.excerpt
    setattr(row.excerpt, name, page.layout.read(span))
    row.excerpt.nearby = page.layout.text[span.end : span.end + NEARBY_CHARACTERS]
    row.spans[name] = span

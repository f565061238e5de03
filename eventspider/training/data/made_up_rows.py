"""The rows of a made-up page: which fields they have, in what order and in what markup."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from itertools import groupby
from typing import TypeAlias

from eventspider.model.network import DATE, PLACE, TIME, TITLE
from eventspider.training.data.fragments import FillerColumn
from eventspider.training.data.made_up_site import IMAGE, MadeUpSite
from eventspider.training.data.records import Record

Cell: TypeAlias = Callable[[Record], str]
_Placed: TypeAlias = tuple[float, Cell]
"""A cell, and how far after the title it stands."""

_SHAPES = ("card", "card", "card", "item", "table", "table", "flat", "inline")
_SHOWTIME_FORMS = (
    ("<div>{}</div>", '<a href="/book">{}</a> '),
    ("<ul>{}</ul>", '<li><a class="time" href="/book">{}</a></li>'),
    ("<ul>{}</ul>", "<li>{}</li>"),
    ('<div class="showtimes">{}</div>', "<button>{}</button>"),
    ("<div>{}</div>", '<div><a href="/book"><span>{}</span></a></div>'),
)


def title_cell(site: MadeUpSite, style: int | None = None) -> Cell:
    chosen = site.style(TITLE) if style is None else style
    return lambda event: site.styled(chosen, escape(event["title"]), event["href"])


def showtimes_cell(site: MadeUpSite) -> Cell:
    """All of an event's `showings`, each in an element of its own."""
    outer, inner = site.pick(_SHOWTIME_FORMS)
    return lambda event: outer.format("".join(inner.format(site.clock(showing)) for showing in event["showings"]))


def aside_cell(site: MadeUpSite, key: str) -> Cell:
    """A column of the wording under `key`: the same in every row, or varying."""
    forms = site.random.choices(site.wording.choices(key), k=site.pick([1, 1, 3]))
    template = '<a href="/more">{}</a>' if key == "links" else site.pick(["<p>{}</p>", "<span>{}</span>"])
    return lambda event: f"<div>{template.format(site.aside(site.pick(forms)))}</div>"


def cells(site: MadeUpSite, title: Cell | None, dated: bool = True, fillers: bool = True) -> list[Cell]:
    """A row's fields in this site's order, among texts that are none of them."""
    spot = site.random.uniform
    placed = _when_cells(site, dated)
    if title:
        placed.append((0.0, title))
        if fillers and site.chance(0.2):
            placed.append((spot(-5, -1), lambda event: site.styled(IMAGE, escape(event["title"]))))
    if site.places == "each" or (site.places == "own" and site.chance(0.15)):
        style = site.style(PLACE)
        placed.append((spot(-1, 6), lambda event: site.styled(style, site.where(event), "/venue/1")))
    for key, probability in (("links", 0.3), ("links", 0.15), ("prices", 0.2), ("ages", 0.1)):
        if site.chance(probability):
            placed.append((spot(1, 8), aside_cell(site, key)))
    for column in site.random.choices(site.fragments.columns, k=site.pick([0, 0, 1, 1, 2, 2, 3, 4]) * fillers):
        placed.append((column.offset + spot(-0.4, 0.4), _filler_cell(site, column)))
    return [cell for _, cell in sorted(placed, key=lambda pair: pair[0])]


def _when_cells(site: MadeUpSite, dated: bool) -> list[_Placed]:
    spot = site.random.uniform
    day_style, time_style = site.style(DATE), site.style(TIME)
    day_at = site.pick([spot(-4, 0), spot(0, 4)])
    joiner = site.pick([" ", " | ", " @ ", ", ", None, None, None, None]) if dated else None
    placed: list[_Placed] = []
    if dated:
        placed.append((day_at, lambda event: site.styled(day_style, site.when(event, joiner))))
        if site.chance(0.1):
            placed.append((spot(-5, 0), lambda event: site.styled(day_style, site.day(event, "{weekday}"))))
    if not joiner:
        placed.append(
            (site.pick([day_at + 0.01, spot(0, 5)]), lambda event: site.styled(time_style, site.clock(event)))
        )
    return placed


def _filler_cell(site: MadeUpSite, column: FillerColumn) -> Cell:
    always, own_link = site.chance(0.7), site.chance(0.6)

    def cell(event: Record) -> str:
        href = event["href"] if own_link else "https://tickets.example/buy"
        return site.styled(column.style, escape(site.pick(column.texts)), href) * (always or site.chance(0.5))

    return cell


def rows(
    site: MadeUpSite, events: list[Record], row: list[Cell], by_day: bool = False, shape: str | None = None
) -> str:
    """A row for each event. `by_day` puts each day's under a heading."""
    shape = shape or site.pick(_SHAPES)
    cut = site.random.randrange(len(row))
    heading = site.pick(["h2", "h3", "h4", "div"])
    row_class = site.pick(["event", "item", "card", "row", ""]) * site.has_classes
    is_bare, boxes_days = site.chance(0.6), shape in ("card", "flat") and site.chance(0.4)
    parts = []
    for _, same_day in groupby(events, lambda event: event["date"]):
        group = list(same_day)
        line = f"<{heading}>{site.day(group[0])}</{heading}>"
        html = (f"<tr><td>{line}</td></tr>" if shape == "table" else line) * by_day
        html += "".join(_row([cell(event) for cell in row], shape, cut, row_class, is_bare) for event in group)
        parts.append(f"<div>{html}</div>" if by_day and boxes_days else html)
    outer = {"item": "ul", "table": "table"}.get(shape, "div")
    return f"<{outer}>{''.join(parts)}</{outer}>"


def _row(fields: list[str], shape: str, cut: int, row_class: str, is_bare: bool) -> str:
    """`is_bare` leaves a table's cells without classes."""
    if shape == "table":
        inner = [
            field.partition(">")[2].rpartition("<")[0] if is_bare and field.count("<div") == 1 else field
            for field in fields
        ]
        return f"<tr><td>{'</td><td>'.join(inner)}</td></tr>"
    if shape == "card":
        return f'<div class="{row_class}"><div>{"".join(fields[:cut])}</div><div>{"".join(fields[cut:])}</div></div>'
    joined = "".join(fields)
    if shape == "inline":
        return f'<div class="{row_class}">{joined.replace("<div", " <span").replace("</div>", "</span>")}</div>'
    return f"<li>{joined}</li>" if shape == "item" else joined

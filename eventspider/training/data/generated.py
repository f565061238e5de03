"""Made-up pages in layouts that the labelled sites lack. They train the models and count in no figure."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date, time, timedelta
from html import escape
from random import Random

from eventspider.model.cues import ELEMENT_CUES, element_bits
from eventspider.model.network import DATE, PLACE, TIME, TITLE
from eventspider.text.vocabulary import vocabulary
from eventspider.training.data.fragments import FillerColumn, Fragments
from eventspider.training.data.records import Record, with_defaults

_TODAY = date(2026, 3, 2)
_WORDING = vocabulary("generated")
_HOURS = (10, 14, 18, 19, 19, 20, 20, 21)
_PLACE_FORMS = ["{name}"] * 6 + _WORDING["places"]
_TAGS = ("h1", "h2", "h3", "h4", "p", "button", "a", "span", "time", "b", "i")
_PLAIN = (0, element_bits("<p>"), element_bits("<span>"), element_bits("<b>"), element_bits("<a>"))
_IMAGE = element_bits("<img>")

Cell = Callable[[Record], str]


def generate(fragments: Fragments, seed: int) -> Record:
    return _MadeUpSite(fragments, Random(seed)).page()


def _slug(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower()).strip("-")


class _MadeUpSite:
    """Random choices of layout and wording, and the page that they give."""

    def __init__(self, fragments: Fragments, random: Random) -> None:
        self.fragments = fragments
        self.random = random
        self.pick = random.choice
        self.has_classes = self.chance(0.7)
        self.places = self.pick(["each", "each", "each", "own", "own", "own", "stated", "none"])
        """Whether each event names its place, the site is the venue, one sentence states it, or nothing does."""
        self.home = self.place()
        self.name = self.home["name"] if self.places == "own" else self.pick(fragments.owners)
        self.day_form = self.pick(_WORDING["days"])
        self.clock_form = self.pick(_WORDING["times"]) if self.chance(0.8) else None
        self.place_form = self.pick(_PLACE_FORMS)
        self.link = self.pick(["/event/{slug}", "/events/{slug}/", "/e/{number}", "/?id={number}", "/{slug}"])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def place(self) -> Record:
        return {"name": self.pick(self.fragments.venues), "street": self.pick(self.fragments.streets)}

    def events(self, count: int, title: str | None = None) -> list[Record]:
        titles: list[str] = []
        while len(titles) < count:
            titles += [title] if title else self.pick(self.fragments.titles)
        day = _TODAY + timedelta(self.random.randrange(60))
        places = [self.place() for _ in range(self.pick([2, 4, 20]))]
        steps = self.pick([[0, 0, 1], [0, 1, 2, 3], [3, 7, 14, 30]])
        events = []
        for name in titles[:count]:
            day += timedelta(self.pick(steps) + bool(title))
            place = self.pick(places) if self.places == "each" else self.home
            events.append(
                {
                    "title": name,
                    "date": day.isoformat(),
                    "place": place,
                    "time": self.clock_form and f"{self.pick(_HOURS)}:{self.pick(['00', '30'])}",
                    "places": [] if self.places == "none" else [place["name"], place["street"].partition(",")[0]],
                    "href": self.link.format(slug=_slug(name), number=self.random.randrange(9999)),
                }
            )
        return events

    def styled(self, style: int, html: str, href: str = "#") -> str:
        """`html` in the elements that a site's cue bits stand for."""
        cues = [cue for number, cue in enumerate(ELEMENT_CUES) if style >> number & 1]
        if style & _IMAGE:
            html = f'<img alt="{html}">'
        for tag in reversed([tag for tag in _TAGS if f"<{tag}>" in cues]):
            html = f'<a href="{href}">{html}</a>' if tag == "a" else f"<{tag}>{html}</{tag}>"
        names = "-".join(cue for cue in cues if self.has_classes and cue.isalpha())
        return f'<div class="{names}">{html}</div>'

    def style(self, name: int) -> int:
        return self.pick(_PLAIN) if self.chance(0.25) else self.pick(self.fragments.styles[name]) & ~_IMAGE

    def day(self, event: Record) -> str:
        return date.fromisoformat(event["date"]).strftime(self.day_form)

    def clock(self, event: Record) -> str:
        if not self.clock_form:
            return ""
        return time.fromisoformat(event["time"]).strftime(self.clock_form).replace(" 0", " ").lstrip("0")

    def where(self, event: Record, form: str | None = None) -> str:
        return (form or self.place_form).format(**{key: escape(text) for key, text in event["place"].items()})

    def filler(self, column: FillerColumn) -> Cell:
        always, own_link = self.chance(0.7), self.chance(0.6)

        def cell(event: Record) -> str:
            href = event["href"] if own_link else "https://tickets.example/buy"
            return self.styled(column.style, escape(self.pick(column.texts)), href) * (always or self.chance(0.5))

        return cell

    def cells(self, title_style: int | None, dated: bool) -> list[Cell]:
        """A row's fields in this site's order, among other sites' fillers."""
        spot, cells = self.random.uniform, []
        day_style, time_style, place_style = self.style(DATE), self.style(TIME), self.style(PLACE)
        day_at = self.pick([spot(-4, 0), spot(0, 4)])
        joiner = self.pick([" ", " | ", " @ ", ", ", None, None, None])
        if title_style is not None:
            cells.append((0.0, lambda event: self.styled(title_style, escape(event["title"]), event["href"])))
            if self.chance(0.2):
                cells.append((spot(-5, -1), lambda event: self.styled(_IMAGE, escape(event["title"]))))
        if dated and joiner and self.clock_form:
            cells.append((day_at, lambda event: self.styled(day_style, self.day(event) + joiner + self.clock(event))))
        else:
            cells += [(day_at, lambda event: self.styled(day_style, self.day(event)))] * dated
            time_at = self.pick([day_at + 0.01, spot(0, 5)])
            cells.append((time_at, lambda event: self.styled(time_style, self.clock(event))))
        if self.places == "each" or (self.places == "own" and self.chance(0.15)):
            cells.append((spot(-1, 6), lambda event: self.styled(place_style, self.where(event), "/venue/1")))
        for column in self.random.choices(self.fragments.columns, k=self.pick([0, 1, 1, 2, 2, 3, 4, 5])):
            cells.append((column.offset + spot(-0.4, 0.4), self.filler(column)))
        return [cell for _, cell in sorted(cells, key=lambda placed: placed[0])]

    def rows(self, events: list[Record], titled: bool = True) -> str:
        grouped = titled and self.chance(0.2)
        cells = self.cells(self.style(TITLE) if titled else None, dated=not grouped)
        if not titled and self.chance(0.6):
            cells = [lambda event: f"{self.day(event)} {self.clock(event)}"]
        cut = self.random.randrange(len(cells))
        shape = self.pick(["card", "card", "card", "item", "table", "flat"])
        heading = self.pick(["h2", "h3", "div"])
        row_class = self.pick(["event", "item", "card", "row", ""]) * self.has_classes
        rows, day = [], None
        for event in events:
            fields = [cell(event) for cell in cells]
            if grouped and event["date"] != day:
                day, line = event["date"], f"<{heading}>{self.day(event)}</{heading}>"
                rows.append(f"<tr><td>{line}</td></tr>" if shape == "table" else line)
            halves = f"<div>{''.join(fields[:cut])}</div><div>{''.join(fields[cut:])}</div>"
            rows.append(
                {
                    "card": f'<div class="{row_class}">{halves}</div>',
                    "item": f"<li>{''.join(fields)}</li>",
                    "table": f"<tr><td>{'</td><td>'.join(fields)}</td></tr>",
                    "flat": "".join(fields),
                }[shape]
            )
        outer = {"item": "ul", "table": "table"}.get(shape, "div")
        return f"<{outer}>{''.join(rows)}</{outer}>"

    def prose(self, most: int) -> str:
        texts = self.random.choices(self.fragments.prose, k=self.random.randint(0, most))
        return "".join(f"<p>{escape(text)}</p>" for text in texts)

    def page(self) -> Record:
        """A list, one event's detail page, or that of a run of one title on several days."""
        kind = self.pick(["list"] * 6 + ["single"] * 3 + ["run"])
        held = f"<p>{self.where({'place': self.home}, self.pick(_WORDING['held_at']))}</p>" * (self.places == "stated")
        if kind == "list":
            events = self.events(self.pick([2, 3, 4, 5, 6, 8, 12, 24]))
            name = self.pick(_WORDING["list_headings"])
            heading = self.pick(["<h1>{}</h1>", "<h1>{}</h1>", "<h2>{}</h2>", ""]).format(name)
            return self.framed(heading + self.prose(1) + held + self.rows(events), name, f"/{_slug(name)}", events)
        name = self.pick(self.pick(self.fragments.titles))
        events = self.events(1 if kind == "single" else self.pick([2, 4, 6, 11]), name)
        style = element_bits(self.pick(["<h1>", "<h1>", "<h2>", "<h3>"]))
        if kind == "single":
            body = "".join(cell(events[0]) for cell in self.cells(style, dated=True)) + held + self.prose(4)
        else:
            held = held or f"<p>{self.where(events[0])}</p>" * (self.places == "each")
            self.places = "stated" if self.places == "each" else self.places
            events = [event | {"places": events[0]["places"]} for event in events]
            body = self.styled(style, escape(name)) + self.prose(2) + held + self.rows(events, titled=False)
        if self.chance(0.4):
            others = [event for event in self.events(self.pick([3, 4, 8])) if event["title"] != name]
            body = f"<div>{body}</div><div><h3>{self.pick(_WORDING['related_headings'])}</h3>{self.rows(others)}</div>"
        return self.framed(body, name if self.chance(0.8) else "", events[0]["href"], events)

    def framed(self, body: str, title: str, path: str, events: list[Record]) -> Record:
        """The whole page: the site's name in some of the spots where sites put it, a menu and a footer."""
        name, own = escape(self.name), self.places == "own"
        menu, footer = (
            "".join(f'<li><a href="/{_slug(text)}">{escape(text)}</a></li>' for text in self.pick(pool))
            for pool in (self.fragments.menus, self.fragments.footers)
        )
        logo = self.pick(['<img class="logo" alt="{}">', '<img alt="{} logo">', "{}", "<h1>{}</h1>", ""]).format(name)
        street = escape((self.home if own else self.place())["street"])
        contact = self.pick(
            [f"<p>{name}<br>{street}</p>", f"<p>{street}</p>", f"<h4>Contact</h4><p>{name}, {street}</p>", ""]
        )
        owner = self.pick([f"<p>© 2026 {name}. All rights reserved.</p>", f"<p>Copyright © {name}</p>", ""])
        top, bottom = self.pick([("header", "footer"), ("header", "footer"), ("div", "div")])
        separator = self.pick([" | ", " - ", " – ", " :: "])
        head = separator.join(filter(None, [escape(title), name][:: self.pick([1, 1, 1, -1])]))
        site_name = f'<meta property="og:site_name" content="{name}">' * self.chance(0.4)
        html = (
            f"<html><head><title>{head}</title>{site_name}</head><body>"
            f'<{top}><a href="/">{logo}</a><nav><ul>{menu}</ul></nav></{top}>'
            f"<div>{body}</div><{bottom}><ul>{footer}</ul>{contact}{owner}</{bottom}></body></html>"
        )
        host = re.sub("[^a-z]", "", self.name.lower())[:20] if self.chance(0.7) else ""
        url = f"https://{host or 'site'}.example{path * self.chance(0.8)}"
        return with_defaults(
            {"html": html, "url": url, "fetched_at": _TODAY.isoformat(), "labelled_by": "generator", "events": events}
        )

"""Made-up pages in layouts that the labelled sites lack. They train the models and count in no figure."""

from __future__ import annotations

from html import escape
from itertools import groupby
from random import Random

from eventspider.model.cues import element_bits
from eventspider.model.network import DATE, PLACE, TITLE
from eventspider.page.dates.grammar.recurrence import WrittenRecurrence
from eventspider.training.data.fragments import Fragments
from eventspider.training.data.made_up_rows import Cell, aside_cell, cells, rows, showtimes_cell, title_cell
from eventspider.training.data.made_up_site import TODAY, MadeUpSite, slug
from eventspider.training.data.records import Record
from eventspider.training.data.wording import Wording

_SHOWTIME_HOURS = range(11, 23)
_LINE_FORMS = (
    "{when} {title}",
    "{when} {title}",
    "{when} - {title}",
    "{when}: {title}",
    "{title}, {when}",
    "<b>{when}</b> {title}",
)
_LINE_WRAPPERS = (("<p>{}</p>", "{}<br>"), ("<div>{}</div>", "<p>{}</p>"), ("<ul>{}</ul>", "<li>{}</li>"))
_LONGEST_TEAM = 30


def generate(fragments: Fragments, seed: int) -> Record:
    """A labelled page of one of the `KINDS`."""
    random = Random(seed)
    (kind,) = random.choices(list(KINDS), list(KINDS.values()))
    return kind(MadeUpSite(fragments, random))


def event_list(site: MadeUpSite) -> Record:
    events = site.events(site.titles(site.pick([2, 3, 3, 4, 4, 5, 6, 8, 12, 24])))
    return _list_page(site, _titled_rows(site, events), events)


def plain_lines(site: MadeUpSite) -> Record:
    """Each event is one line of text, in full or under its month's heading."""
    site.places = "stated" if site.places == "each" and site.chance(0.5) else site.places
    site.timed_share = site.pick([0, site.timed_share])
    events = site.events(site.titles(site.pick([3, 5, 8, 12])), least_step=1)
    form, (outer, inner) = site.pick(_LINE_FORMS), site.pick(_LINE_WRAPPERS)
    by_month = site.wording.language != "ja" and form.startswith("{when}") and site.chance(0.5)
    place_form = site.pick([", {name}", " @ {name}", " ({name})", " | {name}"])
    short_day = site.pick(["{wd} {d:02}", "{weekday} {d}"])

    def line(event: Record) -> str:
        when = f"{site.day(event, short_day)} {site.clock(event)}".strip() if by_month else site.when(event, ", ")
        place = site.where(event, place_form) * (site.places == "each")
        return inner.format(form.format(when=when, title=escape(event["title"])) + place)

    body = ""
    for _, same_month in groupby(events, lambda event: by_month and event["date"][:7]):
        group = list(same_month)
        body += f"<h2>{site.day(group[0], '{month} {y}')}</h2>" * by_month + outer.format("".join(map(line, group)))
    return _list_page(site, body, events)


def fixtures(site: MadeUpSite) -> Record:
    """One team against others, each name in its own cell."""
    names = [name for name in site.fragments.owners if len(name) <= _LONGEST_TEAM] or site.fragments.owners
    site.places, site.name = site.pick(["none", "none", "each"]), site.pick(names)
    versus, style = site.wording.pick("versus"), site.style(TITLE)
    teams = [[site.name, site.pick(names)][:: site.pick([1, -1])] for _ in range(site.pick([3, 4, 6, 10]))]
    events = site.events([f"{home} {versus} {away}" for home, away in teams], least_step=2)
    for event, (home, away) in zip(events, teams, strict=True):
        event["parts"] = [escape(home), versus, escape(away)]
    is_table = versus == "-" or site.chance(0.5)

    def title(event: Record) -> str:
        return (
            "</td><td>".join(event["parts"])
            if is_table
            else "".join(site.styled(style, part) for part in event["parts"])
        )

    shape = "table" if is_table else site.pick(["card", "item", "inline"])
    return _list_page(site, rows(site, events, cells(site, title, fillers=False), shape=shape), events)


def cinema(site: MadeUpSite) -> Record:
    """Films under a day's heading, each with its showtimes."""
    site.places = "own" if site.places == "each" else site.places
    site.name = site.home["name"] if site.places == "own" else site.name
    titles = list(dict.fromkeys(site.titles(site.pick([2, 3, 5]))))
    days = site.events(titles[:1] * site.pick([1, 1, 2, 3]), least_step=1)
    films = [
        _with_showings(site, day | {"title": title, "href": f"/film/{slug(title)}"}) for day in days for title in titles
    ]
    row = [title_cell(site), *[aside_cell(site, "film_notes")] * site.chance(0.7), showtimes_cell(site)]
    body = rows(site, films, row, by_day=True, shape=site.pick(["card", "card", "item", "flat"]))
    return _list_page(site, body, [showing for film in films for showing in film["showings"]])


def tour(site: MadeUpSite) -> Record:
    """An act's own site: it is named once, and each row has a day, a venue and a town."""
    site.places, site.name = "each", min(site.titles(3), key=len)
    site.timed_share = site.pick([0, 0, 1])
    title = site.wording.pick("tour_headings").format(name=site.name)
    events = site.events([title] * site.pick([3, 4, 6, 12]), least_step=1)
    for event in events:
        event["place"] = site.place()
        event["places"], event["town"] = [event["place"]["name"]], site.wording.pick("towns")
    day_style, venue_style, town_style = site.style(DATE), site.style(PLACE), site.style(PLACE)
    where: list[Cell] = [
        lambda event: site.styled(venue_style, site.where(event, "{name}")),
        lambda event: site.styled(town_style, escape(event["town"])),
    ]
    row: list[Cell] = [lambda event: site.styled(day_style, site.when(event, " ")), *where[:: site.pick([1, 1, -1])]]
    row += [aside_cell(site, "links")] * site.chance(0.7)
    body = f"<h1>{escape(title)}</h1>{site.prose(1)}{rows(site, events, row)}"
    return site.framed(body, site.pick(["Tour", "Live", ""]), "/tour", events)


def single(site: MadeUpSite) -> Record:
    """One event's own page."""
    events = site.events([site.pick(site.pick(site.fragments.titles))])
    fields = "".join(cell(events[0]) for cell in cells(site, _headline(site)))
    return _detail_page(site, fields + site.stated_place() + site.prose(4), events)


def performances(site: MadeUpSite) -> Record:
    """One title's page with a row for each performance. Some days have two."""
    days, top = _run(site)
    if site.timed_share and site.chance(0.6):
        days = [showing for day in days for showing in _with_showings(site, day, [1, 1, 2])["showings"]]
    row = (
        cells(site, None, fillers=site.chance(0.3))
        if site.chance(0.7)
        else [lambda event: f"<div>{site.when(event, ' ')}</div>"]
    )
    return _detail_page(site, top + rows(site, days, row), days)


def film(site: MadeUpSite) -> Record:
    """One title's page with several times under each day."""
    days, top = _run(site)
    days = [_with_showings(site, day) for day in days[:7]]
    by_day, style = site.chance(0.6), site.style(DATE)
    row: list[Cell] = [] if by_day else [lambda event: site.styled(style, site.day(event))]
    body = rows(site, days, [*row, showtimes_cell(site)], by_day, site.pick(["card", "flat", "item"]))
    return _detail_page(site, top + body, [showing for day in days for showing in day["showings"]])


def series(site: MadeUpSite) -> Record:
    """One title's page with one or two monthly rules, each with its own time."""
    site.wording, site.timed_share = Wording(site.random, "en"), 1
    days, top = _run(site)
    events, texts = days[: site.pick([1, 2, 2])], []
    for event, weekday in zip(events, site.random.sample(range(7), 2), strict=False):
        rank, word = site.pick(list(enumerate(site.wording.choices("ranks"), 1)))
        event["date"] = WrittenRecurrence(0, 0, (weekday,), (rank,), fortnightly=False).next_from(TODAY).isoformat()
        texts.append((word, site.day(event, "{weekday}"), site.clock(event)))
    form, joiner = site.wording.pick("rules"), site.pick([" & ", " and ", "; ", "<br>"])
    rules = joiner.join(form.format(rank=rank, weekday=weekday, time=clock) for rank, weekday, clock in texts)
    return _detail_page(site, top + site.styled(site.style(DATE), rules) + site.prose(2), events)


KINDS = {
    series: 2,
    event_list: 42,
    single: 22,
    performances: 9,
    plain_lines: 7,
    film: 5,
    cinema: 5,
    tour: 4,
    fixtures: 4,
}
"""The kinds of page, and how many of a hundred are of each."""


def _titled_rows(site: MadeUpSite, events: list[Record]) -> str:
    by_day = site.chance(0.2)
    return rows(site, events, cells(site, title_cell(site), dated=not by_day), by_day)


def _headline(site: MadeUpSite) -> Cell:
    return title_cell(site, element_bits(site.pick(["<h1>", "<h1>", "<h2>", "<h3>"])))


def _with_showings(site: MadeUpSite, event: Record, counts: list[int] | None = None) -> Record:
    """`event` with its `showings`: copies of it at several times of its day."""
    hours = sorted(site.random.sample(_SHOWTIME_HOURS, site.pick(counts or [1, 2, 2, 3, 4])))
    times = [f"{hour}:{site.pick(['00', '15', '20', '30', '45'])}" for hour in hours]
    return event | {"showings": [event | {"time": time} for time in times]}


def _run(site: MadeUpSite) -> tuple[list[Record], str]:
    """The days of one title at one place, and what its page says above them."""
    place = f"<p>{site.where({'place': site.home})}</p>" if site.places == "each" else site.stated_place()
    site.places = "stated" if site.places == "each" else site.places
    days = site.events([site.pick(site.pick(site.fragments.titles))] * site.pick([2, 3, 4, 6, 11]), least_step=1)
    heading = site.wording.pick("dates_headings")
    return days, f"{_headline(site)(days[0])}{site.prose(2)}{place}<h2>{heading}</h2>"


def _list_page(site: MadeUpSite, body: str, events: list[Record]) -> Record:
    name = site.wording.pick("list_headings")
    heading = site.pick(["<h1>{}</h1>", "<h1>{}</h1>", "<h2>{}</h2>", ""]).format(name)
    return site.framed(heading + site.prose(1) + site.stated_place() + body, name, f"/{slug(name)}", events)


def _detail_page(site: MadeUpSite, body: str, events: list[Record]) -> Record:
    """Other events may follow, which are not labelled."""
    name = events[0]["title"]
    others = [event for event in site.events(site.titles(site.pick([3, 4, 8]))) if event["title"] != name]
    if others and site.chance(0.4):
        heading = site.wording.pick("related_headings")
        body = f"<div>{body}</div><div><h3>{heading}</h3>{_titled_rows(site, others)}</div>"
    return site.framed(body, name if site.chance(0.8) else "", events[0]["href"], events)

"""One programme, set out in the ways that sites use."""

from datetime import UTC, date, datetime, timedelta

from support.venues import ACTS

import eventspider

FETCHED = datetime(2026, 12, 25, 12, tzinfo=UTC)
HALLS = ["Regent Theatre", "Riverside Hall", "Central Library"]


def programme(count, a_day=1):
    """(title, day, venue) for each event."""
    laps = ["", " Returns", " for Families", " Special", " by Night", " Workshop"]
    return [
        (ACTS[n % len(ACTS)] + laps[n // len(ACTS)], date(2027, 1, 8) + timedelta(3 * (n // a_day)), HALLS[n % 3])
        for n in range(count)
    ]


def written(day):
    return f"{day:%A} {day.day} {day:%B %Y}"


def framed(title, content, site="Leeds Arts Guide", footer=""):
    return f"""<!doctype html><html lang="en-GB"><head><title>{title} | {site}</title></head><body>
<header><a href="/" class="logo">{site}</a><nav><a href="/events">Events</a> <a href="/about">About</a></nav></header>
<main>{content}</main><footer>{footer}<p>© 2026 {site}</p></footer></body></html>"""


def listing(content, **frame):
    return framed("Upcoming events", f"<h1>Upcoming events</h1>{content}", **frame)


def cards(events, venues=True):
    return "".join(
        f'<div class="event"><h3><a href="/events/{n}">{title}</a></h3><p class="date">{written(day)}, 7:30pm</p>'
        + f'<p class="venue">{venue}</p>' * venues
        + f'<a href="/book/{n}">Book tickets</a></div>'
        for n, (title, day, venue) in enumerate(events)
    )


def table(events):
    rows = "".join(
        f"<tr><td>{day:%d %b %Y}</td><td>19:30</td><td>{title}</td><td>{venue}</td></tr>"
        for title, day, venue in events
    )
    return f"<table><tr><th>Date</th><th>Time</th><th>Event</th><th>Venue</th></tr>{rows}</table>"


def items(events):
    rows = "".join(
        f'<li><b>{written(day)}, 7:30pm</b><br><a href="/e/{n}">{title}</a><br>Venue: {venue}</li>'
        for n, (title, day, venue) in enumerate(events)
    )
    return f"<ul>{rows}</ul>"


def siblings(events):
    return "".join(
        f"<h3>{title}</h3><p>{written(day)} at 7:30pm</p><p>Location: {venue}</p>" for title, day, venue in events
    )


def under_days(events):
    html, last = "", None
    for n, (title, day, venue) in enumerate(events):
        html += f"<h2>{written(day)}</h2>" * (day != last)
        html += f'<div class="event"><h3><a href="/events/{n}">{title}</a></h3><p>7:30pm</p>'
        html, last = f'{html}<p class="venue">{venue}</p></div>', day
    return html


def detail(title, day, venue, before="", after=""):
    content = f"""<article><h1>{title}</h1>{before}<p><b>When:</b> {written(day)}, 7:30pm</p>
<p><b>Where:</b> {venue}</p><p>Join us for an evening of live music. Tickets are £12, and everyone is welcome.</p>
<a href="/book">Book tickets</a></article>{after}"""
    return framed(title, content)


def read(html, path="/events"):
    return eventspider.extract(html, f"https://arts.example{path}", FETCHED)


def found(result):
    """(title, day, venue) for each extracted event."""
    return [(e.title, date.fromisoformat(e.start[:10]), e.location and e.location.name) for e in result.events]

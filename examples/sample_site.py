"""The website of an imaginary arts centre, with dates that follow today's.

Like most real sites it has plain HTML. One page carries schema.org markup, and the courses are in an ICS feed.
"""

import json
import re
from datetime import date, timedelta
from html import escape
from typing import NamedTuple

NAME = "Harbour Arts Centre"
ADDRESS = "14 Quay Street, Whitby YO21 1DN"


class Show(NamedTuple):
    title: str
    in_days: int
    time: str
    room: str
    price: str
    about: str

    @property
    def path(self) -> str:
        return f"/events/{_slug(self.title)}"


SHOWS = [
    Show(
        "Harbour Folk Night",
        3,
        "7:30pm",
        "Main Hall",
        "£12",
        "An evening of sea songs, fiddle tunes and close harmony from three bands of the north-east coast.",
    ),
    Show(
        "Family Lantern Workshop",
        6,
        "10am - 12pm",
        "Studio Theatre",
        "£4",
        "Make a willow and paper lantern to take home. All materials are provided, and children must bring an adult.",
    ),
    Show(
        "Stand-up Comedy Showcase",
        9,
        "8pm",
        "Studio Theatre",
        "£10",
        "Five new comedians have fifteen minutes each to make you laugh, and the audience picks the winner.",
    ),
    Show(
        "Talk: Fossils of the Yorkshire Coast",
        13,
        "6:30pm",
        "Reading Room",
        "Free admission",
        "An illustrated lecture on ammonites and sea dragons, and on where it is safe to look for them.",
    ),
    Show(
        "Film Club: Nosferatu with Live Piano",
        17,
        "7pm",
        "Main Hall",
        "£8",
        "The silent classic of 1922 on the big screen, with a score improvised at the piano as the film runs.",
    ),
    Show(
        "The Tempest",
        24,
        "7:30pm",
        "Main Hall",
        "£15",
        "Our community theatre company stages the play of shipwreck and sorcery, with puppets and live music.",
    ),
    Show(
        "Ceilidh Dance",
        31,
        "7pm",
        "Main Hall",
        "£9",
        "A caller walks everyone through each dance before the band strikes up, so no experience is needed.",
    ),
    Show(
        "String Quartets by Candlelight",
        45,
        "8pm",
        "Main Hall",
        "£18",
        "A concert of classical and romantic chamber music, played by the light of three hundred candles.",
    ),
]
NEWS = {
    "Roof repairs are finished": "The scaffolding is down at last. We thank all who gave to the appeal last year.",
    "Volunteers wanted for the cafe": "Can you spare a morning a week? We give training, and there is always cake.",
}


def pages(today: date) -> dict[str, str]:
    """The text of every path."""
    site = {
        "/": _home(),
        "/whats-on": _listing(SHOWS[:5], today, '<a rel="next" href="/whats-on?page=2">Next page</a>'),
        "/whats-on?page=2": _listing(SHOWS[5:], today, '<a rel="prev" href="/whats-on">Previous page</a>'),
        "/courses": _page("Courses", '<p>Our term dates are in <a href="/courses.ics">a calendar feed</a>.</p>'),
        "/courses.ics": _feed(today),
        "/about": _page("About us", "<p>We are a charity. The box office is open Monday to Saturday, 10am to 5pm.</p>"),
        "/robots.txt": "User-agent: *\nDisallow: /members\n",
    }
    site |= {show.path: _detail(show, today) for show in SHOWS}
    for weeks, (title, text) in enumerate(NEWS.items(), 1):
        posted = _long(today - timedelta(weeks=weeks))
        site[f"/news/{_slug(title)}"] = _page(title, f'<p class="posted">Posted on {posted}</p><p>{text}</p>')
    return site


def _page(title: str, content: str, head: str = "") -> str:
    return f"""<!doctype html>
<html lang="en-GB">
<head>
  <meta charset="utf-8"><title>{escape(title)} | {NAME}</title>
  <meta property="og:site_name" content="{NAME}">{head}
</head>
<body>
  <header class="site-header">
    <a class="logo" href="/">{NAME}</a>
    <nav><ul>
      <li><a href="/whats-on">What's on</a></li><li><a href="/courses">Courses</a></li>
      <li><a href="/about">About us</a></li><li><a href="/members">Members</a></li>
    </ul></nav>
  </header>
  <main><h1>{escape(title)}</h1>{content}</main>
  <footer class="site-footer"><address>{NAME}, {ADDRESS}</address></footer>
</body>
</html>"""


def _home() -> str:
    news = "".join(f'<li><a href="/news/{_slug(title)}">{title}</a></li>' for title in NEWS)
    return _page("Welcome", f"<p>Music, theatre and film in the old lifeboat house.</p><h2>News</h2><ul>{news}</ul>")


def _listing(shows: list[Show], today: date, pager: str) -> str:
    cards = "".join(
        f"""<article class="event-card">
      <h2 class="event-title"><a href="{show.path}">{escape(show.title)}</a></h2>
      <p class="event-date">{_day(show, today):%a} {_day(show, today).day} {_day(show, today):%b}, {show.time}</p>
      <p class="event-venue">{show.room}</p>
      <a class="button" href="{show.path}">More info</a>
    </article>"""
        for show in shows
    )
    return _page("What's on", f'<section class="event-list">{cards}</section><nav class="pager">{pager}</nav>')


def _detail(show: Show, today: date) -> str:
    content = f"""<dl class="event-details">
      <dt>Date</dt><dd class="event-date">{_day(show, today):%A} {_long(_day(show, today))}</dd>
      <dt>Time</dt><dd class="event-time">{show.time}</dd>
      <dt>Venue</dt><dd class="event-venue">{show.room}, {ADDRESS}</dd>
      <dt>Tickets</dt><dd class="event-price">{show.price}</dd>
    </dl>
    <div class="event-description"><p>{show.about}</p></div>
    <p><a href="/whats-on">Back to all events</a></p>"""
    return _page(show.title, content, _markup(show, today) if show is SHOWS[0] else "")


def _markup(show: Show, today: date) -> str:
    event = {
        "@context": "https://schema.org",
        "@type": "MusicEvent",
        "name": show.title,
        "startDate": f"{_day(show, today)}T19:30",
        "location": {"@type": "Place", "name": show.room, "address": ADDRESS},
    }
    return f'<script type="application/ld+json">{json.dumps(event)}</script>'


def _feed(today: date) -> str:
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        f"PRODID:-//{NAME}//Courses//EN",
        "BEGIN:VEVENT",
        "UID:life-drawing",
        "SUMMARY:Life Drawing Class",
        f"DTSTART;TZID=Europe/London:{today + timedelta(days=4):%Y%m%d}T180000",
        "DURATION:PT2H",
        "RRULE:FREQ=WEEKLY;COUNT=3",
        "LOCATION:" + f"Reading Room, {ADDRESS}".replace(",", r"\,"),
        "END:VEVENT",
        "END:VCALENDAR",
    ]
    return "".join(f"{line}\r\n" for line in lines)


def _day(show: Show, today: date) -> date:
    return today + timedelta(days=show.in_days)


def _long(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())

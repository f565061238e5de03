"""A small theatre's site, in two designs."""

import json
from datetime import date, timedelta

TITLES = [
    "The Winter Orchard",
    "Songs of the Harbour",
    "An Evening with Mara Quill",
    "Jazz on the Roof",
    "Paper Lanterns",
    "The Clockmaker's Daughter",
    "Brass and Thunder",
    "Stand-up Showcase",
    "Midnight Tango",
    "Folk Night",
    "A Map of Small Things",
    "The Glass Choir",
    "Baroque by Candlelight",
    "Puppets at Sea",
    "Northern Soul Party",
    "Letters from the Coast",
]
VENUES = ["Regent Theatre", "Riverside Hall", "St Anne's Church"]
FIRST_DAY = date.today() + timedelta(days=20)


def show(number):
    """Title, day and venue."""
    lap, index = divmod(number, len(TITLES))
    return TITLES[index] + " Again" * lap, FIRST_DAY + timedelta(days=3 * number), VENUES[number % len(VENUES)]


def written(day):
    return f"{day:%A} {day.day} {day:%B %Y}"


def frame(title, content, head="", prefix=""):
    return f"""<!doctype html><html lang="en-GB"><head><title>{title} | Lantern Theatre</title>{head}</head><body>
<header class="{prefix}masthead"><nav class="{prefix}menu"><a href="/">What's on</a></nav></header>
<main class="{prefix}content">{content}</main>
<footer class="{prefix}footer">Registered charity</footer></body></html>"""


def markup(number):
    title, day, venue = show(number)
    event = {"@context": "https://schema.org", "@type": "Event", "name": title, "startDate": f"{day}T19:30"}
    return f'<script type="application/ld+json">{json.dumps(event | {"location": {"name": venue}})}</script>'


def article(title, facts, text, head="", prefix=""):
    lines = "".join(f'<p class="{prefix}fact">{fact}</p>' for fact in facts)
    content = f'<article class="{prefix}entry"><h1 class="{prefix}name">{title}</h1>{lines}<p>{text}</p></article>'
    return frame(title, content, head, prefix)


def detail(number, marked=False, prefix="", extra=()):
    title, day, venue = show(number)
    facts = [*extra, f"<b>When:</b> {written(day)}, 7:30pm", f"<b>Where:</b> {venue}, Leeds", "Tickets £12"]
    text = "Join us for a live performance. Book your tickets early, as this event is likely to sell out."
    return article(title, facts, text, markup(number) if marked else "", prefix)


def news(number):
    facts = [f"<b>Posted:</b> {written(date.today() - timedelta(days=number + 3))}", "<b>By:</b> the editor"]
    text = (
        "The trustees have published their report. It says that the repairs to the roof cost less than was feared."
        "</p><p>Income rose by four per cent last year, while spending fell. “We are grateful to our volunteers,” the "
        "chair said. The accounts were audited and have been filed with the regulator.</p><h3>2 comments</h3><p>"
        "Good news, and thanks for sharing it.</p><p>Well done to all of you.</p><h3>Leave a reply</h3><p>Share this"
    )
    return article(f"Trustees publish annual report {number}", facts, text)


def programme(numbers, by_day=False):
    """A list, with the date in each row or in a heading above it."""
    rows = ""
    for number in numbers:
        title, day, venue = show(number)
        link = f'<h3><a href="/events/{number}">{title}</a></h3>'
        if by_day:
            rows += f'<h2 class="day">{written(day)}</h2>'
        when = "7:30pm" if by_day else f"{written(day)}, 7:30pm"
        rows += f'<div class="show">{link}<p class="when">{when}</p><p class="venue">{venue}</p></div>'
    return frame("Upcoming events", f'<h1>Upcoming events</h1><div class="shows">{rows}</div>')

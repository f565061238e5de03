"""A searchable agenda in one HTML file that fetches nothing."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable
from datetime import date
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import TextIO

from eventspider.formats.wording import day_text, place_text, price_text, time_text, until_text, web_link
from eventspider.items import Event, time_of


def write_agenda(events: Iterable[Event], file: TextIO) -> None:
    """Write `events`, which are in order of start. The page reads well without its script, which adds the search."""
    events = list(events)
    style, script = _asset("agenda.css"), _asset("agenda.js")
    page = Template(_asset("agenda.html")).substitute(
        style=style,
        script=script,
        style_hash=_digest(style),
        script_hash=_digest(script),
        count=f"{len(events)} event{'' if len(events) == 1 else 's'}",
        menus=_menu("city", "All cities", map(_city, events))
        + _menu("category", "All categories", (event.category or "" for event in events)),
        days="\n".join(_day(day, group) for day, group in groupby(events, lambda event: event.first_day)),
    )
    file.write(page)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"


def _city(event: Event) -> str:
    return (event.location and event.location.city) or ""


def _menu(name: str, everything: str, values: Iterable[str]) -> str:
    """Empty if there is nothing to choose between."""
    choices = sorted(set(filter(None, values)), key=str.casefold)
    if len(choices) < 2:
        return ""
    options = "".join(f'<option value="{choice}">{choice}</option>' for choice in map(escape, choices))
    return f'<select name="{name}" aria-label="{name}"><option value="">{everything}</option>{options}</select>'


def _day(day: date, events: Iterable[Event]) -> str:
    entries = "\n".join(map(_entry, events))
    return f'<section>\n<h2><time datetime="{day}">{day_text(day)}</time></h2>\n{entries}\n</section>'


def _entry(event: Event) -> str:
    status = "" if event.status == "scheduled" else f" <mark>{escape(event.status)}</mark>"
    doors = event.doors and event.doors != event.start and f"doors {time_of(event.doors)}"
    facts = [escape(fact) for fact in (until_text(event), doors, event.category, price_text(event.price)) if fact]
    if tickets := web_link(event.ticket_url):
        facts.append(_link("Tickets", tickets))
    parts = [f'<h3 dir="auto">{_link(event.title, web_link(event.url, event.source_url))}{status}</h3>']
    if place := place_text(event.location, full=True):
        parts.append(_paragraph(place))
    if facts:
        parts.append(f'<p class="facts">{" · ".join(facts)}</p>')
    if event.description:
        parts.append(f'<details><summary aria-label="About"></summary>{_paragraph(event.description)}</details>')
    clock = time_text(event).replace("–", "<br>–")
    return (
        f'<article class="{escape(event.status)}" data-city="{escape(_city(event))}" '
        f'data-category="{escape(event.category or "")}"><time datetime="{escape(event.start)}">{clock}</time>\n'
        f"<div>{' '.join(parts)}</div></article>"
    )


def _paragraph(text: str) -> str:
    return f'<p dir="auto">{escape(text)}</p>'


def _link(text: str, url: str | None) -> str:
    return f'<a href="{escape(url)}" rel="noreferrer">{escape(text)}</a>' if url else escape(text)

"""The agenda: one HTML file that fetches nothing. It reads well without its script, which adds the filters."""

from __future__ import annotations

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple, TextIO

from jinja2 import Environment, StrictUndefined, Template

from eventspider.formats.agenda.entries import Entry, entry_of
from eventspider.formats.agenda.language import Language
from eventspider.formats.calendar import MAIN_FEED, Calendar, feed_name
from eventspider.formats.credits import Credit
from eventspider.text.normalize import fold
from eventspider.text.urls import origin_of


class _Choice(NamedTuple):
    """An option of a filter's menu."""

    key: str
    name: str


def write_agenda(calendar: Calendar, file: TextIO) -> None:
    language = Language(calendar.locale)
    entries = [entry_of(event, calendar.sources, language, calendar.today) for event in calendar.events]
    days = _by_day(entries)
    page = _template().generate(
        calendar=calendar,
        language=language,
        words=language.words,
        days=days,
        months={month: list(its_days) for month, its_days in groupby(days, lambda day: day.replace(day=1))},
        venues=_choices(_Choice(fold(entry.venue), entry.venue) for entry in entries),
        cities=_choices(_Choice(fold(entry.city), entry.city) for entry in entries),
        categories=_choices(_Choice(entry.category, language.category(entry.category)) for entry in entries),
        sources=_sources(entries),
    )
    file.writelines(page)


def _by_day(entries: Iterable[Entry]) -> dict[date, list[Entry]]:
    """On each day, what begins then comes before what is still running."""
    days = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.day, entry.is_running)):
        days[entry.day].append(entry)
    return days


def _choices(choices: Iterable[_Choice]) -> list[_Choice]:
    """One for each key, by name."""
    distinct = {choice.key: choice for choice in choices if choice.key}
    return sorted(distinct.values(), key=lambda choice: fold(choice.name))


def _sources(entries: Iterable[Entry]) -> list[Credit]:
    """Each source with its home page, by name."""
    pages = {credit.name: credit.url for entry in entries for credit in entry.credits}
    return [Credit(name, f"{origin_of(pages[name])}/") for name in sorted(pages, key=fold)]


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"fold": fold, "csp_hash": _csp_hash, "feed_name": feed_name}
    constants = {"style": _asset("agenda.css"), "script": _asset("agenda.js"), "main_feed": MAIN_FEED}
    return environment.from_string(_asset("agenda.html"), constants)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _csp_hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"

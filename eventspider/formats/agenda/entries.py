"""An event as the agenda shows it."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

from eventspider.formats.agenda.language import Language
from eventspider.formats.calendar import category_of
from eventspider.formats.credits import Credit, Sources, credits_of, event_link
from eventspider.formats.listing import closing_day
from eventspider.formats.wording import address_text, web_link
from eventspider.items import Event, Location, time_of


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    """Texts that an event lacks are empty."""

    event: Event
    day: date
    """The day that it stands under: today if it is running, or else its first."""
    closing_day: date
    start_clock: str
    end_clock: str
    link: str | None
    place: str
    facts: list[str]
    tickets: str | None
    credits: list[Credit]
    venue: str
    city: str
    category: str

    @property
    def is_running(self) -> bool:
        return self.event.first_day < self.day


def entry_of(event: Event, sources: Sources, language: Language, today: date) -> Entry:
    location = event.location or Location()
    last_day = closing_day(event)
    has_end_clock = event.start_time and last_day == event.first_day and time_of(event.end) != event.start_time
    return Entry(
        event=event,
        day=today if event.first_day < today <= last_day else event.first_day,
        closing_day=last_day,
        start_clock=language.clock(event.start_time),
        end_clock=language.clock(time_of(event.end)) if has_end_clock else "",
        link=event_link(event, sources),
        place=address_text(location) or (language.words["online"] if location.online else ""),
        facts=_facts(event, language, today),
        tickets=web_link(event.ticket_url) if event.status != "cancelled" else None,
        credits=credits_of(event, sources),
        venue=location.label or "",
        city=location.city or "",
        category=category_of(event),
    )


def _facts(event: Event, language: Language, today: date) -> list[str]:
    facts = []
    if (last_day := closing_day(event)) > event.first_day:
        facts.append(language.words["until"].format(language.short_day(last_day, today)))
    if time_of(event.doors) not in ("", event.start_time):
        facts.append(language.words["doors"].format(language.clock(time_of(event.doors))))
    if category_of(event) != "other":
        facts.append(language.category(category_of(event)))
    if event.price:
        facts.append(language.price(event.price))
    return facts

"""What a user, or a teacher model, says is on a page."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from typing import Literal, Self

from eventspider.records import Json, id_of
from eventspider.text.urls import plain_url

Author = Literal["user", "teacher"]

_ID_LENGTH = 8


@dataclass(frozen=True, slots=True)
class ExampleEvent:
    title: str
    day: dt.date
    time: dt.time | None = None
    place: str | None = None

    def to_json(self) -> Json:
        time = None if self.time is None else self.time.isoformat("minutes")
        return {"title": self.title, "date": self.day.isoformat(), "time": time, "place": self.place}

    @classmethod
    def from_json(cls, values: Json) -> Self:
        time = dt.time.fromisoformat(values["time"]) if values.get("time") else None
        return cls(values["title"], dt.date.fromisoformat(values["date"]), time, values.get("place"))


@dataclass(frozen=True, kw_only=True, slots=True)
class Example:
    """All that one author has said of one page. Without events, it says that the page has none."""

    url: str
    site: str
    author: Author = "user"
    events: tuple[ExampleEvent, ...] = ()
    not_events: tuple[ExampleEvent, ...] = ()
    """Rows that are to be left out."""
    is_complete: bool = False
    """Whether `events` are all of the page's, as a teacher gives them."""

    @property
    def id(self) -> str:
        """Also that of its wrapper."""
        return example_id(self.url, self.author)

    def to_json(self) -> Json:
        return {
            "url": self.url,
            "site": self.site,
            "author": self.author,
            "events": [event.to_json() for event in self.events],
            "not_events": [event.to_json() for event in self.not_events],
            "is_complete": self.is_complete,
        }

    @classmethod
    def from_json(cls, values: Json) -> Self:
        return cls(
            url=values["url"],
            site=values["site"],
            author=values["author"],
            events=tuple(map(ExampleEvent.from_json, values["events"])),
            not_events=tuple(map(ExampleEvent.from_json, values["not_events"])),
            is_complete=values["is_complete"],
        )


def example_id(url: str, author: Author) -> str:
    return id_of(plain_url(url), author)[:_ID_LENGTH]

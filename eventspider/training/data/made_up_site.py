"""A made-up site: its name, its events, and how it writes and styles their fields."""

from __future__ import annotations

import re
from datetime import date, time, timedelta
from html import escape
from random import Random

from eventspider.model.cues import ELEMENT_CUES, element_bits
from eventspider.training.data.fragments import Fragments
from eventspider.training.data.records import Record, with_defaults
from eventspider.training.data.wording import Wording

TODAY = date(2026, 3, 2)
IMAGE = element_bits("<img>")
_HOURS = (9, 10, 14, 16, 18, 19, 19, 20, 20, 21)
_TAGS = ("h1", "h2", "h3", "h4", "p", "button", "a", "span", "time", "b", "i")
_PLAIN = (0, element_bits("<p>"), element_bits("<span>"), element_bits("<b>"), element_bits("<a>"))
_STATUS_FORMS = ("{} - {}", "{} ({})", "{} <b>{}</b>")


def slug(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower()).strip("-")


class MadeUpSite:
    """The random choices that hold for a whole page."""

    def __init__(self, fragments: Fragments, random: Random) -> None:
        self.fragments = fragments
        self.random = random
        self.pick = random.choice
        self.wording = Wording(random)
        self.has_classes = self.chance(0.7)
        self.places = self.pick(["each", "each", "each", "own", "own", "own", "stated", "none"])
        """Whether each event names its place, the site is the venue, one sentence states it, or nothing does."""
        self.home = self.place()
        self.name: str = self.home["name"] if self.places == "own" else self.pick(fragments.owners)
        self.timed_share = self.pick([0, 0, 0.6, 0.7, 0.8, 1, 1, 1, 1, 1])
        self.noticed_share = self.pick([0, 0, 0, 0, 0.25])
        """Of the events, those that have a time; and those with a status or a former date beside their date."""
        self.place_form = self.wording.pick("places") if self.chance(0.6) else "{name}"
        self.link = self.pick(["/event/{slug}", "/events/{slug}/", "/e/{number}", "/?id={number}", "/{slug}"])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def place(self) -> Record:
        return {"name": self.pick(self.fragments.venues), "street": self.pick(self.fragments.streets)}

    def titles(self, count: int) -> list[str]:
        titles: list[str] = []
        while len(titles) < count:
            titles += self.pick(self.fragments.titles)
        return titles[:count]

    def events(self, titles: list[str], least_step: int = 0) -> list[Record]:
        """An event for each title, at least `least_step` days apart."""
        day = TODAY + timedelta(self.random.randrange(60))
        places = [self.place() for _ in range(self.pick([2, 4, 20]))]
        steps = self.pick([[0, 0, 1], [0, 1, 2, 3], [3, 7, 14, 30]])
        events = []
        for title in titles:
            day += timedelta(self.pick(steps) + least_step)
            place = self.pick(places) if self.places == "each" else self.home
            clock = f"{self.pick(_HOURS):02}:{self.pick(['00', '00', '30', '30', '15', '45'])}"
            events.append(
                {
                    "title": title,
                    "date": day.isoformat(),
                    "place": place,
                    "time": clock if self.chance(self.timed_share) else None,
                    "places": [] if self.places == "none" else [place["name"], place["street"].partition(",")[0]],
                    "href": self.link.format(slug=slug(title), number=self.random.randrange(9999)),
                }
            )
        return events

    def styled(self, style: int, html: str, href: str = "#") -> str:
        """`html` in the elements that a site's cue bits stand for."""
        cues = [cue for number, cue in enumerate(ELEMENT_CUES) if style >> number & 1]
        if style & IMAGE:
            html = f'<img alt="{html}">'
        for tag in reversed([tag for tag in _TAGS if f"<{tag}>" in cues]):
            html = f'<a href="{href}">{html}</a>' if tag == "a" else f"<{tag}>{html}</{tag}>"
        names = "-".join(cue for cue in cues if self.has_classes and cue.isalpha())
        return f'<div class="{names}">{html}</div>'

    def style(self, name: int) -> int:
        return self.pick(_PLAIN) if self.chance(0.25) else self.pick(self.fragments.styles[name]) & ~IMAGE

    def day(self, event: Record, form: str | None = None) -> str:
        return self.wording.day(date.fromisoformat(event["date"]), form)

    def clock(self, event: Record) -> str:
        """The time; or, where other events have one, what the site writes for none."""
        if event["time"]:
            return self.wording.time(time.fromisoformat(event["time"]))
        return self.wording.pick("no_times") if self.timed_share else ""

    def when(self, event: Record, joiner: str | None = None) -> str:
        """The day, with the time after `joiner`, and now and then a notice."""
        day = self.day(event)
        is_noticed, is_moved = self.chance(self.noticed_share), self.chance(0.4)
        if is_noticed and is_moved:
            old = date.fromisoformat(event["date"]) - timedelta(self.random.randint(2, 40))
            day = self.wording.pick("moves").format(old=self.wording.day(old), new=day)
        text = day + joiner + clock if joiner and (clock := self.clock(event)) else day
        if is_noticed and not is_moved:
            return self.pick(_STATUS_FORMS).format(text, self.wording.pick("statuses"))
        return text

    def where(self, event: Record, form: str | None = None) -> str:
        return (form or self.place_form).format(**{key: escape(text) for key, text in event["place"].items()})

    def stated_place(self) -> str:
        """The sentence that gives all events' place, if the site has one."""
        return f"<p>{self.where({'place': self.home}, self.wording.pick('held_at'))}</p>" * (self.places == "stated")

    def aside(self, form: str) -> str:
        """A link's text, a price, an age or a film's length, with numbers in it."""
        low = self.random.randint(1, 9)
        return form.format(low=low, high=low + self.random.randint(2, 9), minutes=self.random.randint(80, 150))

    def prose(self, most: int) -> str:
        texts = self.random.choices(self.fragments.prose, k=self.random.randint(0, most))
        return "".join(f"<p>{escape(text)}</p>" for text in texts)

    def framed(self, body: str, title: str, path: str, events: list[Record]) -> Record:
        """The whole page: the site's name in some of the spots where sites put it, a menu and a footer."""
        name, own = escape(self.name), self.places == "own"
        menu, footer = (
            "".join(f'<li><a href="/{slug(text)}">{escape(text)}</a></li>' for text in self.pick(pool))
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
        language = f' lang="{self.wording.language}"' * (self.wording.language != "en" or self.chance(0.7))
        html = (
            f"<html{language}><head><title>{head}</title>{site_name}</head><body>"
            f'<{top}><a href="/">{logo}</a><nav><ul>{menu}</ul></nav></{top}>'
            f"<div>{body}</div><{bottom}><ul>{footer}</ul>{contact}{owner}</{bottom}></body></html>"
        )
        host = re.sub("[^a-z]", "", self.name.lower())[:20] if self.chance(0.7) else ""
        url = f"https://{host or 'site'}.example{path * self.chance(0.8)}"
        return with_defaults(
            {"html": html, "url": url, "fetched_at": TODAY.isoformat(), "labelled_by": "generator", "events": events}
        )

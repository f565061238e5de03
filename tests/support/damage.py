"""Damaged pages, and the check that whatever is read from a page can be written in every format."""

import csv
import json
import re
from datetime import UTC, datetime
from io import BytesIO, StringIO

from icalendar import Calendar
from lxml import html as lxml_html

import eventspider
from eventspider.exporters import CsvExporter, HtmlExporter, IcsExporter
from eventspider.formats import write_events

FETCHED = datetime(2026, 12, 25, 12, tzinfo=UTC)
URL = "https://hall.example/events/gala"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_JUNK = (
    "\0",
    "\x0b",
    "\x1b[2J",
    "\ud800",
    "\uffff",
    "\u202e",
    "\u2028",
    "İß²٣",
    "&#0;",
    "&#xD800;",
    "\\ud800",
    "\\u0000",
    "<",
    ">",
    '"',
    "{",
    "]",
    "</html>",
    "</table>",
    "<head>",
    "<h1>",
    "<time datetime=0000-00-00T99:99>",
    "<a href=//[>",
    " 31 February 9999 ",
    " 00/00/00 ",
    " 25:61 ",
    " 9999-12-31T23:59 ",
    " 0001-01-01 ",
    " every 9th Monday ",
    " $1e999 ",
)


def gala(title="Winter Gala", text="", head="", venue="Corn Exchange"):
    """A detail page that has no markup."""
    return f"""<!doctype html><html lang="en-GB"><head><title>{title} | Leeds Arts</title>{head}</head><body>
<header><nav><a href="/">Home</a> <a href="/events">What's on</a> <a href="/about">About</a></nav></header>
<main><article class="event"><h1>{title}</h1><p class="date">Saturday 6 March 2027, 7:30pm</p>
<p class="venue">Venue: {venue}, 12 Call Lane, Leeds LS1 7BR</p><p>Tickets £12 <a href="/buy">Buy tickets</a></p>
<p>Join us for an evening of live music and dancing. Book early, as this concert is likely to sell out.</p>
<p>{text}</p></article></main><footer>© Leeds Arts</footer></body></html>"""


def read(html, url=URL, fetched_at=FETCHED):
    """The page's result, after its events have been through every exporter and read back."""
    result = eventspider.extract(html, url, fetched_at)
    json.dumps(result.to_dict(), allow_nan=False, ensure_ascii=False).encode()
    assert (result.kind == "none") or not result.skipped
    for event in result.events:
        assert event.title.strip() and not CONTROL.search(event.title)
        assert datetime.fromisoformat(event.start).date() <= datetime.fromisoformat(event.end or event.start).date()
    if result.events:
        _check_exports(result.events)
    return result


def _check_exports(events):
    titles = [event.title for event in events]
    assert [json.loads(line)["title"] for line in _written(events, "jsonl").splitlines()] == titles
    assert not CONTROL.search(_written(events, "table"))
    assert len(list(csv.DictReader(StringIO(_exported(events, CsvExporter), newline="")))) == len(events)
    entries = Calendar.from_ical(_exported(events, IcsExporter)).walk("VEVENT")
    assert entries and not any(entry.errors for entry in entries)
    assert len(lxml_html.fromstring(_exported(events, HtmlExporter)).findall(".//script")) == 1  # the agenda's own


def _written(events, format_name):
    file = StringIO(newline="")
    write_events(events, file, format_name)
    return file.getvalue()


def _exported(events, exporter_class):
    file = BytesIO()
    exporter = exporter_class(file)
    exporter.start_exporting()
    for event in events:
        exporter.export_item(event)
    exporter.finish_exporting()
    return file.getvalue().decode()


def mutated(html, random):
    """`html` after two kinds of damage; now and then as bytes in another encoding than it declares."""
    for damage in random.sample((_cut, _spliced, _littered, _renumbered, _unclosed), 2):
        html = damage(html, random)
    return html.encode(random.choice(("cp1252", "shift_jis", "utf-16")), "replace") if random.random() < 0.2 else html


def _cut(html, random):
    return html[: random.randint(len(html) // 2, len(html))]


def _spliced(html, random):
    start, end, to = sorted(random.randint(0, len(html)) for _ in range(3))
    return html[:start] + html[end:to] + html[start:end] + html[to:]


def _littered(html, random):
    return re.sub(r"[> ]", lambda found: found[0] + random.choice(_JUNK) * (random.random() < 0.03), html)


def _renumbered(html, random):
    def number(found):
        return random.choice(("0", "00", "29", "31", "99", "9999", "0001")) if random.random() < 0.2 else found[0]

    return re.sub(r"\d+", number, html)


def _unclosed(html, random):
    return re.sub(r"</\w+>", lambda found: found[0] * (random.random() > 0.1), html)

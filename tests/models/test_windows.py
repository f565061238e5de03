"""Very long pages, with windows made small enough for a quick test."""

from datetime import date, timedelta

import numpy as np
import pytest
from support.layouts import FETCHED

import eventspider
from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.model import windows
from eventspider.model.network import TITLE
from eventspider.page.dates import find_dates
from eventspider.page.document import Document
from eventspider.page.hints import Hints
from eventspider.page.layout import Span

URL = "https://arts.example/events"
NAMES = ["Winter", "Harbour", "Lantern", "Midnight", "Garden", "Northern", "Velvet"]
SHOWS = ["Ceilidh", "Recital", "Poetry Slam", "Jazz Night", "Film Club", "Quiz"]
ROWS = [(f"{NAMES[row % 7]} {SHOWS[row % 6]}", date(2027, 3, 4) + timedelta(days=row)) for row in range(300)]
PROGRAMME = "<html lang=en-GB><title>What's on</title><main><h1>Upcoming events</h1><ul>" + "".join(
    f'<li class="event"><h3><a href="/events/{day}">{title}</a></h3><p class="date">{day:%A %d %B %Y}, 7:30pm</p>'
    '<p class="venue">Corn Exchange, Leeds</p><p>Tickets £10</p></li>'
    for title, day in ROWS
)
GALA = """<html lang=en-GB><title>Winter Gala | Leeds Arts</title><main><h1>Winter Gala</h1>
    <p>Saturday 6 March 2027, 7:30pm</p><p class="venue">Corn Exchange, Leeds</p>
    <a href="/book">Buy tickets</a></main>"""
COMMENTS = "".join(f"<div><b>Guest {number}</b><p>It was a lovely evening.</p></div>" for number in range(600))
PROSE = "<p>" + "It was a lovely evening. " * 400 + "We met again on 9 March 2027. " + "All went well. " * 900


@pytest.fixture(autouse=True)
def small_windows(monkeypatch):
    monkeypatch.setattr(windows, "WINDOW_BLOCKS", 301)
    monkeypatch.setattr(windows, "WINDOW_CHARACTERS", 8000)


def windows_of(html):
    document = Document(html, URL, FETCHED)
    assert windows.is_long(document.layout)
    return document.layout, list(windows.dated_windows(document.layout, find_dates(document, Hints())))


def test_a_long_list_gives_each_row_once_and_in_order():
    result = eventspider.extract(PROGRAMME, URL, FETCHED)
    assert len(windows_of(PROGRAMME)[1]) == 4
    assert result.kind == "multi"
    assert [(event.title, event.start[:16], event.location.name) for event in result.events] == [
        (title, f"{day}T19:30", "Corn Exchange") for title, day in ROWS
    ]


@pytest.mark.parametrize("rest", [COMMENTS, PROSE], ids=["comments", "prose"])
def test_one_event_above_a_long_text_stays_one(rest):
    result = eventspider.extract(GALA + rest, URL, FETCHED)
    assert (result.kind, [(event.title, event.start[:16]) for event in result.events]) == (
        "single",
        [("Winter Gala", "2027-03-06T19:30")],
    )


def test_windows_far_from_any_day_are_left_out():
    assert [window.core.start for window in windows_of(GALA + COMMENTS)[1]] == [0]
    assert eventspider.extract(f"<title>Guest book</title>{COMMENTS}", URL, FETCHED).kind == "none"


@pytest.mark.parametrize("html", [PROGRAMME, GALA + PROSE], ids=["many blocks", "one long block"])
def test_a_window_is_true_to_its_page(html):
    page, found = windows_of(html)
    for window in found:
        layout = window.layout
        for block in layout.blocks:
            start, end = window.on_page(Span(block.start, block.end))
            assert block.text == layout.text[block.start : block.end] == page.text[start:end]
            assert block.node.element is page.node_at(start).element
        for node in layout.nodes[1:]:
            assert node.parent.first <= node.first < node.last <= node.parent.last
        for mention in window.mentions:
            assert window.on_page(mention.span) == window.original(mention).span


def test_teaching_gets_the_scores_of_every_block():
    page = ParsedPage(Document(PROGRAMME, URL, FETCHED), Options())
    starts, ends, logits = page.prediction.spans
    spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
    assert {(block.start, block.end) for block in page.document.layout.blocks} <= set(spans)
    likely = np.flatnonzero(logits[:, :, TITLE].max(1) > 0)
    assert {title for title, _ in ROWS} <= {page.document.layout.text[slice(*spans[at])] for at in likely}

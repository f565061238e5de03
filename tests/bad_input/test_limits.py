import gc
import json
import weakref

import pytest
from support.damage import gala, read

from eventspider import limits
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.read import read as read_response
from eventspider.garbage import collector_paused
from eventspider.page.places import find_addresses

TOO_MANY = limits.MAX_EVENTS_PER_PAGE + 1


def marked_events():
    events = [{"@type": "Event", "name": f"Show {number}", "startDate": "2027-03-06"} for number in range(TOO_MANY)]
    return gala(head=f'<script type="application/ld+json">{json.dumps(events)}</script>')


PAST_A_LIMIT = {
    "size": (lambda: gala(text=" " * limits.MAX_PAGE_BYTES), "larger than 16,000,000 bytes"),
    "size as bytes": (lambda: b" " * (limits.MAX_PAGE_BYTES + 1), "larger than 16,000,000 bytes"),
    "tags": (lambda: gala(text="<br>" * limits.MAX_TAGS), "more than 300,000 tags"),
    "nesting": (lambda: gala(text="<div>" * limits.MAX_NESTING), "more than 400 deep"),
    "nesting past the parser's own limit": (lambda: gala(text="<b>" * 100_000), "more than 400 deep"),
    "nesting in a heading": (lambda: gala(title="<span>" * 1500 + "Gala"), "more than 400 deep"),
    "nesting in a drawing": (lambda: gala(text="<svg>" + "<g>" * 3000), "more than 400 deep"),
    "text": (lambda: gala(text="7" * limits.MAX_TEXT_CHARACTERS), "more than 2,000,000 characters of text"),
    "pieces of text": (lambda: gala(text="a<br>" * limits.MAX_TEXT_NODES), "more than 60,000 pieces of text"),
    "dates": (lambda: gala(text="<li><h3>Quiz</h3>6 March 2027, 8pm</li>" * TOO_MANY), "more than 10,000 dates"),
    "times": (lambda: gala(text="<li><h3>Quiz</h3>8pm</li>" * TOO_MANY), "more than 10,000 times"),
    "marked events": (marked_events, "more than 10,000 events"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_page_past_a_limit_is_skipped_with_the_reason(name):
    page, reason = PAST_A_LIMIT[name]
    result = read(page())
    assert reason in result.skipped
    assert (result.kind, result.events) == ("none", [])


@pytest.mark.parametrize(
    ("before", "unit", "count", "after"),
    [
        ("<!--", "-", limits.MAX_PAGE_BYTES - 10_000, "-->"),
        ("", "<br>", limits.MAX_TAGS - 100, ""),
        ("", "<span>", limits.MAX_NESTING - 10, "Free parking"),
    ],
    ids=["size", "tags", "nesting"],
)
def test_a_page_just_within_a_limit_is_read(before, unit, count, after):
    assert [event.title for event in read(gala(text=before + unit * count + after)).events] == ["Winter Gala"]


@pytest.mark.parametrize("address", ["12 Main Street", "120 5th Avenue", "Oranienstraße 190"])
def test_an_address_is_found_after_a_long_run_of_numbers(address):
    text = f"{'1 2 3 ' * 100}{address}\n{'4, 5, ' * 100}\n{address}"
    assert [text[start:end].partition("\n")[0] for start, end in find_addresses(text)] == [address, address]


def test_a_page_is_freed_without_the_garbage_collector():
    with collector_paused():
        reading = read_response(RawResponse(gala()), Context())
        document = weakref.ref(reading.page.document)
        assert reading.result.events
        del reading
        assert document() is None


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_reading_leaves_the_garbage_collector_as_it_was(switch):
    switch()
    read(gala())
    read(b"")
    assert gc.isenabled() == (switch is gc.enable)

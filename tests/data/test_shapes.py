"""One reader for the data of all platforms."""

from pathlib import Path

import pytest
from support.data import outline


def sections(name):
    """Each heading's parts, with the text under it."""
    for section in Path(__file__).with_name(name).read_text("utf-8").split("\n## ")[1:]:
        heading, _, body = section.partition("\n")
        name, _, place = heading.partition(" | ")
        yield pytest.param(body.strip(), place or None, id=name)


@pytest.mark.parametrize(("body", "place"), list(sections("shapes.txt")))
def test_the_event_is_found(body, place):
    assert outline(body) == [("Organ Recital", "2027-03-06T19:30", place)]


@pytest.mark.parametrize(("body", "place"), list(sections("not_events.txt")))
def test_other_things_are_no_events(body, place):
    assert outline(body) == []

"""The events that a page declares in schema.org or h-event markup, as declared."""

from __future__ import annotations

from eventspider.page.document import Document
from eventspider.page.markup.jsonld import read_jsonld
from eventspider.page.markup.schema import MarkupEvent, events_in
from eventspider.page.markup.syntaxes import read_microdata, read_microformats, read_rdfa

__all__ = ["MarkupEvent", "find_markup"]


def find_markup(document: Document) -> list[MarkupEvent]:
    """Every marked event that has a name and a start. A syntax is parsed only if the page uses it for an event."""
    readers = (read_jsonld, read_microdata, read_rdfa, read_microformats)
    return [event for read in readers for event in events_in(read(document), document)]

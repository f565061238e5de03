"""A store's examples as labelled pages: each taught copy, with the events that its wrapper reads there."""

from __future__ import annotations

from collections.abc import Iterator

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.read import read
from eventspider.site.recording import options_for
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage import Store
from eventspider.training.data.records import Record, with_defaults

_LABELLED_BY = {"user": "user", "teacher": "model"}


def label_examples(store: Store) -> Iterator[Record]:
    """One record a page, the user's before the teacher's. An imported example labels its page's latest copy."""
    labelled: set[str] = set()
    for example in sorted(store.examples(), key=lambda example: example.author != "user"):
        copy = store.example_copy(example.id) or store.copy_of(example.url)
        if copy is None or copy.url in labelled:
            continue
        wrapper = Wrapper.from_json(store.wrappers(example.site)[example.id])
        html = copy.html
        reading = read(RawResponse(html, copy.url, copy.fetched_at), Context(options_for(copy, Options()), [wrapper]))
        if reading.wrapper != wrapper.id:
            continue
        labelled.add(copy.url)
        record = {
            "html": html,
            "url": copy.url,
            "fetched_at": copy.fetched_at.isoformat(),
            "labelled_by": _LABELLED_BY[example.author],
            "events": [_label(candidate) for candidate in reading.resolved],
        }
        yield with_defaults(record)


def _label(candidate: EventCandidate) -> Record:
    """The places are as the page words them."""
    start, excerpt = candidate.start, candidate.excerpt
    return {
        "title": candidate.title,
        "date": start.day.isoformat(),
        "time": None if start.time is None else f"{start.time:%H:%M}",
        "places": [name for name in (excerpt.venue, excerpt.address) if name] if excerpt else [],
    }

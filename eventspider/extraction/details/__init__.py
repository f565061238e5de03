"""What else a page says about an event: description, image, links, price and status."""

from __future__ import annotations

import re
from itertools import islice

from eventspider.extraction.candidate import EventCandidate
from eventspider.extraction.details.content import EventContent
from eventspider.extraction.details.links import first_image, page_url, row_url, shared_image, ticket_url
from eventspider.extraction.details.patterns import WORDS
from eventspider.extraction.details.price import find_price
from eventspider.extraction.details.status import (
    clean_title,
    is_event_title,
    may_state_status,
    split_status,
    stated_status,
    status_beside_date,
)
from eventspider.items import Status
from eventspider.page.document import Document
from eventspider.page.layout import Element, line_of
from eventspider.text.normalize import clean

__all__ = ["add_details", "clean_title", "is_event_title", "shorten", "split_status"]

MAX_DESCRIPTION = 1000
_SHORTEST_PROSE = 50
_SHORTEST_JAPANESE_PROSE = 20
_PIECES_BEFORE_TITLE, _PIECES_AFTER_TITLE = 40, 200
"""On a detail page, a status counts only this near the title."""
_MOST_DATES = 100
_DATE_ROW = re.compile(r"\D{0,30}\d.{0,90}").fullmatch
"""A short text with a number near its start."""


def add_details(event: EventCandidate, document: Document, scope: Element, title: Element | None, single: bool) -> None:
    """Fill in what `event` lacks from `scope`, the element that holds it alone. `single`: the page is the event's."""
    content = EventContent(scope, title, single)
    lines = content.lines(content.title_at if single else 0)
    if event.status == "scheduled":
        event.status = _status(content, lines, scope, event, single)
        if event.status != "scheduled" and (others := _other_dates(event, document, scope)):
            own = EventContent(scope, title, single, others)
            event.status = _status(own, own.lines(), scope, event, single)
    event.description = event.description or _description(lines, event.title)
    if event.price is None:
        event.price = find_price([line.replace(event.title, "") for line in lines], _country(event, document))
    if single:
        event.description = event.description or _summary(document, event.title)
        event.url = event.url or page_url(document)
        event.image = event.image or shared_image(document)
    else:
        event.url = event.url or row_url(document, content.links, title)
    links = content.links[content.links_before_title :] if single else content.links
    images = content.images[max(content.images_before_title - 1, 0) :] if single else content.images
    event.ticket_url = event.ticket_url or ticket_url(document, links, title)
    event.image = event.image or first_image(document, images)


def shorten(text: str) -> str:
    """`text`, cut at a word if it is too long for a description."""
    if len(text) <= MAX_DESCRIPTION:
        return text
    space = text.rfind(" ", MAX_DESCRIPTION - 50, MAX_DESCRIPTION)
    return text[: space if space > 0 else MAX_DESCRIPTION - 1] + "…"


def _status(content: EventContent, lines: list[str], scope: Element, event: EventCandidate, single: bool) -> Status:
    pieces = content.pieces
    if single:
        start, end = max(content.title_at - _PIECES_BEFORE_TITLE, 0), content.title_at + _PIECES_AFTER_TITLE
        pieces, lines = pieces[start:end], content.lines(start, end)
    classes = scope.get("class", "")
    if not may_state_status("\n".join([*lines, classes]).lower()):
        return "scheduled"
    lines = list(map(clean, lines))
    prose = " ".join(filter(_is_prose, lines))
    badges = [
        badge for badge in map(clean, dict.fromkeys(pieces)) if may_state_status(badge.lower()) and badge not in prose
    ]
    states = [name.removeprefix("is-").rpartition("status-")[2].rpartition("--")[2] for name in classes.split()]
    noun = WORDS["event_nouns"][0]
    status = stated_status(line.replace(event.title, f"{noun} ") for line in (*lines, *badges, *states))
    if status != "scheduled":
        return status
    return status_beside_date(
        (line.replace(event.title, "") for line in lines), event.start.day.day if single else None
    )


def _other_dates(event: EventCandidate, document: Document, scope: Element) -> set[Element]:
    """The rows in `scope` that are like the row of the event's date, as in a table of performances."""
    if "date" not in event.spans:
        return set()
    row = document.layout.node_at(event.spans["date"].start).element
    others: set[Element] = set()
    while row is not scope and (parent := row.getparent()) is not None:
        if row.tag in ("tr", "li") or row.get("class"):
            alike = (
                one for one in islice(parent, _MOST_DATES) if (one.tag, one.get("class")) == (row.tag, row.get("class"))
            )
            others.update(one for one in alike if one is not row and _DATE_ROW(line_of(one)))
        row = parent
    return others


def _description(lines: list[str], title: str) -> str | None:
    """The first paragraphs of prose."""
    paragraphs: list[str] = []
    length = 0
    for line in lines:
        if _is_prose(line) and len(line.replace(title, "")) > len(line) / 2 and line not in paragraphs:
            paragraphs.append(line)
            length += len(line)
            if length > MAX_DESCRIPTION:
                break
    return shorten(clean(" ".join(paragraphs))) if paragraphs else None


def _is_prose(line: str) -> bool:
    """Tells sentences from lines of names, dates and addresses."""
    if len(line) < _SHORTEST_PROSE:
        return len(line) >= _SHORTEST_JAPANESE_PROSE and "。" in line
    tokens = line[:300].split()
    in_lower_case = sum(token.islower() and token[0].isalpha() for token in tokens)
    is_sentence = in_lower_case >= 4 and in_lower_case >= 0.4 * len(tokens)
    return "。" in line or (is_sentence and not any(word in line for word in WORDS["not_descriptions"]))


def _summary(document: Document, title: str) -> str | None:
    """The page's own summary if it names the event. Many sites give every page the same one."""
    text = document.meta.get("og:description") or document.meta.get("description") or ""
    return shorten(text) if title.casefold() in text.casefold() and len(text) > len(title) + 20 else None


def _country(event: EventCandidate, document: Document) -> str | None:
    if event.location and event.location.country:
        return event.location.country
    ending = document.host.rpartition(".")[2].upper()
    return ending if len(ending) == 2 and ending != "CO" else document.locale[1]

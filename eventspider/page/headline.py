"""A page's title, by DCTFinder's heuristics: the heading that agrees with what the page declares."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from eventspider.page.document import Document
from eventspider.page.layout import Element
from eventspider.text.normalize import clean

LONGEST_HEADLINE = 300
MOST_HEADINGS = 30
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
_TITLE_BREAK = re.compile(r" (?:[-–—|•·»«>/~]|::|--|//) | ?[|｜] ?")
_TITLE_CLASS = re.compile(r"title|titel|titre|titulo|headline", re.I)
_FURNITURE_CLASS = re.compile(
    r"logo|site-?_?(?:title|name)|blog-?title|brand|widget|sr-only|screen-reader|hidden|modal", re.I
)
_SILENT_TAGS = ("script", "style", "svg")
_SPACED_TAGS = ("br", "div", "p")
_FURNITURE_TAGS = ("nav", "footer", "aside", "dialog", "noscript", "template")


def find_headline(document: Document) -> str | None:
    """The title of the page's content, without the site's name."""
    declared = [title for key in ("og:title", "twitter:title") if (title := document.meta.get(key))]
    site = _site_names(document.meta.get("og:site_name", ""), document.host)
    titles = [_without_site(title, site) for title in dict.fromkeys((*declared, document.head_title)) if title]
    wordings = [_words(title) for title in titles]
    best, best_score = titles[0] if titles else None, 0.5 if titles else 0.0
    for rank in _ranks(document):
        headings = [(heading, _text(heading)) for heading in islice(rank, MOST_HEADINGS)]
        headings = [(heading, text) for heading, text in headings if text and len(text) <= LONGEST_HEADLINE]
        for heading, text in headings:
            score = _agreement(_words(text), wordings) + (0.35 if heading.tag == "h1" else -0.2)
            if score + 0.4 > best_score:
                score += _standing(heading, text, site) + 0.2 * (len(headings) == 1)
            if score > best_score:
                best, best_score = text, score
        if best_score > 0.9:
            break
    best = best or _undeclared(document)
    return best and best[:LONGEST_HEADLINE]


def _ranks(document: Document) -> Iterator[Iterable[Element]]:
    yield document.tags["h1"]
    yield document.root.iter("h2", "h3", "h4")


def _undeclared(document: Document) -> str | None:
    """On a page with no <title> or <h1>: the only heading of its rank, or else what a class or id calls the title."""
    ranks = (list(islice(document.root.iter(tag), 2)) for tag in ("h2", "h3", "h4"))
    named = (tag for tag in document.root.iter("*") if _TITLE_CLASS.search(tag.get("class", "") + tag.get("id", "")))
    likely = chain((rank[0] for rank in ranks if len(rank) == 1), islice(named, MOST_HEADINGS))
    return next((text for text in map(_text, likely) if 0 < len(text) <= LONGEST_HEADLINE), None)


def _standing(heading: Element, text: str, site: frozenset[str]) -> float:
    """How much more or less likely a heading is to be the title for where it is and what it is called."""
    parent = heading.getparent()
    names = " ".join(tag.get(key, "") for tag in (heading, parent) if tag is not None for key in ("class", "id"))
    if _letters(text) in site or any(link.get("href") == "/" for link in heading.iter("a")):
        return -0.6
    if _FURNITURE_CLASS.search(names) or next(heading.iterancestors(*_FURNITURE_TAGS), None) is not None:
        return -0.3
    return 0.1 if _TITLE_CLASS.search(names) else 0.0


def _agreement(words: set[str], wordings: list[set[str]]) -> float:
    return max((2 * len(words & other) / (len(words) + len(other)) for other in wordings if other), default=0.0)


def _without_site(title: str, site: frozenset[str]) -> str:
    """`title` less the site's name, or else less a short last part."""
    parts = _TITLE_BREAK.split(title)
    own = [part for part in parts if part and _letters(part) not in site]
    if len(own) == len(parts) > 1 and len(own[-1]) < 1.5 * max(map(len, own[:-1])):
        own.pop()
    if not own:
        return title
    start = title.index(own[0])
    return title[start : title.index(own[-1], start) + len(own[-1])]


@lru_cache(maxsize=256)
def _site_names(declared: str, host: str) -> frozenset[str]:
    """As bare letters."""
    host = host.removeprefix("www.")
    return frozenset(name for name in map(_letters, (declared, host, *host.split(".")[:-1])) if len(name) > 1)


def _text(heading: Element) -> str:
    return clean(_raw_text(heading))


def _raw_text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        tag = child.tag
        pieces += (" " * (tag in _SPACED_TAGS), "" if tag in _SILENT_TAGS else _raw_text(child), child.tail or "")
    return "".join(pieces)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))

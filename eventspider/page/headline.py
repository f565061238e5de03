"""A page's title, by DCTFinder's heuristics: the heading that agrees with what the page declares."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from eventspider.page.document import Document
from eventspider.page.layout import Element, line_of
from eventspider.text.normalize import letters, tokens
from eventspider.text.titles import without_site
from eventspider.text.vocabulary import vocabulary

LONGEST_HEADLINE = 300
MOST_HEADINGS = 30
_TITLE_CLASS = re.compile("|".join(vocabulary("titles")["title_names"]), re.I)
_NOT_TITLE_CLASS = re.compile("|".join(vocabulary("titles")["not_title_names"]), re.I)
_ASIDE_TAGS = ("nav", "footer", "aside", "dialog", "noscript", "template")


def find_headline(document: Document) -> str | None:
    """The title of the page's content, without the site's name."""
    return document.shared(_headline, None)


def _headline(document: Document, key: None) -> str | None:
    declared = [title for key in ("og:title", "twitter:title") if (title := document.meta.get(key))]
    site = _site_names(document.meta.get("og:site_name", ""), document.host)
    titles = [without_site(title, site) for title in dict.fromkeys((*declared, document.head_title)) if title]
    wordings = [set(tokens(title)) for title in titles]
    best, best_score = titles[0] if titles else None, 0.5 if titles else 0.0
    for rank in _ranks(document):
        headings = [(heading, line_of(heading)) for heading in islice(rank, MOST_HEADINGS)]
        headings = [(heading, text) for heading, text in headings if text and len(text) <= LONGEST_HEADLINE]
        for heading, text in headings:
            score = _agreement(set(tokens(text)), wordings) + (0.35 if heading.tag == "h1" else -0.2)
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
    return next((text for text in map(line_of, likely) if 0 < len(text) <= LONGEST_HEADLINE), None)


def _standing(heading: Element, text: str, site: frozenset[str]) -> float:
    """How much more or less likely a heading is to be the title for where it is and what it is called."""
    parent = heading.getparent()
    names = " ".join(tag.get(key, "") for tag in (heading, parent) if tag is not None for key in ("class", "id"))
    if letters(text) in site or any(link.get("href") == "/" for link in heading.iter("a")):
        return -0.6
    if _NOT_TITLE_CLASS.search(names) or next(heading.iterancestors(*_ASIDE_TAGS), None) is not None:
        return -0.3
    return 0.1 if _TITLE_CLASS.search(names) else 0.0


def _agreement(words: set[str], wordings: list[set[str]]) -> float:
    return max((2 * len(words & other) / (len(words) + len(other)) for other in wordings if other), default=0.0)


@lru_cache(maxsize=256)
def _site_names(declared: str, host: str) -> frozenset[str]:
    """As bare letters."""
    host = host.removeprefix("www.")
    return frozenset(name for name in map(letters, (declared, host, *host.split(".")[:-1])) if len(name) > 1)

"""XPaths that lead to an element, and may lead to its counterpart on another page. The most telling come first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from eventspider.page.layout import Element
from eventspider.page.template import is_stable

_LANDMARKS = frozenset({"h1", "main", "article", "time", "address"})
_ANCHORS = 2
_QUOTABLE = re.compile(r"[^'\x00-\x1f\ufffe\uffff]{1,80}")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")


def from_root(element: Element) -> Iterator[str]:
    """By its own name, below its nearest named ancestors, and by position."""
    for name in _names(element):
        yield from (f"descendant::{name}", f"descendant::{name}[1]")
    for anchor in _anchors(element):
        for name in islice(_names(anchor), 2):
            for path in _downwards(anchor, element):
                yield f"descendant::{name}[1]/{path}"
    yield "/".join(map(position_step, _line(element.getroottree().getroot(), element))) or "."


def from_label(label: Element, words: str, element: Element) -> Iterator[str]:
    """By way of the element whose text holds a label such as `When:`."""
    if _QUOTABLE.fullmatch(words):
        for path in from_element(label, element):
            yield f"descendant::{tag_step(label)}[text()[contains(., '{words}')]][1]/{path}".removesuffix("/.")


def from_element(start: Element, element: Element) -> Iterator[str]:
    """From one element to another within, above or beside it."""
    above = [start, *start.iterancestors()]
    common = next(outer for outer in (element, *element.iterancestors()) if outer in above)
    height = above.index(common)
    if element is common:
        yield "/".join([".."] * height) or "."
        return
    if height == 0:
        yield from (f"descendant::{name}[1]" for name in _names(element))
        yield from _downwards(start, element)
        return
    own, other = above[height - 1], _line(common, element)[0]
    distance = common.index(other) - common.index(own)
    name = next(_names(other), tag_step(other))
    across = f"preceding-sibling::{name}[1]" if distance < 0 else f"following-sibling::*[{distance}][self::{name}]"
    for path in _downwards(other, element):
        yield f"{'../' * (height - 1)}{across}/{path}".removesuffix("/.")


def _anchors(element: Element) -> Iterator[Element]:
    named = (outer for outer in element.iterancestors() if outer.tag not in ("html", "body") and any(_names(outer)))
    return islice(named, _ANCHORS)


def _downwards(top: Element, element: Element) -> Iterator[str]:
    line = _line(top, element)
    by_name = "/".join(next(_names(step), None) or position_step(step) for step in line)
    yield from dict.fromkeys((by_name or ".", "/".join(map(position_step, line)) or "."))


def _line(top: Element, element: Element) -> list[Element]:
    """The elements below `top`, down to `element`."""
    upwards = [element, *element.iterancestors()]
    return upwards[: upwards.index(top)][::-1]


def _names(element: Element) -> Iterator[str]:
    """Steps that name the element by its id, its classes or a tag with a meaning."""
    tag, classes = tag_step(element), element.get("class", "")
    if _QUOTABLE.fullmatch(classes) and classes.strip() and is_stable(classes):
        yield f"{tag}[@class='{classes}']"
    if key := stable_id(element):
        yield f"{tag}[@id='{key}']"
    usable = (name for name in stable_classes(element) if name != classes)
    for name in islice(usable, 1):
        yield f"{tag}[contains(@class, '{name}')]"
    if tag in _LANDMARKS:
        yield tag


def position_step(element: Element) -> str:
    tag = tag_step(element)
    return f"{tag}[{1 + sum(1 for _ in element.itersiblings(tag, preceding=True))}]"


def tag_step(element: Element) -> str:
    return element.tag if _PLAIN_TAG.fullmatch(element.tag) else "*"


def stable_classes(element: Element) -> Iterator[str]:
    """The classes that other pages of the template are likely to have too."""
    return (name for name in element.get("class", "").split() if _QUOTABLE.fullmatch(name) and is_stable(name))


def stable_id(element: Element) -> str | None:
    key = element.get("id", "")
    return key if _QUOTABLE.fullmatch(key) and not any(map(str.isdigit, key)) else None

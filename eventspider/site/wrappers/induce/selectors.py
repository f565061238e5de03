"""XPaths that lead to an element and to the others of its column, from strict to loose."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from eventspider.page.layout import Element
from eventspider.site.wrappers.induce.paths import position_step, stable_classes, stable_id, tag_step

_MOST_CLASSES = 3
_MOST_ANCESTORS = 3
_MOST_POSITIONS = 4


def column_paths(element: Element) -> Iterator[tuple[str, str]]:
    """Each XPath with the name of its form. Those likelier to outlast small changes to the page come first."""
    line = [*reversed(list(element.iterancestors())), element][1:]
    if not line:
        yield "page", "."
        return
    tags, classed = [_by_tag(step) for step in line], [_by_class(step) for step in line]
    for name in islice(stable_classes(element), _MOST_CLASSES):
        yield "class", f"descendant::{_with_class(element, name)}"
    named = (depth for depth in reversed(range(len(line) - 1)) if classed[depth] != tags[depth])
    for depth in islice(named, _MOST_ANCESTORS):
        yield "below class", _path(f"descendant::{classed[depth]}", *tags[depth + 1 : -1], classed[-1])
        yield "below class, any class", _path(f"descendant::{classed[depth]}", *tags[depth + 1 :])
        yield "inside class", f"descendant::{classed[-1]}[ancestor::{classed[depth]}]"  # `a//b` takes quadratic time
    yield "path and classes", _path(*tags[:-2], *classed[-2:])
    yield "path", _path(*tags)
    yield "all classes", _path(*classed)
    yield "last tags", "descendant::" + _path(*(tag_step(step) for step in line[-2:]))
    yield "tag", f"descendant::{tag_step(element)}"
    if not element.get("class"):
        yield "path, no class", _path(*tags) + "[not(@class)]"
    for depth in reversed(range(len(line) - 1)):
        if key := stable_id(line[depth]):
            yield "below id", _path(f"descendant::{tag_step(line[depth])}[@id='{key}']", *tags[depth + 1 :])
    positions = [position_step(step) for step in line]
    for depth in range(len(line) - 1, max(len(line) - 1 - _MOST_POSITIONS, 0), -1):
        yield "position in row", _path(*tags[:depth], *positions[depth:])
        yield "one position", _path(*tags[:depth], positions[depth], *tags[depth + 1 :])
    for depth in range(2, len(line) + 1):
        yield "position of list", _path(*positions[:depth], *tags[depth:])
        yield "position of list, classes", _path(*positions[:depth], *classed[depth:])


def _path(*steps: str) -> str:
    return "/".join(steps)


def _by_tag(element: Element) -> str:
    """A table's cells are told apart by their position."""
    return position_step(element) if element.tag == "td" and _is_data_row(element.getparent()) else tag_step(element)


def _is_data_row(row: Element | None) -> bool:
    return row is not None and len(row) != 7  # seven cells may be a calendar's week


def _by_class(element: Element) -> str:
    name = next(stable_classes(element), None)
    return _with_class(element, name) if name and element.tag != "body" else _by_tag(element)


def _with_class(element: Element, name: str) -> str:
    return f"{tag_step(element)}[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"

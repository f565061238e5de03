"""What tells a site's kinds of page apart: the classes and ids in the DOM."""

from __future__ import annotations

import re
from functools import lru_cache, reduce
from itertools import filterfalse
from operator import or_
from typing import Any
from zlib import crc32

from lxml import etree

from eventspider.page.document import Document

_BITS = 2048
_CLASSES: Any = etree.XPath("descendant::*/@class", smart_strings=False)
_IDS: Any = etree.XPath("descendant::*/@id", smart_strings=False)
_NUMBERED = re.compile(r"\d{3}")


def fingerprint(document: Document) -> int:
    """A set of bits, one for each class and id in the page. Those that number a record are left out."""
    return reduce(or_, map(_bits, {*_CLASSES(document.root), *_IDS(document.root)}), 0)


@lru_cache(maxsize=8192)  # the pages of a site share most of them
def _bits(names: str) -> int:
    stable = filterfalse(_NUMBERED.search, names.split())
    return sum(1 << bit for bit in {crc32(name.encode("utf-8", "replace")) % _BITS for name in stable})


def is_stable(name: str) -> bool:
    """Whether other pages of the template are likely to have this class or id."""
    return not _NUMBERED.search(name)


def similarity(one: int, other: int) -> float:
    """The share of their names that two fingerprints have in common."""
    return ((one & other).bit_count() + 1) / ((one | other).bit_count() + 1)

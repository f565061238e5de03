"""A venue's name, freed of labels, links and prose."""

from __future__ import annotations

import re

from eventspider.page.places import vocabulary as words


def _either(choices: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


_LABEL = re.compile(
    rf"^\W{{0,3}}?(?:(?:{_either(words.LABELS)}) ?[:：?】\]]|(?:{_either(words.BARE_LABELS)})(?=\s|$)|@|(?-i:at)\s)\s*",
    re.I,
)
_LINK_TEXT = re.compile(
    rf"[(\[（] ?(?:{_either(words.LINK_TEXTS)}) ?[)\]）]|(?<!\w)\+? ?(?:{_either(words.LINK_TEXTS)})\W?$", re.I
)
_ONLINE = re.compile(rf"\b(?:{_either(words.ONLINE_WORDS)})\b|{_either(words.ONLINE_WORDS_UNSPACED)}", re.I)
_NOT_ONLINE = re.compile(
    r"virtual reality|(?:tickets?|register|book|buy|order|apply)\w* online|online[ -](?:tickets?|shop)", re.I
)
_DANGLING = re.compile(r"(?:^|[ ,])(?:located at|located|at|in|on|à|au|en|a)$")
EDGES = " ,;:|·•/–—-@>»\n、：／"


def is_online(text: str) -> bool:
    """Whether a place's text says that one attends over the internet."""
    return bool(_ONLINE.search(text)) and bool(_ONLINE.search(_NOT_ONLINE.sub("", text)))


def without_label(text: str) -> str:
    """`text` without a leading `Where:` or a link to a map."""
    return _LINK_TEXT.sub("", _LABEL.sub("", text.strip(), count=1)).strip(EDGES)


def tidy_name(text: str) -> str | None:
    """What is left of a venue's text as a name, or None if that names nothing."""
    name = _DANGLING.sub("", text.strip(EDGES).rstrip("(（").strip(EDGES)).strip(EDGES).replace("\n", ", ")
    if name.count("(") != name.count(")"):
        name = name.partition("(")[0].replace(")", "").strip(EDGES)
    if name.lower().strip(".") in words.NO_PLACE or not any(map(str.isalnum, name)):
        return None
    return name

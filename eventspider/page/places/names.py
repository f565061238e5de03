"""A venue's name, freed of labels, links and prose."""

from __future__ import annotations

import re
from functools import lru_cache

from eventspider.page.places import vocabulary as words


def _either(choices: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, sorted(choices, key=len, reverse=True)))


EDGES = " ,;:|·•/–—-@>»\n、：／"
_LABEL = re.compile(
    rf"^[^\w@]{{0,3}}(?:(?:{_either(words.LABELS)}) ?[:：?】\]\n]|(?:{_either(words.BARE_LABELS)})$|@|(?-i:at )"
    rf"|(?:{_either(words.BARE_LABELS)})\s(?!\d{{1,3}}$))[\s:]*",
    re.I,
)
_LATER_LABEL = re.compile(
    rf"(?<=\s)(?:{_either(words.LABELS)}) ?[:：]|\b(?:held|takes? place) (?:at|in) (?:the )?(?=(?-i:[A-Z]))", re.I
)
_LEADING_TIME = re.compile(r"^(?:\d{1,2}:\d\d ?(?:[ap]\.?m\.?|Uhr)?[ ,|–~-]{0,3}){1,2}(?<=\D)", re.I)
_DATED = re.compile(r"\d[:./-]\d\d|\d ?[ap]m\b|\b20\d\d\b")
_LINKS = _either(words.LINK_TEXTS)
_LINK_TEXT = re.compile(rf"[(\[（] ?(?:{_LINKS}) ?[)\]）]|(?<!\w)(?<!the )\+? ?(?:{_LINKS})[ >»→]{{0,2}}$", re.I)
_ONLINE = re.compile(rf"\b(?:{_either(words.ONLINE_WORDS)})\b|{_either(words.ONLINE_WORDS_UNSPACED)}", re.I)
_NOT_ONLINE = re.compile(
    r"virtual reality|(?:tickets?|register|book|buy|order|apply)\w{0,4} online|online[ -](?:tickets?|shop)|zoom club",
    re.I,
)
_NAME_ENDS = re.compile(
    r"(?<=[a-zß-ÿ]{5})\. (?=[A-Z])|。|https?://|www\.|\(?\b\d{3}\)?[ .-]\d{3}[.-]\d{4}|[$£€] ?\d"
    r"|(?:\b(?:at|from|um|à) )?\b\d{1,2}(?::\d\d\b| ?[ap]\.?m\b|(?::\d\d)? ?[AP]M\b|:\d\d[ap]m| Uhr)"
    rf"|(?:[,.;|(\n]| [-–—]) ?(?i:{'|'.join(words.PROSE_OPENERS)})\b(?! [A-Z][a-z])"
)
_PART_BREAK = re.compile(r"(, (?!Inc|LLC|Ltd|Jr)|\n| [-–—|·•/@] |; )")
_DANGLING = re.compile(r"(?:^|[ ,])(?:located at|located|at|in|on|à|au|en|a|and|or)$")
_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=1024)
def is_online(text: str) -> bool:
    """Whether a place's text says that one attends over the internet."""
    return bool(_ONLINE.search(text)) and bool(_ONLINE.search(_NOT_ONLINE.sub("", text)))


def is_only_online(name: str) -> bool:
    """Whether `name` names no physical place, as in `Online event via Zoom`."""
    return is_online(name) and words.ONLINE_FILLERS.issuperset(_WORD.findall(_ONLINE.sub("", name).lower()))


def is_room(name: str) -> bool:
    """Whether `name` is that of a room or a floor."""
    return not words.ROOM_WORDS.isdisjoint(_WORD.findall(name.lower()))


def is_venue(name: str) -> bool:
    """Whether `name` holds a word for a kind of venue."""
    return not words.VENUE_WORDS.isdisjoint(_WORD.findall(name.lower()))


def without_label(text: str) -> str:
    """`text` without a leading `Where:` or a link to a map."""
    text = text.strip()
    label = None if _LABEL.match(text) else _LATER_LABEL.search(text)
    if label and (not label[0].endswith((":", "：")) or _DATED.search(text, 0, label.start())):
        text = text[label.end() :].lstrip()
    return _LINK_TEXT.sub("", _LEADING_TIME.sub("", _LABEL.sub("", text, count=1))).strip(EDGES)


def tidy_name(text: str) -> str | None:
    """What is left of a venue's text as a name, or None if that names nothing."""
    if text.startswith(("http://", "https://", "©", "Copyright ")):
        return None
    if ending := _NAME_ENDS.search(text, 2):
        text = text[: ending.start()]
    name = _DANGLING.sub("", text.strip(EDGES).rstrip("(（").strip(EDGES)).strip(EDGES)
    name = _balanced(_main_parts(name[1:-1] if name.startswith("(") and name.endswith(")") else name))
    if name.lower().strip(".") in words.NO_PLACE or not any(map(str.isalnum, name)):
        return None
    return name[:-1] if name.endswith(".") and name[-6:-1].isalpha() and name[-5:-1].islower() else name


def _main_parts(name: str) -> str:
    """Of a long chain such as `Room 4, 2nd floor, City Hall, North Campus`, the first venue and the first room."""
    written = _PART_BREAK.split(name)[::2]
    parts = list(dict.fromkeys(filter(None, (part.strip(EDGES) for part in written))))
    parts = [part for part in parts if not is_only_online(part)] or parts
    if len(parts) == len(written) <= 2:
        return name.replace("\n", ", ")
    rooms = [part for part in parts if is_room(part)]
    others = [part for part in parts if part not in rooms]
    if len(parts) > 2 and not any(map(is_venue, parts)):
        return ", ".join(parts)
    kept = others[:1] + rooms[:1] if rooms and others else parts[:2]
    return ", ".join(part for part in parts if part in kept)


def _balanced(name: str) -> str:
    if name.count("(") == name.count(")"):
        return name
    return (name.partition("(")[0] or name[1:]).replace(")", "").strip(EDGES)

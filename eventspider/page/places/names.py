"""A venue's name, freed of labels, links and prose."""

from __future__ import annotations

import re
from functools import lru_cache

from eventspider.page.places.vocabulary import ROOM_WORDS, VENUE_WORDS, WORDS, any_pattern, any_word

EDGES = " ,;:|·•/–—-@>»\n、：／"
_NO_PLACE = frozenset(WORDS["no_place"])
_ONLINE_FILLERS = frozenset(WORDS["online_fillers"])
_ROOM_PARTS = ROOM_WORDS.union(WORDS["room_qualifiers"])
_NOT_A_NAME = ("http://", "https://", "©", *(f"{word} " for word in WORDS["copyright_words"]))

_LABELS = any_word(WORDS["labels"])
_BARE_LABELS = any_word(WORDS["bare_labels"])
_LABEL = re.compile(
    rf"^[^\w@]{{0,3}}(?:{_LABELS} ?[:：?】\]\n]|{_BARE_LABELS}$|@|(?-i:{any_word(WORDS['opening_words'])} )"
    rf"|{_BARE_LABELS}\s(?!\d{{1,3}}$))[\s:]*",
    re.I,
)
_LATER_LABEL = re.compile(rf"(?<=\s){_LABELS} ?[:：]|\b{any_pattern(WORDS['held_at'])} (?=(?-i:[A-Z]))", re.I)
_AFTER_TIME = any_word(WORDS["after_time"])
_LEADING_TIME = re.compile(rf"^(?:\d{{1,2}}:\d\d ?(?:[ap]\.?m\.?|{_AFTER_TIME})?[ ,|–~-]{{0,3}}){{1,2}}(?<=\D)", re.I)
_DATED = re.compile(r"\d[:./-]\d\d|\d ?[ap]m\b|\b20\d\d\b")
_LINKS = any_word(WORDS["link_texts"])
_NO_ARTICLE = "".join(f"(?<!{word} )" for word in WORDS["articles"])
_LINK_TEXT = re.compile(rf"[(\[（] ?{_LINKS} ?[)\]）]|(?<!\w){_NO_ARTICLE}\+? ?{_LINKS}[ >»→]{{0,2}}$", re.I)
_ONLINE = re.compile(rf"\b{any_word(WORDS['online_words'])}\b|{any_word(WORDS['online_words_unspaced'])}", re.I)
_NOT_ONLINE = re.compile(any_pattern(WORDS["not_online"]), re.I)
_NAME_ENDS = re.compile(
    r"(?<=[a-zß-ÿ]{5})\. (?=[A-Z])|。|https?://|www\.|\(?\b\d{3}\)?[ .-]\d{3}[.-]\d{4}|[$£€] ?\d"
    rf"|(?:\b{any_word(WORDS['before_time'])} )?\b\d{{1,2}}"
    rf"(?::\d\d\b| ?[ap]\.?m\b|(?::\d\d)? ?[AP]M\b|:\d\d[ap]m| {_AFTER_TIME})"
    rf"|(?:[,.;|(\n]| [-–—]) ?(?i:{any_pattern(WORDS['prose_openers'])})\b(?! [A-Z][a-z])"
)
_PART_BREAK = re.compile(rf"(, (?!{any_word(WORDS['name_suffixes'])})|\n| [-–—|·•/@] |; )")
_DANGLING = re.compile(rf"(?:^|[ ,]){any_word(WORDS['dangling_words'])}$")
_FIGURES = re.compile(r"\+[\d:]+|(?:[\W_]*\d){5,}[\W_]*")
"""A zone's offset, a postal code or opening hours. A venue may be named by a shorter number."""
_ICONS = re.compile(r"^[\u2190-\u2bff\ue000-\uf8ff\U0001f300-\U0001faff\ufe0f\u200d ]+")
"""Arrows, symbols, an icon font's characters and emoji."""
_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=8192)
def is_online(text: str) -> bool:
    """Whether a place's text says that one attends over the internet."""
    return bool(_ONLINE.search(text)) and bool(_ONLINE.search(_NOT_ONLINE.sub("", text)))


def is_only_online(name: str) -> bool:
    """Whether `name` names no physical place, as in `Online event via Zoom`."""
    return is_online(name) and _ONLINE_FILLERS.issuperset(_WORD.findall(_ONLINE.sub("", name).lower()))


def is_room(name: str) -> bool:
    """Whether `name` is that of a room or a floor."""
    return not ROOM_WORDS.isdisjoint(_WORD.findall(name.lower()))


def is_only_room(name: str) -> bool:
    """Whether `name` names a room but no building: `Room 4b` or `Main Auditorium`, but not `Sala Apolo`."""
    return is_room(name) and all(len(word) == 1 or word in _ROOM_PARTS for word in _WORD.findall(name.lower()))


def is_venue(name: str) -> bool:
    """Whether `name` holds a word for a kind of venue."""
    return not VENUE_WORDS.isdisjoint(_WORD.findall(name.lower()))


def has_label(text: str) -> bool:
    """Whether `text` starts with a label such as `Where:`."""
    label = _LABEL.match(text)
    return label is not None and label[0].rstrip().endswith((":", "："))


def without_label(text: str) -> str:
    """`text` without a leading `Where:` or a link to a map."""
    text = text.strip()
    label = None if _LABEL.match(text) else _LATER_LABEL.search(text)
    if label and (not label[0].endswith((":", "：")) or _DATED.search(text, 0, label.start())):
        text = text[label.end() :].lstrip()
    return _LINK_TEXT.sub("", _LEADING_TIME.sub("", _LABEL.sub("", text, count=1))).strip(EDGES)


def tidy_name(text: str) -> str | None:
    """What is left of a venue's text as a name, or None if that names nothing."""
    text = _ICONS.sub("", text)
    if text.startswith(_NOT_A_NAME):
        return None
    if ending := _NAME_ENDS.search(text, 2):
        text = text[: ending.start()]
    name = _DANGLING.sub("", text.strip(EDGES).rstrip("(（").strip(EDGES)).strip(EDGES)
    name = _balanced(_main_parts(name[1:-1] if name.startswith("(") and name.endswith(")") else name))
    if name.lower().strip(".") in _NO_PLACE or not any(map(str.isalnum, name)) or _FIGURES.fullmatch(name):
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

"""What a key in JSON or XML means, going by the words that it is made of."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import product
from typing import Literal, TypeAlias

from eventspider.text.normalize import fold, letters
from eventspider.text.vocabulary import vocabulary

Kinds: TypeAlias = frozenset[str]
"""The kinds of word in a key, as `[words]` in data.toml names them."""
Topic: TypeAlias = Literal["events", "others"]

WORDS = vocabulary("data")
EVENT_KINDS = frozenset({"event", "occurrence"})
NEUTRAL_KINDS = EVENT_KINDS | {"filler", "utc"}
"""They do not change which field a key names."""

_LONGEST_KEY = 40
_LONGEST_NAME = 200
_LONGEST_PREFIX = 3
"""In words."""
_OTHER_MATTERS = tuple(WORDS["context"]["other_matters"])
_KIND_OF_WORD = {word + ending: kind for ending in ("s", "") for kind, own in WORDS["words"].items() for word in own}
_TOPIC_OF_WORD: dict[str, Topic] = {
    **{word: "events" for word, kind in _KIND_OF_WORD.items() if kind in EVENT_KINDS},
    **{word + ending: "events" for word in WORDS["context"]["events"] for ending in ("s", "")},
    **{word + ending: "others" for word in WORDS["context"]["others"] for ending in ("s", "")},
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_RANDOM_ID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b[a-z]*+\d++[a-z][a-z\d]*+", re.I)
"""Its letters may spell a word by chance, as in `4f06-ad85`."""


@lru_cache(maxsize=8192)
def kinds_of(key: str) -> Kinds | None:
    """None if the key has a word that is not known, or no word at all."""
    if len(key) > _LONGEST_KEY or not any(map(str.isalpha, key)):
        return None
    return _kinds_in(letters(key))


@lru_cache(maxsize=8192)
def _kinds_in(run: str) -> Kinds | None:
    """Longer words go first: `timezone` is not a `time`."""
    if not run:
        return frozenset()
    for length in range(len(run), 0, -1):
        if (kind := _KIND_OF_WORD.get(run[:length])) and (rest := _kinds_in(run[length:])) is not None:
            return rest | {kind}
    return None


@lru_cache(maxsize=8192)
def kinds_after_prefix(key: str) -> Kinds | None:
    """Of a key such as `acme_event_date`, whose first words are not known. The rest must name an event or a start."""
    words = [word.lower() for word in _WORD.findall(key[:_LONGEST_NAME])]
    for at, word in enumerate(words[:_LONGEST_PREFIX], 1):
        if word.startswith(_OTHER_MATTERS) or _TOPIC_OF_WORD.get(word) == "others":
            return None
        kinds = kinds_of("".join(words[at:]))
        if kinds and kinds - NEUTRAL_KINDS and kinds & {"start", *EVENT_KINDS}:
            return kinds
    return None


def meaning_of(kinds: Kinds) -> Kinds:
    """The kinds that tell the field. Without any, a key such as `event` or `film` names the event itself."""
    return kinds - NEUTRAL_KINDS or kinds & {"event"}


@cache
def meanings_for(field: str) -> tuple[Kinds, ...]:
    """The meanings of the keys that hold a field, the best first."""
    meanings = []
    for pattern in WORDS["fields"][field]:
        choices = [("", kind[:-1]) if kind.endswith("?") else (kind,) for kind in pattern.split()]
        meanings += sorted((frozenset(chosen) - {""} for chosen in product(*choices)), key=len)
    return tuple(meanings)


def names_a_start(key: str) -> bool:
    kinds = kinds_of(key) or kinds_after_prefix(key) or frozenset()
    return meaning_of(kinds) in (*meanings_for("start"), *meanings_for("date"))


@lru_cache(maxsize=8192)
def topic_of(name: str) -> Topic | None:
    """What a key, a type or a path says of the records under it. Its last word counts: `eventTickets` are no events."""
    found = _WORD.findall(_RANDOM_ID.sub(" ", name[:_LONGEST_NAME]))
    return next((_TOPIC_OF_WORD[word] for word in map(fold, reversed(found)) if word in _TOPIC_OF_WORD), None)

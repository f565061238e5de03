"""Each source's rules: reading them as a user types them, and keeping them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any, Literal

from eventspider.consolidation.rules import NO_RULES, SourceRules
from eventspider.errors import EventspiderError
from eventspider.items import CATEGORIES
from eventspider.records import Json
from eventspider.storage.backends.base import Backend
from eventspider.storage.marks import DAYS, marked
from eventspider.storage.rows import key_of
from eventspider.text.normalize import clean


def parse_rules(texts: Mapping[str, str | None]) -> SourceRules:
    """From the cells of a row of the sites file. Empty cells and other columns are passed over."""
    values: Json = {}
    for name, (parse, expected) in _PARSERS.items():
        if text := clean(texts.get(name) or ""):
            try:
                values[name] = parse(text)
            except ValueError:
                raise EventspiderError(f"{name} cannot be {text!r}: give {expected}") from None
    return SourceRules(**values)


def parse_confidence(text: str) -> float:
    """Also as a spreadsheet writes it: `0,6` or `60%`. Raises `ValueError`."""
    number = text.strip().replace(",", ".")
    value = float(number.removesuffix("%")) / 100 if number.endswith("%") else float(number)
    if not 0 <= value <= 1:
        raise ValueError(text)
    return value


def _category(text: str) -> str:
    return CATEGORIES[CATEGORIES.index(text.lower().replace("theatre", "theater"))]


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("|"))))


def _whole_number(text: str) -> int:
    number = float(text.replace(",", ".").replace("−", "-"))
    if not number.is_integer():
        raise ValueError(text)
    return int(number)


_PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "name": (str, "text"),
    "category": (_category, f"one of {', '.join(CATEGORIES)}"),
    "exclude": (_phrases, "phrases separated by |"),
    "min_confidence": (parse_confidence, "a number from 0 to 1"),
    "priority": (_whole_number, "a whole number"),
}
RULE_NAMES = tuple(_PARSERS)


def rules_row(site: str, rules: SourceRules, in_file: SourceRules) -> Json | None:
    """`in_file` is what the sites file said last. A site without rules has no row."""
    if rules == in_file == NO_RULES:
        return None
    return {"key": key_of(site), "site": site, "rules": asdict(rules), "in_file": asdict(in_file)}


def rules_by_site(rows: Iterable[Json], name: Literal["rules", "in_file"] = "rules") -> dict[str, SourceRules]:
    found = {row["site"]: SourceRules(**row[name] | {"exclude": tuple(row[name]["exclude"])}) for row in rows}
    return {site: rules for site, rules in found.items() if rules != NO_RULES}


def save_file_rules(backend: Backend, rules: Mapping[str, SourceRules]) -> None:
    """Take over the cells that changed in the sites file, and have those sites' days consolidated again."""
    stored = list(backend.find("rules"))
    holding, in_file = rules_by_site(stored), rules_by_site(stored, "in_file")
    rows = {}
    for site, new in rules.items():
        old = in_file.get(site, NO_RULES)
        if changed := {name: getattr(new, name) for name in RULE_NAMES if getattr(new, name) != getattr(old, name)}:
            rows[site] = rules_row(site, replace(holding.get(site, NO_RULES), **changed), new)
    if rows:
        with backend.transaction(), marked(backend, DAYS.on(days_of_sites(backend, rows))):
            backend.put("rules", filter(None, rows.values()))
            backend.delete("rules", [key_of(site) for site, row in rows.items() if row is None])


def days_of_sites(backend: Backend, sites: Iterable[str]) -> list[str]:
    return backend.distinct("sightings", "day", ("site", "in", list(sites)))

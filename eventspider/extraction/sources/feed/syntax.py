"""From iCalendar text to components and properties.

Feeds are often written by string templates, so this reads line by line, and no flaw reaches past its own component.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

_LONGEST_DESCRIPTION = 4096
_LINE_END = re.compile(r"[\r\n]+")
_FOLD = re.compile(r"(?<![\r\n])[\r\n]++[ \t]")
_FOLD_IN_CHARACTER = re.compile(rb"(?<=[\x80-\xff])\r?\n[ \t]")
_INDENTED_ENTRY = re.compile(r"[\r\n][ \t]+BEGIN:VEVENT[ \t]*[\r\n]", re.I)
_INDENT = re.compile(r"(?<=[\r\n])[ \t]++(?=[A-Z][A-Z-]+[:;])")
_RUN_ON_CALENDAR = re.compile(r"(?<=END:VCALENDAR)(?=\ufeff?BEGIN:VCALENDAR)", re.I)
_PROPERTY = re.compile(r'([A-Za-z][\w-]*+)((?:;(?:"[^"]*+"|[^":;])*+)*+):(.*)', re.S)
_LOOSE_PROPERTY = re.compile(r"([A-Z][A-Z-]*+)(;[^:]*+):(.*)", re.S)
_TIME_PROPERTY = re.compile(r"((?:DTSTART|DTEND|EXDATE|RDATE|RECURRENCE-ID));(.*?):(?=\s*\d{4}-?\d\d-?\d\d)(.*)", re.I)
_PARAMETER = re.compile(r';\s*([\w-]++)=((?:"[^"]*+"|[^;])*+)')
_ESCAPE = re.compile(r"\\([\\;,:\"nN])")
_PARENTS = {
    **dict.fromkeys(("VEVENT", "VTIMEZONE", "VTODO", "VJOURNAL", "VFREEBUSY", "VVENUE"), "VCALENDAR"),
    **dict.fromkeys(("STANDARD", "DAYLIGHT"), "VTIMEZONE"),
    **dict.fromkeys(("VALARM", "VLOCATION", "VRESOURCE", "PARTICIPANT"), "VEVENT"),
}


class Property(NamedTuple):
    value: str
    parameters: dict[str, str]


@dataclass(slots=True, eq=False)
class Component:
    name: str
    properties: dict[str, list[Property]] = field(default_factory=dict)
    children: list[Component] = field(default_factory=list)
    is_closed: bool = False
    """Whether its END line was there."""

    def all(self, name: str) -> list[Property]:
        return self.properties.get(name, [])

    def value(self, name: str) -> str:
        """The property's first value that is not empty, as written."""
        return next((found.value.strip() for found in self.all(name) if found.value.strip()), "")

    def text(self, name: str) -> str:
        return _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], self.value(name))

    def named(self, name: str) -> list[Component]:
        return [child for child in self.children if child.name == name]


def decode(body: bytes, content_type: str | None) -> str:
    """Servers fold lines by bytes, so a character may have to be put together before it is decoded."""
    return html_to_unicode(content_type, _FOLD_IN_CHARACTER.sub(b"", body))[1]


def parse(text: str) -> list[Component]:
    """The calendars in the text. An entry whose BEGIN line is missing comes out empty."""
    calendars = [Component("VCALENDAR")]  # for a first line that is damaged
    opened = calendars[:]
    latest: list[Property] = []
    for line in _lines(text):
        name, found = _property(line)
        kind = found.value.strip().upper() if name in ("BEGIN", "END") else ""
        if name == "BEGIN" and kind == "VCALENDAR":
            calendars.append(Component(kind))
            opened = calendars[-1:]
        elif name == "BEGIN" and kind in _PARENTS:
            opened = _begin(kind, opened or calendars[-1:])
        elif name == "END" and (kind in _PARENTS or kind == "VCALENDAR"):
            opened = _end(kind, opened)
        elif latest and (not name or _is_prose(line)):  # a description's line break that was not escaped
            latest[-1] = latest[-1]._replace(value=f"{latest[-1].value}\\n{line}"[:_LONGEST_DESCRIPTION])
            continue
        elif name and opened:
            opened[-1].properties.setdefault(name, []).append(found)
        latest = opened[-1].all(name) if opened and name == "DESCRIPTION" else []
    return calendars


def _lines(text: str) -> list[str]:
    """The unfolded lines, without a last one that was cut short."""
    if _INDENTED_ENTRY.search(text):
        text = _INDENT.sub("", text)
    lines = _LINE_END.split(_FOLD.sub("", _RUN_ON_CALENDAR.sub("\n", text)))
    if not lines[-1].upper().startswith("END:"):
        lines.pop()
    return [line.lstrip(" \t\ufeff") for line in lines]


def _property(line: str) -> tuple[str, Property]:
    """The name is empty if the line is no property."""
    if found := _TIME_PROPERTY.match(line):  # a zone's name may hold a colon without being quoted
        name, parameters, value = found[1], f";{found[2]}", found[3]
    elif found := _PROPERTY.match(line) or _LOOSE_PROPERTY.match(line):
        name, parameters, value = found.groups()
    else:
        return "", Property("", {})
    pairs = _PARAMETER.findall(parameters)
    return name.upper(), Property(value, {key.upper(): text.strip('" ') for key, text in pairs})


def _is_prose(line: str) -> bool:
    label, _, rest = line.partition(":")
    return not label.isupper() and rest.startswith(" ")


def _begin(kind: str, opened: list[Component]) -> list[Component]:
    """Open a component inside its parent, which ends whatever was left open there."""
    names = [component.name for component in opened]
    kept = opened[: names.index(_PARENTS[kind]) + 1] if _PARENTS[kind] in names else opened[:2]
    component = Component(kind)
    kept[-1].children.append(component)
    return [*kept, component]


def _end(kind: str, opened: list[Component]) -> list[Component]:
    names = [component.name for component in opened]
    if kind in names:
        opened[names.index(kind)].is_closed = True
        return opened[: names.index(kind)]
    if kind == "VEVENT" and opened:
        opened[0].children.append(Component(kind))
    return opened

"""Examples as a text file to share: JSON Lines, each an example with its wrapper, and no copy of a page."""

from __future__ import annotations

import datetime as dt
import json
import re
from dataclasses import replace
from types import UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from lxml import etree

from eventspider.errors import EventspiderError
from eventspider.site.examples import Example
from eventspider.site.teaching import CONFIDENCE
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import FIELDS, Wrapper
from eventspider.terminal import without_controls
from eventspider.text.urls import clean_url, site_of

MAX_FILE_BYTES = 20_000_000
_FORMAT_KEY, _FORMAT = "eventspider_example", 1
_LONGEST_TEXT = 2_000
_MOST_ITEMS = 1_000
_MOST_ROW_KINDS = 10
_LARGEST_NUMBER = 2**40
_TEMPLATE_BITS = 2048
_LITERAL = re.compile(r"'[^']*'|\"[^\"]*\"")
_CALL = re.compile(r"([^\W\d][\w.-]*)\s*\(")
_VARIABLE_OR_PREFIX = re.compile(r"\$|(?<!:):(?!:)")
_XPATH_WORDS = frozenset(
    "and or div mod node text last position count name local-name not true false boolean number string concat "  # noqa: SIM905
    "contains starts-with substring substring-before substring-after string-length normalize-space translate".split()
)
"""What may come before an opening bracket. An unknown function compiles, and fails only on a page that reaches it."""


class SharedExample(NamedTuple):
    example: Example
    wrapper: Wrapper

    def for_site(self, site: str) -> SharedExample:
        return SharedExample(replace(self.example, site=site), replace(self.wrapper, site=site))


def to_line(shared: SharedExample) -> str:
    """It names the site by its host alone, as another store may divide that host into other sites."""
    shared = shared.for_site(site_of(f"//{shared.example.site}"))
    values = {_FORMAT_KEY: _FORMAT, "example": shared.example.to_json(), "wrapper": shared.wrapper.to_json()}
    return without_controls(json.dumps(values, ensure_ascii=False)) + "\n"


def read_shared(data: bytes) -> list[SharedExample]:
    """The examples in a stranger's file. Raises `EventspiderError` unless all of it can be used."""
    if len(data) > MAX_FILE_BYTES:
        raise EventspiderError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise EventspiderError("it is not UTF-8 text") from None
    found = {}
    for number, line in enumerate(text.replace("\ufeff", "").split("\n"), 1):
        try:
            if line.strip():
                shared = _from_line(line)
                found[shared.example.id] = shared
        except EventspiderError as error:
            raise EventspiderError(f"line {number}: {error}") from None
    if not found:
        raise EventspiderError("it has no examples")
    return list(found.values())


def _from_line(line: str) -> SharedExample:
    try:
        values = json.loads(line)
        version = values[_FORMAT_KEY]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise EventspiderError("this is not an example as `eventspider examples export` writes it") from None
    if version != _FORMAT:
        raise EventspiderError("another version of eventspider exported this: upgrade eventspider")
    try:
        example, wrapper = Example.from_json(values["example"]), Wrapper.from_json(values["wrapper"])
    except KeyError as error:
        raise EventspiderError(f"{error} is missing") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise EventspiderError(f"a value has the wrong form ({error})") from None
    _check_type(example, Example, "example")
    _check_type(replace(wrapper, template=0), Wrapper, "wrapper")
    _check_example(example)
    _check_wrapper(wrapper, example)
    return SharedExample(example, replace(wrapper, confidence=CONFIDENCE[example.author]))


def _check_type(value: Any, kind: Any, name: str) -> None:
    """Check a value, and all that it holds, against its annotation and the limits on size."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (tuple, dict):
        _require(isinstance(value, origin) and len(value) <= _MOST_ITEMS, f"{name} has too many items")
        for item in value.values() if origin is dict else value:
            _check_type(item, arguments[-1 if origin is dict else 0], name)
    elif origin is None and (members := get_type_hints(kind)):
        for member, annotation in members.items():
            _check_type(getattr(value, member), annotation, f"{name}.{member}")
    else:
        _require(_is_plain(value, kind), f"{name} has the wrong type, or is too large")


def _is_plain(value: Any, kind: Any) -> bool:
    if get_origin(kind) in (Union, UnionType):
        return any(_is_plain(value, option) for option in get_args(kind))
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if kind in (int, float):
        return type(value) in (int, kind) and abs(value) <= _LARGEST_NUMBER
    if kind is str:
        return isinstance(value, str) and len(value) <= _LONGEST_TEXT and not re.search("[\0\ud800-\udfff]", value)
    return isinstance(value, kind) and not (kind is dt.time and value.tzinfo)


def _check_example(example: Example) -> None:
    _require(clean_url(example.url), "example.url is not an http or https address")
    _require(example.site and site_of(f"//{example.site}") == example.site, "example.site is not a host name")
    _require(all(event.title.strip() for event in (*example.events, *example.not_events)), "a title is empty")


def _check_wrapper(wrapper: Wrapper, example: Example) -> None:
    _require(wrapper.id == example.id and wrapper.site == example.site, "the wrapper is not the example's")
    _require(0 <= wrapper.template < 1 << _TEMPLATE_BITS, "wrapper.template is too large")
    _require(len(wrapper.more_rules) <= _MOST_ROW_KINDS, "wrapper.more_rules has too many items")
    _require({*wrapper.required, *wrapper.loose} <= {"time", "venue", "address"}, "the wrapper names an unknown field")
    _require(all(pin.event.title.strip() for pin in wrapper.pins), "a title is empty")
    for rules in (wrapper.rules, *wrapper.more_rules) if wrapper.rules or wrapper.more_rules else ():
        _require({"title", "date"} <= rules.keys() <= set(FIELDS), "the rules lack a field, or name an unknown one")
        for rule in rules.values():
            _check_rule(rule)


def _check_rule(rule: Rule) -> None:
    _require(-1 <= min(rule.line, rule.reach) <= max(rule.line, rule.reach) <= _MOST_ITEMS, "a rule counts too far")
    bare = _LITERAL.sub("''", rule.xpath)
    is_known = not _VARIABLE_OR_PREFIX.search(bare) and _XPATH_WORDS.issuperset(_CALL.findall(bare))
    try:
        finds_nodes = is_known and isinstance(etree.XPath(rule.xpath, regexp=False)(etree.Element("html")), list)
    except (etree.XPathError, ValueError):
        finds_nodes = False
    _require(finds_nodes, f"{rule.xpath!r} is not an XPath that finds elements")


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise EventspiderError(fault)

"""The data that JavaScript source spells out. Nothing is run."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?"""
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
"""Both match if they are never closed, or else each further opening would be scanned to the end again."""
_NAME = r"[A-Za-z_$][\w$]*+"
_MARKS = frozenset("[]{}();")
_STRUCTURE = re.compile(rf"{_STRING}|{_COMMENT}|[\[\]{{}}();]", re.S)
_TOKEN = re.compile(
    rf"(?P<string>{_STRING})|{_COMMENT}|(?:new Date|moment|dayjs)\((?P<date>[^()]*+)\)"
    rf"|(?P<nothing>void 0)|(?P<array>Array\(\d+\))|!(?P<negated>[01])"
    rf"|(?<![\w$.])(?P<name>{_NAME})(?!\s*+[:(.])",
    re.S,
)
_LITERAL = re.compile(r"""\[\s*+[\[{]|\{\s*+(?:"[^"\n]{0,99}"|'[^'\n]{0,99}'|[\w$]++)\s*+:""")
_CALLED_FUNCTION = re.compile(rf"\(function\((?P<parameters>[\w$,]*+)\)\{{(?=return ?[\[{{]|{_NAME}[.\[][\w$\]\"]++=)")
"""How Nuxt 2 and SvelteKit name the values that they repeat: `(function(a,b){a.x=1;return {y:a,z:b}}({},2))`."""
_ASSIGNMENT = re.compile(rf"""({_NAME})(?:\.([\w$]+)|\["([^"]*)"\]|\[(\d+)\])=""")
_PARSED_STRING = re.compile(rf"JSON\.parse\(\s*+({_STRING})", re.S)
_LOOSE_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})|\\(.)", re.S)
_VARIABLE = "\uf8ff"
"""Put before a variable's name, which then passes for a string."""
_NAME_REACH = 60
_WORK_PER_CHARACTER = 6
"""How many times over a script may be scanned, as literals that cannot be parsed are searched for inner ones."""


def literals(source: str, find_wanted: Callable[[str], list[int]]) -> Iterator[tuple[str, Any]]:
    """The outermost objects and arrays that hold an offset from `find_wanted`, each with the code before it."""
    for found in _PARSED_STRING.finditer(source):
        with suppress(ValueError, RecursionError):
            yield _name_before(source, found.start()), json.loads(parse(f"[{found[1]}]")[0], strict=False)
    at, plain = 0, []
    while found := _CALLED_FUNCTION.search(source, at):  # type: ignore[assignment]
        try:
            value, end = _result_of(source, found)
        except (ValueError, RecursionError):
            break
        yield _name_before(source, found.start()), value
        plain += [source[at : found.start()], "null"]
        at = end
    source = "".join([*plain, source[at:]])
    yield from _plain_literals(source, find_wanted(source))


def _plain_literals(source: str, wanted: list[int]) -> Iterator[tuple[str, Any]]:
    at, budget = 0, _WORK_PER_CHARACTER * len(source)
    decoder = json.JSONDecoder(strict=False)
    while wanted and budget > 0 and (found := _LITERAL.search(source, at)) and found.start() < wanted[-1]:
        start = found.start()
        next_wanted = wanted[bisect_left(wanted, start)]
        try:
            value, end = decoder.raw_decode(source, start)
        except (ValueError, RecursionError):
            value, end = None, _closing(source, start)
            budget -= end - start
            if next_wanted < end:
                with suppress(ValueError, RecursionError):
                    value = parse(source[start:end])
        if next_wanted < end and value is not None:
            yield _name_before(source, start), value
        at = start + 1 if next_wanted < end and value is None else end


def parse(literal: str, variables: frozenset[str] = frozenset()) -> Any:
    """An object or array. Other names than `variables` stand for nothing. Raises `ValueError`."""
    import chompjs

    def rewritten(token: re.Match[str]) -> str:
        if token["string"]:
            return _LOOSE_ESCAPE.sub(_json_escape, token[0]) if "\\" in token[0] else token[0]
        if token["date"] is not None:
            return _date(token["date"], variables)
        if token["array"]:
            return "[]"
        if token["negated"]:
            return "false" if token["negated"] == "1" else "true"
        if token["name"] in variables:
            return f'"{_VARIABLE}{token[0]}"'
        if token["name"] in ("true", "false", "function"):
            return token[0]
        return "null" if token["name"] or token["nothing"] else ""

    source = _TOKEN.sub(rewritten, literal).encode("utf-8", "replace").decode().replace("\0", "")
    return chompjs.parse_js_object(source, loader_kwargs={"strict": False})


def _json_escape(found: re.Match[str]) -> str:
    if found[1] or found[2] in "'`":
        return f"\\u00{found[1] or format(ord(found[2]), 'x')}"
    return found[0] if found[2] in '"\\/bfnrtu' else found[2]


def _date(arguments: str, variables: frozenset[str]) -> str:
    """What stands for `new Date(arguments)`. Its months count from 0."""
    arguments = arguments.strip()
    if arguments in variables:
        return f'"{_VARIABLE}{arguments}"'
    if re.fullmatch(rf"\d+|{_STRING}", arguments):
        return arguments
    with suppress(ValueError, TypeError, OverflowError):
        year, month, day, *clock = map(int, arguments.split(","))
        return f'"{datetime(year, month + 1, day, *clock[:2]).isoformat()}"'  # type: ignore[arg-type]
    return "null"


def _marks(source: str, start: int) -> Iterator[tuple[int, str, int]]:
    """The brackets and semicolons from the bracket at `start` to the one that closes it, with the depth after each."""
    depth = 0
    for token in _STRUCTURE.finditer(source, start):
        if (mark := token[0]) in _MARKS:
            depth += (mark in "[{(") - (mark in "]})")
            yield token.end(), mark, depth
            if depth <= 0:
                return


def _closing(source: str, start: int) -> int:
    """The offset after the bracket that closes the one at `start`."""
    return next((end for end, _, depth in _marks(source, start) if depth == 0), len(source))


def _result_of(source: str, function: re.Match[str]) -> tuple[Any, int]:
    """What a function returns that only assigns to its arguments, and where its call ends. Raises `ValueError`."""
    names = function["parameters"].split(",")
    ends = [end for end, mark, depth in _marks(source, function.end() - 1) if depth == 0 or (mark, depth) == (";", 1)]
    statements = [source[start : end - 1].strip() for start, end in zip([function.end(), *ends], ends, strict=False)]
    call = source.index("(", ends[-1] if ends else len(source))
    call_end = _closing(source, call)
    variables = dict(zip(names, parse(f"[{source[call + 1 : call_end - 1]}]"), strict=False))
    result = None
    for statement in statements:
        assignment = _ASSIGNMENT.match(statement)
        expression = statement[assignment.end() :] if assignment else statement.removeprefix("return")
        value = next(iter(_substituted(parse(f"[{expression}]", frozenset(names)), variables)), None)
        if assignment is None:
            result = result or value
        elif isinstance(target := variables.get(assignment[1]), dict):
            target[assignment[2] or assignment[3] or assignment[4]] = value
        elif isinstance(target, list):
            target.append(value)
    return result, call_end + source.startswith(")", call_end)


def _substituted(value: Any, variables: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _substituted(inner, variables) for key, inner in value.items()}
    if isinstance(value, list):
        return [_substituted(inner, variables) for inner in value]
    return variables.get(value[1:]) if isinstance(value, str) and value.startswith(_VARIABLE) else value


def _name_before(source: str, at: int) -> str:
    """The variable, key or function that takes the value at that offset."""
    return re.split(r"[;,{}\n]", source[max(at - _NAME_REACH, 0) : at].rstrip())[-1]

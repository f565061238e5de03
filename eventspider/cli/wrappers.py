"""`eventspider wrappers`."""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.formats import standard_output
from eventspider.formats.table import write_rows
from eventspider.formats.wording import counted
from eventspider.records import Json
from eventspider.site.wrappers.rules import ANYWHERE, Rule
from eventspider.site.wrappers.wrapper import FIELDS, Wrapper, in_use
from eventspider.storage import Store

_EXAMPLES = 3
_END_OF_TIME = 1e12
_UNITS = {"": "line", "own": "own text", "undated": "part without dates"}
_PAIRINGS = {
    "": "the nearest",
    "after": "the next after",
    "before": "the last before",
    "shared after": "the next after, shared",
    "shared before": "the last before, shared",
    "all after": "all after",
    "all before": "all before",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "show", "drop"), default="list", help="list by default")
    parser.add_argument("names", nargs="*", metavar="ID|SITE", help="which wrappers; all, except for drop")
    parser.add_argument("--forever", action="store_true", help="with drop: learn no new wrapper for those URLs")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    if args.action == "drop" and not args.names:
        raise EventspiderError("say which wrappers to drop, by id or by site")
    if args.forever and args.action != "drop":
        raise EventspiderError("--forever goes with drop")
    with store_from(args) as store:
        stored = [values for wrappers in store.all_wrappers().values() for values in wrappers.values()]
        stored = [values for values in stored if "retired" not in values]
        if args.action == "drop":
            _drop(store, _learned(_named(stored, args.names), args.names), args.forever)
            return
        wrappers = sorted(in_use(_named(stored, args.names)), key=lambda wrapper: (wrapper.site, wrapper.urls))
        if not wrappers:
            print("No wrappers. They are learned in a crawl, or taught with `eventspider teach`.", file=sys.stderr)
        (_show if args.action == "show" else _list)(store, wrappers)


def _named(stored: list[Json], names: list[str]) -> list[Json]:
    chosen = {} if names else {values["id"]: values for values in stored}
    for name in names:
        site = name.lower().rpartition("://")[2].partition("/")[0].removeprefix("www.")
        found = {values["id"]: values for values in stored if site in (values["id"], values["site"])}
        if not found:
            raise EventspiderError(f"there is no wrapper with the id or site {name!r}")
        chosen |= found
    return list(chosen.values())


def _learned(stored: list[Json], names: list[str]) -> list[Json]:
    """A taught wrapper goes only with its example. Naming its site drops the learned ones, if there are any."""
    learned = [values for values in stored if not values.get("author")]
    for values in stored:
        if values.get("author"):
            hint = f"{values['id']} was taught, and goes with its example: see `eventspider examples`"
            if not learned or values["id"] in names:
                raise EventspiderError(hint)
            print(f"{hint}.", file=sys.stderr)
    return learned


def _list(store: Store, wrappers: list[Wrapper]) -> None:
    pages = Counter(page.wrapper for site in {wrapper.site for wrapper in wrappers} for page in store.pages(site))
    rows = [(w.id, w.site, _urls(w), w.kind, _votes(w), str(pages[w.id]), ", ".join(_fields(w))) for w in wrappers]
    write_rows(("ID", "SITE", "URLS", "KIND", "VOTES", "PAGES", "FIELDS"), rows, standard_output(for_people=True))


def _show(store: Store, wrappers: list[Wrapper]) -> None:
    output = standard_output(for_people=True)
    for wrapper in wrappers:
        examples = [page.url for page in store.pages(wrapper.site) if page.wrapper == wrapper.id][:_EXAMPLES]
        write_rows(("wrapper", wrapper.id), [*_description(wrapper), *(("read", url) for url in examples)], output)
        output.write("\n")


def _description(wrapper: Wrapper) -> Iterator[tuple[str, str]]:
    yield "pages", f"{wrapper.site}{_urls(wrapper)} ({wrapper.kind})"
    if wrapper.author:
        yield "taught", f"by the {wrapper.author}, on {wrapper.page}"
    else:
        yield "votes", f"{wrapper.votes} of {wrapper.voters} pages; confidence {wrapper.confidence}"
        if not wrapper.is_proven:
            yield "not proven", "the models check each new page"
        if wrapper.page:
            yield "learned on", wrapper.page
    for number, rules in enumerate((wrapper.rules, *wrapper.more_rules), 1):
        for name in filter(rules.__contains__, FIELDS):
            label = "content" if name == "scope" else name if number == 1 else f"{name} {number}"
            yield label, _rule(rules[name], is_paired=wrapper.kind == "multi" and name != "title")
    if wrapper.place:
        yield "default place", wrapper.place


def _drop(store: Store, stored: list[Json], forever: bool) -> None:
    """A dropped wrapper stays in the store as a note that the votes for its URLs up to then are void."""
    for values in stored:
        store.put_wrapper(values["site"], values["id"], values | {"dropped": _END_OF_TIME if forever else time.time()})
        print(f"Dropped {values['id']} of {values['site']}.")


def _urls(wrapper: Wrapper) -> str:
    return f"/{'/'.join(wrapper.urls)}".replace("/?", "?")


def _votes(wrapper: Wrapper) -> str:
    return "taught" if wrapper.author else f"{wrapper.votes}/{wrapper.voters}"


def _fields(wrapper: Wrapper) -> list[str]:
    return [name for name in FIELDS if name in wrapper.rules and name != "scope"]


def _rule(rule: Rule, is_paired: bool) -> str:
    parts = [
        rule.xpath,
        "each line" if rule.each_line else "",
        _part(rule),
        f"after {rule.before!r}" if rule.before else "",
        f"up to {rule.after!r}" if rule.after not in ("", "\n") else "",
        f"paired: {_PAIRINGS[rule.pairing]}" if is_paired else "",
        f"within {counted(rule.reach, 'level')} up" if rule.reach != ANYWHERE else "",
    ]
    return ", ".join(filter(None, parts))


def _part(rule: Rule) -> str:
    """Which part of an element's text the rule takes."""
    if rule.unit == "first":
        return "the first in it"
    if rule.line < 0:
        return f"last {_UNITS[rule.unit]}"
    return f"{_UNITS[rule.unit]} {rule.line + 1}" if rule.unit or rule.line or rule.after == "\n" else ""

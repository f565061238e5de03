"""`eventspider wrappers`."""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.formats import standard_output
from eventspider.formats.table import write_rows
from eventspider.records import Json
from eventspider.site.wrappers.rules import Rule
from eventspider.site.wrappers.wrapper import FIELDS, Wrapper, in_use
from eventspider.storage import Store

_EXAMPLES = 3
_END_OF_TIME = 1e12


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
        if args.action == "drop":
            _drop(store, _named(stored, args.names), args.forever)
            return
        wrappers = sorted(in_use(_named(stored, args.names)), key=lambda wrapper: (wrapper.site, wrapper.urls))
        if not wrappers:
            print("No wrappers. They are learned in a crawl, from three or more pages of a kind.", file=sys.stderr)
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


def _list(store: Store, wrappers: list[Wrapper]) -> None:
    pages = Counter(page.wrapper for site in {wrapper.site for wrapper in wrappers} for page in store.pages(site))
    rows = [
        (w.id, w.site, _urls(w), w.kind, f"{w.votes}/{w.voters}", str(pages[w.id]), ", ".join(_fields(w)))
        for w in wrappers
    ]
    write_rows(("ID", "SITE", "URLS", "KIND", "VOTES", "PAGES", "FIELDS"), rows, standard_output(for_people=True))


def _show(store: Store, wrappers: list[Wrapper]) -> None:
    output = standard_output(for_people=True)
    for wrapper in wrappers:
        examples = [page.url for page in store.pages(wrapper.site) if page.wrapper == wrapper.id][:_EXAMPLES]
        scope = "rows" if wrapper.kind == "multi" else "content"
        rows = [
            ("pages", f"{wrapper.site}{_urls(wrapper)} ({wrapper.kind})"),
            ("votes", f"{wrapper.votes} of {wrapper.voters} pages; confidence {wrapper.confidence}"),
            *(
                (scope if name == "scope" else name, _rule(wrapper.rules[name]))
                for name in FIELDS
                if name in wrapper.rules
            ),
            *(("example", url) for url in examples),
        ]
        write_rows(("wrapper", wrapper.id), rows, output)
        output.write("\n")


def _drop(store: Store, stored: list[Json], forever: bool) -> None:
    """A dropped wrapper stays in the store as a note that the votes for its URLs up to then are void."""
    for values in stored:
        store.put_wrapper(values["site"], values["id"], values | {"dropped": _END_OF_TIME if forever else time.time()})
        print(f"Dropped {values['id']} of {values['site']}.")


def _urls(wrapper: Wrapper) -> str:
    return f"/{'/'.join(wrapper.urls)}".replace("/?", "?")


def _fields(wrapper: Wrapper) -> list[str]:
    return [name for name in FIELDS if name in wrapper.rules and name != "scope"]


def _rule(rule: Rule) -> str:
    parts = [
        rule.xpath,
        f"line {rule.line + 1}" if rule.line or rule.after == "\n" else "",
        f"after {rule.before!r}" if rule.before else "",
        f"up to {rule.after!r}" if rule.after not in ("", "\n") else "",
    ]
    return ", ".join(filter(None, parts))

"""`eventspider examples`: list, undo, export and import what was taught."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter, defaultdict
from contextlib import closing, nullcontext

from eventspider.cli.reading_options import add_reading_options, reading_options
from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.extraction.options import Options
from eventspider.formats import standard_output
from eventspider.formats.table import write_rows
from eventspider.formats.wording import counted
from eventspider.limits import PageSkipped, read_seconds
from eventspider.rereading import Reader, read_copy, read_record, reread_site, undo_example
from eventspider.site.examples import Example
from eventspider.site.sharing import MAX_FILE_BYTES, SharedExample, read_shared, to_line
from eventspider.site.wrappers.wrapper import Wrapper
from eventspider.storage import Store
from eventspider.terminal import harmless
from eventspider.text.urls import clean_url, plain_url
from eventspider.worker import Worker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = ("list", "undo", "export", "import")
    parser.add_argument("action", nargs="?", choices=actions, default="list", help="list by default")
    parser.add_argument(
        "names",
        nargs="*",
        metavar="ID|URL|SITE|FILE",
        help="which examples; all, except for undo. For import, the files, or - for stdin",
    )
    parser.add_argument("--replace", action="store_true", help="with import: replace your examples for the same pages")
    add_store_option(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.action in ("undo", "import") and not args.names:
        raise EventspiderError(f"say what to {args.action}: " + ("a file" if args.action == "import" else "an id"))
    if args.replace and args.action != "import":
        raise EventspiderError("--replace goes with import")
    options = reading_options(args)
    imported = [shared for name in args.names for shared in _read_file(name)] if args.action == "import" else []
    with store_from(args, create=bool(imported)) as store:
        if imported:
            _import(store, imported, options, args.replace)
        elif not (examples := _named(store.examples(), args.names)):
            print("No examples. Give one with `eventspider teach`.", file=sys.stderr)
        elif args.action == "undo":
            _undo(store, _with_wrappers(store, examples), options)
        elif args.action == "export":
            standard_output().writelines(map(to_line, _with_wrappers(store, examples)))
        else:
            _list(store, examples)


def _named(examples: list[Example], names: list[str]) -> list[Example]:
    """A name with a scheme is a page. One without is first tried as an id or a site."""
    chosen = {} if names else {example.id: example for example in examples}
    for name in map(str.strip, names):
        url = name if "://" in name else f"https://{name}"
        found = [one for one in examples if name.lower().removeprefix("www.") in (one.id, one.site)]
        found = found or [one for one in examples if plain_url(one.url) in (plain_url(url), plain_url(clean_url(url)))]
        if not found:
            raise EventspiderError(f"there is no example with the id, URL or site {name!r}")
        chosen |= {example.id: example for example in found}
    return list(chosen.values())


def _with_wrappers(store: Store, examples: list[Example]) -> list[SharedExample]:
    wrappers = {site: store.wrappers(site) for site in {example.site for example in examples}}
    return [SharedExample(one, Wrapper.from_json(wrappers[one.site][one.id])) for one in examples]


def _list(store: Store, examples: list[Example]) -> None:
    pages = Counter(page.wrapper for site in {one.site for one in examples} for page in store.pages(site))
    outdated = {example.id for example in store.outdated_examples()}
    rows = [
        (one.id, one.url, one.author, str(pages[one.id]), _summary(one), "redesigned" if one.id in outdated else "")
        for one in examples
    ]
    header = ("ID", "URL", "BY", "PAGES", "EXAMPLE", "NOTE")
    write_rows(header, rows, standard_output(for_people=True), shrink=(4,))


def _summary(example: Example) -> str:
    parts = [f"{event.day} {event.title}" for event in example.events[:1]]
    if len(example.events) > 1:
        parts.append(f"and {len(example.events) - 1} more")
    if example.not_events:
        parts.append(f"{counted(len(example.not_events), 'row')} left out")
    return ", ".join(parts) or "no events"


def _undo(store: Store, undone: list[SharedExample], options: Options) -> None:
    for example, wrapper in undone:
        pages = undo_example(store, example, wrapper, options)
        print(harmless(f"Undid {example.id} of {example.url}, and read {counted(pages, 'page')} again."))
    store.consolidate()


def _read_file(name: str) -> list[SharedExample]:
    with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
        try:
            return read_shared(file.read(MAX_FILE_BYTES + 1))
        except EventspiderError as error:
            raise EventspiderError(f"nothing was imported from {name}: {error}") from None


def _import(store: Store, imported: list[SharedExample], options: Options, replaces: bool) -> None:
    """A stranger's rules run in a process with a time limit."""
    stored = {shared.example.id: shared for shared in _with_wrappers(store, store.examples())}
    imported = [_for_stored_site(store, shared) for shared in imported]
    new = [shared for shared in imported if _is_wanted(store, shared, stored.get(shared.example.id), replaces)]
    changed: dict[str, list[Wrapper]] = defaultdict(list)
    with closing(Worker(read_record, read_seconds(os.environ.get("EVENTSPIDER_READ_TIMEOUT")))) as worker:
        for shared in new:
            _try_on_own_page(store, shared, options, worker.call)
        for example, wrapper in new:
            store.put_example(example, wrapper, None)
            for one in (wrapper, stored[example.id].wrapper) if example.id in stored else (wrapper,):
                changed[one.site].append(one)
        pages = sum(reread_site(store, site, options, wrappers, worker.call) for site, wrappers in changed.items())
    store.consolidate()
    print(f"Imported {counted(len(new), 'example')}, and read {counted(pages, 'page')} again.")


def _for_stored_site(store: Store, shared: SharedExample) -> SharedExample:
    """The site that its page was crawled for may be a part of the host."""
    copy = store.copy_of(shared.example.url)
    return shared.for_site(copy.site) if copy else shared


def _is_wanted(store: Store, shared: SharedExample, stored: SharedExample | None, replaces: bool) -> bool:
    example = shared.example
    if not store.admits(example):
        reason = "its domain was forgotten"
    elif stored == shared:
        reason = "you have it already"
    elif stored and not replaces:
        reason = "you have another example for the page; --replace takes this one"
    else:
        return True
    print(harmless(f"Left out {example.id} of {example.url}: {reason}."), file=sys.stderr)
    return False


def _try_on_own_page(store: Store, shared: SharedExample, options: Options, reader: Reader) -> None:
    try:
        if copy := store.copy_of(shared.example.url):
            read_copy(copy, [shared.wrapper.to_json()], options, reader)
    except PageSkipped as reason:
        raise EventspiderError(f"nothing was imported: the rules for {shared.example.url} fail: {reason}") from None

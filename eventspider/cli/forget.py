"""`eventspider forget`: remove a domain's data and keep it out."""

from __future__ import annotations

import argparse

from eventspider.cli.store_option import add_store_option, store_from
from eventspider.errors import EventspiderError
from eventspider.storage.sites.forgetting import domain_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "domain", metavar="DOMAIN", nargs="?", help="with its subdomains; omit it to list those forgotten"
    )
    parser.add_argument("--undo", action="store_true", help="let the domain be crawled again")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    if args.undo and args.domain is None:
        raise EventspiderError("--undo needs a domain")
    with store_from(args) as store:
        if args.domain is None:
            for domain in sorted(store.forgotten()):
                print(domain)
        elif args.undo:
            store.unforget(args.domain)
            print(f"{domain_of(args.domain)} may be crawled again.")
        else:
            pages = store.forget(args.domain)
            print(f"{domain_of(args.domain)} is forgotten and will be kept out. Pages removed: {pages:,}.")

"""`eventspider kibana`: a data view, saved search and dashboard for an Elasticsearch store."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from eventspider.cli.store_option import DEFAULT_STORE, add_store_option
from eventspider.errors import EventspiderError
from eventspider.storage.backends.mappings import DEFAULT_PREFIX
from eventspider.storage.kibana import install, saved_objects


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Without --output or --install, the saved objects go to standard output."
    parser.add_argument("-o", "--output", metavar="FILE", help="write the saved objects to an NDJSON file")
    parser.add_argument("--install", metavar="URL", help="import them into the Kibana at this URL")
    add_store_option(parser)


def run(args: argparse.Namespace) -> None:
    objects = saved_objects(_prefix(args.store))
    if args.output:
        Path(args.output).write_text(objects, encoding="utf-8")
    if args.install:
        api_key, ca_file = os.environ.get("EVENTSPIDER_STORE_API_KEY"), os.environ.get("EVENTSPIDER_STORE_CA_FILE")
        install(objects, args.install, api_key, ca_file)
        print('Installed. Open the dashboard "Events" in Kibana.')
    elif not args.output:
        print(objects, end="")


def _prefix(store: str) -> str:
    if store == DEFAULT_STORE:
        return DEFAULT_PREFIX
    if "://" not in store:
        raise EventspiderError(f"Kibana cannot read the SQLite store {store}: give an Elasticsearch URL with --store")
    from eventspider.storage.backends.elasticsearch import index_prefix
    from eventspider.storage.backends.server import ServerUrl

    return index_prefix(ServerUrl.parse(store))

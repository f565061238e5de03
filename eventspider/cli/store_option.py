"""The `--store` option that commands share."""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eventspider.storage import Store

DEFAULT_STORE = "events.db"


def add_store_option(parser: argparse.ArgumentParser, default: str | None = DEFAULT_STORE) -> None:
    """With `default=None`, `args.store` is None unless the option itself is given."""
    fallback = f" (default: $EVENTSPIDER_STORE, else {default})" if default else ""
    parser.add_argument(
        "--store",
        metavar="PATH|URL",
        default=default and (os.environ.get("EVENTSPIDER_STORE") or default),
        help=f"a SQLite file or an Elasticsearch URL{fallback}",
    )


def store_from(args: argparse.Namespace, *, create: bool = False) -> Store:
    """Open the store that the command line names. Without `create`, one that does not exist is an error."""
    from eventspider.storage import open_store

    return open_store(args.store, create=create)

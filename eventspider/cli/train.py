"""`eventspider train`."""

from __future__ import annotations

import argparse
import logging
import os
from pathlib import Path

from eventspider.cli.store_option import store_from
from eventspider.errors import EventspiderError
from eventspider.training.data.crawls import label_crawl
from eventspider.training.data.examples import label_examples
from eventspider.training.data.records import read_records

_LABELLED = (".jsonl", ".jsonl.xz")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="labelled pages (.jsonl, .jsonl.xz), or a crawl (WARC, folder) whose markup gives the labels",
    )
    parser.add_argument("--store", metavar="PATH|URL", help="also learn from the examples in this store")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="where to write the models")
    parser.add_argument("--folds", type=Path, metavar="FOLDER", help="also keep the cross-validation models here")
    parser.add_argument("--epochs", type=int, default=80, metavar="N", help="how long to train (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    if not args.paths and not args.store:
        raise EventspiderError("nothing to learn from: give labelled pages, a crawl, or a store with --store")
    try:
        from eventspider.training.fit.run import train
    except ModuleNotFoundError as error:
        raise EventspiderError(f"training needs {error.name}: install the `train` extra") from None
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("eventspider.training").setLevel(logging.INFO)
    records = [
        record for record in read_records(p for p in args.paths if p.endswith(_LABELLED)) if record["labelled_by"]
    ]
    records += label_crawl([path for path in args.paths if not path.endswith(_LABELLED)])
    if args.store:
        with store_from(args) as store:
            records += label_examples(store)
    jobs = min(os.cpu_count() or 1, 6)
    train(records, args.out, epochs=args.epochs, seed=abs(args.seed), jobs=jobs, folds=args.folds)
    print(f"Wrote the models. Use them with EVENTSPIDER_MODELS={args.out}")

"""`eventspider evaluate`."""

from __future__ import annotations

import argparse
import json
import os
from dataclasses import replace
from pathlib import Path

from eventspider.cli.reading_options import add_reading_options, reading_options
from eventspider.errors import EventspiderError
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.read import read
from eventspider.training.data.records import fetch_time, read_records, strip_markup
from eventspider.training.evaluate.folds import unseen_models
from eventspider.training.evaluate.measure import Tally


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="labelled pages (.jsonl, .jsonl.xz)")
    parser.add_argument("--blind", action="store_true", help="strip schema.org markup and dated <meta> tags first")
    parser.add_argument("--errors", metavar="FILE", help="write each page that was not wholly right, as JSON Lines")
    parser.add_argument(
        "--folds",
        type=Path,
        metavar="FOLDER",
        help="from `train --folds`: read each site with models that never saw it",
    )
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    options, tally = reading_options(args), Tally()
    models = unseen_models(args.folds) if args.folds else {}
    with open(args.errors or os.devnull, "w", encoding="utf-8", errors="replace") as errors:
        for record in read_records(args.files):
            if record["labelled_by"] in (None, "markup"):
                continue
            html = strip_markup(record.pop("html")) if args.blind else record.pop("html")
            chosen = replace(options, models=models.get(record["site"], options.models))
            result = read(RawResponse(html, record["url"], fetch_time(record)), Context(chosen)).result.to_dict()
            if wrong := tally.add(result, record):
                print(json.dumps({**record, "wrong": wrong, "extracted": result}, ensure_ascii=False), file=errors)
    if not tally.figures():
        raise EventspiderError("these files hold no labelled pages")
    print(tally)

"""What the minimum confidence trades, how well confidence is calibrated, and which features the models lean on.

    python benchmarks/accuracy.py ../shared/corpus/dev-*.jsonl.xz --plot docs/precision-recall.svg --features
    python benchmarks/accuracy.py ../shared/corpus/train-*.jsonl.xz --folds build/folds

Pages are read blind unless `--as-served` is given. docs/accuracy.md defines the figures.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import DEFAULT_MIN_CONFIDENCE, Options
from eventspider.extraction.read import read
from eventspider.model import predict
from eventspider.model.features import BLOCK_GROUPS, SPAN_GROUPS, describe
from eventspider.training.data.records import fetch_time, read_records, strip_markup
from eventspider.training.evaluate.folds import unseen_models
from eventspider.training.evaluate.measure import Tally, judge

THRESHOLDS = sorted({DEFAULT_MIN_CONFIDENCE, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9})
BANDS = (DEFAULT_MIN_CONFIDENCE, 0.5, 0.7, 0.9, 1.0)
COLUMNS = ("title precision", "date precision", "place precision", "event precision", "event recall")


def result_of(page, folds, zeroed=None):
    """The page's result at any confidence, with one group of features set to zero."""

    def described(*arguments):
        features = describe(*arguments)
        if zeroed:
            features.groups[zeroed].values *= 0
        return features

    options = Options(min_confidence=0, models=folds.get(page["site"]))
    with patch.object(predict, "describe", described):
        return read(RawResponse(page["html"], page["url"], fetch_time(page)), Context(options)).result.to_dict()


def above(result, threshold):
    return result | {"events": [event for event in result["events"] if event["confidence"] >= threshold]}


def figures(results, pages, threshold):
    tally = Tally()
    for result, page in zip(results, pages, strict=True):
        tally.add(above(result, threshold), page)
    return {name: value for name, (value, _) in tally.figures().items()}


def print_table(head, rows):
    print()
    for row in (head, ["---", *["--:"] * (len(head) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|")


def print_figures(name, rows):
    print_table([name, *COLUMNS], [[key, *(row.get(column, "-") for column in COLUMNS)] for key, row in rows.items()])


def print_calibration(results, pages):
    """Events on pages without events are wrong. The last column counts each site once, and the others each event."""
    judged = []
    for result, page in zip(results, pages, strict=True):
        events = above(result, BANDS[0])["events"]
        verdicts = judge(events, page).items()
        judged += [(events[index]["confidence"], right["event"], page["site"]) for index, right in verdicts]
    rows = []
    for low, high in pairwise(BANDS):
        if band := [one for one in judged if low <= min(one[0], 0.999) < high]:
            confidences, rights, sites = zip(*band, strict=True)
            by_site = fmean(fmean(right for _, right, own in band if own == site) for site in set(sites))
            share = len(band) / len(judged)
            rights_text = f"{fmean(rights):.1%}", f"{by_site:.1%}"
            rows.append([f"{low}–{high}", len(band), f"{share:.0%}", f"{fmean(confidences):.2f}", *rights_text])
    print_table(["confidence", "events", "share", "mean confidence", "wholly right", "by site"], rows)


def plot(results, pages, path):
    from matplotlib import pyplot

    curve = {step / 20: figures(results, pages, step / 20) for step in range(1, 19)}
    points = {threshold: (row["event recall"], row["event precision"]) for threshold, row in curve.items()}
    pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "eventspider"}
    _, axes = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    axes.plot(*zip(*points.values(), strict=True), marker=".")
    for threshold in {0.1, DEFAULT_MIN_CONFIDENCE, 0.5, 0.7, 0.9} & set(points):
        label = f"{threshold} (default)" if threshold == DEFAULT_MIN_CONFIDENCE else str(threshold)
        axes.annotate(label, points[threshold], xytext=(5, 5), textcoords="offset points")
    axes.set(xlabel="event recall, %", ylabel="event precision, %", xlim=(0, 100), ylim=(50, 100))
    axes.set_title("By minimum confidence")
    axes.grid(alpha=0.3)
    pyplot.savefig(path, metadata={"Date": None, "Creator": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--folds", type=Path, metavar="FOLDER", help="needed for sites that the models were trained on")
    parser.add_argument("--as-served", action="store_true", help="leave the pages' markup in")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw event precision against recall, as SVG")
    parser.add_argument("--features", action="store_true", help="also read with each group of features set to zero")
    args = parser.parse_args()
    folds = unseen_models(args.folds) if args.folds else {}
    pages = [page for page in read_records(args.files) if page["labelled_by"] not in (None, "markup")]
    if not args.as_served:
        pages = [page | {"html": strip_markup(page["html"])} for page in pages]
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(result_of, folds=folds), pages, chunksize=16))
        print_figures("minimum confidence", {least: figures(results, pages, least) for least in THRESHOLDS})
        print_calibration(results, pages)
        if args.plot:
            plot(results, pages, args.plot)
        if args.features:
            pages, rows = [page for page in pages if page["labelled_by"] != "benchmark"], {}
            for group in (*BLOCK_GROUPS, *SPAN_GROUPS, "words"):
                results = list(pool.map(partial(result_of, folds=folds, zeroed=group), pages, chunksize=16))
                rows[group] = figures(results, pages, DEFAULT_MIN_CONFIDENCE)
            print_figures("without", rows)


if __name__ == "__main__":
    main()

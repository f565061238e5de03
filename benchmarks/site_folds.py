"""The whole-site figures in cross-validation: each training site is read with the models that left it out.

    python benchmarks/site_folds.py ../shared/corpus/train-events.jsonl.xz build/folds [--teach 3]

The scorer is `score_sites.py`, from the folder above the corpus.
"""

import argparse
import os
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from eventspider.training.evaluate.folds import unseen_models


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("folds", type=Path)
    parser.add_argument("--teach", type=int, default=0, metavar="N", help="correct up to N pages of each site")
    args = parser.parse_args()
    sys.path.append(str(args.file.resolve().parents[1]))
    scorer = import_module("score_sites")

    models = unseen_models(args.folds.resolve())
    by_models = defaultdict(list)
    for site, pages in scorer.whole_sites(scorer.read([args.file])).items():
        by_models[models[site]] += pages
    totals, sites = defaultdict(float), defaultdict(int)
    for folder, pages in by_models.items():
        os.environ["EVENTSPIDER_MODELS"] = folder
        figures, _ = scorer.score(pages, as_served=True, examples=args.teach)
        for name, (percent, count) in figures.items():
            totals[name] += percent * count
            sites[name] += count
    for name in sorted(totals):
        print(f"{name:24}{totals[name] / sites[name]:6.1f}  (n={sites[name]})")


if __name__ == "__main__":
    main()

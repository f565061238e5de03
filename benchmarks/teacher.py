"""The listing that whole sites end up with when a teacher answers with the corpus's labels.

    python benchmarks/teacher.py ../shared/corpus/dev-events.jsonl.xz
    python benchmarks/teacher.py ../shared/corpus/train-events.jsonl.xz --folds build/folds

This measures the method and not any model: the answers are the labels that the listing is judged by. They come from an
endpoint on loopback, which is the only way in which the labels reach eventspider. docs/teacher.md defines the figures.
"""

import argparse
import json
import shutil
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from pathlib import Path
from statistics import fmean

from eventspider.asking import ask_teacher
from eventspider.extraction.options import Options
from eventspider.site.teacher import TeacherConfig
from eventspider.site.teacher.prompt import MOST_EVENTS
from eventspider.storage import open_store
from eventspider.text.normalize import letters
from eventspider.training.evaluate.folds import unseen_models

TREATMENTS = ("no teacher", "every request counts", "only answered requests count")


class Replay(HTTPServer):
    """A chat endpoint that answers with a site's model labels. Of a page without them it says nothing of use."""

    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), ReplayHandler)
        self.labelled = {page["url"]: page for page in pages if page["labelled_by"] == "model"}
        self.counts = Counter()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def config(self, requests):
        settings = {"URL": f"http://127.0.0.1:{self.server_port}/v1", "MODEL": "replay", "SITE_REQUESTS": requests}
        return TeacherConfig.from_settings({f"EVENTSPIDER_TEACHER_{name}": value for name, value in settings.items()})

    def answer(self, asked):
        """Only with events whose titles are in the text that was sent, and with no more than the prompt allows."""
        self.counts["requests"] += 1
        if (page := self.labelled.get(asked["url"])) is None:
            return "This page has no labels."
        self.counts["answered"] += 1
        text = letters(asked["text"])
        events = [
            {name: label[name] for name in ("title", "date", "time")} | {"place": next(iter(label["places"]), None)}
            for label in page["events"]
            if letters(label["title"]) in text
        ]
        return json.dumps({"events": events[:MOST_EVENTS], "more": not page["complete"] or len(events) > MOST_EVENTS})


class ReplayHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = self.server.answer(json.loads(request["messages"][-1]["content"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

    def log_message(self, *arguments):
        pass


def teach(path, pages, options, requests, counted):
    """Ask until the count named `counted` reaches `requests`, or no page is doubtful. Gives the counts."""
    with Replay(pages) as replay, open_store(str(path)) as store:
        while (left := requests - replay.counts[counted]) > 0:
            if not ask_teacher(store, store.sites(), options, replay.config(left))["requests"]:
                break
        store.consolidate()
        return replay.counts


def marks_of(judged, missed):
    """As `score_sites.score` gives them."""
    right = sum(verdict == "right" for _, verdict in judged)
    recall = right / (right + len(missed))
    marks = {"precision": right / len(judged)} if judged else {}
    marks |= {"recall": recall, "clean": recall >= 0.8 and right >= 0.9 * len(judged)}
    return {name: 100 * value for name, value in marks.items()}


def load_scorer(corpus_file):
    sys.path.insert(0, str(corpus_file.resolve().parents[1]))
    return import_module("score_sites")


def measure_site(pages, models, args):
    """The site's figures under each treatment."""
    scorer, figures = load_scorer(args.files[0]), {}
    with tempfile.TemporaryDirectory() as name:
        untaught = Path(name, "untaught")
        untaught.mkdir()
        scorer.store(untaught, pages, not args.blind, ["--models", models] if models else [])
        for treatment, counted in zip(TREATMENTS, (None, "requests", "answered"), strict=True):
            folder = shutil.copytree(untaught, Path(name, treatment))
            counts = Counter()
            if counted:
                counts = teach(folder / "events.db", pages, Options(models=models), args.requests, counted)
            marks = marks_of(*scorer.judge(scorer.listing(folder), pages))
            figures[treatment] = marks | {count: counts[count] for count in ("requests", "answered")}
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, help="in a folder that has score_sites.py beside it")
    parser.add_argument("--requests", type=int, default=10, help="for each site")
    parser.add_argument("--blind", action="store_true", help="strip the pages' markup")
    parser.add_argument("--folds", type=Path, help="read each site with the models that left it out")
    args = parser.parse_args()
    scorer = load_scorer(args.files[0])
    folds = unseen_models(args.folds.resolve()) if args.folds else {}
    sites = scorer.whole_sites(scorer.read(args.files))
    figures = {treatment: defaultdict(list) for treatment in TREATMENTS}
    with ProcessPoolExecutor(2) as pool:
        measured = list(pool.map(partial(measure_site, args=args), sites.values(), map(folds.get, sites)))
    for by_treatment in measured:
        for treatment, marks in by_treatment.items():
            for name, value in marks.items():
                figures[treatment][name].append(value)
    columns = ("precision", "recall", "clean", "requests", "answered")
    print(f"| {len(sites)} sites |", " | ".join(columns), "|")
    print("| --- |" + " --: |" * len(columns))
    for treatment, values in figures.items():
        print(f"| {treatment} |", " | ".join(f"{fmean(values[name]):.1f}" for name in columns), "|")


if __name__ == "__main__":
    main()

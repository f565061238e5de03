"""Whether learned wrappers last, how many event pages they read without the models, and how accurately.

    python benchmarks/wrappers.py ../shared/corpus/dev-events.jsonl.xz

Each whole site is read twice into a store, each time in another order, and wrappers are learned as the pages arrive.
docs/wrappers.md describes the figures.
"""

import argparse
import random
import tempfile
import time
from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path

from eventspider.extraction.options import Options
from eventspider.extraction.sources.wrapper import WrapperChecks
from eventspider.site.recording import ReadTask, read_for_store
from eventspider.site.wrappers.learning import learn_wrappers
from eventspider.storage import open_store
from eventspider.training.data.records import fetch_time, read_records, strip_markup
from eventspider.training.evaluate.folds import unseen_models
from eventspider.training.evaluate.measure import Tally

FEWEST_PAGES, FEWEST_LABELLED = 8, 3
LEARN_EVERY = 5
"""Pages. A slow crawl learns this often, which gives the order of pages the most sway."""
FIGURES = ("event precision", "event recall", "title+date precision", "title+date recall", "time precision")


class SiteReader:
    """Reads one site's pages as a crawl does, and counts the wrappers that come and go."""

    def __init__(self, store, site, options):
        self._store, self._site, self._options = store, site, options
        self.wrappers, self.retired = [], 0

    def crawl(self, pages, number, order):
        """By URL, what was last read of each page."""
        checks, queue, latest, reread = WrapperChecks(), order.sample(pages, len(pages)), {}, set()
        by_url = {page["url"]: page for page in pages}
        while queue:
            batch, queue = queue[:LEARN_EVERY], queue[LEARN_EVERY:]
            latest |= {page["url"]: self.read(page, self.wrappers, checks, number) for page in batch}
            self._store.write([latest[page["url"]].record for page in batch if not latest[page["url"]].result.skipped])
            again = [url for url in dict.fromkeys(self._learn()) if url not in reread]
            reread.update(again)
            queue += [by_url[url] for url in again]
        return latest

    def read(self, page, wrappers, checks=None, number=0):
        task = ReadTask(
            body=page["html"],
            url=page["url"],
            fetched_at=fetch_time(page) + timedelta(minutes=number),
            options=self._options,
            site=self._site,
            crawl=f"{page['fetched_at'][:10]}/{number}",
            wrappers=wrappers,
            keeps_copy=False,
        )
        return read_for_store(task, checks)

    def ids(self):
        return {wrapper["id"] for wrapper in self.wrappers}

    def _learn(self):
        before = self.ids()
        (learned,) = learn_wrappers(self._store, [self._site])
        self.wrappers = learned.wrappers
        self.retired += len(before - self.ids())
        return learned.reread


class Report:
    def __init__(self):
        self.counts, self.seconds, self.shares = Counter(), Counter(), []
        self.by_models, self.by_wrappers = Tally(), Tally()

    def add_site(self, pages, options, seed):
        order = random.Random(seed)
        with tempfile.TemporaryDirectory() as folder, open_store(str(Path(folder, "events.db")), create=True) as store:
            reader = SiteReader(store, pages[0]["site"], options)
            modelled = self._timed("models", lambda: {page["url"]: reader.read(page, None) for page in pages})
            self._timed("first", lambda: reader.crawl(pages, 1, order))
            learned = reader.ids()
            second = self._timed("second", lambda: reader.crawl(pages, 2, order))
        self.counts.update(learned=len(learned), kept=len(learned & reader.ids()), retired=reader.retired)
        self.counts.update(added=len(reader.ids() - learned), pages=len(pages))
        before = self.counts.copy()
        for page in pages:
            self.add_page(page, modelled[page["url"]], second[page["url"]])
        if event_pages := self.counts["event pages"] - before["event pages"]:
            self.shares.append((self.counts["event pages alone"] - before["event pages alone"]) / event_pages)

    def add_page(self, page, modelled, second):
        is_alone = bool(second.record.wrapper) and second.record.votes is None  # a page votes if the models ran on it
        groups = ["event pages", modelled.result.kind] if modelled.result.events or second.result.events else []
        before, after = ([gist(event) for event in one.result.events] for one in (modelled, second))
        self.counts.update(events=len(before), altered=sum(event not in after for event in before))
        if page["labelled_by"] == "model":
            groups += ["labelled"] * bool(page["events"])
            self.by_models.add(modelled.result.to_dict(), page)
            self.by_wrappers.add(second.result.to_dict(), page)
        for group in groups:
            self.counts.update({group: 1, f"{group} alone": is_alone, f"{group} wrapped": bool(second.record.wrapper)})

    def _timed(self, name, work):
        began = time.process_time()
        result = work()
        self.seconds[name] += time.process_time() - began
        return result

    def print(self):
        counts = self.counts
        print(f"{len(self.shares)} sites, {counts['pages']} pages.")
        print(f"The first reading left {counts['learned']} wrappers. The second kept {counts['kept']}", end=" ")
        print(f"and added {counts['added']}. Retired during either: {counts['retired']}.\n")
        print("| second reading | pages | by a wrapper, % | without the models, % |\n| --- | --: | --: | --: |")
        names = {"event pages": "pages that give events", "single": "… one event", "multi": "… a list"}
        for group, name in (names | {"labelled": "pages labelled with events"}).items():
            shares = (100 * counts[f"{group} {part}"] / max(counts[group], 1) for part in ("wrapped", "alone"))
            print(f"| {name} | {counts[group]} |", " | ".join(f"{share:.1f}" for share in shares), "|")
        print(f"\nThe mean site has {100 * sum(self.shares) / len(self.shares):.1f}% read without the models.\n")
        altered = 100 * counts["altered"] / counts["events"]
        print(f"Of the models' {counts['events']} events, {altered:.1f}% get another title, start or location.\n")
        print("| % | the models alone | second reading |\n| --- | --: | --: |")
        ours, theirs = self.by_wrappers.figures(), self.by_models.figures()
        for name in FIGURES:
            print(f"| {name} | {theirs[name][0]} | {ours[name][0]} |")
        costs = {name: 1000 * seconds / counts["pages"] for name, seconds in self.seconds.items()}
        print("\nCPU a page: {models:.1f} ms by the models alone. With storing and learning,".format(**costs), end=" ")
        print("{first:.1f} ms in the first reading and {second:.1f} ms in the second.".format(**costs))


def gist(event):
    return event.title, event.start, event.location


def whole_sites(paths):
    """The sites with enough pages of known address, and enough labelled event pages among them."""
    sites = defaultdict(dict)
    for page in sorted(read_records(paths), key=lambda page: (page["labelled_by"] != "model", page["id"])):
        if page["url_exact"] and page["labelled_by"] != "benchmark":
            sites[page["site"]].setdefault(page["url"], page)
    for _, by_url in sorted(sites.items()):
        pages = list(by_url.values())
        labelled = sum(page["labelled_by"] == "model" and bool(page["events"]) for page in pages)
        if len(pages) >= FEWEST_PAGES and labelled >= FEWEST_LABELLED:
            yield pages


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--folds", type=Path, metavar="FOLDER", help="needed for sites that the models were trained on")
    parser.add_argument("--blind", action="store_true", help="strip the pages' markup")
    parser.add_argument("--seed", type=int, default=0, help="for the order of pages")
    args = parser.parse_args()
    folds = unseen_models(args.folds) if args.folds else {}
    report = Report()
    for pages in whole_sites(args.files):
        if args.blind:
            pages = [page | {"html": strip_markup(page["html"])} for page in pages]
        report.add_site(pages, Options(models=folds.get(pages[0]["site"])), args.seed)
    report.print()


if __name__ == "__main__":
    main()

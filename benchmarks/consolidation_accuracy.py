"""Pairwise precision and recall of consolidation.

    python benchmarks/consolidation_accuracy.py                                          # generated duplicates
    python benchmarks/consolidation_accuracy.py ../shared/corpus/dev-events.jsonl.xz     # real pages

On real pages, all the sightings that `extract` finds blind on the model-labelled pages are clustered together. Two
are one event when they match labels with the same site, day, time and title. Pairs count only if both match a label.
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations, islice

from consolidation_duplicates import sightings

from eventspider import Event, extract
from eventspider.consolidation import clusters_of
from eventspider.training.data.records import fetch_time, read_records, strip_markup
from eventspider.training.evaluate.matching import letters, title_match

Known = tuple[Hashable | None, Event]


def corpus_sightings(paths: list[str]) -> Iterator[Known]:
    for number, record in enumerate(read_records(paths)):
        if record["labelled_by"] != "model" or not record["events"]:
            continue
        # Where only a page's host is known, pages would otherwise share a URL.
        page = record["url"] if record["url_exact"] else f"{record['url']}#{number}"
        for index, event in enumerate(extract(strip_markup(record["html"]), record["url"], fetch_time(record)).events):
            event.url = page if event.url == event.source_url else event.url
            event.id, event.source_url = f"{number}-{index}", page
            yield true_event(event, record), event


def true_event(event: Event, record: dict) -> Hashable | None:
    labels = [
        label
        for label in record["events"]
        if label["date"] == event.start[:10] and title_match(event.title, label["title"])
    ]
    if not labels:
        return None
    best = max(
        labels,
        key=lambda label: (
            (label["time"] or "") == event.start[11:16],
            letters(label["title"]) == letters(event.title),
        ),
    )
    return record["site"], best["date"], best["time"], letters(best["title"])


def pairs(groups: Iterable[Hashable]) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(groups).values())


def pairs_in(groups: dict[str, Hashable], keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    members = defaultdict(list)
    for key in keys:
        members[groups[key]].append(key)
    for group in members.values():
        yield from combinations(group, 2)


def report(name: str, known: list[Known], explain: bool = False) -> None:
    truth = {event.id: true for true, event in known if true is not None}
    clusters = clusters_of(event for _, event in known)
    found = {sighting.event.id: number for number, cluster in enumerate(clusters) for sighting in cluster}
    right = pairs((truth[key], found[key]) for key in truth)
    joined, true = pairs(found[key] for key in truth), pairs(truth.values())
    print(
        f"{name}: {len(truth):,} sightings; precision {right / max(joined, 1):.1%} of {joined:,} joined pairs; "
        f"recall {right / max(true, 1):.1%} of {true:,} true pairs"
    )
    if explain:
        clocks = {event.id: event.start[11:16] for _, event in known}
        wrong = [(truth[a], truth[b]) for a, b in pairs_in(found, truth) if truth[a] != truth[b]]
        untimed = sum(
            one[:2] == other[:2] and one[3] == other[3] and None in (one[2], other[2]) for one, other in wrong
        )
        missed = [{clocks[a], clocks[b]} - {""} for a, b in pairs_in(truth, truth) if found[a] != found[b]]
        print(f"Of {len(wrong)} wrong joins, {untimed} are of labels that differ only in that one has no time.")
        print(f"Of {len(missed)} missed pairs, {sum(len(times) > 1 for times in missed)} were read with two times.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", nargs="*")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--sightings", type=int, default=50_000)
    args = parser.parse_args()
    if args.corpus:
        report("corpus", list(corpus_sightings(args.corpus)), explain=True)
    else:
        report("generated", list(islice(sightings(args.seed), args.sightings)))


if __name__ == "__main__":
    main()

"""The accuracy gate: the dev figures against the floors in floors.toml.

    python .ci/floors.py check    score the dev corpus, and fail if a figure is under its floor
    python .ci/floors.py pin      score it, and write floors two points under the figures

Floors hold for the one corpus whose digest they name. A commit that lowers one for the same corpus must say why, on a
line of its message that starts with "Floors-lowered:".
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FLOORS = Path(__file__).resolve().with_suffix(".toml")
SHARED = FLOORS.parents[2] / "shared"
EVENTS, ARTICLES = SHARED / "corpus/dev-events.jsonl.xz", SHARED / "corpus/dev-articles.jsonl.xz"
SCORERS = {
    "blind": [SHARED / "score.py", EVENTS, ARTICLES],
    "as-served": [SHARED / "score.py", EVENTS, ARTICLES, "--as-served"],
    "sites": [SHARED / "score_sites.py", EVENTS, "--as-served"],
}
MARGIN = 2
MOST_SLACK = 5
"""A figure this many points over its floor could fall far unnoticed, so the floor must be raised."""
REASON = re.compile(r"^Floors-lowered: *\S", re.MULTILINE)


def corpus_digest():
    return hashlib.sha256(EVENTS.read_bytes() + ARTICLES.read_bytes()).hexdigest()


def measure():
    """{(scorer, figure): percent}, for the figures in which more is better."""

    def run(arguments):
        return json.loads(subprocess.check_output([sys.executable, *arguments, "--json"]))

    with ThreadPoolExecutor(2) as pool:
        results = dict(zip(SCORERS, pool.map(run, SCORERS.values()), strict=True))
    return {
        (scorer, name): percent
        for scorer, figures in results.items()
        for name, (percent, _sites) in figures.items()
        if not name.startswith(("wrong:", "cpu "))
    }


def parse(text):
    """The corpus digest, and {(scorer, figure): floor}."""
    tables = tomllib.loads(text)
    digest = tables.pop("corpus", None)
    return digest, {(scorer, name): floor for scorer, table in tables.items() for name, floor in table.items()}


def versions(path):
    """The file's text and the message of the commit that made it, newest first. The working copy has no message."""

    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=path.parent, encoding="utf-8")

    yield path.read_text("utf-8"), ""
    for commit in git("log", "--format=%H", "--diff-filter=AM", "--", path.name).split():
        yield git("show", f"{commit}:./{path.name}"), git("show", "--no-patch", "--format=%B", commit)


def lowered_without_reason(path):
    """The floors that were once higher for this corpus, and that no commit since gave a reason to lower."""
    (text, message), *history = versions(path)
    digest, current = parse(text)
    newer, excused, lowered = current, set(), set()
    for text, older_message in history:
        older_digest, older = parse(text)
        if older_digest != digest:
            break
        for key, floor in older.items():
            if floor > newer.get(key, 0) and REASON.search(message):
                excused.add(key)
            elif floor > current.get(key, 0) and key not in excused:
                lowered.add(key)
        newer, message = older, older_message
    return sorted(lowered)


def fault(figure, floor):
    if figure is None:
        return "not measured"
    if floor is None or figure > floor + MOST_SLACK:
        return "pin a higher floor"
    return "too low" if figure < floor else ""


def check():
    digest, floors = parse(FLOORS.read_text("utf-8"))
    if digest != corpus_digest():
        sys.exit(
            "The floors are for another corpus. Pin them with `python .ci/floors.py pin`, before any other change."
        )
    if lowered := lowered_without_reason(FLOORS):
        names = ", ".join(" ".join(key) for key in lowered)
        sys.exit(f"Lowered without a `Floors-lowered: <reason>` line in the commit's message: {names}")
    figures = measure()
    faults = {key: fault(figures.get(key), floors.get(key)) for key in figures | floors}
    print(f"{'':48}{'figure':>8}{'floor':>8}")
    for key, found in faults.items():
        print(f"{' '.join(key):48}{figures.get(key, '-'):>8}{floors.get(key, '-'):>8}  {found}")
    sys.exit(any(faults.values()))


def pin():
    """For the same corpus, this only raises floors. Lower one by hand."""
    digest, floors = parse(FLOORS.read_text("utf-8"))
    floors = floors if digest == corpus_digest() else {}
    figures = measure()
    lines = ["# The least that each dev figure may be, in percent. See floors.py.", f'corpus = "{corpus_digest()}"']
    for scorer in SCORERS:
        lines += ["", f"[{scorer}]"]
        for key in (key for key in figures if key[0] == scorer):
            lines.append(f'"{key[1]}" = {max(round(figures[key] - MARGIN, 1), floors.get(key, 0))}')
    FLOORS.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("check", "pin"))
    {"check": check, "pin": pin}[parser.parse_args().action]()

"""Hold the scorer's JSON, on standard input, against one table of floors.toml: `floors.py blind` or `as-served`."""

import json
import sys
import tomllib
from pathlib import Path


def main(table: str) -> int:
    floors = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[table]
    figures = {name: value for name, (value, _sites) in json.load(sys.stdin).items()}
    missed = [name for name, floor in floors.items() if name not in figures or figures[name] < floor]
    rows = [f"{table:40}{'figure':>8}{'floor':>8}"]
    for name in figures | floors:
        rows.append(f"{name:40}{figures.get(name, '-'):>8}{floors.get(name, ''):>8}{'  TOO LOW' * (name in missed)}")
    print("\n".join(rows), end="\n\n")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

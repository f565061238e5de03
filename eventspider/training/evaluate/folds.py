"""Cross-validation folds: which models have not seen a site."""

from __future__ import annotations

import json
from hashlib import blake2b
from pathlib import Path

from eventspider.errors import EventspiderError

FOLDS = 5
_INDEX = "folds.json"


def fold_of(site: str) -> int:
    return int.from_bytes(blake2b(site.encode(), digest_size=4).digest()) % FOLDS


def make_folders(root: Path, sites: dict[str, int]) -> list[Path]:
    """A folder for each fold's models, beside the list of each site's fold."""
    folders = [root / f"fold-{fold}" for fold in range(FOLDS)]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    (root / _INDEX).write_text(json.dumps(sites, indent=0, sort_keys=True))
    return folders


def unseen_models(root: Path) -> dict[str, str]:
    """For each training site, the folder of the models that were trained without it."""
    if not (root / _INDEX).exists():
        raise EventspiderError(f"{root} has no {_INDEX}: write it with `eventspider train --folds {root}`")
    return {site: str(root / f"fold-{fold}") for site, fold in json.loads((root / _INDEX).read_text()).items()}

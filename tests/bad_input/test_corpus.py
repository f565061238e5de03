"""Real pages, whole and damaged, through extraction and every exporter. CI reads all and damages a tenth."""

import os
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from support.damage import mutated, read

from eventspider.training.data.records import fetch_time, read_records

CORPUS = Path(__file__).parents[3] / "shared/corpus"
SAMPLE = None if os.environ.get("CI") else 25
MUTATE_EVERY = 10 if os.environ.get("CI") else 1


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the corpus in ../shared")
@pytest.mark.parametrize("name", ["train-events", "train-articles", "dev-events", "dev-articles"])
def test_corpus_pages_and_their_mutations(name):
    for number, record in enumerate(islice(read_records([str(CORPUS / f"{name}.jsonl.xz")]), SAMPLE)):
        html, url, fetched_at = record["html"], record["url"], fetch_time(record)
        try:
            assert not read(html, url, fetched_at).skipped
            if number % MUTATE_EVERY == 0:
                read(mutated(html, Random(number)), url, fetched_at)
        except Exception as error:
            error.add_note(f"in line {number + 1} of {name}: {url}")
            raise

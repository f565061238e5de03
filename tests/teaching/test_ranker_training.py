"""From labelled lists to the two rankers."""

import pytest

from eventspider.model.bundle import run_model
from eventspider.site.teaching.ranker import PLACES_MODEL, ROWS_MODEL
from eventspider.training.data.readings import reading_samples

TITLES = ["Paper Lanterns", "The Glass Choir", "Midnight Tango", "Brass and Thunder", "Puppets at Sea"]
PLACES = ["Mill Hall", "Corn Exchange", "Riverside Studio", "Old Forge", "Town Library"]


def labelled_list(site):
    events = [
        {"title": title, "date": f"2027-01-1{day}", "time": None, "places": [place]}
        for day, (title, place) in enumerate(zip(TITLES, PLACES, strict=True))
    ]
    rows = "".join(
        f"<div class=card><h3>{one['title']}</h3><p>{one['date']}</p><p class=at>{one['places'][0]}</p></div>"
        for one in events
    )
    return {
        "html": f"<html lang=en><title>What's on</title>{rows}",
        "url": f"https://{site}/on",
        "site": site,
        "fetched_at": "2026-12-28",
        "kind": "multi",
        "complete": True,
        "events": events,
    }


def test_the_examples_place_is_right_only_for_the_row_that_is_held_there():
    samples = [one for one in reading_samples(labelled_list("a.example"), None) if one.model == PLACES_MODEL]
    assert len({sample.example for sample in samples}) == 4
    for sample in samples:
        is_default = sample.features.column("source: the example") > 0
        is_own = sample.features.column("row: is the example's") > 0
        assert sample.quality[is_default].tolist() == is_own[is_default].tolist()
        assert sample.quality[(sample.features.column("source: a column") > 0) & ~is_own].any()


@pytest.mark.training
def test_both_rankers_are_written_for_each_fold_and_for_all(tmp_path):
    pytest.importorskip("lightgbm", reason="needs the train extra")
    from eventspider.training.teaching import write_rankers

    folders = {site: str(tmp_path / site) for site in ("a.example", "b.example")}
    samples = [sample for site in folders for sample in reading_samples(labelled_list(site), None)]
    for site in folders:
        (tmp_path / site).mkdir()
    write_rankers(samples, tmp_path, folders)
    for folder in (tmp_path, *(tmp_path / site for site in folders)):
        assert {file.stem for file in folder.glob("*.onnx")} == {ROWS_MODEL, PLACES_MODEL}
        for sample in samples:
            (scores,) = run_model(sample.model, {"x": sample.features}, str(folder))
            assert len(scores) == len(sample.quality)

"""Short training runs. They need the `train` extra."""

import json
import subprocess
import sys
from importlib.util import find_spec

import pytest
from support import layouts
from support.layouts import FETCHED, detail, framed, listing, programme

from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.read import read

pytestmark = [pytest.mark.training, pytest.mark.skipif(not find_spec("torch"), reason="needs the `train` extra")]
POST = framed("News", "<h1>Roof repaired</h1><p>Posted on 3 December 2026</p><p>The trustees thanked the builders.</p>")


def eventspider(*arguments):
    return subprocess.run([sys.executable, "-m", "eventspider", *map(str, arguments)], capture_output=True, text=True)


def write_labelled(path, sites):
    forms = [layouts.cards, layouts.table, layouts.items, layouts.siblings]
    with path.open("w", encoding="utf-8") as file:
        for site in range(sites):
            events = programme(sites + 5)[site : site + 5]
            for html, held in (
                (listing(forms[site % 4](events)), events),
                (detail(*events[0]), events[:1]),
                (POST, []),
            ):
                labels = [{"title": t, "date": str(day), "time": "19:30", "places": [place]} for t, day, place in held]
                page = {"html": html, "url": f"https://s{site}.example/", "fetched_at": "2026-12-25", "events": labels}
                print(json.dumps(page), file=file)
    return path


def first_title(html, models):
    reading = read(RawResponse(html, "https://new.example/", FETCHED), Context(Options(models=str(models))))
    return max(reading.found, key=lambda candidate: candidate.confidence).title


def test_training_is_seeded_and_its_models_are_used(tmp_path):
    pages = write_labelled(tmp_path / "pages.jsonl", 24)
    for name in "ab":
        run = eventspider("train", pages, "--out", tmp_path / name, "--folds", tmp_path / "folds", "--epochs", 12)
        assert run.returncode == 0, run.stderr
    written = {path.name: path.read_bytes() for path in (tmp_path / "a").iterdir()}
    assert {"page.onnx", "title.onnx", "wording.npz"} <= set(written)
    assert written == {path.name: path.read_bytes() for path in (tmp_path / "b").iterdir()}
    for folder in (tmp_path / "a", tmp_path / "folds" / "fold-0"):
        assert set(json.loads((folder / "manifest.json").read_text())) == {path.stem for path in folder.glob("*.onnx")}
    unseen = detail("Harbour Lights Regatta", *programme(1)[0][1:])
    assert first_title(unseen, tmp_path / "a") == "Harbour Lights Regatta"
    assert "title precision" in eventspider("evaluate", pages, "--folds", tmp_path / "folds").stdout


def test_a_crawl_is_labelled_by_its_markup(tmp_path):
    (tmp_path / "crawl").mkdir()
    for number, (title, day, venue) in enumerate(programme(40)):
        event = {"@type": "Event", "name": title, "startDate": f"{day}T19:30", "location": {"name": venue}}
        script = f'<script type="application/ld+json">{json.dumps(event)}</script>'
        (tmp_path / "crawl" / f"{number}.html").write_text(detail(title, day, venue, after=script), "utf-8")
        (tmp_path / "crawl" / f"news-{number}.html").write_text(POST, "utf-8")
    run = eventspider("train", tmp_path / "crawl", "--out", tmp_path / "models", "--epochs", 12)
    assert run.returncode == 0, run.stderr
    unseen = detail("Harbour Lights Regatta", *programme(1)[0][1:])
    assert first_title(unseen, tmp_path / "models") == "Harbour Lights Regatta"


def test_a_store_adds_its_taught_pages(tmp_path):
    events = programme(5)
    (tmp_path / "page.html").write_text(listing(layouts.cards(events)), "utf-8")
    store, example = ["--store", tmp_path / "events.db"], ["--title", events[0][0], "--date", events[0][1], "--yes"]
    saved = [tmp_path / "page.html", "--url", "https://taught.example/", "--fetched-at", "2026-12-25"]
    assert eventspider("teach", *saved, *example, *store).returncode == 0
    run = eventspider("train", write_labelled(tmp_path / "pages.jsonl", 3), *store, "--out", tmp_path / "models")
    assert "only 7 pages show events" in run.stderr


def test_too_few_pages_are_refused(tmp_path):
    run = eventspider("train", write_labelled(tmp_path / "pages.jsonl", 3), "--out", tmp_path / "models")
    assert run.returncode == 1 and "only 6 pages show events" in run.stderr
    assert not (tmp_path / "models").exists()

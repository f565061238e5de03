"""Models are run only on the features that they were trained on."""

import json

import pytest
from support.layouts import FETCHED, cards, listing, programme

from eventspider.cli import main
from eventspider.errors import EventspiderError
from eventspider.extraction.inputs import Context, RawResponse
from eventspider.extraction.options import Options
from eventspider.extraction.parsed import ParsedPage
from eventspider.extraction.read import read
from eventspider.model import bundle
from eventspider.model.ranking import STEPS
from eventspider.model.table import table
from eventspider.page.document import Document
from eventspider.site.examples import Example, ExampleEvent
from eventspider.site.teaching import propose_wrappers

MANIFEST = json.loads(bundle.model_bytes(bundle.MANIFEST))
PAGE = listing(cards(programme(4)))


def events_with(folder):
    context = Context(Options(models=str(folder)))
    return read(RawResponse(PAGE, "https://arts.example/events", FETCHED), context).result.events


@pytest.fixture
def folder(tmp_path):
    """It holds only a title model."""
    (tmp_path / "title.onnx").write_bytes(bundle.model_bytes("title.onnx"))
    return tmp_path


def test_the_bundled_manifest_lists_the_features_of_the_code(tmp_path, monkeypatch):
    given = {}
    monkeypatch.setattr(bundle, "_check_features", lambda _, model, names: given.update({model: names}))
    first = events_with(tmp_path)[0]
    page = ParsedPage(Document(PAGE, "https://arts.example/events", FETCHED), Options(models=str(tmp_path)))
    event = ExampleEvent(first.title, first.first_day, place=first.place_name)
    next(propose_wrappers(page, Example(url=page.document.url, site="arts.example", events=(event,))))
    assert set(given) == {"page", "category", "teach_rows", "teach_places", *(step.name for step in STEPS)}
    assert given == MANIFEST, "the features have changed: run `make train`"
    assert all(len(set(names)) == len(names) for names in given.values())


def test_a_folder_is_completed_by_the_bundled_models_and_checked_once(folder):
    (folder / bundle.MANIFEST).write_text(json.dumps({"title": MANIFEST["title"], "date": ["x:gone"]}))
    assert len(events_with(folder)) == 4
    (folder / bundle.MANIFEST).write_text("{")
    assert len(events_with(folder)) == 4


@pytest.mark.parametrize(
    ("trained", "cause"),
    [
        (["x:score.logit.title", "x:old"], "as feature 2 it expects x:old, but gets x:score.logit.date"),
        (["x:score.logit.title"], "as feature 2 it expects nothing, but gets x:score.logit.date"),
        ([*MANIFEST["title"], "x:old"], "it expects x:old, but gets nothing"),
    ],
)
def test_a_model_of_other_features_is_refused(folder, capsys, trained, cause):
    (folder / bundle.MANIFEST).write_text(json.dumps({"title": trained}))
    (folder / "page.html").write_text(PAGE, "utf-8")
    assert main(["extract", str(folder / "page.html"), "--models", str(folder)]) == 1
    message = capsys.readouterr().err
    assert f"the title model in {folder} does not fit" in message
    assert cause in message and "`eventspider train`" in message


def test_a_model_without_a_manifest_is_refused(folder):
    with pytest.raises(EventspiderError, match=r"the title model in .* it is in no manifest\.json"):
        bundle.run_model("title", {"x": table(1, {"new": 0})}, str(folder))


@pytest.mark.parametrize("text", ["{", "[]", '{"title": 3}'])
def test_a_damaged_manifest_is_named(folder, text):
    (folder / bundle.MANIFEST).write_text(text)
    with pytest.raises(EventspiderError, match=r"manifest\.json is damaged"):
        events_with(folder)


def test_recording_a_model_keeps_the_entries_of_the_others(tmp_path):
    for model, feature in [("title", "old"), ("date", "old"), ("title", "new")]:
        bundle.record_features(tmp_path, model, {"x": table(1, {feature: 0})})
    assert json.loads((tmp_path / bundle.MANIFEST).read_text()) == {"title": ["x:new"], "date": ["x:old"]}

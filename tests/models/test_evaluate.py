import json
import re

import pytest
from support.layouts import cards, listing, programme

from eventspider.cli import main


def labelled(site, events, **more):
    labels = [{"title": title, "date": day.isoformat(), "places": venue} for title, day, venue in events]
    page = {"html": listing(cards(programme(4))), "url": f"https://{site}/events", "fetched_at": "2026-12-25"}
    return json.dumps(page | {"events": labels} | more)


def figures(folder, capsys, lines, *flags):
    (folder / "pages.jsonl").write_text("\n".join(lines), "utf-8")
    assert main(["evaluate", str(folder / "pages.jsonl"), *flags]) == 0
    return {name: float(value) for name, value in re.findall(r"^(.+?) +([\d.]+)  \(", capsys.readouterr().out, re.M)}


def test_each_site_counts_once_and_wrong_pages_are_listed(tmp_path, capsys):
    misplaced = [(title, day, "Town Hall") for title, day, _ in programme(4)]
    lines = [labelled("a.example", programme(4))] * 3 + [labelled("b.example", misplaced)]
    found = figures(tmp_path, capsys, lines, "--errors", str(tmp_path / "errors.jsonl"))
    assert (found["title precision"], found["place precision"], found["event recall"]) == (100, 50, 50)
    (error,) = map(json.loads, (tmp_path / "errors.jsonl").read_text("utf-8").splitlines())
    assert error["site"] == "b.example" and "place precision" in error["wrong"]


@pytest.mark.parametrize(("complete", "precision"), [(True, 50), (False, 100)])
def test_rows_past_the_labels_are_wrong_only_in_a_complete_list(tmp_path, capsys, complete, precision):
    found = figures(tmp_path, capsys, [labelled("a.example", programme(2), complete=complete)])
    assert (found["event precision"], found["event recall"]) == (precision, 100)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("{", "line 2: not a labelled page"), ('{"html": "", "url": "x"}', "line 2: the field 'fetched_at' is missing")],
)
def test_a_bad_record_is_named(tmp_path, capsys, line, cause):
    (tmp_path / "pages.jsonl").write_text(f"{labelled('a.example', programme(4))}\n{line}\n", "utf-8")
    assert main(["evaluate", str(tmp_path / "pages.jsonl")]) == 1
    assert cause in capsys.readouterr().err

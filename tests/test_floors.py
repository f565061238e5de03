"""The accuracy gate's own rules."""

import runpy
import subprocess
from pathlib import Path

import pytest

GATE = runpy.run_path(str(Path(__file__).parents[1] / ".ci/floors.py"))
RECALL = [("blind", "recall")]
WITH_REASON = "Lower recall\n\nFloors-lowered: fewer, surer events"


def lowered_after(folder, *commits):
    """Each commit is (corpus, recall's floor, message). Without a message, the change stays uncommitted."""
    path = folder / "floors.toml"
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    for corpus, floor, message in commits:
        path.write_text(f'corpus = "{corpus}"\n[blind]\nprecision = 50\n' + (f"recall = {floor}\n" if floor else ""))
        if message:
            subprocess.run([*git, "add", "."], check=True)
            subprocess.run([*git, "commit", "--quiet", "--no-gpg-sign", "--message", message], check=True)
    return GATE["lowered_without_reason"](path)


@pytest.mark.parametrize(
    ("later", "lowered"),
    [
        ([("a", 65, "Raise")], []),
        ([("a", 55, "Lower")], RECALL),
        ([("a", 55, None)], RECALL),
        ([("a", None, "Remove")], RECALL),
        ([("a", 55, "Lower\n\nFloors-lowered:")], RECALL),
        ([("a", 55, WITH_REASON)], []),
        ([("b", 55, "Pin to the grown corpus")], []),
        ([("a", 55, "Lower"), ("a", 57, "Raise a little")], RECALL),
        ([("a", 55, "Lower"), ("a", 60, "Put it back")], []),
        ([("a", 55, WITH_REASON), ("a", 50, "Lower again")], RECALL),
    ],
)
def test_a_floor_is_lowered_only_with_a_reason_or_a_new_corpus(tmp_path, later, lowered):
    assert lowered_after(tmp_path, ("a", 60, "Pin"), *later) == lowered


@pytest.mark.parametrize(
    ("figure", "floor", "fault"),
    [
        (62, 60, ""),
        (60, 60, ""),
        (59.9, 60, "too low"),
        (66, 60, "pin a higher floor"),
        (62, None, "pin a higher floor"),
        (None, 60, "not measured"),
    ],
)
def test_a_figure_must_stand_just_over_its_floor(figure, floor, fault):
    assert GATE["fault"](figure, floor) == fault

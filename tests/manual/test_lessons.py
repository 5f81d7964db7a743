"""Checks each lesson as it is stored, then runs it and checks what its text says of the results."""

import re
from itertools import pairwise
from pathlib import Path

import nbclient
import nbformat
import pytest

LESSONS = sorted((Path(__file__).parents[2] / "lessons").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)

# Each runs as one more cell, after the lesson's last.
CLAIMS = {
    "1-climates": """
pole, temperate, equator = slice(0, 6), slice(6, 24), slice(25, 35)
assert wave.cells[0, 80:100].all() and not wave.cells[0, 60].any()
live, changing = by_row("barren")
assert changing[pole].mean() > 0.2 and live[equator].max() < 0.01
assert live[pole].mean() > 0.2 > live[temperate].mean() > 0.01 > changing[temperate].mean()
live, changing = by_row(swapped)
assert changing[equator].mean() > 0.2 and live[:4].max() < 0.01
live, _ = by_row("earth")
assert live[equator].mean() > max(live[pole].mean(), live[temperate].mean())
""",
    "2-selection-and-drift": """
assert (drifting["small"].iloc[-1] == 1).sum() > 1
assert not drifting["large"].iloc[-1].isin([0, 1]).any()
assert spread["small"] > spread["large"]
assert (selected.iloc[-1] == 1).all()
assert set(verdicts(twins)["corrected_verdict"]) == {"not established"}
assert set(verdicts(rivals)["corrected_verdict"]) == {"higher"}
last = evolved.genes.query("step == 600 and band.isna()").set_index("gene")["median"]
assert (last["divide_energy"] < 4).sum() == 16 and 8 < (last["marker"] < 1).sum() < 16
""",
    "3-five-ways-to-learn": """
card = alife.compare(five).set_index(["variant", "learner"])["score"]
assert card["forage"][FIVE].min() > 0.75
assert card["reversal"][FIVE].idxmax() == "bayes" and card["cue"][FIVE].idxmax() == "analogy"
assert card["cue", "bayes"] < 0.25
import re
rules = max(pupils, key=lambda organism: organism.energy).explain().splitlines()[1:4]
blue, food, red = (float(re.search(r": (.+) per", rule)[1]) for rule in rules)
assert [(rule.split()[:2] == ["if", "cue"], rule.split()[-1]) for rule in rules] == [
    (True, "blue"), (True, "food"), (False, "red")
]
assert red > 0 > red + food and blue + food > 0
card = alife.compare(own).set_index(["variant", "learner"])["score"]
assert card["cue", "Delta"] < 0.25 < card["cue", "analogy"] < 0.9 < card["cue", "Cued"]
""",
    "4-how-organs-evolve": """
assert grown(["with 6 -> muscle", "-> mouth"]).body.count("U") == 7
special = 1 - shares["plain"].groupby("variant", observed=True).last()
assert special["eden"] > special["control"] > 0 and 1 - shares["plain"]["eden", 1500] > 0.5
last = results.roles.query("variant == 'eden' and step == 5000")
bands = last.pivot_table("body_cells", "band", "role", "sum", observed=True)
assert bands["shell"]["equator"] > bands["shell"].sum() / 2
elsewhere = bands.drop("equator").sum()
assert elsewhere["mouth"] + elsewhere["muscle"] > elsewhere.sum() / 2
assert first["plain"]["corrected_verdict"] == "lower"
assert 0.4 < first["plain"]["share"] / first["grazer"]["share"] < 0.6
assert first["copy"]["corrected_verdict"] == "not established"
assert second["mine"]["runs"] == 30 and second["mine"]["corrected_verdict"] == "lower"
assert mine.level > grazer.level and len(mine.cells) > len(grazer.cells)
""",
}


def assert_clean_outputs(notebook):
    """Check that a notebook has been run, and has drawn its pictures with no error or warning."""
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3
    assert not [output for output in outputs if output.output_type == "error"]
    assert not [output for output in outputs if output.get("name") == "stderr"]


@each_lesson
def test_the_lesson_is_stored_with_its_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    assert_clean_outputs(notebook)
    assert not any(cell.metadata for cell in notebook.cells), "save it with `make lessons`"


@each_lesson
def test_the_lesson_has_one_title_and_then_installs_alife(path):
    cells = nbformat.read(path, as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    levels = [len(marks) for marks in re.findall(r"^(#+) ", text, re.MULTILINE)]
    assert cells[0].source.startswith("# ") and levels.count(1) == 1
    assert all(level <= before + 1 for before, level in pairwise(levels))
    assert "%pip install .." in cells[1].source and not cells[1].outputs


@pytest.mark.slow
@each_lesson
def test_the_lesson_runs_and_says_what_is_so(workdir, path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[path.stem]))
    nbclient.NotebookClient(notebook, timeout=900).execute()
    assert_clean_outputs(notebook)

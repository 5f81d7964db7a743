"""Runs each lesson, and checks that what its text says of the results is so."""

from pathlib import Path

import nbclient
import nbformat
import pytest

LESSONS = Path(__file__).parents[2] / "lessons"

# Each runs as one more cell, after the lesson's last.
CLAIMS = {
    "1-climates": """
pole, equator = slice(0, 6), slice(25, 35)
assert wave.cells[0, 80:100].all() and not wave.cells[0, 60].any()
live, changing = by_row("barren")
assert changing[pole].mean() > 0.2 and live[equator].max() < 0.01
live, changing = by_row(swapped)
assert changing[equator].mean() > 0.2 and live[:4].max() < 0.01
live, _ = by_row("earth")
assert live[equator].mean() > max(live[pole].mean(), live[6:24].mean())
""",
    "2-selection-and-drift": """
assert drifting["small"].iloc[-1].isin([0, 1]).any()
assert spread["small"] > spread["large"]
assert set(verdicts(twins)["corrected_verdict"]) == {"not established"}
assert set(verdicts(rivals)["corrected_verdict"]) == {"higher"}
last = evolved.genes.query("step == 600 and gene == 'divide_energy' and band.isna()")
assert (last["median"] < 4).sum() >= 14
""",
    "3-five-ways-to-learn": """
card = alife.compare(five).set_index(["variant", "learner"])["score"]
assert card["reversal"][FIVE].idxmax() == "bayes" != card["cue"][FIVE].idxmax()
assert card["cue", "bayes"] < 0.25
card = alife.compare(own).set_index(["variant", "learner"])["score"]
assert card["cue", "Delta"] < 0.25 < card["cue", "analogy"] < card["cue", "Cued"]
""",
    "4-how-organs-evolve": """
assert grown(["with 6 -> muscle", "-> mouth"]).body.count("U") == 7
special = 1 - shares["plain"].groupby("variant", observed=True).last()
assert special["eden"] > special["control"] > 0
assert first["plain"]["corrected_verdict"] == "lower"
assert first["copy"]["corrected_verdict"] == "not established"
assert second["mine"]["runs"] == 30
""",
}


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(LESSONS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_lesson_runs_and_says_what_is_so(workdir, path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "they give the answers away"
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[path.stem]))
    nbclient.NotebookClient(notebook, timeout=900).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3
    assert not [output for output in outputs if output.get("name") == "stderr"]

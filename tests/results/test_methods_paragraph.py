"""The methods paragraph, and the record of versions behind it."""

import html
import json
import platform
from pathlib import Path

import numpy as np
import pytest
from folders import contents, run_here

import alife
from alife.errors import AlifeError
from alife.experiments.workers import runner
from alife.experiments.workers.jobs import Failure
from alife.figures.report import report_page
from alife.results.methods.paragraph import methods_paragraph
from alife.results.reading.reader import Reader
from alife.results.request import ask
from alife.store import software

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

FIXTURES = Path(__file__).parents[1] / "fixtures"
BARE = {"name": "bare", "organisms": False, "steps": 4, "world": {"width": 21, "height": 10}}
LIGHT = "climate.equator.light"


def assert_says(text, *phrases):
    assert [phrase for phrase in phrases if phrase not in text] == [], text


def test_a_sweep_with_a_measure_its_filters_and_a_baseline(sweep):
    text = alife.load(sweep).methods("energy", "0", band="equator", steps=slice(8, 17))
    assert_says(
        text,
        f"alife {alife.__version__}, under version 3",
        f"Python {platform.python_version()}, NumPy {np.__version__}",
        "a sphere of 41 × 20 cells, with the learners greedy and random",
        "start.founders = 24;",
        "events = [{name: gust, at: 7, over: 9, set: {world: {noise: 2}}}]",
        f"2 variants varied {LIGHT} (0 and 9)",
        "last 22 steps and were logged every 4 steps",
        "6 replicates (12 runs in all), with seeds 1 to 6 in every variant",
        "energy in equator, averaged over the logged steps in steps 8 to 16",
        f'compared with "{LIGHT}=0.0"',
    )
    assert f"{LIGHT} =" not in text and "mutation" not in text and "\n" not in text


def test_it_ends_with_the_comparisons_own_sentences(sweep):
    request = ask(Reader(sweep), measure="energy")
    table = request.comparison.copy()
    table.attrs["methods"] = ["First.", "Second."]
    assert methods_paragraph(request, table).endswith(". First. Second.")


@pytest.mark.parametrize(
    ("folder", "phrases"),
    [
        ("format-1/run", ["0.1.0 (commit dd23aba), under version 1", "bayes.drift = 0;"]),
        ("format-2/run", ["0.1.0 (commit 615db0a), under version 1", "seasons = {period: 16}"]),
        ("format-2-more/branch", ['one stored world of the scenario "tiny" at step 40', "gradual"]),
        ("format-3/tissues", ["0.3.0 (commit 5b90965), under version 1", "-> muscle"]),
    ],
)
def test_old_folders_tell_of_the_versions_that_made_them(folder, phrases):
    text = alife.load(FIXTURES / folder).methods()
    assert_says(text, *phrases, "Their last steps used Python 3.11.7", "The analysis used")


def test_a_folder_that_records_its_libraries_names_them():
    text = alife.load(FIXTURES / "format-4/run").methods()
    assert_says(text, "0.4.0, under version", "They used Python 3.11.7", "organisms.mind = true")


def test_unlike_variants_and_a_users_own_code(mixed, reference):
    assert_says(
        alife.load(mixed).methods(learner="greedy"),
        "8 to 9 steps, depending on the variant",
        "seeds 1, 2, 5 and 6 among them; variants had only some seeds in common",
        "not in every combination",
        "left out 2 variants",
    )
    digest = json.loads((reference / "batch.json").read_text())["variants"][0]["files"]["mine.py"]
    text = alife.load(reference).methods()
    assert_says(text, "classes mine.py:Mine and mine.py:Drought", f"mine.py (SHA-256 {digest[:8]}")
    one = alife.load(reference, runs=alife.load(reference).runs["run"][1]).methods()
    assert_says(one, "1 run, with seed 2", "chosen from the 4")


def test_a_key_that_is_merely_unset_is_not_told_and_a_ladder_is_named():
    tiny = BARE | {"steps": 0, "organisms": {"learners": ["greedy", "random"], "arising": False}}
    sweep = {"organisms.learners.greedy.inherit": [True, False]}
    text = run_here("rivals", tiny | {"sweep": sweep}).methods()
    assert "except for: organisms.arising = false. " in text
    assert "the ladder of learners" in run_here("ladder", tiny | {"organisms": {}}).methods()
    assert "except for: organisms = false. " in run_here("bare", BARE).methods()


def test_a_bare_factorial_and_a_long_list():
    events = [{"at": n, "set": {"world.noise": n}} for n in range(1, 40)]
    sweep = {"start.density": [0.2, 0.4], "world.rocks": [0, 2]}
    assert_says(
        run_here("out", BARE | {"sweep": sweep, "events": events, "steps": 40}).methods(),
        "no organisms",
        "events = (39 entries, not listed here)",
        "batch.json has every value",
        "full 2 × 2 factorial design of 4 variants crossed start.density (0.2 and 0.4) and",
        "The measure was wild_cells",
    )


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:With 12 replicates")
def test_a_sample_a_search_and_precise_replicates():
    keys = {"start.density": [0.1, 0.5]}
    sample = run_here("sample", BARE | {"sample": {"n": 4, "keys": keys}})
    drawn = sample.runs["start.density"]
    assert_says(
        sample.methods(), f"start.density ranged from {drawn.min():.4g} to {drawn.max():.4g}"
    )
    wanted = {"measure": "wild_cells", "within": "0.1%", "most": 12}
    text = run_here("precise", BARE | {"replicates": wanted}).methods()
    assert_says(text, "seeds 1 to 12", "within 0.1% of the mean", "limit of 12, which was reached")
    search = run_here(
        "search", BARE | {"search": {"maximise": "wild_cells", "keys": keys, "runs": 40}}
    )
    n_fresh = (search.runs["stage"] == "confirm").sum()
    assert_says(search.methods(), "maximise wild_cells, over {start.density: [0.1, 0.5]}")
    assert_says(search.methods(), "budget of 40 runs", f"{n_fresh} were kept to confirm")
    assert_says(search.methods(), "chosen by a Gaussian process", "Student's intervals")
    with pytest.raises(alife.InputError, match="takes no options"):
        search.methods("energy")
    Path("search/answer.json").unlink()
    assert "has not reached its answer" in search.methods()


@pytest.mark.slow
def test_shipped_trials_are_short():
    changes = {"inherit_sweep": False, "steps": 5, "replicates": 2}
    changes["organisms.learners"] = ["greedy", "random"]
    assert_says(
        run_here("out", alife.load_scenario("trials", changes)).methods(baseline="random"),
        f"of that name in alife {alife.__version__}, except for:",
        "for: organisms.learners = [greedy, random]. Runs",
        "The measure was the score",
        "Learners were compared with random",
    )


def test_failed_runs_are_counted(monkeypatch):
    do = runner.Runner.do

    def failing(self, job, *rest):
        return Failure("no") if job.run.endswith("r1") else do(self, job, *rest)

    monkeypatch.setattr(runner.Runner, "do", failing)
    with pytest.raises(AlifeError):
        run_here("out", BARE | {"replicates": 3})
    assert "Of 3 runs, 1 failed; only finished runs were measured." in alife.load("out").methods()


def test_the_report_has_the_paragraph_as_text(hostile, monkeypatch):
    monkeypatch.setattr("alife.figures.report._images", lambda request: {})
    page = report_page(ask(Reader(hostile)))
    shown = page.split('<p id="methods">')[1].split("</p>")[0]
    assert "<" not in shown and html.unescape(shown) == alife.load(hostile).methods()
    assert '"<script>"' in html.unescape(shown)


def test_a_folder_records_every_set_of_versions_that_took_its_steps(monkeypatch):
    def record():
        return json.loads(Path("out/batch.json").read_text())["versions"]

    ours = software.versions()
    run_here("out", BARE)
    assert record() == {"runs": [ours], "batch": [ours]} and ours["numpy"] == np.__version__
    theirs, before = ours | {"numpy": "9.9"}, contents("out")
    monkeypatch.setattr(runner, "versions", lambda: theirs)  # as on another machine
    run_here("out", BARE)
    assert contents("out") == before  # since no step was taken
    text = run_here("out", BARE | {"steps": 8}).methods()
    assert record() == {"runs": [ours, theirs], "batch": [ours]}
    assert_says(text, "Not all steps were taken with the same", f"NumPy {np.__version__} or 9.9")
    text = run_here("far", BARE).methods()
    assert_says(text, "NumPy 9.9,", f"planned and stored with Python {ours['python']}")


def test_an_older_folder_that_is_extended_keeps_its_earlier_versions(monkeypatch):
    earlier = {"alife": alife.__version__, "python": "3.11.0", "numpy": "2.0.0"}
    with monkeypatch.context() as patch:
        patch.setattr("alife.world.checkpoint.versions", lambda: earlier)
        run_here("old", BARE)
    for path in Path("old").rglob("batch.json"):
        manifest = json.loads(path.read_text())
        del manifest["versions"]
        path.write_text(json.dumps(manifest))
    run_here("old", BARE | {"steps": 8})
    record = json.loads(Path("old/batch.json").read_text())["versions"]
    assert record["runs"] == [earlier, software.versions()]

"""The studies in analysis/, run small."""

import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import without_workers
from worlds import hexagon, stage

import alife

pytestmark = pytest.mark.slow

ANALYSIS = Path(__file__).parents[2] / "analysis"
SMALL = {
    "steps": 60,
    "replicates": 1,
    "world": {"width": 41, "height": 20},
    "start.founders": 12,
    "organisms": {"learners": "greedy", "max_level": 3},
}


@pytest.fixture
def study(workdir, capsys):
    def run(name):
        with without_workers():
            runpy.run_path(str(ANALYSIS / f"{name}.py"))["main"](SMALL)
        return capsys.readouterr().out, alife.load(f"runs/{Path(name).name}")

    return run


def test_latitudes(study):
    printed, results = study("earth/latitudes")
    late = results.bands.query("variant == 'no light' and step > 30")
    totals = late.groupby("band", observed=True)[["organisms", "area"]].sum()
    density = 1000 * totals["organisms"] / totals["area"]
    assert late["in_light"].sum() == 0
    assert f"no light: most crowded is {density.idxmax()} ({density.max():.1f})" in printed


def test_merging(study):
    printed, results = study("evolution/merging")
    lives = results.lives[results.lives["organisms.merging"]]
    assert f"With merging, {int(lives['level'].max() == 3)} of 1 runs reached level 3" in printed
    assert re.search(rf"True +0 +{lives.query('level == 2')['born'].min()} ", printed)
    assert "No difference is established" in printed


def test_runs_that_never_arrive_count_as_slower():
    verdict = runpy.run_path(str(ANALYSIS / "evolution/merging.py"))["verdict"]
    soon, never = pd.Series([100.0] * 6), pd.Series([float("inf")] * 6)
    assert verdict(soon, never).startswith("Merging speeds")
    assert verdict(never, soon).startswith("Merging slows")
    assert verdict(never, never).startswith("No difference")


def test_mutation(study):
    printed, results = study("evolution/mutation")
    late = results.bands[
        (results.bands["organisms.mutation"] == 0.5) & (results.bands["step"] > 30)
    ]
    shown = re.search(r"^0\.50 +([\d.]+)", printed, re.MULTILINE)[1]
    assert float(shown) == pytest.approx(late["organisms"].sum() / 3, abs=0.001)
    assert "too few runs at [0.01, 0.05, 0.2, 0.5]" in printed


def test_the_notebook(workdir):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    notebook = nbformat.read(ANALYSIS / "evolution/mutation.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    (parameters,) = (cell for cell in notebook.cells if cell.metadata.get("tags"))
    parameters.source = f"overrides = {SMALL!r}"
    shutil.copy(ANALYSIS / "evolution/mutation.yaml", workdir)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    pictures = [data["text/plain"] for data in shown if "image/png" in data]
    assert len(pictures) == 2 and pictures[0].startswith("<World")
    assert "too few runs" in shown[-1]["text/plain"]


def test_tournament(workdir, monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS.parent)
    script = runpy.run_path(str(ANALYSIS / "learners/tournament.py"))
    small = {"steps": 4, "replicates": 1, "world": SMALL["world"], "start.founders": 12}
    with without_workers():
        results = alife.load(alife.run(alife.load_scenario("tournament", small), progress=False))
    table = script["standings"](results)
    last = results.learners.query("variant == 'frozen clan vs random' and step == 4")
    cells = last.groupby("learner", observed=True)["body_cells"].sum()
    assert (
        table.loc[("clan", "frozen, against random"), "share"] == cells["frozen clan"] / cells.sum()
    )
    assert script["as_markdown"](table).count("too few runs") == 10


def test_earth_checks_can_fail(workdir):
    script = runpy.run_path(str(ANALYSIS / "earth/earth_checks.py"))
    sweep = [{"name": "earth"}, script["EXCHANGED"]]
    with without_workers():
        results = alife.load(alife.run(SMALL | {"sweep": sweep}, progress=False))
    failed = script["failures"](script["measure"](results, SMALL["steps"]))
    assert "all ten levels appear" in failed
    assert "it never dies out" not in failed


def test_the_gaia_study_tells_a_selected_gene_from_a_neutral_one(monkeypatch):
    """Everyone is a mutant child of the first, and lives long only if `useful` went up."""
    monkeypatch.syspath_prepend(ANALYSIS.parent)
    study, rng = runpy.run_path(str(ANALYSIS / "evolution/gaia.py")), np.random.default_rng(0)
    useful, marker = 2 ** rng.normal(0, 0.4, (2, 400))
    lives = pd.DataFrame({"gene_useful": useful, "gene_marker": marker}, range(1, 401))
    lives = lives.assign(parent=1, other_parent=None, born=0, died=np.where(useful > 1, 300, 10))
    lives.loc[1] = [1, 1, None, None, 0, 5]
    found = [study["direction"](each) for each in study["mutations"](lives, 1000)]
    assert found[0]["p"] < 1e-9 < 0.05 < found[1]["p"]
    assert found[0]["shift"] == pytest.approx(0.8 * np.sqrt(2 / np.pi), abs=0.08)


@pytest.fixture
def script(workdir, capsys, monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS.parent)

    def run(name, *arguments):
        with without_workers():
            runpy.run_path(str(ANALYSIS / f"{name}.py"))["main"](*arguments)
        return capsys.readouterr().out

    return run


@pytest.fixture
def eden(monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS.parent)
    return runpy.run_path(str(ANALYSIS / "evolution/eden.py"))


def test_the_census_of_eden_tells_core_from_edge(eden):
    world = stage(21, 9, [], {"organisms.tissues": True})
    world.place([*hexagon(4, 3), (4, 5)], level=4, genome=["with 6 -> muscle", "-> mouth"])
    world.place([*hexagon(4, 12), (4, 14)], genome="-> leaf")
    cells = eden["census"](world._simulation)
    found = eden["bodies"](cells)
    assert (found["two roles %"], found["core % muscle"], found["edge % mouth"]) == (50, 50, 100)
    assert eden["variety"](cells)["levels, fewest"] == 2


def test_the_study_of_eden(eden, capsys):
    small = {"steps": 80, "world": SMALL["world"], "start.founders": 12}
    runs = [(variant, seed) for variant in eden["VARIANTS"] for seed in (1, 2)]
    rows = [eden["one_run"](run, small) for run in runs]
    eden["report"](runs, rows)
    change = np.mean([rows[4 + n]["equator cells"] - rows[n]["equator cells"] for n in (0, 1)])
    shown = re.findall(r"^equator cells +(\S+)", capsys.readouterr().out, re.MULTILINE)[-1]
    assert change != 0 and float(shown) == pytest.approx(change, abs=0.01)


def short_trials(*names):
    sweep = [each | {"steps": 10} for each in alife.load_scenario("trials").sweep]
    chosen = [each for each in sweep if each["name"] in names]
    return {"replicates": 6, "world.height": 40, "sweep": chosen, "inherit_sweep": False}


def test_schools(script):
    printed = script("learners/schools", short_trials("relay"), {"market": "trade"})
    card = alife.compare("runs/schools", baseline="market less").set_index("learner")
    assert f"market: trade  {card.loc['market', 'difference']:+z.2f} [" in printed


def test_lamarck(script):
    keys = {"steps": 30, "replicates": 2, "world": {"width": 41, "height": 30}}
    printed = script("inheritance/lamarck", keys | {"start.founders": 30})
    shares = alife.load("runs/lamarck").measure("share", learner="darwin")
    steady = shares.loc[shares["variant"] == "steady", "value"].mean()
    assert re.search(rf"darwin +steady +{steady:.2f}", printed)


def test_master(script):
    evolving = {"steps": 60, "replicates": 2, "log.every": 30, "organisms.mutation": 1}
    evolving["sweep"] = alife.load_scenario(ANALYSIS / "inheritance/master.yaml").sweep[2:4]
    evolving["inherit_sweep"] = False
    printed = script(
        "inheritance/master", evolving, short_trials("cue", "relay") | {"replicates": 1}
    )
    card = alife.compare("runs/master-trials").set_index(["learner", "variant"])["score"]
    lead = card["from cue", "cue"] - card["master", "cue"]
    assert "4 of 4 runs lived" in printed
    assert re.search(rf"its ancestor +{re.escape(f'{lead:+z.2f}')}", printed)


def mean_shown(printed, title, row):
    """In the first table under this title."""
    return float(re.search(rf"(?ms)^{re.escape(title)}$.*?^{row} +(-?[\d.]+)", printed)[1])


BRIEF = {"steps": 40, "replicates": 2, "log.every": 10}


def test_minds(script):
    sweep = {"organisms.learning": [True, False], "organisms.food.cue": [1]}
    printed = script("learners/minds", BRIEF | {"sweep": sweep})
    minds = alife.load("runs/minds").measure("mind_level").groupby("organisms.learning")["value"]
    lead = minds.mean()[True] - minds.mean()[False]
    assert mean_shown(printed, "learning less frozen", "1") == pytest.approx(lead, abs=0.006)


def test_the_well_shun_the_sick_only_if_they_sense_them(workdir, monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS.parent)
    approaches = runpy.run_path(str(ANALYSIS / "social/shunning.py"))["approaches"]
    keys = {"sweep": False, "mechanisms.plague.settings": {"contagion": 0.5, "cost": 10}}
    found = []
    for senses in ("sick", False):
        scenario = alife.load_scenario(
            ANALYSIS / "social/shunning.yaml", keys | {"organisms.senses": senses}
        )
        world = alife.World(scenario, rng=1)
        world.run(300)
        found.append(approaches(world))
    assert found[0] < 0.5 < found[1]


def test_an_imposed_signal_is_found_true_and_an_unheard_one_worthless(script):
    printed = script("social/signals", BRIEF)
    assert mean_shown(printed, "truth", "patchy imposed") > 0.8
    assert mean_shown(printed, "% lost in silence", "even unheard") == 0


def test_apartness(monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS.parent)
    apartness = runpy.run_path(str(ANALYSIS / "geography/barrier.py"))["apartness"]
    rows = [("west", "A", 3), ("west", "B", 1), ("east", "B", 5), ("bridge", "A", 9)]
    residents = pd.DataFrame(rows, columns=["region", "species", "organisms"])
    found = apartness(residents.assign(variant="v", replicate=0, step=1))
    assert found.values.tolist() == [[0.75, True]]


def test_the_fit_of_species_to_area(monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS.parent)
    summary = runpy.run_path(str(ANALYSIS / "geography/islands.py"))["summary"]
    powers = {"mainland": 0.2, "near": 0.5, "middle": 0.5, "far": 0.5}
    rows = [(place, area, area**z) for place, z in powers.items() for area in (10, 100, 900)]
    found = summary(pd.DataFrame(rows, columns=["place", "area", "species"]))
    assert found["exponents' difference"] == pytest.approx(0.3) and found["near less far"] == 0


def test_the_assays_of_eden(script):
    keys = SMALL | {"replicates": 2, "checkpoint.every": 20, "organisms.tissues.genome": "-> leaf"}
    keys |= {"world": {"width": 61, "height": 30}}
    printed = script("assays/complexity", keys, (20, 60), {"n": 3, "steps": 10, "replicates": 1})
    assert mean_shown(printed, "over the seeds", "eden +20") == 1
    assert "called costly 0 times" in printed

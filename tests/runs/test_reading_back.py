"""Whatever a folder stores, it can read again and mend, whichever release wrote it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from folders import OF_REGIONS, OF_SPECIES, assert_same_tables, command, run_here, tiny

import alife
from alife.logs.tables import LOG_TABLES
from alife.scenario.reading import yaml_text

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_stored_scenario_may_be_over_the_limits_of_a_written_one(workdir, monkeypatch):
    monkeypatch.setattr(yaml_text, "MAX_FILE_BYTES", 4000)
    monkeypatch.setattr(yaml_text, "MAX_VALUES", 1000)
    cells = [[row, column] for row in range(20) for column in range(0, 41, 2)]
    scenario = tiny(
        {"description": "caf\N{REPLACEMENT CHARACTER}", "events+": {"at": 2, "draw": cells}}
    )
    run_here("out", scenario)
    stored = Path("out/state/tiny-r0")
    for folder in (stored, shutil.copytree(stored, Path("elsewhere"))):
        assert alife.load_scenario(folder / "scenario.yaml") == scenario
    command("export out film --steps 0:2 --width 200 --out film.gif")
    with pytest.raises(alife.InputError, match="over the limit of 4,000 bytes"):
        alife.load_scenario(shutil.copy(stored / "scenario.yaml", "scenario.yaml"))


def test_a_checkpoint_holds_nothing_of_those_who_had_a_slot_before(workdir):
    world = alife.World(tiny({"organisms.arising.after": 1}))
    world.run(30)
    world.save("world.npz")
    with np.load("world.npz") as stored:
        is_made = np.arange(8) < stored["organisms/n_recent"][:, None]
        population = world._simulation.population
        in_memory = population.recent[population.organisms["recent_row"]]
        assert in_memory[~is_made].any() and not stored["organisms/recent"][~is_made].any()


@pytest.mark.filterwarnings("ignore:the ramp of")
@pytest.mark.parametrize("name", ["extended", "branch"])
def test_a_folder_of_the_second_release_mends_and_goes_on(workdir, name):
    written = FIXTURES / "format-2-more" / name
    folder = shutil.copytree(written, Path(name))
    min((folder / "levels").iterdir()).unlink()
    command(f"run {name}/ --no-figures")
    empty = ("measures", "organisms", *OF_SPECIES, *OF_REGIONS)
    assert_same_tables(folder, written, [table for table in LOG_TABLES if table not in empty])
    assert set(alife.load(folder).runs["version"]) == {"0.1.0"}
    assert json.loads((folder / "batch.json").read_text())["format"] == 2
    command(f"run {name}/ --steps 70 --no-figures")
    assert alife.load(folder).runs[["steps", "version"]].values.tolist() == [
        [70, alife.__version__]
    ]


@pytest.mark.parametrize("version", [1, 2])
def test_the_two_releases_of_one_number_are_told_apart(workdir, capsys, monkeypatch, version):
    folder = shutil.copytree(FIXTURES / f"format-{version}/run", Path("old"))
    min((folder / "levels").iterdir()).unlink()
    monkeypatch.setattr(
        "alife.model.beginning.scatter.soup", lambda grid, *_: np.ones(grid[:2], bool)
    )
    command("run old --no-figures", code=1)
    said = " ".join(capsys.readouterr().err.split())
    assert f"with alife 0.1.0 (the one that writes format {version})" in said


def test_two_genes_cannot_share_a_column(workdir):
    Path("mine.py").write_text(
        "import alife\n"
        "class Mine(alife.Mechanism):\n"
        "    genes = dict.fromkeys(['daring', 'energy'], alife.Setting(7, 5, 9))\n"
        "    def measure(self, now): return {}\n"
    )
    for label, owner in (("bayes", "a learner"), ("divide", "the body")):
        entry = {"name": "mine.py:Mine", "label": label}
        scenario = tiny({"organisms.learners": "bayes", "mechanisms": [entry]})
        with pytest.raises(alife.InputError, match=f"{owner} and .* gene_{label}_.*`label`"):
            run_here("out", scenario)
    genes = next(iter(alife.World(scenario).agents)).genes
    assert (genes["divide_energy"], genes["gene_divide_energy"]) == (7, 4)

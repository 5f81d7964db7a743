"""Whatever a folder stores, it can read again and mend, whichever release wrote it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from folders import command, run_here, tiny

import alife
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
    world = alife.World(tiny({"organisms.arising.after": 1, "organisms.learners": "ladder"}))
    world.run(30)
    world.save("world.npz")
    with np.load("world.npz") as stored:
        is_made = np.arange(8) < stored["organisms/n_recent"][:, None]
        population = world._simulation.population
        in_memory = population.recent[population.slots]
        assert in_memory[~is_made].any() and not stored["organisms/recent"][~is_made].any()


@pytest.mark.parametrize(("version", "commit"), [(1, "dd23aba"), (2, "615db0a")])
def test_the_two_releases_of_one_number_are_told_apart(workdir, capsys, version, commit):
    folder = shutil.copytree(FIXTURES / f"format-{version}/run", Path("old"))
    min((folder / "levels").iterdir()).unlink()
    command("run old --no-figures", code=2)
    assert f"alife 0.1.0 (commit {commit})" in " ".join(capsys.readouterr().err.split())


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

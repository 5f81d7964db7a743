"""Parameters and formulas in batches, branches and forks."""

import pytest
from folders import command, run_here

import alife
from alife.errors import InputError
from alife.scenario.design.sweep import variants

pytestmark = pytest.mark.usefixtures("workdir")

SUN, SPORES = "parameters.sun", "climate.equator.spores"
BARE = {
    "name": "bare",
    "steps": 10,
    "world": {"width": 21, "height": 20},
    "organisms": False,
}
SUNNY = BARE | {SUN: 1, SPORES: "=sun / 10"}


def test_a_swept_parameter_is_a_column_and_an_axis(workdir):
    results = run_here("out", SUNNY | {"sweep": {SUN: [0, 1, 2]}, "replicates": 2})
    for table in (results.runs, results.bands):
        assert table[SUN].dtype == float
        assert sorted(set(table[SUN])) == [0, 1, 2]
    command("plot out response --measure wild_cells --out response.svg")
    assert "sun" in (workdir / "response.svg").read_text("utf-8")
    stored = [alife.load_scenario(path) for path in workdir.glob("out/state/*-r0/scenario.yaml")]
    pairs = {(each.parameters["sun"], each.climate[2].spores) for each in stored}
    assert pairs == {(0, 0), (1, 0.1), (2, 0.2)}


def test_a_folder_goes_by_the_numbers_however_they_are_written():
    run_here("out", BARE | {SPORES: 0.1})
    run_here("out", SUNNY | {"steps": "=20 * sun"})
    command("run out --set steps=30")
    assert run_here("out", BARE | {SPORES: 0.1, "steps": 40}).runs["steps"].tolist() == [40]
    with pytest.raises(InputError, match=r"spores: was 0\.1, now 0\.2"):
        run_here("out", SUNNY | {SUN: 2, "steps": 40})


@pytest.mark.parametrize("step", [7, 10])
def test_a_branch_inherits_the_formulas_that_still_hold(step):
    events = [
        {"at": 2, "set": {"world.noise": "=4 * sun"}},
        {"at": 12, "set": {"world.noise": 4}},
        {"at": 14, "set": {"world.noise": "=5 * sun"}},
    ]
    with pytest.warns(UserWarning, match="happens only if"):
        run_here("out", SUNNY | {"world.noise": "=sun", "events": events})
    branch = {"start": {"from": "out", "step": step}, "steps": 20, "sweep": {SUN: [1, 2]}}
    brighter = variants(alife.load_scenario(branch))[1].scenario
    assert (brighter.climate[2].spores, brighter.world.noise) == (0.2, 4)
    assert [event.set["world"]["noise"] for event in brighter.events] == [4, 10]
    assert run_here("branch", branch).runs[SUN].tolist() == [1, 2]


def test_a_living_world_takes_formulas_but_no_new_parameters():
    world = alife.World(SUNNY | {"events": [{"at": 1, "set": {"world.noise": "=sun"}}]})
    world.run(3)
    fork = world.fork({"events+": [{"at": 4, "set": {"world.noise": "=3 * sun"}}]})
    fork.run(3)
    fork.change({SPORES: "=sun / 2"})
    assert (fork.config.world.noise, fork.config.climate[2].spores) == (3, 0.5)
    with pytest.raises(InputError, match="Set the keys that use the parameter"):
        world.change({SUN: 2})

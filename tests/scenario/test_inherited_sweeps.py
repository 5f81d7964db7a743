"""A sweep or a sample is combined with the one that it inherits."""

from pathlib import Path

import pytest
from folders import command, run_here, tiny

import alife
from alife.scenario.design.sweep import variants

TRIALS = ["forage", "reversal", "cue", "relay", "commons"]
OWN = {"organisms.maturity": [3, 9]}
SAMPLE = {"n": 2, "keys": {"world.noise": [0, 4], "world.rocks": [0, 4]}}


def names(*given):
    return [each.name for each in variants(alife.load_scenario(*given))]


@pytest.mark.parametrize("overrides", [{"sweep": OWN}, {"sweep.organisms.maturity": [3, 9]}])
def test_each_trial_is_run_with_each_value(overrides):
    scenario = alife.load_scenario("trials", overrides)
    crossed, plain = variants(scenario), variants(alife.load_scenario("trials"))
    pairs = [(trial, age) for trial in plain for age in (3, 9)]
    assert [each.name for each in crossed] == [
        f"{trial.name}, organisms.maturity={age}" for trial, age in pairs
    ]
    assert [each.scenario for each in crossed] == [
        alife.load_scenario(trial.scenario, {"organisms.maturity": age}) for trial, age in pairs
    ]
    assert variants(alife.load_scenario(scenario)) == crossed


def test_named_variants_are_crossed_through_several_files(workdir):
    Path("a.yaml").write_text("extends: trials\nSweep: [{name: calm}, {name: x, world.noise: 3}]")
    Path("b.yaml").write_text("extends: a.yaml\nsweep: {climate.garden.light: [1]}")
    assert names("b.yaml") == [
        f"{trial}, {own}, climate.garden.light=1.0" for trial in TRIALS for own in ("calm", "x")
    ]


def test_grids_merge_key_by_key():
    grid = {"sweep": {"world": {"noise": [0, 1], "rocks": [0, 1]}}}
    assert names(grid, {"sweep.World.Rocks": [5], "sweep.seed": [7]}) == [
        f"world.noise={noise}, world.rocks=5, seed=7" for noise in (0, 1)
    ]


def test_samples_merge_key_by_key():
    changes = {"sample.n": 3, "sample.keys": {"world": {"rocks": [7, 8]}, **OWN}}
    found = variants(alife.load_scenario({"sample": SAMPLE}, changes))
    assert len(found) == 3 and {each.values["world.rocks"] for each in found} == {7, 8}
    assert list(found[0].values) == ["world.noise", "world.rocks", "organisms.maturity"]


@pytest.mark.parametrize(
    ("source", "overrides"),
    [
        ("trials", {"sweep": OWN, "inherit_sweep": False}),
        ({"extends": "trials", "inherit_sweep": "no", "sweep": OWN}, {}),
        ({"extends": "trials", "sweep": "off"}, {"sweep": OWN}),
        ({"sample": SAMPLE}, {"inherit_sweep": False, "sweep": OWN}),
        ({"sweep": OWN}, {"sweep": OWN}),
    ],
)
def test_a_sweep_can_take_the_place_of_the_inherited_one(source, overrides):
    assert names(source, overrides) == ["organisms.maturity=3", "organisms.maturity=9"]


@pytest.mark.parametrize(
    ("source", "sweep", "message"),
    [
        ("trials", {"steps": [5, 6]}, '"forage", which sets steps.*inherit_sweep: false'),
        ("forms", {"climate": ["lush"]}, "which sets climate.north.rule"),
        ("seasons", {"seasons.tilt": [5]}, '"no seasons", which sets seasons'),
        ("trials", {"world.noise": list(range(2001))}, "10,005 variants is over the limit"),
        ("trials", {}, "it is empty"),
        ("earth", {"cross": 3}, "give a list of sweeps"),
    ],
)
def test_what_cannot_be_crossed_is_refused(source, sweep, message):
    with pytest.raises(alife.InputError, match=message):
        alife.load_scenario(source, {"sweep": sweep})


def test_a_crossed_variant_is_chosen_by_its_own_name(workdir, capsys):
    own = "--set sweep.world.noise=[0,1] --set replicates=1"
    command(f"run trials --dry-run {own} --variant cue --set organisms.food.blue=2")
    listed = [line.split("steps  ")[1] for line in capsys.readouterr().out.splitlines()]
    assert listed == ["cue, world.noise=0", "cue, world.noise=1"]
    command(f"run trials --dry-run {own} --variant cue --set organisms.food.cue=2", code=2)


def test_a_batch_refuses_a_key_that_its_inherited_sweep_always_sets(workdir):
    swept = tiny({"steps": 1, "sweep": OWN})
    older = alife.load_scenario(swept, {"organisms": {"maturity": 5}})
    assert alife.World(older).config.organisms.maturity == 5
    with pytest.raises(alife.InputError, match=r"organisms\.maturity has no effect"):
        run_here("out", older)
    assert len(run_here("out", alife.load_scenario(older, {"sweep": False})).runs) == 1

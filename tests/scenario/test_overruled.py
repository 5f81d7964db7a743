"""Changes to the bands, where regions overrule them."""

import pickle
from pathlib import Path

import pytest
from folders import command, run_here

import alife
from alife.experiments.planning.setups import plan

OWN = {"rule": "B3/S23", "spores": 0.1, "light": 1}
LIGHT = {"climate.equator.light": 3}


def covered(land=OWN, **keys):
    regions = [{"name": "land", **land}, {"name": "sea", "rock": True, "circle": {"radius": 40}}]
    return {"world": {"width": 41, "height": 20}, "geography": {"regions": regions}, **keys}


@pytest.mark.parametrize("change", [LIGHT, {"seasons": True}, {"climate": "lush"}])
def test_a_change_that_would_do_nothing_is_refused_however_it_is_made(workdir, change):
    world = alife.World(covered())
    world.save("world.npz")
    planned = covered(events=[{"at": 3, "set": change}])
    for attempt in (
        lambda: world.change(change),
        lambda: world.fork(change),
        lambda: world.fork({"events": planned["events"]}),
        lambda: alife.World(planned),
        lambda: alife.run(planned, workers=1),
        lambda: alife.World(covered(**change)),
        lambda: alife.World(alife.load_scenario(alife.load_scenario(covered(), change))),
        lambda: alife.run(covered(sweep=[{"name": "usual"}, {"name": "other", **change}])),
        lambda: alife.World({"start.from": "world.npz", **change}),
        lambda: alife.World({"start.from": "world.npz", "events": planned["events"]}),
    ):
        with pytest.raises(alife.InputError, match="has no effect, since every region has its own"):
            attempt()
    assert world.config == alife.load_scenario(covered())


@pytest.mark.parametrize(
    "scenario",
    [
        covered({"rule": "B3/S23", "spores": 0.1}),
        covered(OWN | {"circle": {"longitude": 90, "radius": 40}}),
        covered(events=[{"at": 5, "set": {"geography.regions.land.light": False}}]),
        covered(events=[{"at": 5, "set": {"geography.regions.sea.rock": False}}]),
    ],
)
def test_one_that_some_cell_may_feel_is_made(scenario):
    world = alife.World(scenario)
    world.change(LIGHT)
    assert world.config.climate[2].light == 3


def test_only_the_overruled_key_is_refused():
    world = alife.World(covered({"light": 1}))
    world.change({"climate": "lush", "seasons": True})
    with pytest.raises(alife.InputError, match=r"geography\.regions\.NAME\.light"):
        world.change(LIGHT)
    with pytest.raises(alife.InputError, match="light has no effect"):
        world.change(LIGHT | {"climate.equator.spores": 0, "geography.regions.land.rule": False})
    world.change(LIGHT | {"geography.regions.land.light": False})


@pytest.mark.parametrize(
    "assignment",
    [
        "climate.equator.light=0",
        "climate.equator.rule=B3/S23",
        "climate=barren",
        "seasons=true",
        "sweep.climate=[earth,lush]",
        "sample={n: 2, keys: {climate.equator.spores: [0, 1]}}",
        "events={at: 1, set: {climate.equator.light: 2, world.noise: 1}}",
    ],
)
def test_the_dry_run_refuses_it_on_a_map_and_in_a_branch(workdir, capsys, assignment):
    alife.World(covered()).save("world.npz")
    Path("branch.yaml").write_text("start: {from: world.npz}")
    for source in ("terra", "branch.yaml"):
        command(f"run {source} --dry-run --set '{assignment}'", code=2)
        assert "has no effect, since every region has its own" in capsys.readouterr().err


def test_a_climate_that_had_a_use_or_has_one_in_some_variant_is_kept(workdir):
    regions = covered()["geography"]["regions"]
    run_here("laid", covered(extends="lush", steps=1))
    command("run laid --steps 2 --no-figures")
    partly = [regions[0] | {"circle": {"longitude": 90, "radius": 40}}]
    for other in ({"geography": False}, {"geography.regions": partly}):
        sweep = [{"name": "covered"}, {"name": "open", **other}]
        plan([alife.load_scenario(covered(sweep=sweep, **LIGHT))])


def test_a_scenario_equals_its_stored_copy_whatever_is_noted_of_it():
    noted = alife.load_scenario(covered(OWN | {"circle": {"radius": 90}}, **LIGHT))
    assert pickle.loads(pickle.dumps(noted)) == alife.load_scenario(noted.model_dump())

"""Changes to the bands, where regions overrule them."""

import pytest
from folders import command

import alife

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
    world.change(LIGHT | {"geography.regions.land.light": False})


def test_the_dry_run_of_terra(workdir, capsys, recwarn):
    command("run terra --dry-run")
    assert not recwarn
    command("run terra --dry-run --set climate.equator.light=3")
    assert "climate.equator.light has no effect" in str(recwarn.pop().message)
    command("run terra --dry-run --set seasons=true", code=2)
    assert "seasons has no effect" in capsys.readouterr().err

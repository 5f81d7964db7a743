"""A branch that names a map is judged by what the file holds, and not by its name."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from folders import command, run_here

import alife

REGIONS = [{"name": "sea", "value": 0, "rock": True}, {"name": "land", "value": 1}]
GEOGRAPHY = {"map": "old/map.npy", "light": "old/light.npy", "regions": REGIONS}
WORLD = {"name": "w", "steps": 2, "world": {"width": 21, "height": 10}, "geography": GEOGRAPHY}


def draw(folder, coast):
    Path(folder).mkdir(exist_ok=True)
    land = np.tile(np.arange(20) < coast, (10, 1)).astype(float)
    np.save(f"{folder}/map.npy", land)
    np.save(f"{folder}/light.npy", land / 2)


@pytest.fixture(params=["trunk", "world.npz"])
def branch(workdir, request):
    draw("old", 5)
    draw("new", 15)
    run_here("trunk", WORLD)
    alife.World(WORLD).save("world.npz")
    return {"start": {"from": request.param}, "steps": 4}


@pytest.mark.parametrize("key", ["map", "light"])
def test_another_map_is_refused_under_the_same_name(branch, capsys, key):
    other = {f"geography.{key}": f"new/{key}.npy"}
    Path("b.yaml").write_text(str(branch | other))
    command("run b.yaml --dry-run", code=2)
    assert "is not the map that the stored world lies on" in " ".join(
        capsys.readouterr().err.split()
    )
    for attempt in (
        lambda: alife.World(branch | other),
        lambda: alife.run(alife.load_scenario(branch, other)),
        lambda: alife.run(branch | {"sweep": [{"name": "old"}, {"name": "new", **other}]}),
    ):
        with pytest.raises(alife.InputError, match="is not the map"):
            attempt()


def test_the_same_map_is_accepted_under_any_name(branch):
    shutil.copy("old/map.npy", "copy.npy")
    named = alife.load_scenario(
        branch | {"geography.map": "new/map.npy"}, {"geography.map": "copy.npy"}
    )
    assert named == alife.load_scenario(branch)
    assert np.array_equal(run_here("out", named).field().rocks, alife.World(WORLD).rocks)
    Path("copy.npy").unlink()
    command("run out --steps 6 --no-figures")


def test_an_edited_or_lost_file_matters_only_to_a_branch_that_names_it(branch):
    rocks = alife.World(WORLD).rocks
    draw("old", 15)
    with pytest.raises(alife.InputError, match="is not the map"):
        alife.World(WORLD | branch)
    shutil.rmtree("old")
    with pytest.raises(alife.InputError, match="there is no file"):
        alife.World(WORLD | branch)
    assert np.array_equal(alife.World(branch).rocks, rocks)

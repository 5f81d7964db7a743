"""An event that happens before its step is logged."""

import numpy as np
import pytest
from folders import run_here, tiny

import alife

DEEDS = {"name": "late", "at": 10, "kill": {"share": 0.5}, "place": {"n": 2}, "draw": [[3, 0, 9]]}


def scenario(steps, before_log=True):
    return tiny({"events": [DEEDS | {"before_log": before_log}], "steps": steps})


def test_it_leads_to_the_same_world_as_one_after_the_log():
    early, late = alife.World(scenario(20)), alife.World(scenario(20, False))
    for world in (early, late):
        world.run(10)
    assert len(early.agents) < len(late.agents)
    for world in (early, late, early.fork()):
        world.run(5)
        assert np.array_equal(world.owners, early.owners)


def test_a_run_can_end_with_it_and_go_on_or_be_branched_without_repeating_it(tmp_path):
    results = run_here(tmp_path / "run", scenario(10))
    lives = results.lives
    assert results.events["action"].tolist() == ["kill", "place", "draw"]
    assert lives["died"].max() == 10 and lives["died"].isna().sum() == len(results.world().agents)
    branch = alife.World({"start": {"from": str(tmp_path / "run")}, "steps": 20})
    branch.run(10)
    longer = run_here(tmp_path / "run", scenario(20))
    assert len(longer.events) == 3 and np.array_equal(longer.world().owners, branch.owners)


def test_it_cannot_repeat_or_lie_behind_a_fork():
    with pytest.raises(alife.InputError, match="before_log"):
        tiny({"events": [DEEDS | {"before_log": True, "every": 2}]})
    with pytest.raises(alife.InputError, match="before_log"):
        alife.World(tiny()).fork({"events": [DEEDS | {"before_log": True, "at": 0}]})

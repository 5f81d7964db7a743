"""Every `--set` counts, also where several have one key."""

import alife
from alife.cli.run import overrides_of


def load(source, *assignments):
    return alife.load_scenario(source, overrides_of(assignments))


def test_additions_and_sections_add_up_and_the_last_value_counts():
    learners = [f"organisms.learners+={name}" for name in ("greedy", "drift")]
    scenario = load("arena", *learners, "world={width: 99}", "world={noise: 2}", "seed=3", "seed=4")
    assert [each.name for each in scenario.organisms.learners[2:]] == ["greedy", "drift"]
    assert (scenario.world.width, scenario.world.noise, scenario.seed) == (99, 2, 4)


def test_a_sweep_that_is_switched_off_first_is_replaced():
    assert load("trials", "sweep=false", "sweep={steps: [5]}").sweep == {"steps": ["5"]}

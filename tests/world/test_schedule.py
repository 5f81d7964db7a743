import numpy as np
import pytest
from worlds import small

import alife
from alife.jit.schedule import Call, Schedule, Stage
from alife.terms import PHASES
from alife.world.checkpoint import capture


@pytest.mark.parametrize("phase", PHASES)
def test_a_pause_changes_nothing(phase):
    plain, paused = (small({"mechanisms": "plague"})._simulation for _ in range(2))
    for step in range(12):
        plain.advance()
        paused.advance(pause_after=phase)
        assert paused.step == step
        with pytest.raises(alife.AlifeError, match="paused"):
            capture(paused)
        paused.advance()
    np.testing.assert_equal(capture(paused), capture(plain))


def test_paused_after_sensing_it_has_observations_and_nobody_has_moved():
    world = small()._simulation
    before = world.per_cell("id", -1)
    world.advance(pause_after="sense")
    n_turns = np.count_nonzero(world.population.column("speed"))
    assert world.state.n_turns == n_turns > 10
    assert world.learners.turns.seen[:n_turns].any(axis=(1, 2)).all()
    assert np.array_equal(world.per_cell("id", -1), before)


def test_mechanisms_take_their_places_in_either_schedule():
    def names(overrides):
        world = small({"mechanisms": ["plague", "puppets:Witness", "puppets:Vandal"]} | overrides)
        return [*dict.fromkeys(stage.phase for stage in world._simulation.schedule.stages)]

    assert names({})[2:7] == ["move", "mechanism Vandal", "grow", "mechanism plague", "live"]
    assert names({"organisms": False})[:-1] == ["mechanism Vandal", "grow", "mechanism plague"]


def test_an_interruption_between_any_two_phases_breaks_the_world():
    def interrupt(*_):
        raise KeyboardInterrupt

    for index in range(len(small()._simulation.schedule.stages)):
        world = small()._simulation
        stages = world.schedule.stages[:index]
        world.schedule = Schedule([*stages, Stage("closing", [Call(interrupt)])])
        with pytest.raises(KeyboardInterrupt):
            world.advance()
        for action in (world.advance, lambda world=world: capture(world)):
            with pytest.raises(alife.AlifeError, match="interrupted"):
                action()

import numpy as np
import pytest
from worlds import small

import alife
from alife.model.checkpoint import capture
from alife.model.laws.sets import CLASSIC
from alife.model.step import PLACES, schedule_of

STEP = [phase for phase in CLASSIC.phases if phase.name in PLACES]


@pytest.mark.parametrize("phase", [phase.name for phase in STEP])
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
    assert world.under_way.observations.shape == (20, 6, len(alife.FEATURES))
    assert np.array_equal(world.per_cell("id", -1), before)


def test_mechanisms_take_their_places_in_either_schedule():
    def names(overrides):
        world = small({"mechanisms": ["plague", "puppets:Witness", "puppets:Vandal"]} | overrides)
        return [phase.name for phase in schedule_of(world._simulation)]

    assert names({})[2:7] == ["move", "mechanism Vandal", "grow", "mechanism plague", "live"]
    assert names({"organisms": False}) == ["mechanism Vandal", "grow", "mechanism plague"]


def test_an_interruption_between_any_two_phases_breaks_the_world(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    for index in range(len(STEP)):
        world = small()._simulation
        phases = [*STEP[:index], STEP[index]._replace(run=interrupt)]
        monkeypatch.setattr(world, "_phases", phases)
        with pytest.raises(KeyboardInterrupt):
            world.advance()
        for action in (world.advance, lambda world=world: capture(world)):
            with pytest.raises(alife.AlifeError, match="interrupted"):
                action()

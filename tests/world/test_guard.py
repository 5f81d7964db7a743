"""However a step is broken off, the world refuses to go on."""

import copy

import pytest
from mesa_models import needs_events, tiny

import alife

WAYS = [
    "run",
    pytest.param("run_for", marks=needs_events),
    pytest.param("run_until", marks=needs_events),
]


class Fragile(alife.World):
    error = None

    def step(self):
        super().step()
        if self.steps == 3 and self.error:
            raise self.error


def assert_refuses(world, path):
    calls = [world.step, world.run_model, lambda: world.run(0), lambda: world.save(path)]
    calls += [lambda: copy.deepcopy(world)]
    if hasattr(world, "run_for"):
        calls += [lambda: world.run_for(0.1), lambda: world.run_until(9)]
    for call in calls:
        with pytest.raises(alife.AlifeError, match="interrupted"):
            call()
    assert not path.exists()


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
@pytest.mark.parametrize("way", WAYS)
def test_an_interruption_in_a_subclasss_step(tmp_path, way, error):
    world = Fragile(tiny({"steps": 3}))
    world.error = error
    with pytest.raises(error):
        getattr(world, way)(5)
    assert_refuses(world, tmp_path / "world.npz")


@pytest.mark.parametrize("way", WAYS)
def test_an_interruption_in_the_engine(tmp_path, way):
    def interrupt(_):
        raise KeyboardInterrupt

    world = alife.World(tiny())
    world._simulation.listen(interrupt)
    with pytest.raises(KeyboardInterrupt):
        getattr(world, way)(5)
    assert_refuses(world, tmp_path / "world.npz")


@needs_events
def test_an_interruption_in_an_event(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    world = alife.World(tiny())
    world.schedule_event(interrupt, at=2.5)
    with pytest.raises(KeyboardInterrupt):
        world.run_for(5)
    assert_refuses(world, tmp_path / "world.npz")

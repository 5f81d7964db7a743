"""A loaded or copied world goes on where it was, and so do Mesa's parts and a subclass's."""

import copy
import pickle

import mesa
import numpy as np
import pytest
from mesa_models import Counted, facts, needs_events, tiny

import alife
from alife.store.archive import from_archive, to_archive


@pytest.fixture
def path(tmp_path):
    return tmp_path / "world.npz"


def saved(world, path, steps=10):
    world.run(steps)
    world.save(path)
    return world


def rewrite_header(path, change):
    header, arrays = from_archive(path.read_bytes(), path)
    change(header)
    path.write_bytes(to_archive(header, arrays))


def draws(world):
    shuffled = world.agents.shuffle().get("unique_id")
    return world.random.gauss(), world.rng.random(), world.rng.integers(9, dtype="i4"), shuffled


def assert_same_future(one, other):
    for world in (one, other):
        world.run(15)
    assert facts(one) == facts(other)
    assert draws(one) == draws(other)
    assert getattr(one, "time", None) == getattr(other, "time", None)


@pytest.mark.parametrize("kind", ["PCG64", "MT19937", "Philox", "SFC64"])
def test_the_generators_and_the_clock_go_on(path, kind):
    world = alife.World(tiny())
    world.rng = np.random.Generator(getattr(np.random, kind)(3))
    draws(world)
    saved(world, path)
    loaded = alife.World.load(path)
    assert loaded.steps == getattr(loaded, "time", 10) == 10
    assert_same_future(world, loaded)


def test_a_checkpoint_without_mesas_part_goes_by_its_step_and_seed(path):
    world = saved(Counted(), path)
    rewrite_header(path, lambda header: header.pop("mesa"))
    assert_same_future(world, Counted.load(path))


@pytest.mark.parametrize("part", [3, {"time": "late"}, {"time": 1.0}, {"random": [3, [1], None]}])
def test_a_damaged_part_is_refused(path, part):
    saved(alife.World(tiny()), path)
    rewrite_header(path, lambda header: header.update(mesa=part))
    with pytest.raises(alife.InputError, match="damaged"):
        alife.World.load(path)


def test_a_collector_numbers_the_steps_of_a_loaded_world(path):
    saved(alife.World(tiny()), path)
    world, collector = alife.World.load(path), mesa.DataCollector(agent_reporters={"n": "size"})
    for _ in range(3):
        world.step()
        collector.collect(world)
    assert collector.get_agent_vars_dataframe().index.unique("Step").tolist() == [11, 12, 13]


@needs_events
def test_run_for_and_run_until_go_on(path):
    world = alife.World(tiny())
    world.run_for(10.5)
    world.save(path)
    loaded = alife.World.load(path)
    assert (loaded.steps, loaded.time) == (10, 10.5)
    loaded.run_for(0.5)
    assert (loaded.steps, loaded.time) == (11, 11)
    loaded.run_until(20)
    world.run_until(20)
    assert loaded.steps == 20
    assert_same_future(world, loaded)


@pytest.mark.parametrize("is_before", [True, False])
def test_saving_and_copying_from_within_a_step(path, is_before):
    copies = []

    class Careful(alife.World):
        def step(self):
            if not is_before:
                super().step()
            if self.steps == 5 and not copies:
                self.save(path)
                copies.append(copy.deepcopy(self))
            if is_before:
                super().step()

    world = Careful(tiny())
    world.run(8)
    for other in (copies[0], alife.World.load(path)):
        other.run(8 - other.steps)
        assert facts(other) == facts(world)
        assert getattr(other, "time", 8) == 8


def test_a_tilde_is_the_home_folder(workdir, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(workdir / "home"))
    world = saved(alife.World(tiny()), "~/world.npz")
    assert [each.name for each in workdir.iterdir()] == ["home"]
    assert facts(alife.World.load("~/world.npz")) == facts(world)


def test_a_subclass_is_set_up_again_with_its_arguments(path):
    world = saved(Counted(np.float64(0.3), rng=np.random.default_rng(1)), path)
    saved(Counted.load(path), path, steps=0)
    loaded = Counted.load(path)
    assert loaded.mutation == 0.3
    assert_same_future(world, loaded)
    assert loaded.datacollector.model_vars["step"] == list(range(11, 26))


def test_what_a_subclass_does_to_a_new_world_is_not_done_to_the_saved_one(path):
    class Settled(alife.World):
        def __init__(self, scenario, *, burn_in):
            super().__init__(scenario)
            self.run(burn_in[0])
            next(iter(self.agents)).remove()
            self.luck, self.first = self.rng.random(), list(self.agents)
            self.warden = mesa.Agent(self)

    def remembered(world):
        first = [(each.unique_id, each.alive and each.energy) for each in world.first]
        return world.luck, first, world.agents.get("unique_id")

    world = saved(Settled(tiny(), burn_in=(3,)), path, steps=25)
    loaded = Settled.load(path)
    assert {each.alive for each in world.first} == {True, False}
    assert remembered(loaded) == remembered(world)
    assert_same_future(world, loaded)


def test_loading_does_not_repeat_a_subclasss_saves(path):
    class Careful(alife.World):
        def __init__(self):
            super().__init__(tiny())
            self.save(path)

    saved(Careful(), path)
    assert Careful.load(path).steps == alife.World.load(path).steps == 10


@needs_events
def test_a_subclasss_events_keep_their_times(path):
    class Timed(alife.World):
        def __init__(self):
            super().__init__(tiny())
            self.rang = []
            self.schedule_event(self.ring, at=5)
            self.schedule_event(self.ring, after=12.5)
            self.schedule_recurring(self.ring, mesa.time.Schedule(interval=4, count=4))

        def ring(self):
            self.rang.append(self.time)

    saved(Timed(), path)
    loaded = Timed.load(path)
    loaded.run_for(15)
    assert (loaded.rang, loaded.steps) == ([12, 12.5, 16], 25)


class Judged(alife.World):
    def __init__(self, judge):
        super().__init__(tiny())
        self.judge = judge


@pytest.mark.parametrize("make", [lambda: Judged(len), lambda: alife.World(tiny())])
def test_arguments_that_the_checkpoint_lacks_are_asked_for(path, make):
    world = saved(make(), path)
    with pytest.raises(alife.InputError, match=r"Judged\.load\(path, \.\.\.\)"):
        Judged.load(path)
    loaded = Judged.load(path, judge=max)
    assert loaded.judge is max
    assert_same_future(world, loaded)


def test_a_set_up_that_fails_is_an_error_and_the_plain_world_still_loads(path):
    rations = {"daily": 2}

    class Rationed(alife.World):
        def __init__(self):
            super().__init__(tiny())
            self.ration = rations.pop("daily")

    world = saved(Rationed(), path)
    with pytest.raises(alife.InputError, match=r"alife\.World\.load.*daily"):
        Rationed.load(path)
    assert_same_future(world, alife.World.load(path))


def test_a_plain_world_is_loaded_with_no_arguments(path):
    saved(alife.World(tiny()), path)
    with pytest.raises(alife.InputError, match="only a path"):
        alife.World.load(path, rng=3)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_is_independent_and_has_the_same_future(clone):
    world = Counted(0.3)
    world.run(10)
    draws(world)
    world.doomed, world.favourite = list(world.agents)[:2]
    world.doomed.remove()
    world.warden = mesa.Agent(world)
    before, other = facts(world), clone(world)
    assert other.warden.model is other.favourite.model is other
    assert other.warden in other.agents and other.favourite in other.agents
    assert (other.mutation, other.doomed.alive) == (0.3, False)

    spoilt = clone(world)
    spoilt.favourite.remove()
    spoilt.run(5)
    assert facts(world) == before

    assert mesa.Agent(other).unique_id == mesa.Agent(world).unique_id
    assert_same_future(world, other)
    assert other.datacollector.model_vars == world.datacollector.model_vars
    assert other.datacollector.model_vars["step"] == list(range(1, 26))


def test_a_copy_has_its_own_mechanisms():
    world = alife.World(tiny({"mechanisms": ["plague"]}))
    world.run(30)
    assert_same_future(world, copy.deepcopy(world))


def test_a_copied_organism_brings_its_world():
    world = alife.World(tiny())
    world.datacollector  # noqa: B018
    other = copy.deepcopy(next(iter(world.agents))).model
    assert_same_future(world, other)
    assert other.datacollector.model_vars == world.datacollector.model_vars


def test_a_shallow_copy_is_refused():
    with pytest.raises(TypeError, match="deepcopy"):
        copy.copy(alife.World(tiny()))

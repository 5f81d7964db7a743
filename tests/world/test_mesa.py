import copy
import gc
import inspect
import weakref

import mesa
import numpy as np
import pytest
from invariants import assert_sound, stock_and_books
from worlds import hexagon, small, stage

import alife


def test_it_is_a_mesa_model_with_mesa_agents():
    world = small()
    world.run(40)
    assert isinstance(world, mesa.Model)
    assert all(
        isinstance(each, mesa.Agent) and isinstance(each, alife.Organism) for each in world.agents
    )
    assert set(world.agents.get("unique_id")) == set(np.unique(world.owners)) - {-1}
    assert world.agents.agg("size", sum) == (world.owners >= 0).sum()
    movers = world.agents.select(lambda organism: organism.level > 1)
    assert (
        0
        < len(movers)
        == sum(len(group) for level, group in world.agents.groupby("level") if level > 1)
    )


def test_a_users_data_collector_works():
    class Watched(alife.World):
        def __init__(self):
            super().__init__(small().config)
            self.collector = mesa.DataCollector({"n": lambda m: len(m.agents)}, {"size": "size"})

        def step(self):
            super().step()
            self.collector.collect(self)

    world = Watched()
    world.run(5)
    sizes = world.collector.get_agent_vars_dataframe()["size"]
    assert sizes.index.get_level_values("Step").unique().tolist() == [1, 2, 3, 4, 5]
    assert sizes.loc[5].to_dict() == {each.unique_id: each.size for each in world.agents}
    assert world.collector.get_model_vars_dataframe()["n"].iloc[-1] == len(world.agents)


def test_removing_an_agent_frees_its_cells_and_keeps_the_books():
    world = small()
    world.run(20)
    doomed, kept = list(world.agents)[::2], list(world.agents)[1::2]
    cells, explained = doomed[0].cells, [each.explain() for each in kept]
    for organism in doomed:
        organism.remove()
    doomed[0].remove()
    assert list(world.agents) == kept
    assert all(world.cells[cell] and world.owners[cell] == -1 for cell in cells)
    assert_sound(world)
    world._simulation.bury_dead()
    assert [each.explain() for each in kept] == explained
    world.run(5)
    assert_sound(world)
    stock, books = stock_and_books(world)
    assert stock == pytest.approx(books)


def test_a_world_recovers_from_extinction():
    world = small()
    world.remove_all_agents()
    assert not world.agents
    world.run(150)
    assert world.agents


def test_a_dead_organism_says_so():
    world = small()
    founders = list(world.agents)
    world.run(100)
    dead = next(each for each in founders if not each.alive)
    assert dead not in world.agents
    with pytest.raises(alife.AlifeError, match=f"organism {dead.unique_id} is dead"):
        dead.energy  # noqa: B018


def test_a_world_is_freed():
    world = small()
    world.run(10)
    mesa.Agent(world)
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert reference() is None


def test_after_a_failed_step_the_world_refuses_to_go_on():
    world = small(
        {"organisms.learners": [{"name": "puppets:Marching", "settings": {"heading": 0.5}}]}
    )
    with pytest.raises(alife.LearnerError):
        world.step()
    with pytest.raises(alife.AlifeError, match="interrupted"):
        world.step()


def test_the_seed_decides_the_run():
    worlds = [small(rng=seed) for seed in (5, np.int64(5), 6)]
    for world in worlds:
        world.run(30)
    assert np.array_equal(worlds[0].owners, worlds[1].owners)
    assert not np.array_equal(worlds[0].owners, worlds[2].owners)


def test_seed_is_another_name_for_rng():
    assert np.array_equal(alife.World(small().config, seed=5).cells, small(rng=5).cells)
    assert list(inspect.signature(alife.World).parameters) == ["scenario", "rng", "cells", "seed"]


@pytest.mark.parametrize(
    "make", [np.random.default_rng, np.random.SeedSequence, np.random.PCG64, lambda n: [n, 1]]
)
def test_the_seed_can_be_drawn_from_what_numpy_takes(make):
    first, same, other = (small(rng=make(n)).cells for n in (5, 5, 6))
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


def test_one_generator_gives_a_new_world_each_time():
    rng = np.random.default_rng(0)
    assert not np.array_equal(small(rng=rng).cells, small(rng=rng).cells)


def test_a_plain_agent_never_has_an_organisms_id():
    world, control, plain = small(), small(), []
    for _ in range(30):
        plain.append(mesa.Agent(world))
        world.step()
        control.step()
    ids = {each.unique_id for each in plain}
    assert len(ids) == 30
    assert max(ids) < -1  # organisms count up from 1, and `owners` has -1 for nobody
    assert set(world.agents.get("unique_id")) == ids | set(control.agents.get("unique_id"))
    assert np.array_equal(world.owners, control.owners)
    assert repr(world) == repr(control)


@pytest.mark.skipif(not hasattr(mesa.Model, "observe"), reason="needs Mesa 3.5")
def test_mesa_announces_each_agent_under_its_own_id():
    def note(signal):
        (agent,) = signal.additional_kwargs["args"]
        announced.append((agent, agent.unique_id))

    world, announced = small(), []
    world.observe("agents", mesa.experimental.mesa_signals.ModelSignals.AGENT_ADDED, note)
    mesa.Agent(world)
    world.run(30)
    assert len(announced) > 1
    assert all(agent.unique_id == unique_id for agent, unique_id in announced)


@pytest.mark.parametrize("middle", [(5, 5), (5, 0), (0, 11)])
def test_pos_is_the_middle_of_the_body(middle):
    body = [(row % 10, column % 12) for row, column in reversed(hexagon(*middle))]
    (organism,) = stage(12, 10, [(1, body)], {"world.topology": "torus"}).agents
    assert organism.pos == middle
    organism.remove()
    assert organism.pos is None


def test_a_space_may_give_an_organism_a_pos_of_its_own():
    (organism,) = stage(12, 10, [(1, hexagon(5, 5))]).agents
    organism.pos = "node 3"
    assert (organism.pos, organism.cells) == ("node 3", hexagon(5, 5))
    organism.pos = None
    assert organism.pos == (5, 5)


def test_run_model_stops_at_the_scenarios_last_step():
    world = small({"steps": 7})
    world.run_model()
    assert world.steps == 7


def test_a_world_shows_itself_as_a_picture():
    assert small()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cells": np.zeros((3, 3))}, "shape"),
        ({"rng": -1}, "whole number"),
        ({"rng": 0.5}, "whole number"),
        ({"seed": "one"}, "seed must be a whole number"),
        ({"rng": 1, "seed": 1}, "only one"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(alife.InputError, match=message):
        alife.World("earth", **arguments)


def described(agents):
    return [(each.unique_id, each.level, each.energy) for each in agents]


@pytest.mark.parametrize("copied", [lambda world: world, copy.deepcopy, alife.World.fork])
def test_agents_are_the_same_whenever_they_are_first_looked_at(copied):
    watched, unwatched = small(), small()
    agents = watched.agents
    watched.run(40)
    unwatched.run(40)
    unwatched = copied(unwatched)
    assert repr(unwatched) == repr(watched)
    assert described(unwatched.agents_by_type[alife.Organism]) == described(agents) != []
    watched.run(10)
    unwatched.run(10)
    assert described(unwatched.agents) == described(agents)


def test_no_agent_is_made_until_someone_looks(monkeypatch):
    monkeypatch.setattr(alife.Organism, "__init__", None)
    world = small()
    world.run(40)
    assert world.datacollector.get_model_vars_dataframe()["organisms"].item() > 0


def test_organisms_that_died_out_unseen_leave_their_empty_set():
    world = small()
    world.run(40)
    world.erase(np.ones_like(world.cells), bodies=True)
    assert list(world.agents_by_type[alife.Organism]) == []


def test_remove_all_agents_reaches_those_never_looked_at():
    world = small()
    world.run(40)
    world.remove_all_agents()
    assert (world.owners == -1).all()


def test_a_subclass_that_registers_agents_hears_of_every_birth():
    heard = []

    class Listening(alife.World):
        def register_agent(self, agent):
            heard.append(agent)
            super().register_agent(agent)

    world = Listening(small().config)
    world.run(40)
    assert len(heard) > len(world.agents) > 0

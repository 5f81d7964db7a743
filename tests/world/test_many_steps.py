"""`World.run` takes steps many at a time, where nobody could tell."""

import mesa
import numpy as np
import pytest
from worlds import small

import alife
from alife.automaton import engine


def bare(kind=alife.World, **changes):
    scenario = {"world": {"width": 71, "height": 30}, "climate": "barren", "organisms": False}
    return kind(alife.load_scenario(scenario, changes))


@pytest.mark.parametrize("steps", [2, 7, 12])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"world.topology": "torus", "world.neighbourhood": "moore"},
        {"world.topology": "plane"},
        {"climate": "earth"},
        {"world.noise": 5},
        {"world.regrowth": 0.5},
        {"events": [{"at": 2, "set": {"climate.equator.rule": "B1/S1"}}]},
    ],
)
def test_many_steps_are_the_same_as_one_after_another(changes, steps, monkeypatch):
    monkeypatch.setattr(engine, "CELLS_IN_A_CALL", 30_000)  # three steps in each
    at_once, singly = bare(**changes), bare(**changes)
    at_once.run(steps)
    at_once.step()
    for _ in range(steps + 1):
        singly.step()
    assert singly.cells.any()
    assert np.array_equal(at_once.cells, singly.cells)
    assert at_once.steps == singly.steps == steps + 1
    assert getattr(at_once, "time", None) == getattr(singly, "time", None)


@pytest.mark.parametrize("wakes_at", [0, 1])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"organisms.learners": ["puppets:Erratic", "clan"], "mechanisms": ["puppets:Vandal"]},
        {"events": [{"at": 7, "every": 9, "kill": {"share": 0.3}, "place": {"n": 3}}]},
    ],
)
def test_agents_keep_up_with_many_steps_at_once(changes, wakes_at):
    at_once, singly = (small(changes | {"organisms.lifespan": 11}) for _ in range(2))
    at_once.run(wakes_at)
    first = list(at_once.agents)
    at_once.run(40 - wakes_at)
    for _ in range(40):
        singly.step()
    assert not any(each.alive for each in first) and len(singly.agents) > 5
    for name in ("unique_id", "energy", "age", "cells", "genes"):
        assert at_once.agents.get(name) == singly.agents.get(name), name
    assert list(at_once.agents) == list(at_once.agents_by_type[alife.Organism])
    assert at_once.steps == singly.steps == 40


def test_the_collector_sees_every_step():
    world = bare()
    collector = world.datacollector
    world.run(5)
    assert len(collector.get_model_vars_dataframe()) == 6


def test_a_step_of_ones_own_is_taken_every_time():
    taken = []

    class Counting(alife.World):
        def step(self):
            super().step()
            taken.append(self.steps)

    bare(Counting).run(3)
    assert taken == [1, 2, 3]


@pytest.mark.skipif(not hasattr(mesa.Model, "schedule_event"), reason="needs Mesa 3.5")
def test_an_event_of_mesas_comes_at_its_time():
    world, noted = bare(), []

    def note():
        noted.append(world.steps)

    world.schedule_event(note, at=2.5)
    world.run(5)
    assert noted == [2]

"""What is always true, after every step of seeded random worlds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_sound, stock_and_books
from twins.lattice import neighbours
from worlds import crowded_scenarios, crowded_tissues, step_and_list_moves

import alife

LEARNERS = st.sampled_from(["ladder", "evolve", "puppets:Erratic", "market", ["greedy", "clan"]])


@pytest.mark.parametrize("scenarios", [crowded_scenarios, crowded_tissues])
@settings(max_examples=40)
@given(data=st.data())
def test_invariants_hold_after_every_step(scenarios, data):
    world = alife.World(data.draw(scenarios(LEARNERS)))
    for _ in range(60):
        speeds = {organism.unique_id: organism.speed for organism in world.agents}
        moves = step_and_list_moves(world)
        assert_sound(world)
        stock, books = stock_and_books(world)
        assert stock == pytest.approx(books, abs=1e-7)
        for organism, move in moves.items():
            assert move["travelled"] <= move["distance"] <= speeds[organism]


@pytest.mark.parametrize("scenarios", [crowded_scenarios, crowded_tissues])
@settings(max_examples=15)
@given(data=st.data())
def test_no_body_gets_further_than_its_speed(scenarios, data):
    """Judged from outside: each body overlaps what its old cells could have reached."""
    scenario = data.draw(scenarios(st.just("puppets:Erratic")))
    world = alife.World(scenario)
    shape, topology = world.cells.shape, scenario.world.topology
    for _ in range(15):
        before = {organism: (set(organism.cells), organism.speed) for organism in world.agents}
        world.step()
        for organism, (reach, speed) in before.items():
            for _ in range(speed + 1):  # one more, for the cells that it grew
                reach |= {
                    n for cell in reach for n in neighbours(shape, topology, "triangular", cell)
                }
            assert not organism.alive or set(organism.cells) <= reach


def test_the_population_can_fill_the_field():
    overrides = {
        "world": {"width": 101, "height": 60},
        "climate": [{"name": "all", "rule": "B123456/S0123456", "light": 5}],
        "start": {"founders": 200, "density": 0},
        "organisms": {"learners": "still", "max_level": 1, "arising": False},
    }
    world = alife.World(overrides)
    world.run(30)
    assert_sound(world)
    assert len(world.agents) > 300
    assert np.all(world.cells)

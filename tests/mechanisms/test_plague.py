import numpy as np
import pytest
from worlds import hexagon, stage

CHAIN = [(1, hexagon(4, 2 + 3 * n)) for n in range(4)] + [(1, hexagon(4, 17))]


def plagued(bodies, width=21, height=9, **settings):
    quiet = {"outbreak": 0, "recovery": 0, "contagion": 1, "cost": 0, "price": 0}
    entry = {"name": "plague", "settings": quiet | {"resistance": 0.01} | settings}
    world = stage(width, height, bodies, {"mechanisms": entry})
    return world, lambda: world.measures()["sick"]


def test_it_passes_along_touching_bodies_one_a_step_and_no_further():
    world, sick = plagued(CHAIN, cost=1, price=10)
    world._simulation.mechanisms[0].memory["sick"][world._simulation.population.slots[0]] = 1
    for n_sick in (2, 3, 4, 4):
        world.step()
        assert sick().tolist() == [1] * n_sick + [0] * (5 - n_sick)
    assert world.agents.get("energy") == pytest.approx(14 - 0.4 - np.array([4, 4, 3, 2, 0]))


def test_the_share_of_the_sick_settles_where_its_chances_say():
    apart = [(1, hexagon(row, column)) for row in range(2, 78, 4) for column in range(2, 78, 4)]
    world, sick = plagued(apart, 81, 80, outbreak=0.4, resistance=0.75, recovery=0.3)
    shares = [world.step() or sick().mean() for _ in range(60)]
    assert np.mean(shares[10:]) == pytest.approx(0.1 / (0.1 + 0.3), abs=0.02)

"""That each part of `master` does its job. Every other gene is at its lower limit meanwhile."""

import numpy as np
import pytest
from classroom import FOOD, Classroom, food_only
from worlds import small

from alife.learners.builtin.master import PLAIN, TESTS, Master
from alife.terms import SPORES

BARE = {name: each.low for name, each in Master.settings.items()} | {"rate": 0.1}


def master(n=60, **genes):
    return Classroom("master", n, **BARE | genes)


def taste_for_food(room):
    return room.memory["weights"][:, PLAIN, FOOD]


@pytest.mark.parametrize("per_food", [1, -1])
def test_its_bare_core_learns_whatever_pays(per_food):
    assert master().train(80, per_food) * per_food > 1


@pytest.mark.parametrize(("products", "low", "high"), [(1, 0.8, 9), (0.001, -0.4, 0.4)])
def test_only_with_products_can_it_read_a_cue(products, low, high):
    room, gains = master(products=products), []
    for _ in range(150):
        seen, sign = food_only(room.rng, 60), room.rng.choice([-1, 1], 60)
        seen[..., SPORES] = 3 * (1 + sign[:, None])
        gains.append(sign * (room.act(seen)["eaten"] - seen[..., FOOD].mean(axis=1)))
        room.pay(gains[-1])
    assert low < np.mean(gains[-20:]) < high


def test_tests_learn_a_bonus_for_standing_out():
    def bonus(tests):
        room = master(tests=tests)
        for _ in range(150):
            seen = food_only(room.rng, 60)
            room.pay(3.0 * (room.act(seen)["eaten"] - seen[..., FOOD].mean(axis=1) > 1))
        return room.memory["weights"][:, TESTS, FOOD].mean()

    assert bonus(1) > 0.5 > 0.05 > bonus(0.001)


@pytest.mark.parametrize("gene", [{"tolerance": 3}, {"scepticism": 3}, {"rate": 0.01}])
def test_these_slow_it(gene):
    rooms = master(), master(**gene)
    for room in rooms:
        room.train(8, 1)
    assert taste_for_food(rooms[0]).mean() > 2 * taste_for_food(rooms[1]).mean()


def test_doubt_settles_and_returns():
    rooms = master(), master(settling=1), master(settling=1, drift=0.3)
    for room in rooms:
        room.train(60, 1)
    steady, settled, drifting = (room.memory["doubt"][:, PLAIN, FOOD].mean() for room in rooms)
    assert settled < 0.4 < 0.7 < drifting < steady


@pytest.mark.parametrize("gene", [{"curiosity": 0.5}, {"daring": 3}])
def test_exploring_costs_it_food(gene):
    assert master(400, **gene).train(30, 1) < 0.8 * master(400).train(30, 1)


@pytest.mark.parametrize("gene", [{}, {"trust": 1}, {"imitation": 1}])
def test_sharing_teaches_one_who_has_learned_nothing(gene):
    room = master(2, **gene)
    room.moves["neighbour"] = [1, 0]
    room.memory["weights"][1, PLAIN, FOOD], room.memory["usual_reward"][1] = 2, 1
    room.memory["n_moves"][1] = 5
    room.train(1, 0, noise=0)
    assert (taste_for_food(room)[0] > 0.9) == bool(gene)


def test_foresight_values_what_a_move_leads_to():
    def taste(foresight):
        """Food pays nothing, but brings a next step in which spores are seen and paid for."""
        room, eaten = master(foresight=foresight), np.zeros(60)
        for _ in range(300):
            seen = food_only(room.rng, 60)
            seen[..., SPORES] = 3 * eaten[:, None]
            paid, eaten = eaten, room.act(seen)["eaten"]
            room.pay(paid)
        return taste_for_food(room).mean()

    assert taste(0.9) > 0.5 > 0.15 > abs(taste(0.01))


def test_it_says_what_it_has_become():
    genes = {"master": {"trust": 0.9, "products": 0.002}}
    world = small({"organisms.learners": "master", "organisms.settings": genes})
    words = " ".join(next(iter(world.agents)).explain().split())
    assert "strongly leans toward what its whole label believes (trust 0.9)" in words
    assert "hardly lets its surroundings" in words

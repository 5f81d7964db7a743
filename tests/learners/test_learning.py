"""That each learner learns, and that each social one does what its solitary cousin cannot."""

import numpy as np
import pytest
from classroom import FOOD, Classroom, food_only
from invariants import stock_and_books
from worlds import small, stage

import alife
from alife.learners.builtin.rulebook import UNUSED
from alife.scenario.keys.code import BASELINES, LADDER
from alife.terms import PREY


@pytest.mark.parametrize("name", LADDER)
def test_it_is_born_with_no_taste(name):
    room = Classroom(name, 4000)
    seen = room.rng.integers(0, 5, (4000, 6, len(alife.FEATURES))).astype(np.float32)
    taken = room.act(seen)["observed"][:, : len(alife.FEATURES)]
    assert np.abs(taken.mean(axis=0) - 2).max() < 0.1  # four and a half standard errors


@pytest.mark.parametrize("name", LADDER)
@pytest.mark.parametrize("per_food", [1, -1])
def test_it_learns_whatever_pays_even_if_that_is_to_shun_food(name, per_food):
    assert Classroom(name, 100).train(80, per_food) * per_food > 0.6


@pytest.mark.parametrize("name", [*LADDER, *BASELINES])
def test_it_explains_itself_from_birth(name):
    world = small({"organisms.learners": name})
    at_birth = {organism.explain() for organism in world.agents}
    world.run(40)
    later = {organism.explain() for organism in world.agents if organism.age > 20}
    assert all(at_birth) and all(later)
    assert ("food" in "".join(later - at_birth)) == (name in LADDER)


def test_process_has_a_belief_that_follows_a_hidden_change():
    room = Classroom("process", 60)

    def belief_that_food_pays(food_pays, steps):
        """Unknown to them, some are paid for food and the rest for prey."""
        for _ in range(steps):
            seen = food_only(room.rng, 60)
            seen[..., PREY] = room.rng.poisson(2, (60, 6))
            taken = room.act(seen)["observed"]
            room.pay(
                3 * np.where(food_pays, taken[:, FOOD], taken[:, PREY]) + room.rng.normal(size=60)
            )
        return room.memory["belief"][:, room.shared["weights"][:, FOOD].argmax()]

    some = np.arange(60) < 30
    for food_pays, steps in ((some, 300), (~some, 15), (some, 15)):
        belief = belief_that_food_pays(food_pays, steps)
        assert belief[food_pays].mean() > 0.8 > 0.2 > belief[~food_pays].mean()


def test_market_buys_a_fitter_policy_and_pays_its_price():
    room = Classroom("market", 2, price=0.7)
    room.train(3, 1)
    room.moves["neighbour"], room.memory["fitness"][1, 2] = [1, 0], 50
    room.act(food_only(room.rng, 2))
    assert room.pay(0).tolist() == pytest.approx([0.7, 0])
    assert room.memory["policies"][1, 2].tolist() in room.memory["policies"][0].tolist()


def test_market_payments_are_in_the_books():
    world = small({"organisms.learners": "market"})
    world.run(80)
    books = world._simulation.ledger.books
    assert books["paid"].sum() == pytest.approx(books["received"].sum())
    assert books["paid"].sum() > 1
    assert np.isclose(*stock_and_books(world))


def test_a_case_learned_by_one_of_a_clan_is_used_by_its_kin_alone():
    elder = Classroom("clan", 1, lineages=[7])
    elder.train(100, 1)
    young = Classroom("clan", 2000, lineages=np.repeat([7, 8], 1000))
    for name, view in young.group.shared_by(7, is_founding=True)[0].items():
        view[...] = elder.shared_by(7)[name]
    eaten = young.act(food_only(young.rng, 2000))["eaten"]
    assert eaten[:1000].mean() > 3
    assert eaten[1000:].mean() == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize(
    ("name", "kin", "bites"),
    [("clan", True, False), ("clan", False, True), ("analogy", True, True)],
)
def test_a_clan_does_not_bite_its_kin(name, kin, bites):
    bodies = [(2, [(4, 1), (4, 2), (4, 3)]), (1, [(row, 4) for row in range(9)])]
    world = stage(21, 9, bodies, {"organisms.learners": name, "organisms.full_size": 20})
    simulation = world._simulation
    simulation.population.table["lineage"][simulation.population.slots] = [1, 1 if kin else 2]
    world.run(30)
    assert (simulation.ledger.books["bitten"].sum() > 0) == bites


def test_regulation_enacts_a_rule_that_binds_and_repeals_it_when_it_fails():
    room = Classroom("regulation", 100)

    def laws_on_food():
        book = room.shared
        return ((book["needs"] == 0) & (book["subjects"] == FOOD)).sum()

    room.train(5, 1)
    assert laws_on_food() == 1
    # Give every member a strong opinion of its own against food.
    room.memory["needs"][:, 0], room.memory["subjects"][:, 0], room.memory["values"][:, 0] = (
        0,
        FOOD,
        -9,
    )
    assert room.train(1, 1) > 1
    room.memory["needs"][:], room.memory["values"][:] = UNUSED, 0
    for _ in range(2000):  # it takes from 250 to 800 steps for its value to fade
        room.train(1, 0, noise=2)
        if not laws_on_food():
            break
    assert not laws_on_food()
    assert room.shared["n_repealed"] > 0


def test_ecology_holds_back_only_where_food_is_scarce():
    def rests(care):
        """A move always pays a little. Half of the class sees almost no other food."""
        room = Classroom("ecology", 200, care=care, curiosity=0.3, foresight=0)
        seen = food_only(room.rng, 200, mean=0)
        seen[:, 0, FOOD] = 1
        seen[100:, :, alife.FEATURES.index("food_beyond")] = 8
        for _ in range(300):
            lessons = room.act(seen)
            room.pay(0.8 * lessons["eaten"] - 0.3 * (lessons["distance"] > 0))
        room.memory["curiosity"][:] = 0
        resting = room.act(seen)["distance"] == 0
        return resting[:100].mean(), resting[100:].mean()

    assert rests(care=2) == (1, 0)
    assert rests(care=0) == (0, 0)


@pytest.mark.parametrize(("learning", "low", "high"), [(True, 0.7, 1), (False, 0, 0.5)])
def test_learning_is_what_wins_an_arena(learning, low, high):
    rivals = [{"name": "bayes", "learning": learning}, "random"]
    world = alife.World(alife.load_scenario("arena", {"organisms.learners": rivals}))
    world.run(100)
    share = sum(o.size for o in world.agents if o.learner == "bayes") / world.agents.agg(
        "size", sum
    )
    assert low <= share <= high

"""Taking from a field, and stores that are shared at a division."""

import numpy as np
import pytest
from twins import fields as twin
from worlds import hexagon, small, small_tissues, stage

import alife
from alife import State

CYCLE = """
    fields = {{"soil": alife.Field(spread=0.3)}}
    memory = {{"store": State({state})}}
    shared = {{"taken": State()}}
    after = "{after}"
    def apply(self, now):
        soil = now.field("soil")
        if now.step == 1:
            soil[:] = 11 / soil.size
        np.add.at(soil, now.deaths.cell, now.deaths.memory["store"])
        got = now.take("soil", 0.05 * now.size)
        now.memory["store"] += got
        now.shared["taken"] += got.sum()
        now.kill(now.random() < 0.02)
"""


def total_after_80_steps(own, state, after="grow", inherit=True):
    """Return how much of 11 units of a nutrient the soil holds, once everyone has died."""
    name = own(CYCLE.format(state=state, after=after))
    changes = {"mechanisms": name, "organisms.lifespan": 15, "organisms.inherit": inherit}
    world = alife.World(small_tissues(changes))
    world.run(40)
    world = world.fork()
    world.run(40)
    world.change({"organisms.arising": False})
    world.erase(np.ones_like(world.cells), bodies=True)
    world.step()
    assert world.field("soil").min() >= 0
    assert world._simulation.mechanisms[0]._shared["taken"] > 22  # so it has gone round
    return world.field("soil").sum(dtype=float)


def test_eleven_units_of_a_nutrient_stay_eleven(own):
    assert total_after_80_steps(own, "split=True") == pytest.approx(11, rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("after", "inherit"), [("move", False), ("merge", 0.5), ("divide", True), ("inherit", True)]
)
def test_they_do_after_any_phase_and_whatever_is_inherited(own, after, inherit):
    assert total_after_80_steps(own, "split=True", after, inherit) == pytest.approx(11, rel=1e-5)


@pytest.mark.slow
def test_a_memory_that_is_copied_multiplies_the_nutrient(own):
    assert total_after_80_steps(own, "") > 100


def test_taking_agrees_with_its_twin(own):
    name = own("""
        fields = {"soil": alife.Field()}
        memory = {"got": State(dtype="float64")}
        def apply(self, now):
            now.field("soil")[:] = np.random.default_rng(0).normal(1, 1, now.cells.shape)
            now.field("soil")[:, 20:24] = -1
            now.kill(now.id == 6)
            now.memory["got"] = now.take("soil", [0.1, 100, np.inf, 0, 1, 1])
    """)
    bodies = [hexagon(4, column) for column in (2, 7, 12, 17, 22, 27)]
    world = stage(31, 9, [(1, body) for body in bodies], {"mechanisms": name})
    world.step()
    soil = np.random.default_rng(0).normal(1, 1, (9, 31))
    soil[:, 20:24] = -1
    wanted = [
        twin.take(soil, *each) for each in zip(bodies, [0.1, 100, np.inf, 0, 1], strict=False)
    ]
    simulation = world._simulation
    got = simulation.mechanisms[0].memory["got"][simulation.population.slots]
    assert got == pytest.approx(wanted) and got[0] == 0.1 and 1 < got[1] < 100 and got[4] == 0
    np.testing.assert_allclose(world.field("soil"), soil, atol=1e-6)


def test_a_store_with_a_shape_is_shared_beside_a_memory_that_is_copied(own):
    name = own("""
        memory = {"mark": State(), "store": State(3, start=[1, 2, 0], split=True), "n": State()}
        def apply(self, now): now.memory["mark"] = now.memory["n"] = 5
        def measure(self, now):
            return {f"{n}": now.memory["store"][:, n] for n in range(3)} | {"n": now.memory["n"]}
    """)
    block = [(2 + n // 5, 2 + n % 5) for n in range(25)]
    world = stage(21, 9, [(1, block)], {"mechanisms": name, "organisms.genes.divide_energy": 1})
    world.step()
    found, sizes = world._simulation.measures(), np.array(world.agents.get("size"))
    assert len(set(sizes)) == 2 and found["n"].tolist() == [5, 5]
    for n, start in enumerate([1, 2, 0]):
        assert found[f"{n}"] == pytest.approx(start * sizes / 25)


def test_a_specimen_leaves_its_store_behind_and_its_copies_begin_afresh(own):
    name = own("""
        memory = {"store": State(start=2, split=True), "mark": State()}
        def apply(self, now): now.memory["store"] = now.memory["mark"] = 7
        def measure(self, now): return {name: now.memory[name] for name in self.memory}
    """)
    world = stage(21, 9, [(1, hexagon(4, 4))], {"mechanisms": name})
    world.step()
    world.place(next(iter(world.agents)).specimen())
    found = world._simulation.measures()
    assert (found["store"].tolist(), found["mark"].tolist()) == ([7, 2], [7, 7])


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"dtype": "int32"}, "float32 or float64"),
        ({"average": True}, "`average=True` would have no effect"),
        ({"inherit": False}, "`inherit=False` would have no effect"),
        ({"blend": False}, "`blend=False` would have no effect"),
        ({"start": np.inf}, "finite"),
    ],
)
def test_a_store_that_makes_no_sense_is_refused(more, message):
    with pytest.raises(ValueError, match=message):
        State(split=True, **more)


class Miser(alife.Learner):
    memory = {"gold": State(split=True)}

    def act(self, turn):
        return 0, 0


def test_only_the_memory_of_a_mechanism_can_be_a_store(own):
    with pytest.raises(alife.InputError, match='"s" is `shared`, so it never divides'):
        small({"mechanisms": own("shared = {'s': State(split=True)}\ndef apply(self, now): pass")})
    with pytest.raises(alife.InputError, match="Keep the store in a mechanism's `memory`"):
        small({"organisms.learners": Miser})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("now.take('soil', -1)", "`deposit` adds to it"),
        ("now.take('soil', np.nan)", "is nan"),
        ("now.take('soil', [1, 2])", "must be 20 numbers"),
        ("now.take('sol', 1)", 'Did you mean "soil"'),
        ("now.memory['m'] = np.inf", "which is a store"),
    ],
)
def test_a_wrong_amount_is_refused(own, line, message):
    declared = "fields, memory = {'soil': alife.Field()}, {'m': State(split=True)}"
    world = small({"mechanisms": own(f"{declared}\ndef apply(self, now): {line}")})
    with pytest.raises(alife.MechanismError, match=message):
        world.step()

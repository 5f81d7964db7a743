"""The kernels that serve the learners, against their plain twins."""

import numpy as np
import pytest
from classroom import add_newborns
from twins import chance
from twins import memory as twin
from twins.rows import plain
from worlds import small

import alife
from alife import State
from alife.extensions.layout import RowLayout
from alife.extensions.memory import EVERYONE, INHERITS, Memory, renew, start_all
from alife.jit import draws
from alife.jit.schedule import Call
from alife.laws.inherit import list_dead
from alife.learners.engine.own_group import _set_moves
from alife.learners.engine.turns import MOVE
from alife.organisms.population import Population
from alife.organisms.traits.genes import MARKER
from alife.terms import NOBODY, STARVED

KEY = 2**62 + 12345
STATES = {
    "setting": State(),
    "wide": State(2, start=[2**40, -3], dtype="int64"),
    "weights": State((2, 3), start=1, spread=0.3, average=True),
    "rule": State(2, average=True, blend=False),
    "mood": State(3, spread=2, inherit=False),
    "count": State(start=7, dtype="int32"),
    "exact": State(start=0.1, dtype="float64"),
}
LAYOUT = RowLayout(STATES)
FIRST_WORDS = {name: offset // 4 for name, (_, offset) in LAYOUT.dtype.fields.items()}


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def assert_same(found, expected):
    for name, values in expected.items():
        if values.dtype.kind == "f":
            np.testing.assert_allclose(found[name], values, 1e-6, 1e-6, err_msg=name)
        else:
            assert np.array_equal(found[name], values), name


def key_of(memory, organism_id):
    return chance.fold(chance.key_for(memory.clock.seed, 0, memory.purpose), organism_id)


def test_draws(rng):
    for seed in (0, 2**63 - 1, int(rng.integers(2**63))):
        step, purpose = int(rng.integers(10**9)), draws.named("plague")
        key, ids = draws.key_for(seed, step, purpose), rng.integers(10**12, size=5)
        assert key == chance.key_for(seed, step, purpose)
        assert draws.uniforms(key, ids, 4, first=9).tolist() == [
            [chance.uniform(chance.fold(key, each), n) for n in range(9, 13)] for each in ids
        ]


def test_shared_state():
    assert_same(LAYOUT.new_row(KEY)[0], twin.start_row(STATES, FIRST_WORDS, KEY))


def test_memory_that_is_added_to_a_living_world():
    population = Population()
    slots, memory = add_newborns(population, 5), Memory(LAYOUT, population, draws.Clock(), "late")
    memory.make_room(0)
    start_all(memory)
    for slot, organism_id in zip(slots, range(1, 6), strict=True):
        expected = twin.start_row(STATES, FIRST_WORDS, key_of(memory, organism_id))
        assert_same(memory.rows[slot], expected)


@pytest.mark.parametrize("learner", [1, EVERYONE])
@pytest.mark.parametrize("inherit", [0.0, 0.4, 1.0])
def test_memory_through_births_and_deaths(rng, learner, inherit):
    population, rows = Population(), {}  # by slot
    population.add_genes([MARKER])
    memory = Memory(LAYOUT, population, draws.Clock(), "mine")
    memory.serve(learner, {"setting": 0})
    memory.inherit = inherit
    for n_born in (6, 9, 0, 30, 5, 20):
        adults = population.slots.copy()
        born, table = add_newborns(population, n_born), population.table
        table["learner"][born], population.genes[born, 0] = rng.random((2, n_born)) * [[2], [1]]
        table["parent_slots"][born] = rng.choice([NOBODY, *adults], (n_born, 2))
        table["cause"][dead := adults[rng.random(len(adults)) < 0.3]] = STARVED
        list_dead(population)
        Call(renew, memory, make_room=lambda: memory.make_room(population.n_born)).make()
        population.free[population.n_free :][: len(dead)] = dead
        population.n_free, population.n_born = population.n_free + len(dead), 0

        for child in (each for each in table[born] if learner in (EVERYONE, each["learner"])):
            parents = [rows[slot] for slot in child["parent_slots"] if slot in rows]
            key = key_of(memory, child["id"])
            is_lucky = chance.uniform(key, INHERITS) < inherit
            row = twin.newborn_row(STATES, FIRST_WORDS, key, parents, inherit, is_lucky)
            rows[child["slot"]] = row | {"setting": np.array(population.genes[child["slot"], 0])}
        rows = {slot: row for slot, row in rows.items() if slot not in dead}
        for n, (row, expected) in enumerate(zip(memory.rows_in_use, rows.values(), strict=True)):
            assert_same(memory.rows[row], expected)
            for name in STATES:  # so that what is inherited differs from what would be fresh
                memory.rows[name][row] += n
                expected[name] = np.array(memory.rows[name][row])


class Listener(alife.Learner):
    also_sees = ["light", "worth"]

    def act(self, turn):
        Listener.turn = turn
        return turn.best(turn.feature("food")), turn.speed


def test_what_a_users_learner_is_told():
    world = small({"organisms.learners": ["greedy", Listener], "start.founders": 40})
    world.run(60)
    simulation, turns = world._simulation, world._simulation.learners.turns
    mine = [each for each in plain(simulation.population.organisms) if each.learner == 1]
    simulation.advance(pause_after="decide")
    turn, ids = Listener.turn, simulation.population.table["id"]
    columns = [*map(simulation.learners.features.index, [*alife.FEATURES, *Listener.also_sees])]
    assert len(turn) == len(mine) and turn.neighbour.max() > 0 and turn.speed.min() == 0
    for row, organism in enumerate(mine):
        place = simulation.state.looks["place"][organism.slot]
        other = turns.moves["neighbour"][place]
        neighbour = None if other == NOBODY else ids[turns.moves["slot"][other]]
        expected = twin.introduce(organism, 60, neighbour, [each.id for each in mine])
        assert {name: getattr(turn, name)[row] for name in expected} == expected
        assert np.array_equal(turn.observations[row], turns.seen[place, columns, :6].T)


@pytest.mark.parametrize("odd", [0, -1, 0.5, 4, 5, 6, np.nan, np.inf])
@pytest.mark.parametrize("column", [0, 1])
def test_moves(column, odd):
    moves, chosen = np.zeros(3, MOVE), np.array([[5.0, 2, 1], [3, 1, 0]])
    moves["distance"], chosen[column, 1] = [3, 4, 0], odd
    if twin.is_possible(*chosen[:, 1], speed=4):
        assert _set_moves(moves, *chosen) == NOBODY
        assert np.array_equal([moves["direction"], moves["distance"]], chosen)
    else:
        assert _set_moves(moves, *chosen) == 1

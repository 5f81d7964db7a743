"""Tissues with each of the other things that a world can have."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from invariants import assert_sound, stock_and_books
from pettingzoo.test import parallel_api_test
from puppets import Marching
from worlds import hexagon, small_tissues, stage, step_and_list_moves

import alife
from alife.scenario.keys.code import LEARNERS
from alife.store.archive import from_archive, to_archive
from alife.world.checkpoint import SavedState, capture

TISSUES = "organisms.tissues"
ALL_LEVELS = {"start.founder_levels": list(range(1, 11))}
EVENTS = [
    {"at": 2, "over": 20, "set": {f"{TISSUES}.muscle_thrust": 0.5, f"{TISSUES}.wear": 0.1}},
    {"at": 5, "set": {f"{TISSUES}.neutral": True, "organisms.merging": "species"}},
    {"at": 9, "set": {f"{TISSUES}.neutral": False, f"{TISSUES}.rounds": 1}},
    {"at": 3, "every": 7, "place": {"n": 2, "level": 4, "genome": ["any cell -> muscle"]}},
    {"at": 12, "kill": {"share": 0.3}, "set": {"organisms.speed": 3}},
    {"at": 14, "every": 5, "erase": [[row, 0, 40] for row in (5, 14)]},
    {"at": 17, "place": {"n": 3, "level": 3, "learner": "greedy"}},
]
FEATURES = {
    "all levels": ALL_LEVELS,
    "merging within species": {"organisms.merging": "species"},
    "soup": {"start.founders": 0},
    "evolving learners": {"organisms.learners": "evolve", "organisms.mutation": 0.5},
    "two foods": {"organisms.food": {"cue": 2, "reversal": 5, "blue": -3}},
    "minds and lifespans": {"organisms.mind": True, "organisms.lifespan": 6},
    "mechanisms": {"mechanisms": ["plague", "puppets:Vandal"]},
    "events": {"events": EVENTS},
    "seasons": {"seasons": {"period": 12, "tilt": 50}},
    "dying out": {"events": [{"at": 9, "kill": {"share": 1}, "set": {"organisms.arising": False}}]},
}


def stored(simulation):
    return to_archive(*capture(simulation))


def assert_well(world):
    assert_sound(world)
    stock, books = stock_and_books(world)
    assert stock == pytest.approx(books, abs=1e-6)


@pytest.mark.parametrize("feature", FEATURES)
def test_a_world_stays_sound_and_can_be_put_away_at_any_step(feature):
    world = alife.World(small_tissues(FEATURES[feature]))
    other, genomes = world.fork()._simulation, set()
    for _ in range(42):
        world.step()
        other.advance()
        other = SavedState.of(other).revive()  # which numbers its genomes afresh
        ours, theirs = capture(world._simulation)[1], capture(other)[1]
        assert [name for name in ours if ours[name].tobytes() != theirs[name].tobytes()] == []
        genomes.update(world.agents.get("genome"))
    assert_well(world)
    assert stored(world._simulation) == stored(other)
    assert len(genomes) > 10
    assert (len(world.agents) == 0) == (feature == "dying out")


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_built_in_learner_moves_those_that_can_move(learner):
    world = alife.World(small_tissues({"organisms.learners": learner}))
    n_moves = 0
    for _ in range(12):
        movers = [each.unique_id for each in world.agents if each.speed]
        assert 0 < len(movers) < len(world.agents)
        moves = step_and_list_moves(world)
        assert list(moves) == movers
        n_moves += sum(move["travelled"] > 0 for move in moves.values())
    assert (n_moves == 0) == (learner == "still")
    assert all(each.explain() for each in world.agents)
    assert_well(world)


class Diarist(alife.Learner):
    """Writes its id as it acts, counts its lessons, and pays its neighbour."""

    memory = {name: alife.State(inherit=False) for name in ("id", "acts", "lessons")}

    def act(self, turn):
        assert np.all((turn.memory["id"] == turn.id) | (turn.memory["acts"] == 0))
        turn.memory["id"] = turn.id
        turn.memory["acts"] += 1
        return 0, 0

    def learn(self, turn, outcome):
        turn.memory["lessons"] += 1

    def trade(self, turn, outcome):
        return np.where(turn.neighbour >= 0, turn.id / 8, 0)

    def explain(self, memory, shared):
        return " ".join(str(int(memory[name])) for name in self.memory)


@pytest.mark.parametrize("learning", [True, False])
def test_a_user_s_learner_has_even_those_that_cannot_move(learning):
    bodies = [(level, hexagon(3, 2 + 3 * n)) for n, level in enumerate([1, 4, 4, 1, 4])]
    keys = {"organisms.learners": Diarist, "organisms.learning": learning}
    world = stage(31, 9, bodies, keys | {TISSUES: {"plain_thrust": 1}})
    world.run(3)
    assert [each.explain() for each in world.agents] == [
        f"{id_} 3 {3 * learning}" for id_ in range(1, 6)
    ]
    # Each pays an eighth of its id to the older of those that it touches: 1 to 2, and n to n - 1.
    gains = [each.energy - 14 for each in world.agents]
    assert gains == [3 * eighths / 8 * learning for eighths in (1, 2, 1, 1, -5)]


def test_a_neighbour_has_the_same_learner():
    keys = {"organisms.learners": [Diarist, "still"], TISSUES: {"plain_thrust": 1}}
    world = stage(31, 9, [], keys)
    for column, learner in [(2, "still"), (5, "Diarist"), (10, "Diarist")]:
        world.place(hexagon(3, column), level=4, learner=learner, energy=14)
    world.step()
    assert world.agents.get("energy") == [14, 14 + 1 / 8, 14 - 1 / 8]


class Clannish(Marching):
    spares_kin = True


@pytest.mark.parametrize("learner", [Marching, Clannish])
@pytest.mark.parametrize("is_kin", [True, False])
def test_a_learner_that_spares_kin_spares_those_of_lower_levels_too(learner, is_kin):
    keys = {"organisms.learners": learner, TISSUES: {"plain_thrust": 1, "kin": 0}}
    world = stage(15, 9, [], keys)
    world.place(hexagon(4, 3), level=2, genome="any cell -> plain")
    prey = world.place(hexagon(4, 6), genome="any cell -> plain" if is_kin else "")
    world.step()
    assert (prey.size == 7) == (is_kin and learner is Clannish)


@pytest.mark.parametrize("tissues", [False, {"plain_thrust": 1}])
@pytest.mark.parametrize("lineage", [1, 2])
def test_with_no_genomes_kin_are_one_lineage(tissues, lineage):
    bodies = [(2, hexagon(4, 3)), (1, hexagon(4, 6))]
    world = stage(15, 9, bodies, {"organisms.learners": Clannish, TISSUES: tissues})
    population = world._simulation.population
    population.table["lineage"][population.slots[1]] = lineage
    world.step()
    assert (world.agents.get("size") == [7, 7]) == (lineage == 1)


def test_speed_follows_the_keys_at_once():
    keys = {"genome": "with 6 -> muscle", "plain_thrust": 0, "muscle_thrust": 3.5}
    world = stage(15, 9, [(5, hexagon(4, 4))], {TISSUES: keys})
    (organism,) = world.agents
    assert (organism.roles, organism.speed) == (["muscle"] + ["plain"] * 6, 2)
    for changes, speed in [
        ({f"{TISSUES}.muscle_thrust": 70}, 4),
        ({"organisms.speed": 8}, 8),
        ({f"{TISSUES}.neutral": True, f"{TISSUES}.plain_thrust": 0.3}, 2),
    ]:
        assert world.fork(changes).agents.get("speed") == [speed]
        world.change(changes)
        assert (organism.roles[0], organism.speed) == ("muscle", speed)


def test_a_placed_body_develops_at_once_and_again_when_it_is_cut():
    world = stage(15, 9, [], {TISSUES: {"genome": "any cell -> shell"}})
    first = world.place(hexagon(4, 3), genome=["with 6 -> muscle", "with 3 -> leaf", "-> mouth"])
    second = world.place(hexagon(4, 9))
    assert (first.roles, second.roles) == (["muscle"] + ["leaf"] * 6, ["shell"] * 7)
    assert [world.roles[cell] for cell in [*first.cells, (0, 0)]] == [*first.roles, ""]
    mask = np.zeros((9, 15), bool)
    mask[4, 3] = True
    world.erase(mask, bodies=True)
    assert first.roles == ["mouth"] * 6


def test_the_pool_of_genomes_stays_bounded_and_its_renumbering_changes_nothing():
    long = ["any cell with 4-6 -> muscle"] * 150
    keys = {f"{TISSUES}.genome": long, f"{TISSUES}.rule_upkeep": 0, "organisms.lifespan": 2}
    world = alife.World(small_tissues(keys))
    genome, n_renumberings = world._simulation.heredity.traits["genome"], 0
    for _ in range(40):
        twin, pool = world.fork(), genome.pool
        for each in (world, twin):
            each.step()
        assert twin.agents.get("genome") == world.agents.get("genome")
        n_renumberings += genome.pool is not pool
        assert len(genome.pool.rules) < 4096 + 4 * 170 * (41 * 20 // 3)
        assert len(genome._texts) <= genome.pool.used[0] + 1
    assert n_renumberings > 4


def test_the_food_web_needs_no_room_for_every_pair_of_species():
    keys = {"species.distance": 1, "species.lasting": 0, "organisms.lifespan": 3}
    world = alife.World(small_tissues(keys | {"organisms.merging": False}))
    world.run(21)
    assert len(world._simulation.species.counted()) > 40
    assert len(world._simulation.meals.table) < 12 * world.cells.size


@pytest.mark.filterwarnings("ignore:.*possible_agents", "ignore:No agents present")
def test_the_environment_with_its_own_suggestions_is_the_plain_run():
    scenario = small_tissues({"organisms.learners": ["greedy", "bayes"], "steps": 20})
    parallel_api_test(alife.parallel_env(scenario, learner="greedy"), num_cycles=25)
    env, world = alife.parallel_env(scenario, learner="greedy"), alife.World(scenario, rng=4)
    _, infos = env.reset(seed=4)
    assert {info["speed"] > 0 for info in infos.values()} == {True, False}
    while env.agents:
        *_, infos = env.step({agent: infos[agent]["suggestion"] for agent in env.agents})
    world.run(20)
    assert stored(env._world) == stored(world._simulation)


@pytest.fixture(scope="module")
def checkpoint():
    world = alife.World(small_tissues())
    world.run(22)
    return stored(world._simulation)


def first_is(value):
    return lambda array: np.concatenate([[value], array.flat[1:]]).reshape(array.shape)


def replacing(old, new):
    return lambda array: np.frombuffer(array.tobytes().replace(old, new), np.uint8)


DAMAGE = [
    *((f"organisms/{name}", first_is(10**6)) for name in ("genome", "species", "variety")),
    ("organisms/genome", first_is(-1)),
    ("organisms/speed", lambda array: array + 1),
    *(("cell_types", first_is(number)) for number in (11, 127)),
    ("cell_types", lambda array: array[1:]),
    *(("genomes/rules", first_is(rule)) for rule in (0, -1, 2**30 + 2**12 - 1)),
    *(("genomes/lengths", first_is(length)) for length in (-1, 10**6)),
    ("meals/eater", lambda array: array[1:]),
    ("species", lambda array: array[:-9]),
    ("species", replacing(b'"level"', b'"lever"')),
    ("species", replacing(b'"source": 1,', b'"source": 999,')),
]


@pytest.mark.parametrize(("name", "harm"), DAMAGE, ids=[name for name, _ in DAMAGE])
def test_a_damaged_checkpoint_is_refused(checkpoint, tmp_path, name, harm):
    header, arrays = from_archive(checkpoint, tmp_path)
    arrays[name] = harm(arrays[name]).astype(arrays[name].dtype)
    (tmp_path / "world.npz").write_bytes(to_archive(header, arrays))
    with pytest.raises(alife.InputError, match="damaged"):
        alife.World.load(tmp_path / "world.npz")


@pytest.mark.slow
def test_plain_python_gives_the_same_world(workdir):
    world = alife.World(small_tissues({"organisms.learners": "greedy", "events": EVENTS}))
    world.save("start.npz")
    script = "import alife; w = alife.World.load('start.npz'); w.run(21); w.save('end.npz')"
    env = {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(Path(alife.__file__).parents[1])}
    subprocess.run([sys.executable, "-c", script], env=os.environ | env, check=True)
    world.run(21)
    facts = ["cells", "roles", "genome", "species", "speed"]
    ended = alife.World.load("end.npz")
    assert ended.agents.get(facts) == world.agents.get(facts)
    assert ended.agents.get("energy") == pytest.approx(world.agents.get("energy"))

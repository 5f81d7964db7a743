"""No result depends on threads, on how many steps are taken at once, or on the numbers of slots."""

import threading

import numpy as np
import pytest
from worlds import small, small_tissues

import alife
from alife.jit import threads
from alife.world import kernel_state
from alife.world.checkpoint import capture

ALL_LEVELS = {"start.founder_levels": list(range(1, 11))}
TALL = {"world": {"width": 15, "height": 900}, "start.founders": 200}
BUSY = {"organisms": {"learners": "evolve", "mutation": 0.4, "lifespan": 9}}
SCENARIOS = {
    "plain": lambda: small(ALL_LEVELS).config,
    "plain and busy": lambda: small(BUSY | {"mechanisms": "plague", "species": True}).config,
    "plain and tall": lambda: small(ALL_LEVELS | TALL | {"world.topology": "torus"}).config,
    "tissues": lambda: small_tissues(ALL_LEVELS | BUSY),
    "tissues and tall": lambda: small_tissues(ALL_LEVELS | TALL),
}
N_STEPS = 45


def begin(name):
    return alife.World(SCENARIOS[name]())._simulation


def end_of(world):
    world.advance_to(N_STEPS)
    assert world.population.n > 10
    return {name: array.tobytes() for name, array in capture(world)[1].items()}


@pytest.fixture(scope="module", params=SCENARIOS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def expected(name):
    return end_of(begin(name))


def assert_same(found, expected):
    assert [name for name in {*found, *expected} if found[name] != expected[name]] == []


@pytest.mark.parametrize("n_threads", ["1", "3"])
def test_threads_and_their_parts_change_nothing(monkeypatch, name, expected, n_threads):
    monkeypatch.setattr("alife.automaton.engine.CELLS_IN_A_PART", 150)
    monkeypatch.setattr(kernel_state, "CELLS_IN_A_PART", 150)
    monkeypatch.setattr(threads, "ORGANISMS_PER_THREAD", 1)
    monkeypatch.setenv("ALIFE_THREADS", n_threads)
    world = begin(name)
    assert min(world.state.n_parts, world.cell_grid.automaton.n_parts) > 3
    assert (world.state.n_strips > 1) == name.endswith("tall")
    assert_same(end_of(world), expected)
    assert n_threads == "1" or any(t.name.startswith("alife") for t in threading.enumerate())


def test_threads_change_nothing_in_the_bare_automaton(monkeypatch):
    keys = {"organisms": False, "world": {"noise": 2, "regrowth": 0.8, "rocks": 9}}
    worlds = [small(keys)]
    worlds[0].run(30)
    monkeypatch.setattr("alife.automaton.engine.CELLS_IN_A_PART", 150)
    monkeypatch.setattr("alife.world.scheduling.CELLS_PER_THREAD", 1)
    monkeypatch.setenv("ALIFE_THREADS", "3")
    worlds.append(small(keys))
    worlds[1].run(30)
    assert worlds[0].cells.any() and np.array_equal(worlds[0].cells, worlds[1].cells)


def test_a_bad_thread_count_is_named(monkeypatch):
    monkeypatch.setenv("ALIFE_THREADS", "many")
    with pytest.raises(alife.InputError, match="ALIFE_THREADS"):
        threads.n_threads(10, 1)


@pytest.mark.parametrize("n_at_once", [1, 7])
def test_the_steps_taken_at_once_change_nothing(name, expected, n_at_once):
    world = begin(name)
    while world.step < N_STEPS:
        world.advance_some(min(n_at_once, N_STEPS - world.step))
    assert_same(end_of(world), expected)


def test_listening_changes_nothing(name, expected):
    world, dead = begin(name), []
    world.listen(lambda turnover: dead.extend(turnover.dead["id"]))
    assert_same(end_of(world), expected)
    assert sorted([*dead, *world.population.column("id")]) == [*range(1, world.population.next_id)]


def test_the_numbers_of_slots_change_nothing(name, expected):
    world, rng = begin(name), np.random.default_rng(0)
    world.population.make_room(5000)
    while world.step < N_STEPS:
        rng.shuffle(world.population.free[: world.population.n_free])
        world.advance()
    assert np.median(world.population.slots) > 1000
    assert_same(end_of(world), expected)


def test_an_organism_keeps_its_slot_and_its_row_of_memory_for_life(name):
    world, places, n_most = begin(name), {}, 0
    for _ in range(N_STEPS):
        world.advance()
        living = world.population.organisms[["id", "slot", "learner", "memory_row"]].tolist()
        for organism, *place in living:
            assert places.setdefault(organism, place) == place
        assert world.population.column("slot").tolist() == world.population.slots.tolist()
        assert (
            len({each[2:] for each in living}) == len({each[1] for each in living}) == len(living)
        )
        n_most = max(n_most, len(living))
    assert len({slot for slot, *_ in places.values()}) < len(places), "slots are used again"
    assert len(world.population.table) < 4 * n_most + 100

"""The kernels that serve the learners, against their plain twins."""

import numpy as np
import pytest
from tables import N_BANDS, N_LEARNERS, made_up_organisms, made_up_recent, scrambled, with_recent
from twins import chance
from twins import exchange as twin
from twins import memory as memory_twin
from twins.rows import plain

from alife import State
from alife.extensions.memory import Memory, Newborns, new_shared, row_type
from alife.jit import draws
from alife.learners.engine import descent, exchange
from alife.learners.turn import LESSON, SELF
from alife.organisms.ledger import BOOKS
from alife.terms import N_FEATURES, NOBODY

KEY = 2**62 + 12345
STATES = {
    "setting": State(),
    "wide": State(2, start=[2**40, -3], dtype="int64"),
    "weights": State((2, 3), start=1, spread=0.3, average=True),
    "mood": State(3, spread=2, inherit=False),
    "count": State(start=7, dtype="int32"),
    "exact": State(start=0.1, dtype="float64"),
}
FIRST_WORDS = {name: offset // 4 for name, (_, offset) in row_type(STATES).fields.items()}


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def table(rng):
    return made_up_organisms(rng)


def as_dicts(records):
    return [vars(each) for each in plain(records)]


def as_lists(row):
    return {name: np.asarray(value).tolist() for name, value in row.items()}


def first_refused(verdicts):
    return next((n for n, is_allowed in enumerate(verdicts) if not is_allowed), exchange.ALL_VALID)


def test_draws(rng):
    for seed in (0, 2**63 - 1, int(rng.integers(2**63))):
        step, purpose = int(rng.integers(10**9)), draws.named("plague")
        key, ids = draws.key_for(seed, step, purpose), rng.integers(10**12, size=5)
        assert key == chance.key_for(seed, step, purpose)
        assert draws.uniforms(key, ids, 4, first=9).tolist() == [
            [chance.uniform(chance.fold(key, each), n) for n in range(9, 13)] for each in ids
        ]


def test_shared_state():
    expected = memory_twin.start_row(STATES, FIRST_WORDS, KEY)
    assert as_dicts(new_shared(STATES, KEY)) == [as_lists(expected)]


@pytest.mark.parametrize("inherit", [True, False])
def test_memory_through_births_and_deaths(rng, table, inherit):
    memory, rows = Memory(STATES, inherit), []
    for n_born in (6, 9, 0, 12, 5):
        members = np.sort(rng.choice(len(table), len(rows), replace=False))
        pairs = rng.integers(-len(rows) // 2 - 1, len(rows), (n_born, 2)).clip(NOBODY)
        settings = rng.random((n_born, 1), np.float32)
        newborns = Newborns(rng.integers(10**6, size=n_born), pairs.astype(np.int32), settings)
        memory.turn_over(table, members, newborns, KEY)

        born = []
        for new_id, pair, (setting,) in zip(*newborns, strict=True):
            parents = [rows[n] for n in pair if n != NOBODY and inherit]
            key, own = chance.fold(KEY, new_id), {"setting": setting}
            born.append(memory_twin.newborn_row(STATES, FIRST_WORDS, key, parents, own))
        rows = memory_twin.surviving_rows(rows, plain(table[members])) + born
        assert as_dicts(memory.rows) == [as_lists(row) for row in rows]

        for name in STATES:  # so that what is inherited differs from what would be fresh
            for n, row in enumerate(rows):
                row[name] = (row[name] + n).astype(STATES[name].dtype)
                memory.rows[name][n] = row[name]


@pytest.mark.parametrize("first", [0, 25, 40])
def test_grouping(table, first):
    organisms = plain(table)
    slots, bounds = np.empty(len(table) - first, np.int64), np.full(N_LEARNERS + 2, 99)
    exchange.group_by_learner(table, first, slots, bounds)
    groups = twin.group_by_learner(organisms[first:], N_LEARNERS + 1)
    assert [group.tolist() for group in np.split(slots, bounds)] == [[], *groups, []]
    assert plain(table) == organisms


def test_listing_those_that_can_move(table):
    table["speed"] %= 3
    slots, bounds = np.empty(len(table), np.int64), np.empty(N_LEARNERS + 1, np.int64)
    exchange.group_by_learner(table, 0, slots, bounds)
    organisms, found = plain(table), np.empty((2, len(table)), np.int64)
    groups = twin.list_movers([[organisms[n] for n in at] for at in np.split(slots, bounds[1:-1])])
    exchange.list_movers(table, slots, *found, bounds)
    assert [group.tolist() for group in np.split(found.T, bounds)[1:-1]] == groups
    assert plain(table) == organisms
    assert 0 < bounds[-1] < len(table)


def test_selves(rng, table):
    organisms, slots, selves = plain(table), rng.permutation(len(table)), np.empty(len(table), SELF)
    exchange.gather_selves(table, slots, 50, KEY, selves)
    assert as_dicts(selves) == [twin.gather_self(organisms[n], organisms, 50, KEY) for n in slots]


@pytest.mark.parametrize("odd", [0, -1, 0.5, 5, 6, 7, np.nan, np.inf])
@pytest.mark.parametrize("column", [0, 1])
def test_moves(rng, table, column, odd):
    slots = rng.permutation(len(table))
    table["speed"][slots[20]] = 6
    moves = np.array([rng.integers(6, size=len(table)), rng.integers(table["speed"][slots] + 1)])
    organisms, moves = plain(table), moves.astype(float)
    moves[column, 20] = odd
    verdicts = map(twin.set_move, [organisms[n] for n in slots], *moves.tolist())
    assert exchange.set_moves(table, slots, *moves) == first_refused(verdicts)
    assert plain(table) == organisms


def test_outcomes(rng, table):
    recent = made_up_recent(rng)
    organisms, slots = with_recent(table, recent), rng.permutation(len(table))
    seen, lessons = rng.random((len(table), 6, N_FEATURES), np.float32), np.empty(40, LESSON)
    exchange.gather_outcomes(table, recent, slots, seen, KEY, lessons)
    assert as_dicts(lessons) == [
        twin.gather_outcome(organisms[n], views, KEY)
        for n, views in zip(slots, seen.tolist(), strict=True)
    ]
    assert with_recent(table, recent) == organisms


def test_payments(rng, table):
    books = scrambled(rng, BOOKS, N_BANDS)
    organisms, accounts, faults = plain(table), plain(books), set()
    for _ in range(100):
        slots = rng.choice(len(table), 3, replace=False)
        amounts = table["energy"][slots] * rng.choice([0, 0.1, 0.1, 0.5, 0.5, 1, -1, np.nan], 3)
        fault = exchange.pay(table, slots, amounts, books)
        assert fault == first_refused(
            twin.pay(organisms[n], amount, organisms, accounts)
            for n, amount in zip(slots, amounts, strict=True)
        )
        faults.add(fault)
    assert (plain(table), plain(books)) == (organisms, accounts)
    assert faults == {exchange.ALL_VALID, 0, 1, 2}


@pytest.mark.parametrize("n_moves", [3, twin.N_RECENT])
def test_descent(rng, table, n_moves):
    recent = made_up_recent(rng)
    organisms, slots = with_recent(table, recent), rng.permutation(len(table))[:25]
    children = [organisms[n] for n in slots]
    swapped = [each for each in children if twin.has_swapped(each, organisms)]
    assert 0 < len(swapped) < len(children)

    rows, n_swaps = np.empty((len(slots), 2), np.int32), np.zeros(N_LEARNERS, int)
    descent.find_parent_rows(table, slots, rows)
    assert rows.tolist() == [twin.parent_rows(each, organisms) for each in children]
    descent.count_swaps(table, slots, n_swaps)
    assert n_swaps.tolist() == [sum(c.learner == n for c in swapped) for n in range(N_LEARNERS)]

    lessons = np.zeros(len(slots) * twin.N_RECENT, LESSON)
    (blank,) = as_dicts(lessons[:1])
    n = descent.list_recent_moves(table, recent, slots, 100, n_moves, KEY, lessons)
    assert as_dicts(lessons[:n]) == [
        blank | move
        for child in swapped
        for move in twin.recent_moves(child, 100 + children.index(child), n_moves, KEY)
    ]

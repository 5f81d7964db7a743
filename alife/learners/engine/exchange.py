"""Kernels that carry facts between the organisms' table and the learners.

`slots` lists the organisms learner by learner and then by id, so each learner's share of any
array in that order is one slice.
"""

from alife.jit.compiled import inlined, kernel
from alife.jit.draws import fold
from alife.organisms.prefetching import expect_organism, expect_recent
from alife.organisms.state import N_RECENT
from alife.terms import ALIVE, N_DIRECTIONS, N_FEATURES, NOBODY, Array, Record

ALL_VALID = -1


@kernel
def group_by_learner(organisms: Array, first_slot: int, slots: Array, bounds: Array) -> None:
    """Order those from `first_slot` on: learner `i` gets `slots[bounds[i] : bounds[i + 1]]`."""
    bounds[:] = 0
    for organism in organisms[first_slot:]:
        organism.memory_row = organism.turn_row = bounds[organism.learner + 1]
        bounds[organism.learner + 1] += 1
    for learner in range(1, bounds.size):
        bounds[learner] += bounds[learner - 1]
    for organism in organisms[first_slot:]:
        slots[bounds[organism.learner] + organism.memory_row] = organism.slot


@kernel
def list_movers(organisms: Array, slots: Array, movers: Array, rows: Array, bounds: Array) -> None:
    """As `group_by_learner`, for those that can move. `rows` gets their rows in memory."""
    bounds[:] = 0
    n = 0
    for slot in slots:
        organism = organisms[slot]
        organism.direction = organism.distance = 0
        if organism.speed > 0:
            organism.turn_row = bounds[organism.learner + 1]
            bounds[organism.learner + 1] += 1
            movers[n], rows[n] = slot, organism.memory_row
            n += 1
    for learner in range(1, bounds.size):
        bounds[learner] += bounds[learner - 1]


@kernel
def gather_selves(organisms: Array, slots: Array, step: int, key: int, selves: Array) -> None:
    """Tell each organism about itself."""
    for index in range(slots.size):
        expect_organism(organisms, slots, index)
        organism, own = organisms[slots[index]], selves[index]
        own.id, own.key, own.lineage = organism.id, fold(key, organism.id), organism.lineage
        own.age, own.energy, own.n_cells = (
            step - 1 - organism.born,
            organism.energy,
            organism.n_cells,
        )
        own.level, own.speed, own.vision = organism.level, organism.speed, organism.vision
        own.neighbour = (
            NOBODY if organism.nearest == NOBODY else organisms[organism.nearest].turn_row
        )


@kernel
def set_moves(organisms: Array, slots: Array, directions: Array, distances: Array) -> int:
    """Hand the organisms their moves. Returns the first place with an impossible one, if any."""
    for index in range(slots.size):
        organism, direction, distance = organisms[slots[index]], directions[index], distances[index]
        if not (0 <= direction < N_DIRECTIONS and 0 <= distance <= organism.speed):
            return index
        if direction != int(direction) or distance != int(distance):
            return index
        organism.direction, organism.distance = direction, distance
    return ALL_VALID


@inlined
def _remember(organism: Record, recent: Array, lesson: Record) -> None:
    place = organism.n_recent % N_RECENT
    for feature in range(N_FEATURES):
        recent[organism.recent_row, place, feature] = lesson.observed[feature]
    recent[organism.recent_row, place, N_FEATURES] = lesson.reward
    organism.n_recent += 1


@kernel
def gather_outcomes(
    organisms: Array, recent: Array, slots: Array, observations: Array, key: int, lessons: Array
) -> None:
    """Write down each organism's move and what came of it."""
    for index in range(slots.size):
        expect_organism(organisms, slots, index)
        expect_recent(organisms, recent, slots, index)
        organism, lesson = organisms[slots[index]], lessons[index]
        lesson.row, lesson.key = organism.turn_row, fold(key, organism.id)
        lesson.lineage, lesson.died = organism.lineage, organism.cause != ALIVE
        lesson.direction, lesson.distance = organism.direction, organism.distance
        lesson.travelled, lesson.eaten = organism.travelled, organism.eaten
        lesson.reward, lesson.energy = organism.reward, organism.energy
        for feature in range(N_FEATURES):
            lesson.observed[feature] = observations[index, organism.direction, feature]
        _remember(organism, recent, lesson)


@kernel
def pay(organisms: Array, slots: Array, amounts: Array, books: Array) -> int:
    """Move energy from each organism to its nearest fellow. Returns the first that cannot."""
    for index in range(slots.size):
        payer, amount = organisms[slots[index]], amounts[index]
        if amount == 0:
            continue
        if not 0 < amount < payer.energy or payer.nearest == NOBODY:
            return index
        payee = organisms[payer.nearest]
        if payee.cause != ALIVE:
            return index
        payer.energy -= amount
        payee.energy += amount
        books[payer.account].paid += amount
        books[payee.account].received += amount
    return ALL_VALID

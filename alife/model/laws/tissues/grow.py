"""The automaton's verdict wears every body, and a genome chooses among the newborn cells."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import clearance
from alife.jit import draws
from alife.jit.compiled import i64, inlined, kernel, scratch, u64, vectorised
from alife.jit.draws import below, fold, uniform
from alife.model.laws.shared.growing import (
    MAX_BESIDE,
    age_wild_cells,
    list_newborns_beside,
    pay_for_cell,
)
from alife.model.laws.tissues.develop import CHANGED, NO_RULE_FITS, first_fit, surroundings
from alife.model.laws.tissues.state import Anatomy, rules_of
from alife.model.laws.tissues.strips import by_strips
from alife.organisms.body.cells import lose_cell
from alife.organisms.prefetching import TURNS_AHEAD, expect_ground, expect_organism
from alife.organisms.state import WILD, Constants, Field
from alife.rules.genome import ACTION, ANY_COUNT, COUNTS, GROW, JOIN
from alife.terms import ERODED, MAX_BODY, N_DIRECTIONS, PLAIN, SHELL, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@inlined
def _keep_or_lose(
    field: Field,
    anatomy: Anatomy,
    organism: Record,
    verdict: Array,
    cost: float,
    wear: float,
    key: int,
    book: Record,
) -> None:
    """From its newest cell back, it pays for the condemned as far as its energy goes."""
    condemned, n_left = scratch(MAX_BODY, np.int64), 0
    for index in range(organism.n_cells):
        condemned[u64(n_left)] = index  # and kept only if it is, with no branch to mispredict
        n_left += not verdict[u64(organism.cells[index])]
    for rank in range(n_left - 1, -1, -1):
        index = condemned[u64(rank)]
        is_soft = anatomy.work[anatomy.roles[u64(organism.cells[index])]].role != SHELL
        if is_soft & (uniform(key, index) < wear) | (organism.energy < cost):
            lose_cell(field, organism, index, ERODED)
            organism.n_developed = CHANGED
            book.cells_died += 1
        else:
            organism.energy -= cost
            book.keeping += cost
            book.cells_kept += 1


@inlined
def _wants(
    field: Field, anatomy: Anatomy, organism: Record, cell: int, join_neighbours: int
) -> bool:
    is_inland = clearance(field.grid, cell) > 0
    around = surroundings(field, anatomy.roles, cell, organism.slot, is_inland)
    rules = rules_of(anatomy, organism)
    index = first_fit(rules, JOIN, around)
    if index == NO_RULE_FITS:
        return around >> COUNTS & ANY_COUNT >= 1 << join_neighbours
    return rules[index] >> ACTION == GROW


@inlined
def _adopt_newborns(
    field: Field, anatomy: Anatomy, organism: Record, constants: Constants, key: int, book: Record
) -> None:
    beside = scratch(MAX_BESIDE, np.int32)
    turn = below(key, MAX_BODY, N_DIRECTIONS)
    for cell in beside[: list_newborns_beside(field, organism, turn, beside)]:
        if organism.n_cells >= organism.full_size or organism.energy < constants.new_cell:
            break
        if field.occupant[cell] == WILD and _wants(
            field, anatomy, organism, i64(cell), constants.join_neighbours
        ):
            pay_for_cell(field, organism, cell, constants.new_cell, book)
            anatomy.roles[cell], organism.n_developed = PLAIN, CHANGED


@kernel
@vectorised
def age_wild(occupant: Array, verdict: Array) -> None:
    age_wild_cells(occupant, verdict)


@kernel
def apply_verdict(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    verdict: Array,
    constants: Constants,
    wear: float,
    key: int,
    slots: Array,
    books: Array,
) -> None:
    """`verdict[cell]` is whether the rule wants that cell live."""
    for turn in range(slots.size):
        expect_organism(organisms, slots, turn)
        coming = organisms[slots[min(turn + TURNS_AHEAD, slots.size - 1)]]
        expect_ground(field.grid, verdict, coming)
        organism = organisms[slots[turn]]
        own_key, book = fold(key, organism.id), books[organism.account]
        _keep_or_lose(field, anatomy, organism, verdict, constants.keep_cell, wear, own_key, book)
        if organism.n_cells < organism.full_size and organism.energy >= constants.new_cell:
            _adopt_newborns(field, anatomy, organism, constants, own_key, book)


def run(world: "Simulation", step: "Step") -> None:
    """Older bodies grow first."""
    verdict, tissues = world.ground.verdict(step.number), world.tissues
    age_wild(world.field.occupant, verdict)
    bodies = (world.field, tissues.anatomy, world.population.organisms, verdict)
    given = (*bodies, world.constants, tissues.keys.wear, step.key(draws.GROWING))
    everybody = np.arange(world.population.n)
    by_strips(world, step, everybody, lambda slots, own: apply_verdict(*given, slots, own.books))

"""The automaton's verdict wears every body, and a genome chooses among the newborn cells."""

from typing import TYPE_CHECKING

import numpy as np

from alife.jit import draws
from alife.jit.compiled import i64, inlined, kernel, scratch, vectorised
from alife.jit.draws import below, fold, uniform
from alife.model.laws.shared.growing import (
    MAX_BESIDE,
    age_wild_cells,
    list_newborns_beside,
    pay_for_cell,
)
from alife.model.laws.tissues.develop import CHANGED, NO_RULE_FITS, first_fit, surroundings
from alife.model.laws.tissues.state import Anatomy, rules_of
from alife.organisms.body.cells import lose_cell
from alife.organisms.state import WILD, Constants, Field
from alife.rules.genome import ACTION, GROW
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
    for index in range(organism.n_cells - 1, -1, -1):
        cell = organism.cells[index]
        if verdict[cell]:
            continue
        is_worn = anatomy.work[anatomy.roles[cell]].role != SHELL and uniform(key, index) < wear
        if is_worn or organism.energy < cost:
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
    n_own, beside = surroundings(field, anatomy.roles, cell, organism.slot)
    rules = rules_of(anatomy, organism)
    index = first_fit(rules, PLAIN, n_own, beside, True)
    return n_own >= join_neighbours if index == NO_RULE_FITS else rules[index] >> ACTION & 7 == GROW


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
def apply_verdict(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    verdict: Array,
    constants: Constants,
    wear: float,
    books: Array,
    key: int,
) -> None:
    """`verdict[cell]` is whether the rule wants that cell live. Older bodies grow first."""
    age_wild_cells(field.occupant, verdict)
    for organism in organisms:
        own_key, book = fold(key, organism.id), books[organism.band]
        _keep_or_lose(field, anatomy, organism, verdict, constants.keep_cell, wear, own_key, book)
        if organism.n_cells < organism.full_size and organism.energy >= constants.new_cell:
            _adopt_newborns(field, anatomy, organism, constants, own_key, book)


def run(world: "Simulation", step: "Step") -> None:
    verdict, tissues = world.ground.verdict(step.number), world.tissues
    bodies = (world.field, tissues.anatomy, world.population.organisms)
    key = step.key(draws.GROWING)
    apply_verdict(*bodies, verdict, world.constants, tissues.keys.wear, world.ledger.books, key)

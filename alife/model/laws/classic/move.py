"""Bodies move in random order, a cell at a time, grazing and biting."""

from typing import TYPE_CHECKING

import numpy as np

from alife.jit import draws
from alife.jit.compiled import helper, i64, inlined, kernel, lowest_bit, scratch
from alife.model.laws.shared.moving import (
    aim,
    can_cross_seam,
    find_obstacles,
    pay_for_the_way,
    shift,
    shuffle_movers,
)
from alife.organisms.body.cells import (
    cells_of,
    is_prey,
    lose_cell,
    n_touching,
    occupant_of,
)
from alife.organisms.body.pieces import find
from alife.organisms.prefetching import TURNS_AHEAD, expect_ground, expect_organism
from alife.organisms.state import WILD, Constants, Field, Menu
from alife.organisms.terrain import effort_at
from alife.terms import EATEN, MAX_BODY, N_DIRECTIONS, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@inlined
def _count_blue(field: Field, menu: Menu, targets: Array) -> int:
    n = 0
    if menu.is_blue.size:
        for cell in targets:
            n += (field.occupant[cell] <= WILD) & menu.is_blue[cell]
    return n


@inlined
def _is_armoured(field: Field, cell: int, constants: Constants) -> bool:
    if constants.armour > N_DIRECTIONS:
        return False
    return n_touching(field, cell, field.occupant[cell]) >= constants.armour


@helper
def _bite(
    field: Field, organisms: Array, hunter: Record, cells: Array, constants: Constants, books: Array
) -> None:
    for cell in cells:
        if occupant_of(field, cell) < 0:
            continue
        victim = organisms[field.occupant[cell]]
        if is_prey(hunter, victim, constants.prey_gap) and not _is_armoured(
            field, i64(cell), constants
        ):
            share = victim.energy / victim.n_cells
            gain = constants.bite + constants.bite_share * share
            victim.energy -= share
            hunter.energy += gain
            books[victim.account].bitten += share
            books[hunter.account].bites += gain
            lose_cell(field, victim, lowest_bit(find(cells_of(victim), i64(cell))), EATEN)


@inlined
def _travel(
    field: Field, organisms: Array, organism: Record, menu: Menu, constants: Constants, books: Array
) -> None:
    targets = scratch(MAX_BODY, np.int32)[: organism.n_cells]
    crossings, obstacles = scratch(MAX_BODY, np.bool_), scratch(MAX_BODY, np.int32)
    n_blue, effort = 0, 0.0
    while organism.travelled < organism.distance:
        aim(field, organism, targets, crossings)
        n_obstacles = find_obstacles(field, organism.slot, targets, obstacles)
        if n_obstacles > 0:
            _bite(field, organisms, organism, obstacles[:n_obstacles], constants, books)
            break
        if not can_cross_seam(field.grid, organism, targets, crossings):
            break
        n_blue += _count_blue(field, menu, targets)
        shift(field, organism, targets)
        organism.travelled += 1
        effort += effort_at(field, organism.cells[0])
    red, blue = (organism.eaten - n_blue) * menu.red, n_blue * menu.blue
    food, poison = max(red, 0.0) + max(blue, 0.0), max(-red, 0.0) + max(-blue, 0.0)
    pay_for_the_way(organism, food, poison, effort, constants.move, books[organism.account])


@kernel
def move(
    field: Field,
    organisms: Array,
    menu: Menu,
    constants: Constants,
    books: Array,
    key: int,
    order: Array,
) -> None:
    """Carry out each organism's `direction` and `distance`. `order` is room for the shuffle."""
    n_movers = shuffle_movers(organisms, key, order)
    for turn, slot in enumerate(order[:n_movers]):
        expect_organism(organisms, order[:n_movers], turn)
        soon = organisms[order[min(turn + TURNS_AHEAD, n_movers - 1)]]
        expect_ground(field.grid, field.occupant, soon)
        if organisms[slot].n_cells > 0:
            _travel(field, organisms, organisms[slot], menu, constants, books)


def run(world: "Simulation", step: "Step") -> None:
    organisms, key = world.population.organisms, step.key(draws.MOVE_ORDER)
    order = np.empty(len(organisms), np.int32)
    move(world.field, organisms, world.menu(), world.constants, world.ledger.books, key, order)

"""Bodies move in random order, a cell at a time, grazing and biting."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.geometry import Grid, cross_to, offset
from alife.jit import draws
from alife.jit.compiled import helper, i64, inlined, kernel, lowest_bit, scratch, u32, u64
from alife.jit.draws import below
from alife.organisms.body.cells import (
    cells_of,
    heading_of,
    is_prey,
    lose_cell,
    n_touching,
    occupant_of,
    touches_pole,
)
from alife.organisms.body.pieces import find, measure_pieces
from alife.organisms.prefetching import TURNS_AHEAD, expect_ground, expect_organism
from alife.organisms.state import EMPTY, ROCK, WILD, Constants, Field, Menu
from alife.terms import ALIVE, EATEN, MAX_BODY, N_DIRECTIONS, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@inlined
def _aim(field: Field, organism: Record, targets: Array, crossings: Array) -> None:
    """Find where each cell would go next."""
    inland, stride = organism.travelled < organism.clearance, offset(field.grid, organism.direction)
    for index in range(targets.size):
        if inland:
            targets[index] = organism.cells[index] + stride
        else:
            heading = heading_of(organism, index, organism.direction)
            targets[index], crossings[index] = cross_to(field.grid, organism.cells[index], heading)


@inlined
def _find_obstacles(field: Field, slot: int, targets: Array, obstacles: Array) -> int:
    """List the targets that hold a rock or another body. Returns how many."""
    n = u64(0)
    for cell in targets:
        occupant = occupant_of(field, cell)
        obstacles[n] = cell  # written either way, since a branch here could not be predicted
        n += u64((occupant >= ROCK) & (occupant != slot))
    return i64(n)


@inlined
def _on_seam(grid: Grid, organism: Record) -> bool:
    """Whether its next step may be anything but a plain shift."""
    if organism.travelled < organism.clearance:
        return False
    on_seam = touches_pole(grid, organism)
    for index in range(organism.n_cells):
        on_seam |= organism.mirrored[index] != organism.mirrored[0]
    return on_seam


@helper
def _would_deform(grid: Grid, cells: Array, targets: Array) -> bool:
    """Whether two cells would land on one, or the body would tear: a risk of an even width."""
    for index in range(targets.size):
        if find(targets[:index], i64(targets[index])):
            return True
    n_pieces = measure_pieces(grid, targets)[0]
    return n_pieces > 1 and n_pieces > measure_pieces(grid, cells)[0]


@inlined
def _count_blue(field: Field, menu: Menu, targets: Array) -> int:
    n = 0
    if menu.is_blue.size:
        for cell in targets:
            n += (field.occupant[cell] <= WILD) & menu.is_blue[cell]
    return n


@inlined
def _shift(field: Field, organism: Record, targets: Array) -> None:
    eaten, slot = 0, organism.slot
    for index in range(targets.size):
        eaten += field.occupant[u32(targets[index])] <= WILD
        field.occupant[u32(organism.cells[index])] = EMPTY
    for index in range(targets.size):
        field.occupant[u32(targets[index])] = slot
        organism.cells[index] = targets[index]
    organism.eaten += eaten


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
            books[victim.band].bitten += share
            books[hunter.band].bites += gain
            lose_cell(field, victim, lowest_bit(find(cells_of(victim), i64(cell))), EATEN)


@inlined
def _pay_for_the_way(
    organism: Record, n_blue: int, menu: Menu, constants: Constants, book: Record
) -> None:
    """Food first, and then poison and the cost of moving as far as its energy goes."""
    red, blue = (organism.eaten - n_blue) * menu.red, n_blue * menu.blue
    meal = max(red, 0.0) + max(blue, 0.0)
    poison = min(max(-red, 0.0) + max(-blue, 0.0), organism.energy + meal)
    energy = organism.energy + meal - poison
    cost = min(organism.travelled * organism.n_cells * constants.move, energy)
    organism.energy = energy - cost
    book.grazed += meal
    book.charged += poison
    book.moving += cost


@inlined
def _travel(
    field: Field, organisms: Array, organism: Record, menu: Menu, constants: Constants, books: Array
) -> None:
    targets = scratch(MAX_BODY, np.int32)[: organism.n_cells]
    crossings, obstacles = scratch(MAX_BODY, np.bool_), scratch(MAX_BODY, np.int32)
    n_blue = 0
    while organism.travelled < organism.distance:
        _aim(field, organism, targets, crossings)
        n_obstacles = _find_obstacles(field, organism.slot, targets, obstacles)
        if n_obstacles > 0:
            _bite(field, organisms, organism, obstacles[:n_obstacles], constants, books)
            break
        if _on_seam(field.grid, organism):
            if _would_deform(field.grid, cells_of(organism), targets):
                break
            for index in range(targets.size):
                organism.mirrored[index] ^= crossings[index]
        n_blue += _count_blue(field, menu, targets)
        _shift(field, organism, targets)
        organism.travelled += 1
    _pay_for_the_way(organism, n_blue, menu, constants, books[organism.band])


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
    n_movers = 0
    for organism in organisms:
        organism.energy_before = organism.energy
        organism.travelled = organism.eaten = 0
        organism.wound, organism.in_pieces = ALIVE, False
        if organism.distance > 0:
            place = below(key, organism.id, n_movers + 1)
            order[n_movers] = order[place]
            order[place] = organism.slot
            n_movers += 1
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

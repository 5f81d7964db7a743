"""What moving is under any laws: who goes first, where each cell lands, and what it costs."""

from alife.automaton.geometry import Grid, cross_to, offset
from alife.jit.compiled import helper, i64, inlined, u32, u64
from alife.jit.draws import below
from alife.organisms.body.cells import (
    cells_of,
    heading_of,
    occupant_of,
    touches_pole,
)
from alife.organisms.body.pieces import find, measure_pieces
from alife.organisms.state import EMPTY, ROCK, WILD, Field
from alife.terms import ALIVE, Array, Record


@inlined
def aim(field: Field, organism: Record, targets: Array, crossings: Array) -> None:
    """Find where each cell would go next."""
    inland, stride = organism.travelled < organism.clearance, offset(field.grid, organism.direction)
    for index in range(targets.size):
        if inland:
            targets[index] = organism.cells[index] + stride
        else:
            heading = heading_of(organism, index, organism.direction)
            targets[index], crossings[index] = cross_to(field.grid, organism.cells[index], heading)


@inlined
def find_obstacles(field: Field, slot: int, targets: Array, obstacles: Array) -> int:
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
def shift(field: Field, organism: Record, targets: Array) -> None:
    eaten, slot = 0, organism.slot
    for index in range(targets.size):
        eaten += field.occupant[u32(targets[index])] <= WILD
        field.occupant[u32(organism.cells[index])] = EMPTY
    for index in range(targets.size):
        field.occupant[u32(targets[index])] = slot
        organism.cells[index] = targets[index]
    organism.eaten += eaten


@inlined
def pay_for_the_way(
    organism: Record, food: float, poison: float, effort: float, cost: float, book: Record
) -> None:
    """Food first, and then poison and the cost of moving as far as its energy goes.

    `effort` is the cells that it has travelled, each weighed by its ground.
    """
    poison = min(poison, organism.energy + food)
    energy = organism.energy + food - poison
    paid = min(effort * organism.n_cells * cost, energy)
    organism.energy = energy - paid
    book.grazed += food
    book.charged += poison
    book.moving += paid


@inlined
def can_cross_seam(grid: Grid, organism: Record, targets: Array, crossings: Array) -> bool:
    """True away from any. If it can, its cells that are about to cross a pole are noted as such."""
    if _on_seam(grid, organism):
        if _would_deform(grid, cells_of(organism), targets):
            return False
        for index in range(targets.size):
            organism.mirrored[index] ^= crossings[index]
    return True


@inlined
def shuffle_movers(organisms: Array, key: int, order: Array) -> int:
    """Begin the step for all, and list the movers in random order. Returns how many."""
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
    return n_movers

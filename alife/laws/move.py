"""Carry out the phase `move`, in which bodies move in random order, grazing and biting.

A body goes one cell at a time, and each such advance is a *pace*.
"""

import numpy as np

from alife.automaton.geometry import COLUMN_STEP, ROW_STEP, Grid, clearance, cross_to, offset
from alife.jit.compiled import helper, i64, inlined, kernel, lowest_bit, scratch, u32, u64
from alife.jit.draws import below, fold, key_now, named, uniform
from alife.jit.structs import record_type
from alife.laws.biting import bite_chance
from alife.laws.meals import note_bite
from alife.laws.state import BLUE, RED, WorldState, slots_in, strip_in_turn
from alife.mechanisms.bite_log import log_bite, open_list
from alife.organisms.body.cells import (
    bound,
    cells_of,
    heading_of,
    lose_cell,
    n_touching,
    occupant_of,
    room_to_edge,
)
from alife.organisms.body.pieces import NONE, find, measure_pieces, whole
from alife.organisms.field import EMPTY, ROCK, WILD, CellField, effort_at, is_blue
from alife.organisms.records import prefetch_ahead
from alife.terms import (
    ALIVE,
    BY_BITING,
    BY_GRAZING,
    EATEN,
    MAX_BODY,
    N_DIRECTIONS,
    NOBODY,
    Array,
    Record,
)

MOVE_ORDER, BITING = named("move order"), named("biting")

# What a move has come to so far. `effort` is its paces, each weighed by its region.
TRIP = record_type(
    ("grazed", "f8", 2),  # red and blue cells, each weighed by the cell that ate it
    ("effort", "f8"),
    *((name, "i8") for name in ("direction", "travelled", "eaten")),
)


@kernel
def shuffle_movers(world: WorldState, strip: int) -> None:
    """Put in random order the organisms that have chosen to move, in one strip of the field.

    Their slots are written in `world.movers`. This also saves the energy of everyone in the strip,
    from which this step's reward is counted.
    """
    slots, key, n = slots_in(world, strip), key_now(world.clock, MOVE_ORDER), 0
    movers = world.movers[world.strip_ends[strip] :]
    for slot in slots:
        organism, place = world.population.table[u32(slot)], world.looks[u32(slot)].place
        organism.energy_before, organism.wound, organism.in_pieces = organism.energy, ALIVE, False
        if place != NOBODY and world.turns.moves[u32(place)].distance > 0:
            turn = u64(below(key, organism.id, n + 1))
            movers[u64(n)] = movers[turn]
            movers[turn] = slot
            n += 1
    world.n_movers[strip] = n
    open_list(world.bites, strip, world.clock.step + 1)


@inlined
def _graze(world: WorldState, mouth: int, cell: int, trip: Record) -> None:
    """Let a moving body's cell `mouth` graze the field's cell `cell`, if a wild cell is there.

    The food is added to `trip`, the record of the move so far.
    """
    field = world.field
    is_wild = field.occupant[u64(cell)] <= WILD
    trip.grazed[u64(is_blue(field, cell))] += (
        world.laws.work[field.cell_types[u64(mouth)]].grazing * is_wild
    )
    trip.eaten += is_wild


@inlined
def _shift(world: WorldState, organism: Record, targets: Array) -> None:
    """Move a body on the field, taking its cell `i`, with its role, to the cell `targets[i]`."""
    field, cells, roles = world.field, cells_of(organism), scratch(MAX_BODY, np.uint8)
    for index in range(cells.size if world.laws.has_tissues else 0):
        roles[index] = field.cell_types[u32(cells[index])]
    for index in range(cells.size if world.laws.has_tissues else 0):
        field.cell_types[u32(targets[index])] = roles[index]
    for cell in cells:
        field.occupant[u32(cell)] = EMPTY
    for index in range(cells.size):
        cells[index] = targets[index]
        field.occupant[u32(targets[index])] = organism.slot
    organism.has_moved = True


@inlined
def _list_front(field: CellField, organism: Record, stride: int, front: Array) -> int:
    """List in `front` the leading cells of a moving body, and return how many there are.

    A cell leads if the one ahead, whose number is `stride` more, is not the body's own.
    """
    n = 0
    for cell in cells_of(organism):
        front[u64(n)] = cell  # written either way, since a branch could not be predicted
        n += field.occupant[u64(cell + stride)] != organism.slot
    return n


@inlined
def _is_blocked(field: CellField, slot: int, front: Array, shift: int) -> bool:
    """Say whether a rock or another body is in the way of a moving body's leading cells.

    `front` lists those cells, and the move would add `shift` to each one's number.
    """
    is_blocked = False
    for cell in front:
        occupant = field.occupant[u64(cell + shift)]
        is_blocked |= (occupant >= ROCK) & (occupant != slot)
    return is_blocked


@inlined
def _glide(world: WorldState, organism: Record, n_wanted: int, trip: Record) -> int:
    """Move a body up to `n_wanted` cells, and return how far it went. It must not pass an edge.

    At each cell of the way only its leading cells graze and are checked for obstacles. The whole
    body is moved once, at the end.
    """
    field, cells, n = world.field, scratch(MAX_BODY, np.int32), 0
    stride = offset(field.grid, trip.direction)
    front = cells[: _list_front(field, organism, stride, cells)]
    while n < n_wanted and not _is_blocked(field, organism.slot, front, (n + 1) * stride):
        n += 1
        for cell in front:
            _graze(world, i64(cell), cell + n * stride, trip)
            field.occupant[u64(cell + n * stride)] = EMPTY
        trip.effort += effort_at(field, organism.cells[0] + n * stride)
    if n:
        for index in range(organism.n_cells):
            cells[index] = organism.cells[index] + n * stride
        _shift(world, organism, cells)
        south, east = n * ROW_STEP[trip.direction], n * COLUMN_STEP[trip.direction]
        organism.top, organism.bottom = organism.top + south, organism.bottom + south
        organism.left, organism.right = organism.left + east, organism.right + east
    return n


@helper
def _aim(field: CellField, organism: Record, direction: int, targets: Array) -> np.uint64:
    """Write in `targets` where each of a body's cells would be if the body moved by one cell.

    Return a mask of the cells that would cross a pole.
    """
    grid, crossing = field.grid, NONE
    is_straight = room_to_edge(grid, organism, direction) > 0
    for index in range(organism.n_cells):
        cell, heading = i64(organism.cells[u64(index)]), heading_of(organism, index, direction)
        if is_straight or clearance(grid, cell) > 0:
            targets[u64(index)] = cell + offset(grid, heading)
        else:
            targets[u64(index)], crosses = cross_to(grid, cell, heading)
            crossing |= u64(crosses) << u64(index)
    return crossing


@helper
def _would_deform(grid: Grid, cells: Array, targets: Array) -> bool:
    """Say whether moving a body's cells to `targets` would put two on one cell, or tear the body.

    That can happen at a pole, if the field's width is even.
    """
    for index in range(targets.size):
        if find(targets[:index], i64(targets[index])):
            return True
    n_pieces = measure_pieces(grid, targets)[0]
    return n_pieces > 1 and n_pieces > measure_pieces(grid, cells)[0]


@helper
def _pass_edge(world: WorldState, organism: Record, trip: Record) -> int:
    """Move a body by one cell, perhaps over the field's edge. Return 1, or 0 if it is blocked."""
    field, targets = world.field, scratch(MAX_BODY, np.int32)[: organism.n_cells]
    crossing = _aim(field, organism, trip.direction, targets)
    for cell in targets:
        if occupant_of(field, cell) >= ROCK and occupant_of(field, cell) != organism.slot:
            return 0
    is_on_seam = crossing != NONE or NONE < organism.mirrored < whole(targets.size)
    if is_on_seam and _would_deform(field.grid, cells_of(organism), targets):
        return 0
    for index in range(targets.size):
        _graze(world, i64(organism.cells[index]), i64(targets[index]), trip)
    _shift(world, organism, targets)
    bound(field.grid, organism)
    organism.mirrored ^= crossing
    trip.effort += effort_at(field, organism.cells[0])
    return 1


@inlined
def _take_cell(
    world: WorldState, strip: int, hunter: Record, tooth: int, victim: Record, cell: int
) -> None:
    """Remove a bitten cell from its victim, and give the hunter the energy for it."""
    share, books = victim.energy / victim.n_cells, world.ledger.strip_books[strip]
    gain = world.laws.work[tooth].bite + world.laws.bite_share * share
    victim.energy -= share
    hunter.energy += gain
    hunter.diet[BY_BITING] += gain
    books[victim.account].bitten += share
    books[hunter.account].bites += gain
    note_bite(world.meals, strip, hunter, victim, gain)
    log_bite(world.bites, strip, hunter, tooth, victim, i64(world.field.cell_types[cell]))
    lose_cell(world.field, victim, lowest_bit(find(cells_of(victim), cell)), EATEN)


@helper
def _bite(world: WorldState, strip: int, hunter: Record, direction: int, key: int) -> bool:
    """Let each of a hunter's cells try to bite the cell ahead of it, if that is another body's.

    Return whether a cell that bites in full, as a mouth does, bit one off.
    """
    field, laws, targets, has_chewed = world.field, world.laws, scratch(MAX_BODY, np.int32), False
    _aim(field, hunter, direction, targets)
    touching = NONE
    for index in range(hunter.n_cells):
        slot = occupant_of(field, targets[u64(index)])
        touching |= u64((slot >= 0) & (slot != hunter.slot)) << u64(index)
    while touching:
        index = lowest_bit(touching)
        touching &= touching - u64(1)
        cell = i64(targets[index])
        slot = i64(field.occupant[cell])
        if slot < 0:  # two of its cells may face one, on the seam of an even width
            continue
        victim, tooth = world.population.table[slot], i64(field.cell_types[hunter.cells[index]])
        chance = bite_chance(laws, hunter, tooth, victim, field.cell_types[cell])
        is_bitten = chance > 0 and uniform(key, index) < chance
        if is_bitten and (
            laws.armour > N_DIRECTIONS or n_touching(field, cell, slot) < laws.armour
        ):
            _take_cell(world, strip, hunter, tooth, victim, cell)
            has_chewed |= laws.work[tooth].bites
    return has_chewed


@inlined
def _travel(
    world: WorldState, strip: int, organism: Record, n_left: int, trip: Record, key: int
) -> None:
    """Move a body by `n_left` cells or until it is blocked, in which case it tries to bite.

    Being blocked ends the move, unless a full bite such as a mouth's succeeds. That only uses up
    one cell of the distance.
    """
    while n_left > 0:
        n_wanted = min(n_left, room_to_edge(world.field.grid, organism, trip.direction))
        if n_wanted:
            n = _glide(world, organism, n_wanted, trip)
        else:
            n = _pass_edge(world, organism, trip)
        trip.travelled += n
        n_left -= n
        if n < max(n_wanted, 1):
            has_chewed = _bite(world, strip, organism, trip.direction, fold(key, n_left))
            n_left = n_left - 1 if has_chewed else 0


@inlined
def _pay_for_trip(world: WorldState, organism: Record, trip: Record, book: Record) -> None:
    """Give an organism the energy that it grazed, then charge it for poison and for moving.

    It pays only as far as its energy goes.
    """
    red = trip.grazed[RED] * world.food_values[RED]
    blue = trip.grazed[BLUE] * world.food_values[BLUE]
    food = max(red, 0.0) + max(blue, 0.0)
    poison = min(max(-red, 0.0) + max(-blue, 0.0), organism.energy + food)
    energy = organism.energy + food - poison
    paid = min(trip.effort * organism.n_cells * world.laws.move, energy)
    organism.energy = energy - paid
    organism.diet[BY_GRAZING] += food
    book.grazed += food
    book.charged += poison
    book.moving += paid


@kernel
def move(world: WorldState, turn: int) -> None:
    """Move the organisms in one strip of the field's rows as they chose, grazing and biting.

    `turn` is the strip's place in this step's order of strips.
    """
    strip, key, trip = strip_in_turn(world, turn), key_now(world.clock, BITING), scratch(1, TRIP)[0]
    movers = world.movers[world.strip_ends[strip] :][: world.n_movers[strip]]
    table, books = world.population.table, world.ledger.strip_books[strip]
    for index in range(movers.size):
        prefetch_ahead(table, movers, index)
        organism = table[u32(movers[index])]
        chosen = world.turns.moves[u32(world.looks[u32(movers[index])].place)]
        if organism.n_cells > 0:
            trip.grazed[RED] = trip.grazed[BLUE] = trip.effort = 0.0
            trip.direction, trip.travelled, trip.eaten = chosen.direction, 0, 0
            _travel(world, strip, organism, i64(chosen.distance), trip, fold(key, organism.id))
            _pay_for_trip(world, organism, trip, books[u32(organism.account)])
            chosen.travelled, chosen.eaten = trip.travelled, trip.eaten

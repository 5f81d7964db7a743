"""Carry out the phase `grow`: wild cells follow the automaton, and bodies lose and adopt cells.

A body's cell is condemned if the automaton's rule would have it die.
"""

import numpy as np

from alife.automaton.board import get_bits, row_start, stride_of
from alife.automaton.geometry import clearance, locate, neighbour, offset
from alife.jit.compiled import (
    bits_at_most,
    count_bits,
    i64,
    inlined,
    kernel,
    lowest_bit,
    scratch,
    spread_bits,
    u32,
    u64,
    vectorised,
)
from alife.jit.draws import below, fold, key_now, named, uniform
from alife.laws.state import WorldState, share_of, slots_in, strip_in_turn
from alife.organisms.body.cells import (
    CHANGED,
    add_cell,
    cells_of,
    is_inland,
    lose_cell,
    n_touching,
    occupant_of,
)
from alife.organisms.body.pieces import NONE, only
from alife.organisms.field import EMPTY, ROCK, WILD, CellField
from alife.organisms.genome.breeding import rules_of
from alife.organisms.genome.development import NO_RULE_FITS, first_fit, surroundings
from alife.organisms.genome.notation import ANY_COUNT
from alife.organisms.records import prefetch_ahead
from alife.terms import ERODED, MAX_BODY, N_DIRECTIONS, NO_RULE, S0, UNDEVELOPED, Array, Record

GROWING = named("growing")
VERDICTS_AT_ONCE = 4096
ROOM_FOR_VERDICTS = VERDICTS_AT_ONCE + 64
MAX_BESIDE = MAX_BODY * N_DIRECTIONS


@kernel
def write_board(world: WorldState, part: int) -> None:
    """Pack the field's live cells, both wild ones and bodies', into bits for the automaton."""
    grid, occupant = world.field.grid, world.field.occupant
    board = world.automaton.boards[world.automaton.current]
    for row in share_of(world, grid.height, part):
        for word in range(stride_of(grid)):
            first = row * grid.width + 64 * word - 1  # a row begins with a ghost
            live = bits_at_most(occupant, first, WILD) | ~bits_at_most(occupant, first, ROCK)
            board[u64(row_start(grid, row) + word)] = live


@inlined
def _age(cells: Array, lives: Array) -> None:
    """Apply the automaton's verdicts to a stretch of the field, leaving bodies and rocks alone.

    `lives` is 1 for each of `cells` that is to be alive, and that cell is born wild or grows a step
    older. Any other becomes empty.
    """
    for index in range(cells.size):
        before = cells[index]
        after = EMPTY + lives[index] * (before - 1 - EMPTY)  # EMPTY - 1 is a newborn wild cell
        cells[index] = before + (before <= EMPTY) * (after - before)


@kernel
@vectorised
def age_wild_cells(world: WorldState, part: int) -> None:
    """Let each cell outside bodies and rocks live or die, as the automaton has decided.

    The automaton's bits are unpacked for many rows at a time, since only a long loop is quick.
    """
    grid, lives, n = world.field.grid, scratch(ROOM_FOR_VERDICTS, np.uint8), 0
    board = world.automaton.boards[world.automaton.current]
    rows = share_of(world, grid.height, part)
    first = rows.start * grid.width
    for row in rows:
        for column in range(0, grid.width, 64):
            spread_bits(lives, n, get_bits(board, row_start(grid, row), column + 1, 64))
            n += min(64, grid.width - column)
            if n >= VERDICTS_AT_ONCE or first + n == rows.stop * grid.width:
                _age(world.field.occupant[first : first + n], lives)
                first, n = first + n, 0


@inlined
def _condemned(world: WorldState, organism: Record) -> np.uint64:
    """Return a mask of the cells of a body that the automaton's rule would kill in this step."""
    grid, condemned = world.field.grid, NONE
    board = world.automaton.boards[world.automaton.current]
    first, skipped = 64 * row_start(grid, 0) + 1, 64 * stride_of(grid) - grid.width
    for index in range(organism.n_cells):
        cell = i64(organism.cells[u64(index)])
        bit = u64(first + cell + locate(grid, cell)[0] * skipped)
        condemned |= (~board[bit >> u64(6)] >> (bit & u64(63)) & u64(1)) << u64(index)
    return condemned


@inlined
def _worn_out(world: WorldState, organism: Record, left: np.uint64, key: int) -> np.uint64:
    """Draw which of a body's cells die of wear in this step, and return a mask of them.

    `left` is a mask of the cells at risk, which are those that the automaton's rule would kill. A
    hard cell, such as a shell, never wears out. Each draw skips to the next cell that does, if
    there is one.
    """
    wear, worn = world.laws.wear, NONE
    while True:
        luck, n = uniform(key, lowest_bit(left)), 1
        if luck >= wear[u64(count_bits(left))]:
            return worn
        while luck >= wear[n]:
            left, n = left & left - u64(1), n + 1
        is_hard = world.laws.work[world.field.cell_types[organism.cells[lowest_bit(left)]]].hard
        worn |= NONE if is_hard else only(lowest_bit(left))
        left &= left - u64(1)


@inlined
def _unwanted(field: CellField, organism: Record) -> np.uint64:
    """Return a mask of the cells that an organism would not pay to keep alive.

    Its inherited `body_rule` decides, by how many of the body's own cells each one touches.
    """
    unwanted = NONE
    for index in range(organism.n_cells if organism.body_rule != NO_RULE else 0):
        n_own = n_touching(field, i64(organism.cells[index]), organism.slot)
        unwanted |= u64(~organism.body_rule >> S0 + n_own & 1) << u64(index)
    return unwanted


@inlined
def _keep_or_lose_cells(world: WorldState, organism: Record, key: int, book: Record) -> None:
    """Charge a body for keeping alive those of its cells that the automaton's rule would kill.

    It loses those that wear out or that its inherited `body_rule` rejects. It pays for the others,
    oldest first, as far as its energy goes, and loses any that it cannot pay for.
    """
    condemned, cost = _condemned(world, organism), world.laws.keep_cell
    doomed = condemned & _unwanted(world.field, organism)
    doomed |= _worn_out(world, organism, condemned, key)
    n_kept = n_wanted = i64(count_bits(condemned & ~doomed))
    while n_kept * cost > organism.energy:
        n_kept -= 1
    organism.energy -= n_kept * cost
    book.keeping += n_kept * cost
    book.cells_kept += n_kept
    index, n_unpaid = i64(organism.n_cells), n_wanted - n_kept
    while n_unpaid or doomed:
        index -= 1
        is_unpaid = n_unpaid > 0 and bool(condemned & ~doomed & only(index))
        if is_unpaid or doomed & only(index):
            lose_cell(world.field, organism, index, ERODED)
            book.cells_died += 1
            n_unpaid -= is_unpaid
            doomed &= ~only(index)


@inlined
def _list_newborns_beside(field: CellField, organism: Record, beside: Array) -> int:
    """List in `beside` the newborn wild cells that touch a body, and return the list's length.

    Each is listed once for every cell of the body that it touches.
    """
    n, is_simple = 0, is_inland(field.grid, organism)
    for own in cells_of(organism):
        if is_simple or clearance(field.grid, i64(own)) > 0:
            for heading in range(N_DIRECTIONS):
                beside[u64(n)] = cell = own + offset(field.grid, heading)
                n += field.occupant[u64(cell)] == WILD
        else:
            for heading in range(N_DIRECTIONS):
                beside[u64(n)] = cell = neighbour(field.grid, i64(own), heading)
                n += occupant_of(field, cell) == WILD
    return n


@inlined
def _wants(world: WorldState, organism: Record, cell: int) -> bool:
    """Say whether a body would adopt a newborn wild cell beside it.

    The first rule of its genome that matches the cell decides, or failing that its inherited
    `body_rule`. With neither, the cell must touch at least as many of the body's cells as the
    scenario's `join_neighbours`.
    """
    field, genomes = world.field, world.heredity.genomes
    around = surroundings(field, genomes, cell, organism.slot, clearance(field.grid, cell) > 0)
    rules, layout = rules_of(genomes, organism), genomes.layout
    index = first_fit(rules, 1 << layout.n_roles | around)
    if index != NO_RULE_FITS:
        return rules[index] >> layout.action > layout.n_roles  # the last action of all is to grow
    counts = around >> layout.counts & ANY_COUNT
    if organism.body_rule != NO_RULE:
        return organism.body_rule & counts != 0
    return counts >= 1 << world.laws.join_neighbours


@inlined
def _can_grow(organism: Record, cost: float) -> bool:
    return (organism.n_cells < organism.full_size) & (organism.energy >= cost)


@inlined
def _adopt_newborns(world: WorldState, organism: Record, key: int, book: Record) -> None:
    """Add to a body the newborn wild cells beside it that it wants, and charge it for each.

    It stops at its full size, or when it cannot afford another cell.
    """
    field, cost, beside = world.field, world.laws.new_cell, scratch(MAX_BESIDE, np.int32)
    n = _list_newborns_beside(field, organism, beside)
    first = below(key, MAX_BODY + 1, n)  # or all bodies would grow the same way
    for index in range(first, first + n):
        cell = beside[u64(index - n * (index >= n))]
        if field.occupant[u32(cell)] == WILD and _wants(world, organism, i64(cell)):
            organism.energy -= cost
            book.growing += cost
            book.cells_born += 1
            add_cell(field, organism, cell)
            organism.n_developed = CHANGED
            if world.laws.has_tissues:
                field.cell_types[u32(cell)] = UNDEVELOPED
            if not _can_grow(organism, cost):
                return


@kernel
def grow(world: WorldState, turn: int) -> None:
    """Let the bodies in one strip of the field keep, lose and adopt cells, the oldest first.

    `turn` is the strip's place in this step's order of strips.
    """
    strip, key = strip_in_turn(world, turn), key_now(world.clock, GROWING)
    slots, table = slots_in(world, strip), world.population.table
    books = world.ledger.strip_books[strip]
    for index in range(slots.size):
        prefetch_ahead(table, slots, index)
        organism = table[u32(slots[index])]
        own_key, book = fold(key, organism.id), books[u32(organism.account)]
        _keep_or_lose_cells(world, organism, own_key, book)
        if _can_grow(organism, world.laws.new_cell):
            _adopt_newborns(world, organism, own_key, book)

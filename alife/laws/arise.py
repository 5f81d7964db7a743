"""Carry out the phase `arise`, in which small, lasting clusters of wild cells become organisms."""

import numpy as np

from alife.automaton.geometry import neighbour
from alife.jit.compiled import bits_at_most, helper, inlined, kernel, lowest_bit, scratch, u64
from alife.laws.state import WorldState, share_of
from alife.organisms.birth_and_death import animate, conceive, must_wait, take_cursor
from alife.organisms.body.cells import occupant_of
from alife.organisms.body.pieces import find, whole
from alife.organisms.field import WILD, CellField
from alife.terms import AROSE, MAX_BODY, N_DIRECTIONS, NOBODY, Array


@helper
def _gather(field: CellField, first: int, settled: int, cluster: Array) -> int:
    """List in `cluster` the settled wild cells that connect with `first`, and return how many.

    A wild cell is settled if it has lived long enough, so that its `occupant` is at most `settled`.
    Return 0 if the cells overflow `cluster`, or if one has a lower number than `first`, since each
    cluster is tried only from its lowest cell.
    """
    cluster[0] = first
    n_done, n_found = 0, 1
    while n_done < n_found:
        for heading in range(N_DIRECTIONS):
            cell = neighbour(field.grid, cluster[n_done], heading)
            if occupant_of(field, cell) <= settled and not find(cluster[:n_found], cell):
                if cell < first or n_found == cluster.size:
                    return 0
                cluster[n_found] = cell
                n_found += 1
        n_done += 1
    return n_found


@inlined
def _possible_firsts(field: CellField, row: int, column: int, settled: int) -> np.uint64:
    """Return a bit for each of 64 cells from `column` on, set if a cluster may begin there.

    Such a cell is a settled wild one, and no settled cell was seen to its west, north or
    north-west.
    """
    first = row * field.grid.width + column
    cells = bits_at_most(field.occupant, first, settled) & whole(min(64, field.grid.width - column))
    above = (
        bits_at_most(field.occupant, first - field.grid.width, settled) if row and cells else u64(0)
    )
    return cells & ~(cells << u64(1) | above | above << u64(1))


@kernel
def find_sprouts(world: WorldState, part: int) -> None:
    """Mark in `sprouts` the first cell of each cluster that will arise in this part's rows."""
    field, settled = world.field, WILD - world.laws.settled_after
    cluster = scratch(MAX_BODY, np.int32)[: world.laws.max_cells]
    for row in share_of(world, field.grid.height, part):
        for word in range(world.sprouts.shape[1]):
            left, sprouts = _possible_firsts(field, row, 64 * word, settled), u64(0)
            while left:
                first = row * field.grid.width + 64 * word + lowest_bit(left)
                fits = _gather(field, first, settled, cluster) >= world.laws.min_cells
                sprouts |= u64(fits) << u64(lowest_bit(left))
                left &= left - u64(1)
            world.sprouts[row, word] = sprouts


@inlined
def _bring_to_life(world: WorldState, first: int) -> None:
    """Make an organism of the cluster that begins at the cell `first`."""
    laws, population, cluster = world.laws, world.population, scratch(MAX_BODY, np.int32)
    size = _gather(world.field, first, WILD - laws.settled_after, cluster)
    child = population.table[conceive(population, world.clock.step + 1, NOBODY, NOBODY)]
    books = world.ledger.strip_books[0]
    animate(world.field, child, cluster[:size], size * laws.cell_energy, AROSE, books)


@kernel
def arise(world: WorldState) -> bool:
    """Make an organism of each cluster marked in `sprouts`, north to south, and clear its mark.

    Return true to ask for room in the table.
    """
    for row in range(take_cursor(world.population), world.field.grid.height):
        sprouts = world.sprouts[row]
        for word in range(sprouts.size):
            while sprouts[word]:
                if must_wait(world.population, row):
                    return True
                _bring_to_life(
                    world, row * world.field.grid.width + 64 * word + lowest_bit(sprouts[word])
                )
                sprouts[word] &= sprouts[word] - u64(1)
    return False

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
    """Find the cluster of long-lived wild cells that connect with the cell `first`.

    A wild cell is old enough if its value in the field is at most `settled`. List the cells in the
    array `cluster`, and return how many they are. Return 0 if they overflow it, or if one has a
    lower number than `first`, since each cluster is tried only from its lowest cell.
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
    """Return a mask of the cells, among 64 in a row, at which a new organism's cluster may begin.

    Organisms arise from clusters of settled wild cells, which are those that have lived long
    enough. A cluster may begin at such a cell if no other was seen to its west, north or
    north-west. The mask's lowest bit is for the cell at `row` and `column`.
    """
    first = row * field.grid.width + column
    cells = bits_at_most(field.occupant, first, settled) & whole(min(64, field.grid.width - column))
    above = (
        bits_at_most(field.occupant, first - field.grid.width, settled) if row and cells else u64(0)
    )
    return cells & ~(cells << u64(1) | above | above << u64(1))


@kernel
def find_sprouts(world: WorldState, part: int) -> None:
    """Find the clusters of wild cells that will become organisms in this step.

    The first cell of each is marked in `world.sprouts`. One call searches the share of the field's
    rows numbered `part`.
    """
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
    """Make an organism of the cluster of long-lived wild cells that includes the cell `first`."""
    laws, population, cluster = world.laws, world.population, scratch(MAX_BODY, np.int32)
    size = _gather(world.field, first, WILD - laws.settled_after, cluster)
    child = population.table[conceive(population, world.clock.step + 1, NOBODY, NOBODY)]
    books = world.ledger.strip_books[0]
    animate(world.field, child, cluster[:size], size * laws.cell_energy, AROSE, books)


@kernel
def arise(world: WorldState) -> bool:
    """Turn into organisms the clusters of wild cells that were found ready, from north to south.

    Each is marked in `world.sprouts`, and its mark is cleared. Return true to ask for more room in
    the organisms' table.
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

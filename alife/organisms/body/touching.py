"""What each body touches: its own cells, and other bodies."""

import numpy as np

from alife.automaton.geometry import neighbour
from alife.jit.compiled import i64, inlined, kernel
from alife.organisms.body.cells import cells_of, n_touching, occupant_of
from alife.organisms.state import Field
from alife.terms import N_DIRECTIONS, NOBODY, Array, Record


@inlined
def n_own_neighbours(field: Field, organism: Record) -> int:
    """Return the sum of its cells' own neighbours, whose mean is its compactness."""
    n = 0
    for cell in cells_of(organism):
        n += n_touching(field, i64(cell), organism.slot)
    return n


def contacts(field: Field, organisms: Array, slots: Array) -> Array:
    """Return int64[2, pair]: the indices into `slots` of two that touch, once each way round."""
    if not len(slots):
        return np.empty((2, 0), np.int64)
    index_of_slot = np.full(len(organisms), NOBODY)
    index_of_slot[slots] = np.arange(len(slots))
    pairs = np.empty((2, N_DIRECTIONS * organisms["n_cells"][slots].sum()), np.int64)
    last_met_by = np.full(len(organisms), NOBODY)
    return pairs[:, : _list_contacts(field, organisms, slots, index_of_slot, last_met_by, pairs)]


@kernel
def _list_contacts(
    field: Field,
    organisms: Array,
    slots: Array,
    index_of_slot: Array,
    last_met_by: Array,
    pairs: Array,
) -> int:
    n = 0
    for index, slot in enumerate(slots):
        last_met_by[slot] = slot  # so that it does not meet itself
        for cell in cells_of(organisms[slot]):
            for heading in range(N_DIRECTIONS):
                other = occupant_of(field, neighbour(field.grid, cell, heading))
                if other >= 0 and last_met_by[other] != slot and index_of_slot[other] != NOBODY:
                    last_met_by[other] = slot
                    pairs[0, n], pairs[1, n] = index, index_of_slot[other]
                    n += 1
    return n

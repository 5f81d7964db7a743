"""Asking for memory a few turns before it is needed. Only the speed depends on it.

Organisms are visited by age or at random, so in a large world each one and the ground that it
stands on would otherwise be a long wait.
"""

from alife.automaton.geometry import Grid
from alife.jit.compiled import inlined, prefetch
from alife.organisms.state import N_RECENT, ORGANISM
from alife.terms import Array, Record

CACHE_LINE = 64  # bytes
HOT_BYTES = 256  # of an ORGANISM: up to the cells of a usual body
TURNS_AHEAD = 3
RECENT_START = ORGANISM.itemsize - ORGANISM["recent"].itemsize  # it is the last field
RECENT_BYTES = ORGANISM["recent"].itemsize // N_RECENT


@inlined
def expect_organism(organisms: Array, slots: Array, turn: int) -> None:
    """In a loop over `slots`. It looks far enough ahead to serve `expect_ground` too."""
    slot = slots[min(turn + 2 * TURNS_AHEAD, slots.size - 1)]
    for byte in range(0, HOT_BYTES, CACHE_LINE):
        prefetch(organisms, slot, byte)


@inlined
def expect_recent(organisms: Array, slots: Array, turn: int) -> None:
    """The place where it will note its move, which is known once the rest has come."""
    slot = slots[min(turn + TURNS_AHEAD, slots.size - 1)]
    first = RECENT_START + organisms[slot].n_recent % N_RECENT * RECENT_BYTES
    prefetch(organisms, slot, first)
    prefetch(organisms, slot, first + RECENT_BYTES - 1)


@inlined
def expect_ground(grid: Grid, by_cell: Array, organism: Record) -> None:
    """The part of a whole field's array that lies about one body."""
    for n_south in range(-3, 4):
        prefetch(by_cell, organism.cells[0] + n_south * grid.width, 0)

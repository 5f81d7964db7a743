"""Asking for memory a few turns before it is needed. Only the speed depends on it.

Organisms are visited by age or at random, so in a large world each one and the ground that it
stands on would otherwise be a long wait.
"""

from alife.automaton.geometry import Grid
from alife.jit.compiled import inlined, prefetch
from alife.organisms.state import BEFORE_CELLS, N_RECENT, RECENT_SHAPE
from alife.terms import Array, Record

CACHE_LINE = 64  # bytes
HOT_BYTES = BEFORE_CELLS + CACHE_LINE  # of an ORGANISM: up to the cells of a usual body
TURNS_AHEAD = 3
MOVE_BYTES = 4 * RECENT_SHAPE[1]


@inlined
def expect_organism(organisms: Array, slots: Array, turn: int) -> None:
    """In a loop over `slots`. It looks far enough ahead to serve `expect_ground` too."""
    slot = slots[min(turn + 2 * TURNS_AHEAD, slots.size - 1)]
    for byte in range(0, HOT_BYTES, CACHE_LINE):
        prefetch(organisms, slot, byte)


@inlined
def expect_recent(organisms: Array, recent: Array, slots: Array, turn: int) -> None:
    """The place where it will note its move, which is known once the rest has come."""
    organism = organisms[slots[min(turn + TURNS_AHEAD, slots.size - 1)]]
    first = (organism.recent_row * N_RECENT + organism.n_recent % N_RECENT) * MOVE_BYTES
    prefetch(recent, 0, first)
    prefetch(recent, 0, first + MOVE_BYTES - 1)


@inlined
def expect_ground(grid: Grid, by_cell: Array, organism: Record) -> None:
    """The part of a whole field's array that lies about one body."""
    for n_south in range(-3, 4):
        prefetch(by_cell, organism.cells[0] + n_south * grid.width, 0)

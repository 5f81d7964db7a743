"""Asking for memory a few turns before it is needed. Only the speed depends on it.

Organisms are visited by age or at random, so in a large world each one would be a long wait.
"""

from alife.jit.compiled import inlined, prefetch, u64
from alife.jit.structs import CACHE_LINE
from alife.terms import Array

HOT_BYTES = 4 * CACHE_LINE  # of an ORGANISM: up to the end of a usual body
TURNS_AHEAD, FAR_AHEAD = 4, 12  # the second is for a loop that does little in each turn


@inlined
def expect_organism(table: Array, slot: int) -> None:
    for byte in range(0, HOT_BYTES, CACHE_LINE):
        prefetch(table, slot, byte)


@inlined
def expect(table: Array, slots: Array, turn: int) -> None:
    """Start loading the organism that a loop over `slots` will come to in a few turns."""
    expect_organism(table, slots[u64(min(turn + TURNS_AHEAD, slots.size - 1))])
